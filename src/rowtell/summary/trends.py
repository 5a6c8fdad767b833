"""Change over time: along a column of times, or across a column for each year."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import polars as pl

from rowtell.summary.facts import TIES_NAMED, Fact, amount, difference
from rowtell.summary.fields import Field
from rowtell.summary.figures import change, listed
from rowtell.summary.periods import Periods
from rowtell.summary.region import Region, Spread
from rowtell.summary.result import Chart

_POINTS_DRAWN = 200


def trend(periods: Periods, field: Field, score: float, splits: Sequence[Field], leads: bool) -> Iterator[Fact]:
    """From the first period to the last. For the lead measure, also its largest step or the groups that moved most."""
    region = periods.region
    spreads = {row["start"]: Spread.of(row, field) for row in periods.figures(field).iter_rows(named=True)}
    counts, is_of_events = [one.count for one in spreads.values()], not (region.is_series or region.panel)
    if region.is_series and not periods.is_widened:
        basis = "cells"
    else:
        basis = "totals" if region.adds_up(field, periods.is_widened or not region.panel) else "means"
    points = {start: one.total if basis == "totals" else one.mean for start, one in spreads.items()}
    if len(set(points.values())) < 2:
        return
    if is_of_events and (len(counts) < 3 or min(counts if basis == "means" else (counts[0], counts[-1])) < 3):
        return
    things = region.having(field).grouped([one.key for one in region.panel]).height if region.panel else 0
    if not periods.is_widened and min(counts) < 0.8 * things:
        yield from _of_the_largest(region, field, score, leads) if all(one.is_said for one in region.panel) else ()
        return
    steadiness = abs(pl.DataFrame({"x": list(points), "y": list(points.values())}).select(pl.corr("x", "y")).item())
    is_noisy = periods.grain == "day" or (is_of_events and not (basis == "totals" and region.is_dated))
    if is_noisy and not (steadiness >= 0.6 and len(points) > 3):
        return
    fact = _course(periods, field, points, basis, score + steadiness)
    if region.panel and not periods.is_widened and counts[0] != counts[-1]:
        text = f"{fact.text}; the rows with a figure went from {counts[0]:,} to {counts[-1]:,}"
        fact = replace(fact, text=text, value=fact.value | {"rows": [counts[0], counts[-1]]})
    yield fact
    if leads and splits and (region.panel or (is_of_events and basis == "totals")):
        yield from _drivers(periods, field, splits[0], points, basis, score - 0.5)
    elif leads and basis == "cells" and len(points) > 5:
        yield from _largest_step(periods, field, points, score - 2.5)


def _course(periods: Periods, field: Field, points: dict[int, float], basis: str, score: float) -> Fact:
    (first, before), *_, (last, after) = points.items()
    is_mean = basis == "means"
    value: dict[str, Any] = {"of": basis, "grain": periods.grain}
    value["first"] = {"time": periods.label(first), "value": before}
    value["last"] = {"time": periods.label(last), "value": after}
    text = "" if basis == "cells" else f"{'averaged' if is_mean else 'summed'} by {periods.name}, "
    text += f"{field.label} {_moved(field, before, after, periods.when(first), periods.when(last), is_mean)}"
    turns = []
    for name, extreme in (("peak", max(points.values())), ("low", min(points.values()))):
        starts = [start for start, one in points.items() if one == extreme]
        # A period with no rows has a total of 0, which may be lower.
        if extreme not in (before, after) and not (name == "low" and basis == "totals" and periods.skipped()):
            value[name] = {"times": [periods.label(start) for start in starts], "value": extreme}
            moment = periods.when(*starts) if len(starts) <= TIES_NAMED else f"in {len(starts):,} {periods.grain}s"
            turns.append(f"a {name} of {amount(field, extreme, is_mean)} {moment}")
    text += f", with {' and '.join(turns)}" * bool(turns) + periods.caveat
    title = f"{({'means': 'average ', 'totals': 'summed '}).get(basis, '')}{field.label} by {periods.grain}"
    drawn = [(periods.label(start), one, amount(field, one, is_mean)) for start, one in _thinned(points)]
    behind = periods.region.having(field).having(periods.time)
    return Fact("trend", score, text, [field, periods.time], value, behind, chart=Chart.of("line", title, drawn))


def _moved(field: Field, before: float, after: float, then: str, now: str, is_mean: bool) -> str:
    if before == after:
        return f"stood at {amount(field, before, is_mean)} both {then} and {now}"
    gap, share = difference(field, before, after, is_mean)
    start, end = amount(field, before, is_mean), amount(field, after, is_mean)
    size = f" by {share or gap}," if share or "%" in field.unit or start == end else ""
    return f"{'rose' if after > before else 'fell'}{size} from {start} {then} to {end} {now}"


def _thinned(points: dict[int, float]) -> list[tuple[int, float]]:
    """Few enough to draw, with the ends, the peak and the low kept."""
    starts, by_value = list(points), sorted(points, key=points.__getitem__)
    kept = {*starts[:: len(starts) // (_POINTS_DRAWN - 4) + 1], starts[-1], by_value[0], by_value[-1]}
    return [(start, points[start]) for start in sorted(kept)]


def _of_the_largest(region: Region, field: Field, score: float, leads: bool) -> Iterator[Fact]:
    """Where things come and go, periods are not alike. One thing's own rows are."""
    keys = [one.key for one in region.panel]
    groups = region.grouped(keys, field).filter(pl.col(f"count {field.key}") > 2)
    largest = groups.sort(f"max {field.key}", descending=True, maintain_order=True).select(keys).head(1 + leads)
    for place, cells in enumerate(largest.rows(), 1):
        own = region
        for category, cell in zip(region.panel, cells, strict=True):
            own = own.within(category, cell)
        name = ", ".join(category.shown(cell) for category, cell in zip(region.panel, cells, strict=True))
        if own.time and own.is_series:
            facts = trend(Periods.of(own, own.time).widened(), field, score - place, (), False)
            yield from (replace(fact, text=f"for {name}, {fact.text}") for fact in facts)


