"""How a sentence names its row: "3M", "Order 1042", "In 2019, France", "This penguin"."""

from collections.abc import Mapping
from dataclasses import dataclass

from rowtell.english import MOMENT_PREPOSITIONS
from rowtell.plans import Plan
from rowtell.plans.plan import MOMENT_KINDS
from rowtell.plans.template import Slot, parse
from rowtell.render.cell_states import MISFIT, PRESENT
from rowtell.render.pieces import Hole, Pieces, listed


@dataclass(frozen=True)
class Naming:
    setting: Pieces
    """When the row holds, with its comma: "on 2024-03-01, "."""
    name: Pieces
    """Empty if the row has no name."""
    is_bare: bool = False
    """Whether the name is made of cells alone, and so does not say the noun."""

    @property
    def columns(self) -> list[str]:
        return [piece.column for piece in (*self.setting, *self.name) if isinstance(piece, Hole)]


def naming(plan: Plan, states: Mapping[str, int]) -> Naming:
    present = [column for column in plan.subject if states[column] & PRESENT]
    if plan.opening and len(present) == len(plan.subject):
        parts = parse(plan.opening)[0]
        return Naming([], [_hole(str(part.column)) if isinstance(part, Slot) else part for part in parts])
    moments = [c for c in present if plan.column(c).kind in MOMENT_KINDS and not states[c] & MISFIT]
    setting: Pieces = []
    for column in moments:
        setting += [" " if setting else "", f"{MOMENT_PREPOSITIONS[plan.column(column).kind]} ", _hole(column)]
    others = [column for column in present if column not in moments]
    name = _name(plan, others)
    return Naming(
        [*setting, ", "] if setting else [], name, all(piece == " " for piece in name if isinstance(piece, str))
    )


def _name(plan: Plan, columns: list[str]) -> Pieces:
    if not columns:
        return []
    kinds = [plan.column(column).kind for column in columns]
    names = [column for column, kind in zip(columns, kinds, strict=True) if kind == "name"]
    is_only_key = sum(plan.column(column).kind not in MOMENT_KINDS for column in plan.subject) == 1
    if names:
        head: Pieces = [_hole(names[0])]
        for column in names[1:]:
            head += [" ", _hole(column)]
    elif kinds == ["text"] and is_only_key:
        names, head = columns, [_hole(columns[0])]
    elif kinds[0] in ("id", "index"):
        names, head = columns[:1], [f"{plan.noun} ", _hole(columns[0])]
    else:
        return [f"the {plan.noun} with ", *listed([_labelled(plan, column) for column in columns])]
    details = [_labelled(plan, column) for column in columns if column not in names]
    return [*head, " (", *listed(details), ")"] if details else head


def _labelled(plan: Plan, column: str) -> Pieces:
    return [f"{plan.column(column).label or column} ", _hole(column)]


def _hole(column: str) -> Hole:
    return Hole(column, "subject")
