"""Change over time: along a column of times, or across a column for each year."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

import polars as pl

from rowtell.summary.facts import TIES_NAMED, Fact, amount, difference, grain_of, time_label, when
from rowtell.summary.fields import Field
from rowtell.summary.figures import cleaned, listed
from rowtell.summary.region import Region, Spread
from rowtell.summary.result import Chart

_STEPS = {"day": "1d", "month": "1mo", "year": "1y"}
_MOST_DAYS, _MOST_MONTHS = 92, 48


@dataclass(frozen=True)
class Periods:
    """A region's rows by day, month or year."""

    region: Region
    time: Field
    grain: str
    is_rolled_up: bool
    starts: dict[int, int]
    """For each time, the start of its period. A time in a period that the rows cover only in part is left out."""

    @property
    def caveat(self) -> str:
        is_whole = len(self.starts) == self.region.grouped([self.time.key]).height
        return "" if is_whole else f", leaving out any part {self.grain} at either end"

    def figures(self, field: Field | None, *keys: str) -> pl.DataFrame:
        groups = self.region.grouped([self.time.key, *keys], [field] if field else [])
        start = pl.col(self.time.key).replace_strict(self.starts, default=None, return_dtype=pl.Int64).alias("start")
        merged = pl.col("^(rows|count .*|sum .*)$").sum(), pl.col("^min .*$").min(), pl.col("^max .*$").max()
        groups = groups.group_by(start, *keys).agg(*merged).drop_nulls("start").sort("start", *keys)
        return groups.filter(pl.col(f"count {field.key}") > 0) if field else groups

    def label(self, start: int) -> str:
        return time_label(self.region, self.time, start, self.grain)

    def when(self, *starts: int) -> str:
        return when(self.region, self.time, *starts, grain=self.grain)


def periods_of(region: Region, time: Field) -> Periods:
    grain, times = grain_of(region, time), region.grouped([time.key])[time.key]
    if grain in ("day", "month") and not (region.is_series or region.panel) or grain == "day":
        days, span = times.cast(pl.Date), times[-1] - times[0]
        wider = "year" if span > 31 * _MOST_MONTHS else "month" if span > _MOST_DAYS else grain
        if wider != grain and not ((region.is_series or region.panel) and len(times) <= _MOST_MONTHS):
            starts = days.dt.truncate(_STEPS[wider])
            # A period counts as whole if the rows come as near to its edge as they usually do to each other.
            slack = 2 * int(times.diff().median() or 1) - 1  # type: ignore[arg-type]
            end: date = starts.dt.offset_by(_STEPS[wider])[-1]
            partial = [starts[0]] * ((days[0] - starts[0]).days > slack) + [starts[-1]] * (
                (end - days[-1]).days > slack + 1
            )
            pairs = zip(times, starts, starts.cast(pl.Int32), strict=True)
            return Periods(
                region, time, wider, True, {one: number for one, start, number in pairs if start not in partial}
            )
    return Periods(region, time, grain, False, {one: one for one in times})


