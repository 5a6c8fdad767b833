"""Check what was asked of a plan, choose its planner, and plan with it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rowtell.api import arguments
from rowtell.api.arguments import Names, PathLike, Replies, refuse_options
from rowtell.api.notes import tell
from rowtell.errors import ModelError, OptionError, RowtellWarning
from rowtell.models.folder import ModelFolder, open_folder
from rowtell.plans import Plan
from rowtell.read.notes import listed
from rowtell.table import Table

if TYPE_CHECKING:
    from rowtell.planner.llm.conversation import Conversation
    from rowtell.planner.options import PlanOptions
    from rowtell.planner.profile import Profile

Llm = str | Callable[[str], str]

_MOST_EXAMPLES = 8


@dataclass(frozen=True)
class Wishes:
    """The keywords that shape a plan, as the caller gave them."""

    subject: Names | None = None
    noun: str | None = None
    columns: Names | None = None
    target: str | None = None
    corrections: PathLike | None = None
    dictionary: Any = None
    cache: bool = True
    brief: bool = False
    llm: Llm | None = None
    reply: Replies | None = None
    style: str | None = None
    language: str | None = None
    example: str | Sequence[str] | None = None
    headers_only: bool = False

    @staticmethod
    def among(keywords: Mapping[str, Any]) -> "Wishes":
        return Wishes(**{field.name: keywords[field.name] for field in fields(Wishes) if field.name in keywords})

    @property
    def for_a_model(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("llm", "reply", "style", "language", "example", "headers_only")}


def model_folder(model: PathLike | None) -> ModelFolder | None:
    """The row model that was named, or None for the built-in planner."""
    if model is None or model in ("default", "none"):
        return None
    if not Path(model).exists():
        raise ModelError(f"There is no model {str(model)!r}. Name a model folder, or for a language model use --llm.")
    folder = open_folder(Path(model))
    if folder.writes_rows:
        return folder
    tell([f"{model} holds no row model, so the built-in planner words the table. Leave out --model."])
    return None


def planned(table: Table, wishes: Wishes) -> Plan:
    from rowtell.planner.builtin import make_plan

    has_model = wishes.llm is not None or wishes.reply is not None
    if not has_model:
        refuse_options("it is for a language model, which --llm or --reply brings in", **wishes.for_a_model)
    elif wishes.reply is not None:
        refuse_options("--reply already gives the model's answer", llm=wishes.llm)
    elif not (callable(wishes.llm) or (isinstance(wishes.llm, str) and wishes.llm.strip())):
        raise OptionError("--llm takes a model's name, or in Python a function from a request to its reply.")
    profile, options = _profile(table, wishes)
    if saved := arguments.load_corrections(wishes.corrections):
        from rowtell.planner.corrections import reused

        if wishes.reply is None and wishes.target is None and (reuse := reused(profile, options, saved)):
            plainly = f" No sentence of it could be used for {listed(reuse.plain)}." if reuse.plain else ""
            unasked = " No model was asked, so --style and --example had no effect." * bool(
                options.style or options.examples
            )
            tell([f"Reused the plan {reuse.file}.{plainly}{unasked}"])
            return _corrected(reuse.plan, profile, saved, only=reuse.plain)
    if has_model:
        return _corrected(_by_model(profile, options, wishes), profile, saved)
    plan = _corrected(make_plan(profile, options), profile, saved)
    if wishes.target is not None:
        from rowtell.style.from_examples import learn_plan

        return learn_plan(table, wishes.target, plan)
    _tell_of_opaque_headers(profile, plan)
    return plan


def conversation_of(table: Table, wishes: Wishes) -> "Conversation":
    """With the replies that are given, or else those of `llm`. With neither, nothing is sent."""
    return _conversation(*_profile(table, wishes), wishes)


def _profile(table: Table, wishes: Wishes) -> "tuple[Profile, PlanOptions]":
    from rowtell.planner.options import PlanOptions
    from rowtell.planner.profile import profile_of

    examples = [wishes.example] if isinstance(wishes.example, str) else list(wishes.example or ())
    if len(examples) > _MOST_EXAMPLES:
        raise OptionError(f"A request holds at most {_MOST_EXAMPLES} examples. Give fewer.")
    examples = [arguments.checked_wish("example", example) for example in examples]
    if wishes.target is not None:
        at = table.position(wishes.target)
        if wishes.headers_only:
            raise OptionError("--target would send cells, which --headers-only forbids. Give an --example instead.")
        examples += [row[at] for row in table.sample if row[at]]
    options = PlanOptions(
        arguments.subject_names(table, wishes.subject),
        arguments.checked_noun(wishes.noun),
        arguments.load_meanings(wishes.dictionary, table),
        None if wishes.columns is None else arguments.column_names(table, wishes.columns),
        None if wishes.style is None else arguments.checked_wish("style", wishes.style),
        arguments.checked_language(wishes.language),
        tuple(examples[:_MOST_EXAMPLES]),
        wishes.brief,
        wishes.headers_only,
    )
    return profile_of(table if wishes.target is None else table.without([wishes.target]), options.meanings), options


def _conversation(profile: "Profile", options: "PlanOptions", wishes: Wishes) -> "Conversation":
    from rowtell.planner.llm.asking import asked
    from rowtell.planner.llm.conversation import Conversation

    if wishes.llm is not None:
        return asked(profile, options, wishes.llm, wishes.cache)
    conversation = Conversation(profile, options)
    for reply in arguments.load_replies(wishes.reply):
        conversation.answer(reply)
    return conversation


def _by_model(profile: "Profile", options: "PlanOptions", wishes: Wishes) -> Plan:
    conversation = _conversation(profile, options, wishes)
    plan = conversation.plan()
    cure = " For a request that asks for repairs, add --request to `rowtell plan`."
    for warning in conversation.warnings():
        warnings.warn(
            warning + cure * (wishes.llm is None and bool(conversation.requests)), RowtellWarning, stacklevel=4
        )
    tell(conversation.notes(plan))
    return plan if wishes.target is None else replace(plan, skip=(*plan.skip, wishes.target))


def _corrected(plan: Plan, profile: "Profile", saved: dict[str, Plan], only: Sequence[str] | None = None) -> Plan:
    if not saved:
        return plan
    from rowtell.planner.corrections import edited_sections

    edits = edited_sections(plan, profile, saved)
    return replace(
        plan, columns={**plan.columns, **{name: edits[name] for name in edits if only is None or name in only}}
    )


def _tell_of_opaque_headers(profile: "Profile", plan: Plan) -> None:
    from rowtell.planner.builtin import opaque_columns

    if opaque := opaque_columns(profile, plan):
        note = (
            f"{len(opaque)} headers, such as {opaque[0]!r}, were not understood, so their cells are listed as they "
            "are. Explain them with --dictionary, or let a language model word the table with --llm."
        )
        tell([note])