def _largest_step(periods: Periods, field: Field, points: dict[int, float], score: float) -> Iterator[Fact]:
    steps = [(change(points[start], points[end]), start, end) for start, end in pairwise(points)]
    (step, start, end), (second, _, _), *_ = sorted(steps, key=lambda one: -abs(one[0]))
    if abs(step) > abs(second):
        value = {"from": periods.label(start), "to": periods.label(end), "change": step}
        text = f"the largest single step in {field.label} was a {'rise' if step > 0 else 'fall'} of "
        text += f"{difference(field, points[start], points[end])[0]}, from {value['from']} to {value['to']}"
        yield Fact("step", score, text, [field, periods.time], value, periods.region.having(field))


def _drivers(
    periods: Periods, field: Field, category: Field, points: dict[int, float], basis: str, score: float
) -> Iterator[Fact]:
    """The groups that moved most, each way. Of a panel, only those that have a figure at both ends."""
    first, *_, last = points
    before, after = (
        {
            cell: one.total if basis == "totals" else one.mean
            for cell, one in periods.rows_of(end).spreads(field, category).items()
        }
        for end in (first, last)
    )
    cells = before.keys() & after.keys() if periods.region.panel else before.keys() | after.keys()
    moves = {cell: change(before.get(cell, 0), after.get(cell, 0)) for cell in cells}
    value: dict[str, Any] = {"from": periods.label(first), "to": periods.label(last), "of": basis}
    parts: list[str] = []
    for word, sign in [("rise", 1), ("fall", -1)][:: 1 if points[last] >= points[first] else -1]:
        most = max((sign * move for move in moves.values()), default=0)
        movers = sorted(cell for cell, move in moves.items() if sign * move == most)
        if most > 0 and len(movers) <= min(TIES_NAMED, len(cells) - 1):
            value[word] = {"groups": movers, "change": sign * most}
            size = f"{'up' if sign > 0 else 'down'} {difference(field, 0, most, basis == 'means')[0]}"
            groups = listed([category.shown(cell) for cell in movers])
            parts.append(f"the largest {word}{f' in {field.label} was' * (not parts)} for {groups} ({size})")
    if parts:
        text = f"by {category.label}, from {value['from']} to {value['to']}, {' and '.join(parts)}"
        text += ", among those with a figure at both times" * (cells != before.keys() | after.keys())
        yield Fact("drivers", score, text, [field, periods.time, category], value, periods.region.having(field))


def busiest(periods: Periods, score: float) -> Iterator[Fact]:
    region, counts = periods.region, dict(periods.figures(None).select("start", "rows").rows())
    most = max(counts.values(), default=0)
    starts = [start for start, count in counts.items() if count == most]
    if most > 3 and len(starts) < 3 <= len(counts) and not (region.panel or region.is_series):
        text = f"by {periods.name}, the count is highest {periods.when(*starts)}, with {region.counted(most)}"
        text += " each" * (len(starts) > 1) + periods.caveat
        value = {"times": [periods.label(start) for start in starts], "count": most, "grain": periods.grain}
        drawn = _thinned(dict(sorted((dict.fromkeys(periods.skipped(), 0) | counts).items())))
        chart = Chart.of("line", f"rows by {periods.grain}", [(periods.label(at), n, f"{n:,}") for at, n in drawn])
        yield Fact("busiest", score, text, [periods.time], value, region.having(periods.time), chart=chart)


def skipped_periods(periods: Periods, score: float) -> Iterator[Fact]:
    """The days, months or years that a series skips, if it has most of them."""
    skipped, region = periods.skipped(), periods.region
    if (region.is_series or region.panel) and 0 < len(skipped) <= len(periods.times) / 4:
        labels = [periods.label(start) for start in skipped[:TIES_NAMED]]
        many = f"{len(skipped):,} {periods.grain}s, of which the first is {labels[0]}"
        text = f"there is no row for {many if len(skipped) > TIES_NAMED else listed(labels)}"
        value = {"count": len(skipped), "first": labels[0], "grain": periods.grain}
        yield Fact("skipped", score, text, [periods.time], value, region)


def across_years(region: Region, field: Field, score: float) -> Iterator[Fact]:
    """From the first to the last of a column for each year, over the rows that have both."""
    shared = field.year[0] if field.year else None
    family = {
        one.year[1]: one for one in region.measures if one.year and (one.year[0], one.unit) == (shared, field.unit)
    }
    if len(family) < 2:
        return
    (then, first), *_, (now, last) = sorted(family.items())
    if not (both := region.having(first).having(last)).size:
        return
    is_total = both.adds_up(first) and both.adds_up(last)
    figures = {year: both.spread(one) for year, one in sorted(family.items()) if both.count(one) == both.size}
    points = {year: one.total if is_total else one.mean for year, one in figures.items()}
    what = "total" if is_total else "average"
    what = f"{what} {shared.removeprefix('total ')}" if shared else f"the {what}"
    text = f"{what} {_moved(last, points[then], points[now], f'in {then}', f'in {now}', not is_total)}"
    text += f", over the {region.counted(both.size)} with both figures" * (both.size < region.size)
    value = {"of": "totals" if is_total else "means", "first": points[then], "last": points[now], "count": both.size}
    drawn = [(year, one, amount(last, one, not is_total)) for year, one in points.items()]
    yield Fact("years", score, text, [first, last], value, both, chart=Chart.of("line", f"{what} by year", drawn))