def trend(periods: Periods, field: Field, score: float, categories: Sequence[Field] = ()) -> Iterator[Fact]:
    region = periods.region
    spreads = {row["start"]: Spread.of(row, field) for row in periods.figures(field).iter_rows(named=True)}
    counts = [one.count for one in spreads.values()]
    if len(spreads) < 2:
        return
    is_cell = region.is_series and not periods.is_rolled_up
    is_total = not is_cell and region.adds_up(field, periods.is_rolled_up or not region.panel)
    if not (region.is_series or region.panel) and (sum(counts) < 3 * len(counts) or min(counts) < 3 - 2 * is_total):
        return
    points = {start: one.total if is_total else one.mean for start, one in spreads.items()}
    (first, before), *_, (last, after) = points.items()
    steadiness = abs(
        pl.DataFrame({"x": list(points), "y": list(points.values())}).select(pl.corr("x", "y").fill_nan(0)).item()
    )
    if len(set(points.values())) == 1 or (is_cell and periods.grain == "day" and steadiness < 0.5):
        return
    is_mean = not (is_cell or is_total)
    value: dict[str, Any] = {"of": "cells" if is_cell else "totals" if is_total else "means", "grain": periods.grain}
    value |= {
        "first": {"time": periods.label(first), "value": before},
        "last": {"time": periods.label(last), "value": after},
    }
    text = "" if is_cell else f"{'summed' if is_total else 'averaged'} by {_period_name(periods)}, "
    text += f"{field.label} {_change(field, before, after, periods.when(first), periods.when(last), is_mean)}"
    turns = []
    for name, extreme in (("peak", max(points.values())), ("low", min(points.values()))):
        starts = [start for start, one in points.items() if one == extreme]
        if extreme not in (before, after):
            value[name] = {"times": [periods.label(start) for start in starts], "value": extreme}
            moment = periods.when(*starts) if len(starts) <= TIES_NAMED else f"in {len(starts):,} {periods.grain}s"
            turns.append(f"a {name} of {amount(field, extreme, is_mean)} {moment}")
    text += f", with {' and '.join(turns)}" * bool(turns) + periods.caveat
    if region.panel and not periods.is_rolled_up and counts[0] != counts[-1]:
        value["rows"] = [counts[0], counts[-1]]
        text += f"; the rows with a figure went from {counts[0]:,} to {counts[-1]:,}"
    chart = Chart.of(
        "line",
        f"{'Average ' if is_mean else 'Total ' * is_total}{field.label} by {periods.grain}",
        [(periods.label(start), one, amount(field, one, is_mean)) for start, one in _thinned(points)],
    )
    behind, fields = region.having(field).having(periods.time), [field, periods.time]
    yield Fact("trend", score + steadiness, text, fields, value, behind, chart=chart, paragraph="time")
    if is_total or region.panel:
        for category in categories[:1]:
            yield from _drivers(periods, field, category, (first, last), is_total, after >= before, score - 0.5)
    elif is_cell and len(points) > 5 and categories is not None:
        steps = sorted(((abs(cleaned(b - a, b)), s, t) for (s, a), (t, b) in pairwise(points.items())), reverse=True)
        (size, start, end), (second, _, _) = steps[:2]
        if size > second:
            gap = difference(field, points[start], points[end])[0]
            text = f"the largest single step in {field.label} was a {'rise' if points[end] > points[start] else 'fall'} of {gap}, "
            text += f"from {periods.label(start)} to {periods.label(end)}"
            value = {
                "from": periods.label(start),
                "to": periods.label(end),
                "change": cleaned(points[end] - points[start], points[end]),
            }
            yield Fact("step", score - 2.5, text, fields, value, behind, paragraph="time")


def _period_name(periods: Periods) -> str:
    label = periods.time.label
    is_plain = label in ("date", "timestamp", "day", "month", "year") or periods.region.is_series
    return (
        label
        if periods.grain == "period" or periods.grain in label.split()
        else periods.grain
        if is_plain
        else f"{periods.grain} of {label}"
    )


def _change(field: Field, before: float, after: float, then: str, now: str, is_mean: bool) -> str:
    if before == after:
        return f"stood at {amount(field, before, is_mean)} both {then} and {now}"
    gap, share = difference(field, before, after, is_mean)
    size = f" by {share or gap}," if share or "%" in field.unit else ""
    ends = f"from {amount(field, before, is_mean)} {then} to {amount(field, after, is_mean)} {now}"
    return f"{'rose' if after > before else 'fell'}{size} {ends}"


