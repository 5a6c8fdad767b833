"""Say the parts of a template for one kind of row. No cell is seen here: what is needed of each is asked."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rowtell.english import plural
from rowtell.errors import PlanError
from rowtell.language import NEGATORS
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.reading import PRONOUNS
from rowtell.plans.template import (
    Cell,
    Choice,
    Items,
    Optional,
    Part,
    Parts,
    Phrase,
    Word,
    columns_in,
    parse_phrase,
)
from rowtell.render import naming
from rowtell.render.binding import Binding
from rowtell.render.drafts import (
    COMPUTED,
    NAMED,
    NO,
    NOT_CHOSEN,
    SAID,
    SEVERAL,
    Draft,
    Mark,
    Place,
)
from rowtell.render.grammar import CLOSE, GAP, HOLE, OPEN, ROW, SEAM, closed_up, visible
from rowtell.render.passages import Passage

_POSSESSIVES = {"it": "its", "he": "his", "she": "her", "they": "their", None: "their"}
_MOST_WORK = 2_000_000
_WORK_OF_A_PART = 20


class Voice(NamedTuple):
    """Whose words are being said."""

    source: str
    own: str | None = None
    """The column whose phrase it is."""
    is_named: bool = False

    def named(self) -> "Voice":
        return self if self.is_named else Voice(self.source, self.own, True)


class Wording:
    """All that is the same for every row of a run."""

    def __init__(self, binding: Binding, brief: bool, vary: int | None) -> None:
        self.plan, self.language, self.skipped, self.vary = binding.plan, binding.language, binding.skipped, vary
        self.first_name, self.later_name = naming.first_name(self.plan), naming.later_name(self.plan)
        timeless = {name for name in self.plan.subject if self.plan.column(name).kind not in MOMENT_KINDS}
        self.namers = timeless or set(self.plan.subject)
        """The columns whose cell, or a value computed from it, names the row. A year beside a country does not."""
        self.sees_all = not (self.skipped or brief)
        """If some columns are left out, a row with nothing to say need not be empty."""


class Speaker:
    def __init__(self, wording: Wording, passage: Passage, ask: Callable[..., int]) -> None:
        self._wording, self._plan, self._passage, self._ask = wording, wording.plan, passage, ask
        self._is_english, self._work = wording.language.is_english, 0
        self.progress = ask("", "progress")
        self._behind_empty_sides: set[str] = set()
        self._tried: set[str] = set()

    @property
    def wordless(self) -> set[str]:
        """The columns for whose cells the plan has chosen no words, whatever becomes of the sentence."""
        return self._behind_empty_sides - self._tried

    def is_needless(self, name: str) -> bool:
        """Whether the cell only numbers its row, repeats another, or is a pronoun."""
        column = self._plan.column(name)
        if name == self._plan.pronoun and not column.phrase and name not in PRONOUNS and self._ask(name, "pronoun"):
            return True
        original = column.duplicate_of if column.duplicate_of not in (None, *self._wording.skipped) else None
        if original and original not in self._plan.subject:
            source = self._plan.column(original)
            original = None if source.duplicate_of or source.kind == "index" or source.quiet else original
        return (
            name not in self._plan.subject
            and bool(column.kind == "index" or original)
            and bool(self._ask(name, "unsaid"))
        )

    def sequence(self, parts: Parts, at: Place, voice: Voice) -> Draft | None:
        """None if a part cannot be said, or if all that could say something has dropped and only the name is left."""
        whole, is_complete = Draft(), True
        for number, part in enumerate(parts):
            self._work += len(part) if isinstance(part, str) else _WORK_OF_A_PART
            if self._work > _MOST_WORK:
                raise PlanError(f"Sentence {self._passage.number or 1} of the plan makes too much text. Shorten it.")
            if isinstance(part, str):
                whole.text += part
            elif draft := self._part(part, (*at, number), voice.named() if whole.names_the_row else voice):
                whole.add(draft)
            else:
                is_complete = False
        if is_complete and GAP in whole.text and not whole.tells and len(at) == 1:
            is_complete = any(isinstance(part, str) and re.search(r"\w", part) for part in parts)
        return whole if is_complete else None

    def _part(self, part: Part, at: Place, voice: Voice) -> Draft | None:
        match part:
            case Cell(column):
                return self._cell(column or voice.own or "", at, voice)
            case Phrase(column):
                # A planner's sentence can name a column that the user has since made the subject.
                is_the_name = voice.source != "user" and column in self._plan.subject
                return None if is_the_name else self.phrase(column, at, voice)
            case Word(name):
                return self._word(name, at, voice)
            case Optional(parts):
                draft = self.sequence(parts, at, voice)
                is_empty = draft is None or (GAP in draft.text and not draft.tells and not draft.names_the_row)
                return Draft(GAP) if is_empty else draft
            case Choice():
                return self._choice(part, at, voice)
        assert isinstance(part, Items)
        return self._items(part, at, voice)

    def _cell(self, name: str, at: Place, voice: Voice) -> Draft | None:
        self._tried.add(name)
        if not self._ask(name, "present") or self._is_taken_out(name, voice):
            return None
        if voice.source not in ("user", "subject") and voice.own != name and not self._fits(name):
            return None
        draft = self._stating(Mark(at, name, voice.source, True), HOLE)
        draft.names_the_row = not self._wording.namers.isdisjoint((name, *draft.accounts))
        draft.tells = voice.source != "subject"
        return draft

    def _is_taken_out(self, name: str, voice: Voice) -> bool:
        """A phrase that the user wrote wins over the words that a planner's sentence has for that cell."""
        column = self._plan.column(name)
        is_drafted = voice.source not in ("user", "subject") and voice.own is None
        is_reworded = column.source == "user" and column.phrase is not None and not column.quiet
        return is_drafted and is_reworded and name not in self._plan.subject and name not in self._plan.computed

    def _fits(self, name: str) -> bool:
        return self._plan.column(name).kind not in ("number", *MOMENT_KINDS) or bool(self._ask(name, "fits"))

    def _stating(self, mark: Mark, text: str) -> Draft:
        account = COMPUTED if mark.column in self._plan.computed else SAID
        return Draft(text, [mark], dict.fromkeys(self._plan.inputs(mark.column), account), tells=True)

    def phrase(self, name: str, at: Place, voice: Voice) -> Draft | None:
        column = self._plan.column(name)
        if not self._ask(name, "present") or self.is_needless(name):
            return None
        fits = (column.source == "user" and column.phrase is not None) or self._fits(name)
        if column.phrase and fits:
            parts = parse_phrase(column.phrase)
            if column.runners_up and column.source != "user" and self._wording.vary is not None:
                parts = (Items("vary", (parts, *map(parse_phrase, column.runners_up))),)
            if draft := self.sequence(parts, (*at, 0), Voice(column.source, name, voice.is_named)):
                return draft.worded(f"{SEAM}{draft.text}{SEAM}")
        plain = naming.plain_phrase(self._plan, name, fits and not column.phrase)
        return self.sequence(plain, (*at, 1), Voice("plain", name)) if self._is_english else None

    def _word(self, word: str, at: Place, voice: Voice) -> Draft | None:
        plan = self._plan
        if word == "noun":
            noun = self._wording.language.word("entry") if plan.noun == "entry" else plan.noun
            if self._is_plural():
                noun = plan.nouns or (plural(noun) if self._is_english else noun)
            return Draft(f"{SEAM}{noun}{SEAM}")
        if word != "name" and voice.is_named and self._is_english:
            pronoun = self._pronoun()
            if word == "its" or pronoun:
                return Draft(f"{ROW}{_POSSESSIVES[pronoun] if word == 'its' else pronoun}")
        is_again = word != "name" and self.progress == NAMED and not plan.repeat_subject
        parts = self._wording.later_name if is_again else self._wording.first_name
        draft = self.sequence(parts, (*at, is_again), Voice("subject"))
        assert draft
        text = closed_up(draft.text).replace(GAP, SEAM) + (f"{SEAM}'s" if word == "its" else SEAM)
        return Draft(ROW + SEAM + text, draft.marks, draft.accounts, names_the_row=True)

    def _pronoun(self) -> str | None:
        """None for a person who is neither he nor she, and so is named again."""
        pronoun = self._plan.pronoun
        if pronoun and pronoun not in PRONOUNS:
            pronoun = (None, *PRONOUNS)[self._ask(pronoun, "pronoun")]
        return pronoun if pronoun in ("he", "she") else None if self._plan.person else pronoun or "it"

    def _is_plural(self) -> bool:
        return self._pronoun() == "they"

    def _choice(self, choice: Choice, at: Place, voice: Voice) -> Draft | None:
        name = choice.column or voice.own or ""
        if choice.test == "one" and not self._ask(name, "present"):
            return None
        if choice.test != "yes":
            holds = self._holds(choice.test, name, voice)
            draft = self.sequence(choice.yes if holds else choice.no, (*at, not holds), voice)
            if draft and holds and name in columns_in(choice.no) and name not in columns_in(choice.yes):
                draft.add(
                    Draft(accounts=self._accounts([name], NOT_CHOSEN), tells=True)
                )  # as in {N#a night|{N} nights}
            return draft and draft.worded(f"{SEAM}{draft.text}{SEAM}" if draft.text else GAP)
        kind = self._plan.column(name).kind
        answer = 0 if self._is_taken_out(name, voice) else self._ask(name, "answer")
        if answer == SEVERAL and (kind == "flag" or (choice.column is None and kind not in ("number", "amount"))):
            answer = 0
        if not answer:  # an empty side claims nothing, so it suits a row whose answer is unknown
            return None if (choice.yes and choice.no) or _negates(choice.yes or choice.no) else Draft(GAP)
        taken, other = (choice.no, choice.yes) if answer == NO else (choice.yes, choice.no)
        side = self.sequence(taken, (*at, 1 + (answer == NO)), voice)
        if side is None:
            return None
        words = side.text.partition(HOLE)[0].partition(OPEN)[0]
        draft = self._stating(Mark((*at, 0), name, voice.source, False), f"{OPEN}{words}{CLOSE}")
        draft.add(side.worded(side.text[len(words) :] + ("" if taken else GAP)))
        draft.add(Draft(accounts=self._accounts(columns_in(other), NOT_CHOSEN)))
        if not taken:
            self._behind_empty_sides.update(draft.accounts)
        draft.tells = bool(taken)
        return draft

    def _holds(self, test: str, name: str, voice: Voice) -> bool:
        if test == "one":
            return bool(self._ask(name, "one") or self._ask(name, "single"))
        return self._is_plural() if test == "plural" else not voice.is_named

    def _accounts(self, names: Iterable[str], account: int) -> dict[str, int]:
        return {column: account for name in names for column in self._plan.inputs(name)}

    def _items(self, part: Items, at: Place, voice: Voice) -> Draft | None:
        numbers = list(range(len(part.items)))
        if part.joiner == "vary" and self._wording.vary is not None and len(numbers) > 1:
            first = self._ask(f"{self._wording.vary} {self._passage.sentence} {at}", "pick") % len(numbers)
            numbers = numbers[first:] + numbers[:first]
        items: list[Draft] = []
        for number in numbers:
            draft = self.sequence(part.items[number], (*at, number), voice)
            if (
                draft
                and part.joiner in ("first", "vary")
                and (draft.tells or GAP not in draft.text or visible(draft.text).strip())
            ):
                return draft.worded(f"{SEAM}{draft.text}{SEAM}")
            if draft and visible(draft.text).strip():
                items.append(draft)
                voice = voice.named() if draft.names_the_row else voice
        return self.joined(items, part.joiner) if items else None

    def joined(self, items: Sequence[Draft], joiner: str) -> Draft:
        separators = [", " if joiner == "comma" else " "] * len(items)
        if joiner in ("and", "or"):
            separators = self._wording.language.separators(len(items), joiner)
        whole = Draft()
        for separator, item in zip(("", *separators), items, strict=False):
            whole.add(item.worded(f"{separator}{SEAM}{item.text}{SEAM}"))
        return whole


@lru_cache(maxsize=1024)
def _negates(side: Parts) -> bool:
    """Whether to leave these words out would claim their opposite."""
    words = re.findall(r"[\w'’]+", side[-1].lower()) if side and isinstance(side[-1], str) else []
    return bool(words) and (words[-1] in NEGATORS or words[-1][-3:] in ("n't", "n’t"))
