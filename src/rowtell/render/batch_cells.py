"""One batch's cells as a plan sees them: what each shows, and the answers to what the wording asks of it."""

import zlib
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import polars as pl

from rowtell.cell_series import mapped, only_where
from rowtell.plans.sql import parse_sql
from rowtell.render import cell_tests
from rowtell.render.binding import WITH_FIGURES, Binding
from rowtell.render.computing import Computer, Spelling, Value
from rowtell.render.drafts import NO, SEVERAL, YES, Question
from rowtell.render.formats import already_tidy, cell_format, items_of
from rowtell.table import Batch

State = int | pl.Series
"""One small number for the whole batch, or one for each row."""

_Method = TypeVar("_Method", bound=Callable[..., Any])


def _kept(method: _Method) -> _Method:
    """Like `functools.cache`, but freed with the batch."""

    @wraps(method)
    def kept(self: Any, argument: Any) -> Any:
        if (method, argument) not in self._results:
            self._results[method, argument] = method(self, argument)
        return self._results[method, argument]

    return kept  # type: ignore[return-value]


class BatchCells:
    def __init__(self, binding: Binding, batch: Batch, groups: pl.Series | None = None) -> None:
        self._binding, self._plan, self.groups = binding, binding.plan, groups
        self.rows = batch.places["row"]
        self._tester = cell_tests.Tester(batch.frame)
        self._results: dict[Any, Any] = {}

    @_kept
    def raw(self, name: str) -> pl.Series:
        """The cells, all null if they are skipped or come from a column that is."""
        if not self._binding.skipped.isdisjoint(self._plan.inputs(name)):
            return pl.repeat(None, len(self.rows), dtype=pl.String, eager=True)
        if name not in self._plan.computed:
            return self._tester.columns[self._binding.positions[name]]
        value = self.value(name)
        if value.kind not in WITH_FIGURES:
            return value.read("text")
        return self._figures(name, value.read("figure")).fill_null(value.read("text"))

    @_kept
    def value(self, name: str) -> Value:
        binding = self._binding
        if name in self._plan.computed:
            for earlier in self._plan.computed:  # in order, so that a long chain of them needs no deep recursion
                if earlier == name:
                    break
                self.value(earlier)
            return Computer(len(self.rows), self.value, self.groups).value(parse_sql(self._plan.computed[name]))
        separator = self._plan.column(name).list or ","
        return Value.of_cells(
            self.raw(name),
            Spelling(
                name, binding.decimal(name), binding.date_order(name), separator, binding.unsure_numbers.get(name)
            ),
        )

    @_kept
    def shown(self, name: str) -> pl.Series:
        if self._plan.column(name).list:
            return _listed(self.items(name), self._binding)
        cells, (format, tidy_cells) = self.raw(name), self._format(name)
        if not format:
            return cells
        formatted = partial(mapped, function=lambda cell: format(cell) or None, dtype=pl.String)
        if not tidy_cells:
            return formatted(cells)
        if not (is_untidy := ~cells.str.contains(tidy_cells)).any():
            return cells
        return formatted(only_where(is_untidy, cells)).zip_with(is_untidy, cells)

    def items(self, name: str) -> pl.Series:
        """Each row's shown items, as a list."""
        if not (separator := self._plan.column(name).list):
            return self.shown(name).reshape((-1, 1)).arr.to_list()
        format = self._format(name)[0] or str
        distinct = self.raw(name).drop_nulls().unique()
        lists = pl.Series(
            [[*filter(None, map(format, items_of(cell, separator)))] for cell in distinct], dtype=pl.List(pl.String)
        )
        index = self.raw(name).replace_strict(distinct, range(len(distinct)), default=None, return_dtype=pl.UInt32)
        return lists.gather(index)

    @_kept
    def state(self, question: Question) -> State:
        name, test = question
        if test == "pick":
            # Two products spread the bits: with one, two columns would change together.
            mixed = (self.rows.cast(pl.UInt64) + zlib.crc32(name.encode())) * 0x9E3779B97F4A7C15
            return uniform(((mixed ^ (mixed // 2**29)) * 0xBF58476D1CE4E5B9 // 2**40 % 60).cast(pl.UInt8))
        if test in ("fits", "answer", "single", "unsaid"):
            return uniform(self.meaning(question))
        shown = self.shown(name)
        if test == "present":
            return uniform(self._tester.filled(shown)) if shown.has_nulls() else 1
        return uniform(self._tester.results(shown, cell_tests.OF_SHOWN[test]))

    def meaning(self, question: Question) -> pl.Series:
        """The answer to a question about the cell itself, however it is shown. A blank cell fits, and gives 0."""
        name, column = question.column, self._plan.column(question.column)
        cells = self.raw(name)
        if question.test == "fits":
            misfits = self._tester.results(cells, cell_tests.misfits, column.kind)
            return ~misfits | cells.is_in(list(column.values)).fill_null(False) if column.values else ~misfits
        if question.test == "unsaid":
            same = (
                cells.str.contains("^[0-9]+$")
                if column.kind == "index"
                else cells == self.raw(column.duplicate_of or name)
            )
            return same.fill_null(False)
        if question.test == "single":
            return self._tester.results(cells, cell_tests.singles, self._binding.decimal(name))
        if name in self._plan.computed and (value := self.value(name)).kind == "flag" and not value.picks:
            return (cells == "no").cast(pl.UInt8).replace({0: YES, 1: NO}).fill_null(0)
        return self._tester.results(cells, cell_tests.choices, self._binding.decimal(name))

    def _format(self, name: str) -> tuple[Callable[[str], str] | None, str | None]:
        """What shows a cell, and a pattern of cells that it need not see."""
        binding, decimal = self._binding, self._binding.decimal(name)
        column = binding.formats(name, self.value(name).kind if name in self._plan.computed else "cell")
        format = cell_format(column, self._plan.tidy, decimal, binding.language)
        return format, already_tidy(column, decimal, binding.language) if format else None

    def _figures(self, name: str, figures: pl.Series) -> pl.Series:
        """Results are written like their inputs: 120.00 less 99.50 is 20.50."""
        if (inputs := self._plan.inputs(name)) and not _is_rounded_short(self._plan.computed[name]):
            cents = (
                self.raw(column).str.contains(f"[{self._binding.decimal(column)}][0-9]{{2}}\\D*$") for column in inputs
            )
            is_short = pl.any_horizontal(cents) & figures.str.contains(r"\.[0-9]$")
            figures = pl.select(pl.when(is_short).then(figures + "0").otherwise(figures)).to_series()
        return figures.str.replace(".", self._binding.decimal(name), literal=True)


class GroupCells(BatchCells):
    """Each run of rows with one key, as one row. Where its cells differ, it shows the list of them."""

    def __init__(self, binding: Binding, batch: Batch, starts: pl.Series) -> None:
        groups = starts.cum_sum()
        super().__init__(binding, batch.filter(starts), groups)
        self._of_rows = BatchCells(binding, batch, groups)

    @_kept
    def raw(self, name: str) -> pl.Series:
        distinct = self._gathered(self._of_rows.raw(name))
        return only_where(distinct.list.len() > 0, distinct.list.join("\n"))

    @_kept
    def shown(self, name: str) -> pl.Series:
        return _listed(self._gathered(self._of_rows.items(name)), self._binding)

    def meaning(self, question: Question) -> pl.Series:
        states = only_where(self._of_rows.raw(question.column).is_not_null(), self._of_rows.meaning(question))
        distinct = self._gathered(states.cast(pl.UInt8))
        if question.test != "answer":
            return distinct.list.min().fill_null(question.test == "fits")
        are_counts = distinct.list.eval(pl.element().is_in([YES, SEVERAL])).list.all()
        return only_where((distinct.list.len() == 1) | are_counts, distinct.list.max()).fill_null(0)

    def _gathered(self, series: pl.Series) -> pl.Series:
        """The different values of each group, in order."""
        frame = pl.DataFrame({"group": self.groups, "value": series})
        if series.dtype == pl.List:
            frame = frame.explode("value", empty_as_null=True, keep_nulls=True)
        distinct = pl.col("value").drop_nulls().unique(maintain_order=True)
        return frame.group_by("group", maintain_order=True).agg(distinct)["value"]


def uniform(states: pl.Series) -> State:
    least: Any = states.min()
    return int(least) if least == states.max() else states.cast(pl.UInt8)


def _is_rounded_short(sql: str) -> bool:
    node = parse_sql(sql)
    return node.kind == "round" and node.arguments[-1].value == "1"


def _listed(lists: pl.Series, binding: Binding) -> pl.Series:
    middle, last = binding.language.separators(3)
    items, count = pl.lit(lists), pl.lit(lists).list.len().cast(pl.Int64)
    several = items.list.head(count - 1).list.join(middle) + last + items.list.last()
    return pl.select(pl.when(count > 1).then(several).otherwise(items.list.first())).to_series()
