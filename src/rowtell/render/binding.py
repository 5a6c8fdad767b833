"""A plan, bound to one table's columns."""

from collections.abc import Iterable
from dataclasses import replace

from rowtell.cells import date_order, is_number, unsure_mark
from rowtell.errors import PlanError
from rowtell.language import ANSWERS, Language
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.template import Choice, parse, walk
from rowtell.table import Table, suggest_column

WITH_FIGURES = ("number", "figure")


class Binding:
    """It keeps nothing of the table's source, so it can be sent to another process."""

    def __init__(self, plan: Plan, table: Table) -> None:
        self.plan, self.language = plan, Language(plan.language)
        self.positions = {header: position for position, header in enumerate(table.columns)}
        self._decimal = table.decimal
        for name in filter(self.positions.__contains__, plan.computed):
            raise PlanError(
                f"The plan computes {name!r}, but the table has a column of that name. Rename it in the plan."
            )
        for column, place in plan.named_columns():
            if column not in self.positions:
                cure = suggest_column(column, [*table.columns, *plan.computed])
                if "?" in column.rstrip("?"):
                    cure = "A choice needs both sides, as in {Used?used|new} or {Used?used|}."
                raise PlanError(f"The plan names {column!r} in {place}, but the table has no such column. {cure}")
        self.named = list(dict.fromkeys(column for column, _ in plan.named_columns()))
        named = set(self.named)
        self.unplanned = [header for header in table.columns if header not in named]
        self.skipped = frozenset({*plan.skip, *self.unplanned})
        inputs = {column for name in plan.computed for column in plan.inputs(name)}
        self._orders = {name: date_order(self._sample(table, name)) for name in inputs}
        # Where the plan's language groups with points, so may its table.
        marks = table.doubtful_marks or ("." if self.language.marks == (",", ".") and table.decimal == "." else "")
        self.unsure_numbers = self._unsure(table, inputs, marks)
        """For each column that SQL cannot read as numbers, a cell that shows why."""
        may_change = self.named if table.decimal == "." and (plan.tidy or not self.language.is_english) else ()
        self._unsure_marks = self._unsure(table, may_change, ".")

    def decimal(self, name: str) -> str:
        """A computed column is written with its first input's mark."""
        declared = (self.plan.column(column).decimal for column in (name, *self.plan.inputs(name)))
        return next(filter(None, declared), self._decimal)

    def date_order(self, name: str) -> str | None:
        return self.plan.column(name).date_order or self._orders.get(name)

    def formats(self, name: str, result: str) -> ColumnPlan:
        """The column as it is to be shown. `result` is the kind of a computed column's value."""
        column = self.plan.column(name)
        column = replace(column, kind="amount") if result in WITH_FIGURES and column.kind == "text" else column
        if result == "flag" and not self.language.is_english:
            column = replace(
                column, values={**{word: self.language.word(word) for word in ("yes", "no")}, **column.values}
            )
        if name in self._unsure_marks and (column.kind == "number" or not self.language.is_english):
            number_format = column.number_format if self.language.is_english else None
            column = replace(column, kind="text", number_format=number_format)
        return column

    def _sample(self, table: Table, name: str) -> list[str]:
        return [row[self.positions[name]] for row in table.sample]

    def _unsure(self, table: Table, names: Iterable[str], marks: str) -> dict[str, str]:
        undeclared = (name for name in names if not self.plan.column(name).decimal)
        return {name: cell for name in undeclared if (cell := unsure_mark(self._sample(table, name), marks))}


def unanswered_choices(plan: Plan, table: Table) -> list[str]:
    """A warning for each choice by a column in which no sampled cell says yes or no."""
    doubts = []
    for number, sentence in enumerate(plan.sentences, 1):
        parts = walk(parse(sentence)) if isinstance(sentence, str) else ()
        for name in {part.column for part in parts if isinstance(part, Choice) and part.test == "yes"}:
            if name not in table.columns or name in plan.skip:
                continue
            at, counts = table.columns.index(name), plan.column(name).kind != "flag"
            cells = [row[at] for row in table.sample if row[at]]
            if cells and not any(cell.lower() in ANSWERS or (counts and is_number(cell)) for cell in cells):
                doubts.append(
                    f"Sentence {number} chooses by {name!r}, whose cells, such as {cells[0][:40]!r}, are no yes, no or "
                    "count. Choose by a computed column, such as open = \"Status = 'open'\"."
                )
    return doubts
