"""Questions that a table answers. Each picks out one row, and has one answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from rowtell.cells import flag_value
from rowtell.english import singular
from rowtell.plans import Plan
from rowtell.render.batch_cells import BatchCells
from rowtell.render.binding import Binding
from rowtell.summary.fields import Field, is_fraction
from rowtell.summary.measures import rankable
from rowtell.summary.naming import Namer
from rowtell.summary.region import Region
from rowtell.table import Batch, Table

_WORDS = r"([^{}\[\]\\|]+)"


@dataclass(frozen=True)
class Question:
    question: str
    answer: str
    kind: str
    """ "cell", "highest" or "lowest"."""
    row: int
    column: str
    cells: dict[str, str]
    """The cells that name the row, and that which is asked about."""

    def to_dict(self) -> dict[str, Any]:
        """The JSONL record."""
        return asdict(self)


def name_marks(namer: Namer, batch: Batch) -> pl.Series:
    """A hash of each row's name, alike for names that a reader would take for one."""
    return namer.of_batch(batch).str.to_lowercase().hash()


class Asker:
    """`shared` holds the marks of the names that several rows have."""

    def __init__(self, region: Region, plan: Plan, table: Table, shared: pl.Series) -> None:
        self._namer, self._shared, self._binding = region.namer, shared, Binding(plan, table)
        self._columns, self._all = table.columns, region.fields
        self._fields = [
            field
            for field in region.fields[: len(table.columns)]
            if field.is_said and field.at not in region.namer.positions and field.plan.kind != "index"
        ]
        thing = "row" if region.counted(2).endswith(" rows") else region.namer.noun
        self._extremes: dict[int, list[tuple[str, str, Field]]] = {}
        for field in rankable(region) if region.size > 2 else ():
            for end, falling in (("highest", True), ("lowest", False)):
                if (level := region.levels(field, falling)[0]).count == 1 and field.name in table.columns:
                    question = f"Which {thing} has the {end} {field.label}?"
                    self._extremes.setdefault(level.rows["row"][0], []).append((question, end, field))

    def __call__(self, batches: Iterable[Batch]) -> Iterator[Question]:
        for batch in batches:
            names, is_shared = self._namer.of_batch(batch), name_marks(self._namer, batch).is_in(self._shared.implode())
            shown = BatchCells(self._binding, batch)
            answers = [shown.shown(field.name).to_list() for field in self._fields]
            for place, (row, name, cells) in enumerate(zip(batch.rows, names, batch.frame.iter_rows(), strict=True)):
                if name is None or is_shared[place]:
                    continue
                naming = {self._columns[at]: cells[at] for at in self._namer.positions if cells[at]}
                for field, column in zip(self._fields, answers, strict=True):
                    if answer := column[place]:
                        question, answer = self._asked(field, name, answer, cells)
                        yield Question(
                            question, answer, "cell", row, field.name, naming | {field.name: cells[field.at]}
                        )
                for question, end, field in self._extremes.get(row, ()):
                    yield Question(question, name, end, row, field.name, naming | {field.name: cells[field.at]})

    def _asked(self, field: Field, name: str, answer: str, cells: tuple[Any, ...]) -> tuple[str, str]:
        phrase, label = field.plan.phrase or "", field.label
        if field.role == "flag" and (said := flag_value(cells[field.at])) is not None:
            return _yes_or_no(phrase.partition("|")[0], name, label), "yes" if said else "no"
        if field.role == "moment" and (found := re.fullmatch(rf"(is|was) {_WORDS} (?:in|on|at) {{}}", phrase)):
            return f"When {found[1]} {name} {found[2]}?", answer
        if field.role == "measure" and (found := re.fullmatch(r"has \{\} ([a-z ]+s)", phrase)) and not field.plan.unit:
            return f"How many {found[1]} does {name} have?", answer
        if field.plan.kind == "number" and answer[-1].isdigit() and not is_fraction(field.plan):
            column = next((one for one in self._all if one.name == field.unit_column), None)
            has_unit = column and cells[column.at] and column.holds_units
            answer = f"{answer} {cells[column.at]}" if column and has_unit else field.unit.replace("#", answer, 1)
        if found := re.match(r"(costs|weighs) \W?\{\}[^{]*$", phrase):
            return f"How much does {name} {singular(found[1])}?", answer
        return f"What {field.verb('is', 'are')} the {label} of {name}?", answer


def _yes_or_no(phrase: str, name: str, label: str) -> str:
    if found := re.fullmatch(rf"(is|was|can) {_WORDS}", phrase):
        return f"{found[1].capitalize()} {name} {found[2]}?"
    if found := re.fullmatch(rf"(has|\w{{3,}}s) (?!been|not|\w+ed\b){_WORDS}", phrase):
        return f"Does {name} {'have' if found[1] == 'has' else singular(found[1])} {found[2]}?"
    return f"Is {name} marked “{label.strip('“”')}”?"
