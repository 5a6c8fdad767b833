"""For one batch, what each column shows and the state of each of its cells."""

import operator
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

from rowtell.english import after_one
from rowtell.plans import Plan
from rowtell.plans.template import Parts, Slot, parse
from rowtell.render.cell_states import MISSING, ONE, PRESENT, UNSAID, VARIANT, VOWEL, YES, CellStates, States
from rowtell.render.formats import cell_format
from rowtell.render.pieces import ARTICLE_BEFORE
from rowtell.table import Batch


@dataclass(frozen=True)
class _Column:
    position: int
    states: CellStates
    format: Callable[[str], str] | None
    mapped: Collection[str]
    is_index: bool
    original: int | None
    """The position of the column that this one may repeat."""
    variants: int


class Columns:
    def __init__(
        self, plan: Plan, headers: Sequence[str], phrases: Mapping[str, Sequence[str]], decimal: str, seed: int | None
    ) -> None:
        self._seed, self._skipped = seed, set(plan.skip)
        positions = {header: position for position, header in enumerate(headers)}
        wanted = _wanted_states(plan, phrases)
        self._columns: dict[str, _Column] = {}
        for name in phrases:
            planned = plan.column(name)
            is_subject = name in plan.subject
            original = planned.duplicate_of if not is_subject and _is_said(plan, planned.duplicate_of) else None
            self._columns[name] = _Column(
                positions[name],
                CellStates(planned.kind, wanted[name]),
                cell_format(planned, plan.tidy, decimal),
                planned.values,
                planned.kind == "index" and not is_subject,
                None if original is None else positions[original],
                len(phrases[name]),
            )

    def read(self, name: str, batch: Batch) -> tuple[Sequence[str], States]:
        """The texts to show for a column, and their states."""
        column = self._columns[name]
        cells = shown = batch.cells[column.position]
        if name in self._skipped:
            return cells, MISSING
        if column.format:
            changed = {cell: column.format(cell) for cell in set(cells)}
            shown = list(map(changed.__getitem__, cells))
            states = column.states.of_shown(cells, changed, column.mapped)
        else:
            states = column.states.of_column(cells)
        if column.is_index:
            states = _unsaid_where(list(map(str.isdigit, cells)), states)
        elif column.original is not None:
            states = _unsaid_where(list(map(operator.eq, cells, batch.cells[column.original])), states)
        if column.variants > 1:
            rows = range(batch.first_row, batch.first_row + len(batch))
            picks = (_pick(f"{self._seed} {row} {name}", column.variants) for row in rows)
            states = [s + pick * VARIANT if s & PRESENT else s for pick, s in zip(picks, each(states), strict=False)]
        return shown, states


def each(states: States) -> Iterable[int]:
    return repeat(states) if isinstance(states, int) else states


def _pick(key: str, choices: int) -> int:
    # A checksum is linear, so a product spreads it: without that, two columns would always change together.
    return (zlib.crc32(key.encode()) * 0x9E3779B1 >> 24) % choices


def _unsaid_where(conditions: list[bool], states: States) -> States:
    if states == PRESENT and all(conditions):
        return UNSAID
    return [UNSAID if met and state else state for met, state in zip(conditions, each(states), strict=False)]


def _is_said(plan: Plan, column: str | None) -> bool:
    if column is None or column in plan.skip:
        return False
    return column in plan.subject or (plan.column(column).duplicate_of is None and plan.column(column).kind != "index")


def _wanted_states(plan: Plan, phrases: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """For each column, the states that some words of the plan depend on."""
    wanted = dict.fromkeys(phrases, 0)

    def look(parts: Parts, own: str) -> None:
        may_close_up = any(isinstance(part, Slot) and part.choice and not all(part.choice) for part in parts)
        for before, part, after in zip(("", *parts), parts, (*parts[1:], ""), strict=False):
            if isinstance(part, Slot):
                column = part.column or own
                wanted[column] |= YES if part.choice else 0
                wanted[column] |= VOWEL if may_close_up or ARTICLE_BEFORE.search(str(before)) else 0
                wanted[column] |= ONE if isinstance(after, str) and after_one(after) != after else 0

    for column, texts in phrases.items():
        for sides in map(parse, texts):
            wanted[column] |= YES if len(sides) == 2 else 0
            for side in sides:
                look(side, column)
    for template in (*plan.sentences, plan.opening):
        if isinstance(template, str):
            look(parse(template)[0], "")
    return wanted
