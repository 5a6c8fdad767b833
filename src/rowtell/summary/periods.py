"""A region's rows by day, month or year."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from rowtell.cells import MONTHS
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed
from rowtell.summary.region import Region, sql_text

_EPOCH = date(1970, 1, 1)
_STEPS = {"day": "1d", "month": "1mo", "year": "1y"}
_MOST_DAYS, _MOST_MONTHS = 92, 48


@dataclass(frozen=True)
class Periods:
    """Each is known by the time at which it starts."""

    region: Region
    time: Field
    grain: str
    """One of "day", "month", "year", and "period" for cells such as "2024 Q1"."""

    @staticmethod
    def of(region: Region, time: Field) -> "Periods":
        """The column's own periods. Dates that are all the first of a month stand for their months."""
        if time.plan.kind in ("year", "period"):
            return Periods(region, time, time.plan.kind)
        days = region.grouped([time.key])[time.key].cast(pl.Date)
        return Periods(region, time, "month" if len(days) > 2 and (days.dt.day() == 1).all() else "day")

    @property
    def times(self) -> pl.Series:
        return self.region.grouped([self.time.key])[self.time.key]

    def widened(self) -> "Periods":
        """Periods that are few enough to show a trend."""
        region, span = self.region, self.times[-1] - self.times[0]
        is_regular = (region.is_series or region.panel) and (self.grain == "month" or len(self.times) <= _MOST_MONTHS)
        if self.grain not in ("day", "month") or is_regular or span <= _MOST_DAYS:
            return self
        return Periods(region, self.time, "year" if span > 31 * _MOST_MONTHS else "month")

    @property
    def is_widened(self) -> bool:
        return self.grain != Periods.of(self.region, self.time).grain

    def starts(self) -> pl.Series:
        """For each time, its period, or null if the rows cover only a part of that."""
        if not self.is_widened:
            return self.times
        times, step = self.times, _STEPS[self.grain]
        first_days = times.cast(pl.Date).dt.truncate(step)
        starts, end = first_days.cast(pl.Int32), first_days.dt.offset_by(step).cast(pl.Int32)[-1]
        # A period is whole if the rows come about as near to its edge as they do to each other.
        slack = 2 * int(times.diff().median() or 1)  # type: ignore[arg-type]
        partial = [starts[0]] * (times[0] - starts[0] >= slack) + [starts[-1]] * (end - times[-1] > slack)
        return starts.replace(list(set(partial)), None) if partial else starts

    @property
    def caveat(self) -> str:
        return f", counting whole {self.grain}s only" if self.starts().null_count() else ""

    def skipped(self) -> list[int]:
        """The periods between the first and the last that have no row."""
        starts = self.starts().drop_nulls()
        if self.grain == "period" or starts.is_empty():
            return []
        if self.time.plan.kind == "year":
            return sorted(set(range(starts[0], starts[-1])) - set(starts))
        first, last = starts.cast(pl.Date).gather([0, -1])
        return sorted(set(pl.date_range(first, last, _STEPS[self.grain], eager=True).cast(pl.Int32)) - set(starts))

    def rows_of(self, start: int) -> Region:
        key, times = self.time.key, self.times.filter(self.starts() == start)
        return self.region.where(lambda f: (f.col(key) >= times[0]) & (f.col(key) <= times[-1]), None)

    def figures(self, field: Field | None) -> pl.DataFrame:
        """For each `start` at which the field has a value."""
        groups = self.region.grouped([self.time.key], *filter(None, [field]))
        merged = pl.col("^(rows|count .*|sum .*)$").sum(), pl.col("^min .*$").min(), pl.col("^max .*$").max()
        groups = groups.group_by(start=self.starts()).agg(*merged).drop_nulls("start").sort("start")
        return groups.filter(pl.col(f"count {field.key}") > 0) if field else groups

    @property
    def name(self) -> str:
        """ "month", or "month of hire date"."""
        label = self.time.label
        if self.grain == "period" or self.grain in label.split():
            return label
        return self.grain if self.region.is_dated else f"{self.grain} of {label}"

    def label(self, start: int) -> str:
        time = self.time
        if time.plan.kind == "year":
            return str(start)
        if self.grain == "period":
            return time.shown(self._cell(start))
        day = _EPOCH + timedelta(start)
        return " ".join((str(day.day), MONTHS[day.month - 1], str(day.year))[list(_STEPS).index(self.grain) :])

    def condition(self, start: int) -> str:
        """The rows of one of the column's own periods, as `--where` takes it."""
        if self.grain == "period":
            return f"{self.time.sql} = {sql_text(self._cell(start))}"
        if self.grain == "year":
            return f"{self.time.sql} = {start}"
        day = _EPOCH + timedelta(start)
        return " AND ".join(f"{part}({self.time.sql}) = {getattr(day, part)}" for part in ("year", "month", "day"))

    def _cell(self, start: int) -> str:
        key, cells = self.time.key, self.time.cells
        return self.region.grouped([key, cells]).filter(pl.col(key) == start)[cells][0]

    def when(self, *starts: int) -> str:
        return f"{'on' if self.grain == 'day' else 'in'} {listed([self.label(start) for start in sorted(starts)])}"