def _thinned(points: dict[int, float], most: int = 200) -> list[tuple[int, float]]:
    """Few enough to draw, with the ends, the peak and the low kept."""
    starts = list(points)
    kept = {
        *starts[:: len(starts) // (most - 4) + 1],
        starts[-1],
        max(starts, key=points.__getitem__),
        min(starts, key=points.__getitem__),
    }
    return [(start, points[start]) for start in sorted(kept)]


def _drivers(
    periods: Periods, field: Field, category: Field, ends: tuple[int, int], is_total: bool, rose: bool, score: float
) -> Iterator[Fact]:
    """The groups that moved most, each way. Of a panel, only those that have a figure at both ends."""
    sides: list[dict[str, float]] = [{}, {}]
    for row in periods.figures(field, category.key).filter(pl.col("start").is_in(ends)).iter_rows(named=True):
        spread = Spread.of(row, field)
        sides[row["start"] == ends[1]][row[category.key]] = spread.total if is_total else spread.mean
    every, both = sides[0].keys() | sides[1].keys(), sides[0].keys() & sides[1].keys()
    cells = both if periods.region.panel else every
    pairs = {cell: (sides[0].get(cell, 0), sides[1].get(cell, 0)) for cell in cells}
    moves = {cell: cleaned(after - before, max(abs(after), abs(before))) for cell, (before, after) in pairs.items()}
    parts, value = (
        [],
        {
            "from": periods.label(ends[0]),
            "to": periods.label(ends[1]),
            "of": "totals" if is_total else "means",
            "grain": periods.grain,
        },
    )
    for sign in (1, -1) if rose else (-1, 1):
        most = max((sign * move for move in moves.values()), default=0)
        movers = sorted(cell for cell, move in moves.items() if sign * move == most)
        if most > 0 and len(movers) <= TIES_NAMED and len(cells) > 1:
            word, gap = "rise" if sign > 0 else "fall", difference(field, *pairs[movers[0]], not is_total)[0]
            value[word] = {"groups": movers, "change": sign * most}  # type: ignore[assignment]
            parts.append(
                f"the largest {word}{f' in {field.label} was' * (not parts)} for {listed([category.shown(cell) for cell in movers])} ({'up' if sign > 0 else 'down'} {gap})"
            )
    if parts:
        text = f"by {category.label}, from {value['from']} to {value['to']}, {' and '.join(parts)}"
        text += ", among those with a figure at both times" * (cells != every)
        yield Fact(
            "drivers",
            score,
            text,
            [field, periods.time, category],
            value,
            periods.region.having(field),
            paragraph="time",
        )


def busiest(periods: Periods, score: float) -> Iterator[Fact]:
    region, counts = periods.region, dict(periods.figures(None).select("start", "rows").rows())
    most = max(counts.values(), default=0)
    starts = [start for start, count in counts.items() if count == most]
    if len(counts) > 1 and most >= 3 and len(starts) < min(3, len(counts)) and not (region.panel or region.is_series):
        text = f"by {_period_name(periods)}, the count is highest {periods.when(*starts)}, with {region.counted(most)}{' each' * (len(starts) > 1)}{periods.caveat}"
        value = {"times": [periods.label(start) for start in starts], "count": most, "grain": periods.grain}
        chart = Chart.of(
            "line",
            f"Rows by {periods.grain}",
            [(periods.label(start), one, f"{one:,}") for start, one in _thinned(counts)],
        )
        yield Fact(
            "busiest", score, text, [periods.time], value, region.having(periods.time), chart=chart, paragraph="time"
        )


def missing_periods(periods: Periods) -> Iterator[Fact]:
    """The days, months or years that a series skips, if it has most of them."""
    region, time, times = periods.region, periods.time, periods.region.grouped([periods.time.key])[periods.time.key]
    grain = grain_of(region, time)
    if grain == "period" or not (region.is_series or region.panel):
        return
    if grain == "year":
        every = pl.int_range(times[0], times[-1] + 1, eager=True)
    else:
        every = pl.date_range(*times.cast(pl.Date).gather([0, -1]), _STEPS[grain], eager=True).cast(pl.Int32)
    missing = sorted(set(every) - set(times))
    if 0 < len(missing) <= len(every) / 5:
        labels = [time_label(region, time, one, grain) for one in missing[:TIES_NAMED]]
        text = f"there is no row for {listed(labels) if len(missing) <= TIES_NAMED else f'{len(missing):,} {grain}s, of which the first is {labels[0]}'}"
        yield Fact(
            "missing periods",
            6,
            text,
            [time],
            {"count": len(missing), "first": labels[0], "grain": grain},
            region,
            paragraph="gaps",
        )


def across_years(region: Region, field: Field, score: float) -> Iterator[Fact]:
    """From the first to the last of a column for each year, over the rows that have both."""
    family = [
        one
        for one in region.measures
        if one.year and field.year and one.year[0] == field.year[0] and one.unit == field.unit
    ]
    family = sorted(family, key=lambda one: one.year or ())
    if len({one.year for one in family}) < 2:
        return
    first, last = family[0], family[-1]
    both = region.having(first).having(last)
    if not both.size:
        return
    assert first.year and last.year
    is_total = both.adds_up(first) and both.adds_up(last)
    before, after = (both.spread(one).total if is_total else both.spread(one).mean for one in (first, last))
    shared = (
        f"{'total' if is_total else 'average'} {last.year[0]}"
        if last.year[0]
        else f"the {'total' if is_total else 'average'}"
    )
    text = f"{shared} {_change(last, before, after, f'in {first.year[1]}', f'in {last.year[1]}', not is_total)}"
    text += f", over the {region.counted(both.size)} with both figures" * (both.size < region.size)
    value = {"of": "totals" if is_total else "means", "first": before, "last": after, "count": both.size}
    chart = Chart.of(
        "line",
        f"{shared} by year",
        [
            (one.year[1], figure, amount(one, figure, not is_total))
            for one, figure in ((first, before), (last, after))
            if one.year
        ],
    )
    yield Fact("years", score, text, [first, last], value, both, chart=chart, paragraph="time")
