"""The templates that name a row, and that say a cell for which the plan has no words."""

from rowtell.english import MOMENT_PREPOSITIONS
from rowtell.language import is_english
from rowtell.plans import Plan
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.template import CONTROL, Cell, Choice, Items, Optional, Parts, Word, parse

_HAS = Choice(None, ("have",), ("has",), "plural")


def first_name(plan: Plan) -> Parts:
    """The first that a row's cells allow: "3M", "order 1042", "France in 2019", "this penguin"."""
    moments = [name for name in plan.subject if plan.column(name).kind in MOMENT_KINDS]
    others = [name for name in plan.subject if name not in moments]
    names = _proper_names(plan)
    forms: list[Parts] = [parse(plan.opening)] if plan.opening else []
    if not is_english(plan.language):
        forms += [(_each("space", names),), (_labelled(plan, list(plan.subject), "comma"),), (Word("noun"),)]
        return (Items("first", tuple(forms)),)
    when = tuple(Optional((f" {MOMENT_PREPOSITIONS[plan.column(name).kind]} ", Cell(name))) for name in moments)
    if not names and others and plan.column(others[0]).kind in ("id", "index"):
        names, head = others[:1], (Word("noun"), " ", Cell(others[0]))
    else:
        head = (_each("space", names),)  # type: ignore[assignment]
    details = Optional((" (", _labelled(plan, [name for name in others if name not in names]), ")"))
    forms += [
        (*head, details, *when),
        ("the ", Word("noun"), " with ", _labelled(plan, others), *when),
        ("the ", Word("noun"), " for ", _each("space", moments)),
        (Choice(None, ("these ",), ("this ",), "plural"), Word("noun")),
    ]
    return (Items("first", tuple(forms)),)


def later_name(plan: Plan) -> Parts:
    """For a row that has been named, and has no pronoun."""
    otherwise = ("the ", Word("noun")) if is_english(plan.language) else first_name(plan)
    return (Items("first", ((_each("space", _proper_names(plan)),), otherwise)),)


def plain_phrase(plan: Plan, name: str, fits: bool) -> Parts:
    if not fits:
        return (_HAS, f" {_label(plan, name)} recorded as ", Cell(name))
    return (_HAS, f" the {_label(plan, name)} ", *_with_unit(plan, name))


def plain_pair(plan: Plan, name: str) -> Parts:
    """The plain form in a language other than English."""
    return (f"{_label(plan, name)}: ", *_with_unit(plan, name))


def _proper_names(plan: Plan) -> list[str]:
    others = [name for name in plan.subject if plan.column(name).kind not in MOMENT_KINDS]
    names = [name for name in others if plan.column(name).kind == "name"]
    return names or (others if [plan.column(name).kind for name in others] == ["text"] else [])


def _each(joiner: str, names: list[str]) -> Items:
    return Items(joiner, tuple((Cell(name),) for name in names))


def _labelled(plan: Plan, names: list[str], joiner: str = "and") -> Items:
    return Items(joiner, tuple((f"{_label(plan, name)} ", Cell(name)) for name in names))


def _label(plan: Plan, name: str) -> str:
    return plan.column(name).label or CONTROL.sub("", name)


def _with_unit(plan: Plan, name: str) -> Parts:
    """A header that stands as it is already shows its unit, and so does an amount such as £5."""
    column = plan.column(name)
    if not (column.unit and column.label and column.kind == "number"):
        return (Cell(name),)
    if column.unit in ("$", "£", "€", "¥") and is_english(plan.language):
        return (column.unit, Cell(name))
    return (Cell(name), column.unit if column.unit == "%" else f" {column.unit}")
