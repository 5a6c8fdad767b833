"""From a batch of cells to the typed columns that queries run on."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from rowtell.cell_series import answers, mapped, moments, numerals, only_where
from rowtell.cells import CURRENCY_SIGNS, MONTHS
from rowtell.plans import ColumnPlan, Plan
from rowtell.render.batch_cells import BatchCells
from rowtell.render.binding import Binding
from rowtell.summary.fields import Field, is_fraction
from rowtell.table import Batch, Table

_NUMERAL = r"[0-9][0-9.,'’ ]*[0-9]|\.?[0-9]+"
_LARGEST = 1e100
_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
_SCALED = rf"(?i)^([A-Z]*[{CURRENCY_SIGNS}] ?#) ?({'|'.join(_SCALES)})$"


class Typer:
    """It can be pickled, for Spark's executors."""

    def __init__(self, fields: Sequence[Field], plan: Plan, table: Table) -> None:
        self._fields, self._computed = fields, plan.computed
        columns = dict.fromkeys(table.columns, ColumnPlan()) | dict(plan.columns)
        self._binding = Binding(replace(plan, columns=columns), table)
        nothing = pl.DataFrame(schema={str(at): pl.String for at in range(len(table.columns))})
        self.empty = self(Batch(nothing, nothing, pl.DataFrame(schema={"row": pl.Int64, "line": pl.Int64})))

    def __call__(self, batch: Batch) -> pl.DataFrame:
        typed, computed = {"row": batch.places["row"]}, BatchCells(self._binding, batch)
        for field in self._fields:
            is_computed = field.name in self._computed
            cells = computed.value(field.name).read("text") if is_computed else batch.frame.to_series(field.at)
            typed[field.filled] = only_where(is_filled := cells.is_not_null(), is_filled)
            if field.keeps_cells:
                typed[field.cells] = cells
            if field.role == "flag":
                typed[field.key] = _answers(cells)
            elif field.role == "moment":
                typed[field.key] = _times(cells, field.plan).cast(pl.Int32)
            elif field.role == "measure":
                values = _numbers(cells, field.plan, "." if is_computed else field.plan.decimal or ".")
                if field.plan.kind == "amount":
                    values, typed[field.units] = _with_units(values, cells)
                typed[field.key] = only_where(values != field.no_value, values) if field.no_value else values
        return pl.DataFrame(typed)


def _answers(cells: pl.Series) -> pl.Series:
    """Most columns spell their yes and no in one way, and two comparisons are then enough."""
    spellings = cells.head(1000).drop_nulls().unique()
    if (said := answers(spellings)).sort().to_list() == [False, True]:
        yes, no = (cells == spellings.filter(said == answer)[0] for answer in (True, False))
        if (yes | no).all():
            return yes.cast(pl.Int8)
    return answers(cells).cast(pl.Int8)


def _numbers(cells: pl.Series, column: ColumnPlan, decimal: str) -> pl.Series:
    values = cells.cast(pl.Float64, strict=False)
    if decimal != "." or values.null_count() > cells.null_count():
        if column.kind == "amount":
            bare = cells.str.replace(r"([0-9]) ?[\p{L}°\"'][\p{L}°/²³]*[23]?$", "${1}")
        else:  # a sign that the sample did not show may be that of another unit
            bare = only_where(~cells.str.contains(f"[{CURRENCY_SIGNS}%]"), cells)
        values = numerals(bare, decimal).cast(pl.Float64, strict=False)
    values = (values * 100).round_sig_figs(15) if is_fraction(column) else values
    # Adding 0 turns -0 into 0.
    return only_where(values.abs() < _LARGEST, values + 0.0)


def _with_units(values: pl.Series, cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each unit as a pattern such as "$#". Money's scale goes into its value, so that $900K stands beside $1.2M."""
    units = cells.str.replace(_NUMERAL, "#").str.replace_all(r"[-+−()]", "")
    scales = units.str.extract(_SCALED, 2).str.to_lowercase()
    if not scales.count():
        return values, units
    scaled = values * scales.replace_strict(_SCALES, default=1, return_dtype=pl.Float64)
    return scaled.round_sig_figs(15), units.str.replace(_SCALED, "${1}")


def _times(cells: pl.Series, column: ColumnPlan) -> pl.Series:
    """Numbers in the order of time: years, days since 1970, or for a period its year and its place in the year."""
    if column.kind == "year":
        return cells.str.extract(r"^([0-9]{4})(?:\.0)?$").cast(pl.Int32)
    if column.kind == "period":
        return mapped(cells, _period, pl.Int32)
    days = (cells.str.head(10) if column.kind == "timestamp" else cells).str.to_date(
        "%Y-%m-%d", strict=False, cache=False
    )
    days = only_where(days.dt.year() >= 1000, days)
    if days.null_count() > cells.null_count():
        days = days.fill_null(moments(only_where(days.is_null(), cells), column.date_order).dt.date())
    return days


def _period(cell: str) -> int | None:
    if not (year := re.search(r"(?:1[89]|20)\d\d", cell)):
        return None
    rest = (cell[: year.start()] + " " + cell[year.end() :]).lower()
    named = [number for number, month in enumerate(MONTHS, 1) if month[:3].lower() in rest]
    return int(year[0]) * 10_000 + int(next(iter(named or re.findall(r"\d{1,4}", rest)), 0))
