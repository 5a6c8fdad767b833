"""Ask for each part of a table, check the replies, and ask for repairs. Who answers is the caller's business."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rowtell.errors import ModelError, OptionError
from rowtell.planner.builtin import make_plan
from rowtell.planner.llm.assembly import Checked, assembled, trial_plan
from rowtell.planner.llm.checks import faults_of, sample_texts
from rowtell.planner.llm.reply import Draft, Fault, NoPlanError, read_reply
from rowtell.planner.llm.request import MOST_COLUMNS, Part, parts_of, repair_request, shown_rows
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile
from rowtell.plans import Plan
from rowtell.read.notes import counted, listed

_MOST_REPAIRS = 2


@dataclass
class _Thread:
    part: Part
    request: str | None
    """What is still to be asked about this part."""
    replies: int = 0
    best: Checked | None = None
    failure: str = ""
    """Why the last reply was no plan."""
    computed: set[str] = field(default_factory=set)


class Conversation:
    def __init__(self, profile: Profile, options: PlanOptions, width: int = MOST_COLUMNS) -> None:
        self._profile = profile
        self.parts = parts_of(profile, options, make_plan(profile, options).subject, width)
        self._threads = [_Thread(part, part.request) for part in self.parts]
        self.replies: list[str] = []

    @property
    def requests(self) -> list[str]:
        """What is still to be asked, in the order in which `answer` takes the replies. Repairs come last."""
        return [thread.request or "" for thread in self._open()]

    @property
    def contents(self) -> str:
        """What the requests give away, for the user to read."""
        profile = self._profile
        headers = counted(sum(len(part.names) for part in self.parts), "header")
        title = "the table's name, " if profile.file or profile.caption or profile.sheet else ""
        if self.parts[0].options.headers_only:
            return f"{title}{headers}, the kind of each, and no cell"
        rows = counted(max(len(shown_rows(part.profile)) for part in self.parts), "row")
        return f"{title}{headers}, the range and some values of each, and {rows}"

    @property
    def is_repairing(self) -> bool:
        """Whether each part has a plan, so that further replies can only improve it."""
        return all(thread.best for thread in self._threads)

    def answer(self, reply: str) -> None:
        if not self._open():
            raise OptionError("There are more replies than requests. Give one for each request, in order.")
        thread = self._open()[0]
        self.replies.append(reply)
        thread.replies += 1
        part = thread.part
        taken = {column.name for column in self._profile.columns}
        taken.update(name for other in self._threads if other is not thread for name in other.computed)
        try:
            draft = read_reply(reply, part, frozenset(taken))
        except NoPlanError as error:
            thread.failure = str(error)
            request = repair_request(part, reply[:2000], [f"The reply {error}."], ())
            thread.request = request if thread.replies <= _MOST_REPAIRS else None
            return
        thread.computed.update(draft.plan.computed)
        trial = trial_plan(draft, part)
        checked = Checked(part, draft, faults_of(draft, part, trial))
        # What is only clumsy may be the best that can be done, so it alone is sent back once.
        is_due = checked.grave or (checked.faults and thread.best is None)
        if thread.best is None or _badness(checked) <= _badness(thread.best):
            thread.best = checked
        thread.request = None
        if is_due and thread.replies <= _MOST_REPAIRS:
            may_quote = not part.options.headers_only
            findings = [_finding(fault, may_quote) for fault in checked.faults]
            thread.request = repair_request(part, reply, findings, sample_texts(part, trial) if may_quote else ())

    def plan(self) -> Plan:
        """The best plan of the replies so far."""
        return assembled(self._profile, list(self._drafts()))

    def warnings(self) -> Iterator[str]:
        for one in self._drafts():
            place = f" for part {one.part.number}" if one.part.count > 1 else ""
            if one.grave:
                more = f" There {'is' if len(one.grave) == 2 else 'are'} {len(one.grave) - 1} more." * (
                    len(one.grave) > 1
                )
                yield (
                    f"Some of the model's wording{place} failed its checks, and plain wording stands in for it. "
                    f"{one.grave[0].message}{more}"
                )
            elif one.faults:
                yield f"The model's wording{place} needs a look. {one.faults[0].message}"

    def notes(self, plan: Plan) -> Iterator[str]:
        sent = [name for part in self.parts for name in part.names]
        if doubtful := [name for name in sent if plan.column(name).review]:
            yield f"The model went beyond a header or code, or doubts a unit, so review {listed(doubtful)}."
        if skipped := [name for name in sent if name in plan.skip]:
            yield f"The model left out {listed(skipped)}. To say one, take it out of the plan's skip."

    def _open(self) -> list[_Thread]:
        return sorted((thread for thread in self._threads if thread.request), key=lambda thread: thread.replies)

    def _drafts(self) -> Iterator[Checked]:
        if unanswered := sum(not thread.replies for thread in self._threads):
            count = len(self._threads)
            raise OptionError(
                f"{unanswered} of this table's {count} requests have no reply. Give one for each, in order."
            )
        if not any(thread.best and thread.best.draft.sentences for thread in self._threads):
            first = self._threads[0]
            cause = f"has no sound sentence. {first.best.faults[0].message}" if first.best else f"{first.failure}."
            raise ModelError(f"The model's reply {cause} Ask again, or ask a stronger model.")
        for thread in self._threads:
            empty = Draft(Plan(language=thread.part.options.language))
            yield thread.best or Checked(thread.part, empty, [Fault(f"The reply {thread.failure}.")])


def _badness(checked: Checked) -> tuple[bool, int, int]:
    return not checked.draft.sentences, len(checked.grave), len(checked.faults)


def _finding(fault: Fault, may_quote: bool) -> str:
    return f"{fault.message} For example: {listed(fault.cells)}" if fault.cells and may_quote else fault.message
