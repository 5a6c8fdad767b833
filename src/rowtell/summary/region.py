"""Some of a table's rows, and the figures that facts are made of. Each figure is asked for once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from itertools import combinations, groupby
from typing import Any, TypeVar

import polars as pl

from rowtell.cells import CURRENCY_SIGNS
from rowtell.summary import queries
from rowtell.summary.fields import Field, has_word, words
from rowtell.summary.figures import cleaned, shortened, unit_pattern
from rowtell.summary.naming import Namer
from rowtell.summary.queries import Queries, Term

_HEAD_CELLS = 400_000
_ROWS_RANKED = 8
_MOST_LABELS = 24
_STEPS_OF_A_RUNNING_SUM = 6
_VAGUE_NOUNS = ("entry", "record", "item", "row")
_SPANS_OF_DAYS = {1: "day", 7: "week", 30: "month", 31: "month"}
_Method = TypeVar("_Method", bound=Callable[..., Any])


def _kept(method: _Method) -> _Method:
    """Like `functools.cache`, but freed with the region."""

    @wraps(method)
    def kept(self: Any, *arguments: Any) -> Any:
        results = vars(self).setdefault("_results", {})
        if (key := (method, *(tuple(one) if isinstance(one, list) else one for one in arguments))) not in results:
            results[key] = method(self, *arguments)
        return results[key]

    return kept  # type: ignore[return-value]


@dataclass(frozen=True)
class Level:
    """The rows that share one value at an end of a ranking. Of many, it holds the first few."""

    value: float
    count: int
    rows: pl.DataFrame


@dataclass(frozen=True)
class Spread:
    count: int
    total: float
    low: float
    high: float

    @property
    def mean(self) -> float:
        return cleaned(self.total / self.count)

    @staticmethod
    def of(figures: dict[str, Any], field: Field) -> "Spread":
        count, total, low, high = (figures[f"{name} {field.key}"] or 0 for name in ("count", "sum", "min", "max"))
        return Spread(count, cleaned(total, max(-low, high)), low, high)


@dataclass(frozen=True, eq=False)
class Region:
    queries: Queries
    fields: Sequence[Field]
    namer: Namer
    terms: tuple[Term, ...] = ()
    conditions: tuple[str, ...] = ()
    """The same choice of rows, as `--where` takes it."""
    numbers_rows: bool = True
    rows_overlap: bool = False
    """Whether some rows are worked out from others, and cannot be told from them."""
    understood: tuple[Field, ...] = ()
    """What the rows are known to share, which their names need not repeat."""

    def where(self, term: Term, condition: str | None) -> "Region":
        return replace(self, terms=(*self.terms, term), conditions=(*self.conditions, *filter(None, [condition])))

    def within(self, field: Field, cell: str | None) -> "Region":
        if cell is None:
            return self.where(lambda f: f.coalesce(f.col(field.cells), f.lit("")) == "", f"{field.sql} IS NULL")
        return self.where(lambda f: f.col(field.cells) == cell, f"{field.sql} = {sql_text(cell)}")

    def having(self, field: Field) -> "Region":
        """The rows in which the field has a value."""
        return self.where(lambda f: f.col(field.key) == f.col(field.key), None)

    def said(self, *roles: str) -> list[Field]:
        """The fields of these roles that have values, the weightiest first."""
        chosen = (field for field in self.fields if field.is_said and field.role in roles)
        return sorted((field for field in chosen if self.count(field)), key=lambda field: -field.weight)

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)

    def first(self, limit: int) -> pl.DataFrame:
        return self.queries.first(self.terms, limit)

    @cached_property
    def head(self) -> pl.DataFrame:
        """The first rows, which show how the table is laid out and what is worth asking. No figure comes from them."""
        return self.first(max(100, _HEAD_CELLS // len(self.fields)))

    @cached_property
    def figures(self) -> dict[str, Any]:
        wanted = _figures([field for field in self.fields if field.role in ("measure", "flag", "moment")])
        wanted |= {field.filled: _figure("count", field.filled) for field in self.fields}
        return self.queries.aggregate(self.terms, {}, wanted).row(0, named=True)

    @property
    def size(self) -> int:
        return self.figures["rows"]

    def count(self, field: Field) -> int:
        return self.figures.get(f"count {field.key}", self.figures[field.filled])

    def unread(self, field: Field) -> int:
        """How many cells are filled and have no value. One such as ">100" may be the highest."""
        return self.figures[field.filled] - self.count(field)

    def spread(self, field: Field) -> Spread:
        return Spread.of(self.figures, field)

    @_kept
    def median(self, field: Field) -> float:
        spread = self.spread(field)
        middle = queries.median(self.queries, self.terms, field.key, spread.count, spread.low, spread.high)
        return cleaned(middle)

    @_kept
    def grouped(self, keys: Sequence[str], *measures: Field) -> pl.DataFrame:
        """Figures for each value of the keys, in their order. Rows with a blank key are in no group."""
        groups = self.queries.aggregate(self.terms, {key: _figure("col", key) for key in keys}, _figures(measures))
        return groups.drop_nulls(keys).sort(keys)

    def spreads(self, field: Field, category: Field) -> dict[str, Spread]:
        """For each group in which the measure has a value."""
        groups = self.grouped([category.key], field).filter(pl.col(f"count {field.key}") > 0)
        return {row[category.key]: Spread.of(row, field) for row in groups.iter_rows(named=True)}

    @_kept
    def levels(self, field: Field, falling: bool) -> list[Level]:
        """The highest or lowest few values, each with all its ties counted."""
        key, sign = field.key, -1 if falling else 1
        # No row that ranks below the first rows' own best can matter, which spares the engine a sort.
        known = self.head[key].drop_nulls().sort(descending=falling)
        bound = known[_ROWS_RANKED - 1] if len(known) >= _ROWS_RANKED else sign * 1e300
        near = (*self.terms, lambda f: f.col(key) * sign <= bound * sign)
        rows = self.queries.first(near, _ROWS_RANKED, key, falling)
        levels = [Level(value, len(list(run)), rows.filter(pl.col(key) == value)) for value, run in groupby(rows[key])]
        if rows.height == self.count(field):
            return levels
        if len(levels) > 1:
            return levels[:-1]
        tied = self.where(lambda f: f.col(key) == levels[0].value, None)
        return [replace(levels[0], count=self.queries.aggregate(tied.terms, {}, _figures([])).item())]

    def names(self, rows: pl.DataFrame) -> list[str | None]:
        kept = rows.drop(field.cells for field in self.understood if field.cells in rows)
        names = [name and shortened(name, 90) for name in self.namer.of_typed(kept)]
        marked = zip(names, rows["row"], self.namer.are_shared(rows), strict=True)
        return [
            f"{name} (row {row})" if name and shared and self.numbers_rows else name for name, row, shared in marked
        ]

    @cached_property
    def naming(self) -> list[Field]:
        """The fields that say which thing a row is about, and not when."""
        return [field for at in self.namer.positions if (field := self.fields[at]).role != "moment"]

    @cached_property
    def labels(self) -> list[Field]:
        """The first fields that may say which thing or group a row belongs to."""
        return [one for one in self.fields if one.keeps_cells and one.role != "measure"][:_MOST_LABELS]

    @cached_property
    def names_repeat(self) -> bool:
        """Whether one thing has several rows. Past the head that cannot be ruled out."""
        if not self.naming:
            return False
        cells = self.head.select(field.cells for field in self.naming)
        return self.size > self.head.height or cells.n_unique() < cells.height

    def counted(self, count: int) -> str:
        return f"{count:,} {self.nouns[count != 1]}"

    @cached_property
    def nouns(self) -> tuple[str, str]:
        """What one row is and several are. Only "rows" where the plan's noun might count a thing twice."""
        noun = self.namer.noun
        if self.time and self.is_series and noun in _VAGUE_NOUNS:
            step = self.grouped([self.time.key])[self.time.key].diff().median()
            noun = {"year": {1: "year"}, "date": _SPANS_OF_DAYS}.get(self.time.plan.kind, {}).get(step, "row")  # type: ignore[arg-type]
            return noun, f"{noun}s"
        heads = [[*noun.split(), *word] for word in ([], ["id"], ["name"], ["number"])]
        heads += [[word, *more] for word in words()["identities"].split() for more in ([], ["id"])]
        own = [one.cells for one in self.fields if one.keeps_cells and list(one.words) in heads]
        repeats = any(self.head[cells].drop_nulls().is_duplicated().any() for cells in own)
        repeats |= bool(self.namer.shared) or self.rows_overlap
        if noun in ("state", "country", "nation"):
            territory = f"(?i)^(?:{words()['territory']})$"
            repeats |= any(self.head[one.cells].str.contains(territory).any() for one in self.naming)
        return ("row", "rows") if repeats or self.names_repeat or noun in _VAGUE_NOUNS else (noun, self.namer.nouns)

    @cached_property
    def time(self) -> Field | None:
        """The field along which the rows run, if they differ in it."""
        moments = (field for field in self.said("moment") if field.is_time)
        return next((field for field in moments if self.spread(field).low < self.spread(field).high), None)

    @cached_property
    def is_dated(self) -> bool:
        """Whether the time says when a row holds, and is not just one more thing known of it."""
        if not (time := self.time):
            return False
        is_event = self.names_repeat or time.label == "date" or all(one.plan.kind != "name" for one in self.naming)
        is_plain = all(word == self.namer.noun or has_word("times_of_events", [word]) for word in time.words)
        return (is_event and is_plain) or self.is_series or bool(self.panel)

    @cached_property
    def is_series(self) -> bool:
        """Whether each row is a time."""
        if not self.time or any(self.head[field.cells].n_unique() > 1 for field in self.naming):
            return False
        return (
            self.grouped([self.time.key]).height == self.count(self.time) > 2 - (self.time.at in self.namer.positions)
        )

    @cached_property
    def panel(self) -> tuple[Field, ...]:
        """The categories that have one row at each time, if the table repeats them so."""
        if not self.time or self.is_series:
            return ()
        head, key = self.head, self.time.key
        if (
            self.time.at in self.namer.positions
            and self.names_repeat
            and all(one.role == "category" for one in self.naming)
        ):
            things = tuple(one for one in self.naming if head[one.key].n_unique() > 1) or tuple(self.naming)
            if head.select(key, *(one.key for one in things)).n_unique() == head.height:
                return things
        varied = [one for one in self.fields if one.role == "category" and head[one.key].n_unique() > 1]
        varied = sorted(varied, key=lambda one: one not in self.naming)[:6]
        for group in (group for size in (1, 2, 3) for group in combinations(varied, size)):
            cells = [one.key for one in group]
            count, times = head.select(cells).n_unique(), head[key].n_unique()
            is_full = head.height >= max(0.5 * count * times, 1.5 * count, 1.5 * times)
            if is_full and head.select(*cells, key).n_unique() == head.height:
                return group
        return ()

    @_kept
    def units(self, field: Field) -> list[tuple[str | None, "Region"]]:
        """Each unit that the measure comes in, the commonest first, with its rows."""
        column = self.field(field.unit_column) if field.unit_column else None
        for key in (*([column.cells] if column else ()), *([field.units] if field.plan.kind == "amount" else ())):
            tally = self.queries.aggregate(self.having(field).terms, {key: _figure("col", key)}, _figures([]))
            if key == field.units and tally[key].str.contains(f"[{CURRENCY_SIGNS}]").sum() == tally.height - 1:
                tally = tally.filter(pl.col(key) != "#") if tally.height > 1 else tally  # a bare 0 among prices
            found = [
                (unit, self.within(column, unit) if column and key != field.units else self._in(key, unit))
                for unit, _ in tally.sort("rows", key, descending=[True, False]).rows()
            ]
            if len(found) > 1 or key == field.units or field.plan.kind != "amount":
                return found
        return [(None, self)]

    def _in(self, key: str, unit: str) -> "Region":
        return self.where(lambda f: f.col(key) == unit, None)

    @cached_property
    def measures(self) -> list[Field]:
        """The measures that have one unit here, each with it."""
        found = []
        for field in self.said("measure"):
            if len(units := self.units(field)) == 1:
                found.append(self._with_unit(field, units[0][0]))
        return found

    def _with_unit(self, field: Field, unit: str | None) -> Field:
        if unit and field.plan.kind == "amount":
            # Cells such as "$5" show no scale, which their header may.
            scale = re.search(r" (?:thousand|[mb]illion)", field.unit)
            return field if unit == "#" else replace(field, unit=shortened(unit, 20) + (scale[0] if scale else ""))
        is_unit = field.unit_column and self.field(field.unit_column).holds_units
        return replace(field, unit=unit_pattern(shortened(unit, 20))) if unit and is_unit else field

    def adds_up(self, field: Field, over_time: bool = True) -> bool:
        """Whether a total of these rows, or of those of each period, counts nothing twice."""
        if field.plan.aggregate != "sum" or self.rows_overlap or self.is_repeated(field):
            return False
        # A bare "total" is an invoice's, but beside a year it may as well be a population.
        is_periodic = self.time and (self.panel or self.is_series or self.time.plan.kind in ("year", "period"))
        if field.is_flow and not (is_periodic and field.words[-1:] == ("total",)) and not self._is_running(field):
            return True
        if not over_time and not any(one.is_period for one in self.panel):
            return bool(self.panel) or self.is_series or (not self.names_repeat and bool(self.naming))
        has_periods = any(
            one.is_period and self.head[one.key].n_unique() > 1 for one in self.labels if one.role == "category"
        )
        if self.panel or self.is_series or self.names_repeat or has_periods:
            return False
        times = [one for one in self.fields if one.is_time and self.figures[one.filled]]
        is_at_one_time = all(one.role == "moment" and self.spread(one).low == self.spread(one).high for one in times)
        return is_at_one_time or any(one.plan.kind in ("name", "text") for one in self.naming)

    @_kept
    def _is_running(self, field: Field) -> bool:
        """Whether it hardly ever falls from one time to the next, as the sum so far does."""
        if not (self.time and (self.panel or self.is_series)):
            return False
        step = pl.col(field.key).diff()
        step = step.over(one.key for one in self.panel) if self.panel else step
        steps = self.head.sort(self.time.key).select(step).to_series().drop_nulls()
        return (
            len(steps) >= _STEPS_OF_A_RUNNING_SUM * max(1, self.head.height - len(steps))
            and (steps < 0).sum() <= len(steps) / 50
        )

    @_kept
    def is_repeated(self, field: Field) -> bool:
        """Whether it belongs to something that has several rows, as an order's total does on each of its lines."""
        rows = self.head.filter(pl.col(field.key) != 0)
        # Whatever columns make up the group, its rows stand together and its figure comes in one run.
        values = rows[field.key]
        runs, is_sorted = values.rle().len(), values.is_sorted() or values.is_sorted(descending=True)
        if 4 < runs <= min(0.7 * len(values), 1.1 * values.n_unique()) and not is_sorted:
            return True
        for other in self.labels:
            keys = [other.cells, *([self.time.key] if self.time and self.panel else [])]
            groups = rows.drop_nulls(keys).group_by(keys).agg(rows=pl.len(), values=pl.col(field.key).n_unique())
            shared = groups.filter(pl.col("rows") > 1)
            is_varied = rows[field.key].n_unique() > max(1, groups.height // 3)
            if shared.height > 1 and is_varied and shared["values"].max() == 1:
                return True
        return False


def sql_text(cell: str) -> str:
    return "'" + cell.replace("'", "''") + "'"


def _figure(function: str, key: str) -> Term:
    return lambda f: getattr(f, function)(key)


def _figures(fields: Sequence[Field]) -> dict[str, Term]:
    names = ("count", "sum", "min", "max")
    return {"rows": _figure("count", "row")} | {f"{n} {one.key}": _figure(n, one.key) for one in fields for n in names}
