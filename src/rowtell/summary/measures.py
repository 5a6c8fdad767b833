"""What stands out in a column of numbers: its total, its middle and its ends."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from rowtell.summary.facts import TIES_NAMED, Fact, among, amount, for_rows, named, total_of
from rowtell.summary.fields import Field
from rowtell.summary.figures import cleaned, listed, percent
from rowtell.summary.region import Level, Region
from rowtell.summary.result import Chart

_MOST_RANKED = 24
_ROOM_FOR_A_NAME = 60
_REST_FOR_AN_OUTLIER = 7
_LEAST_FOR_A_CORRELATION, _STRONG = 15, 0.55


def varied(region: Region, most: int) -> list[Field]:
    """The weightiest measures that vary, less any that is nearly a copy of one before it, or its earlier year."""
    found: list[Field] = []
    latest = {field.year[0]: field for field in sorted(region.measures, key=lambda one: one.year or ()) if field.year}
    for field in region.measures:
        field = latest[field.year[0]] if field.year else field
        spread = region.spread(field)
        # A column that is mostly not numbers is some other thing, such as lists of days.
        if (
            len(found) < most
            and spread.low < spread.high
            and field not in found
            and region.unread(field) <= spread.count
        ):
            is_copy = region.size > 5 and any(abs(_likeness(region, field, other)) > 0.985 for other in found)
            found += [] if is_copy else [field]
    return found


def rankable(region: Region) -> list[Field]:
    """The measures in which a row's place is sure."""
    return [field for field in varied(region, _MOST_RANKED) if not region.unread(field)]


def _likeness(region: Region, one: Field, other: Field, method: Any = "pearson") -> float:
    pairs = region.head.select(one.key, other.key).drop_nulls()
    return pairs.select(pl.corr(one.key, other.key, method=method).fill_nan(0).fill_null(0)).item()


def middle(region: Region, field: Field, score: float) -> Fact:
    spread = region.spread(field)
    value, mean = {"count": spread.count, "mean": spread.mean}, amount(field, spread.mean, True)
    text, joint = f"across {among(region, field)}, {field.label} ", ", with"
    if adds_up := region.adds_up(field):
        value["total"], joint = spread.total, " and"
        text += f"{field.verb('comes', 'come')} to {amount(field, spread.total)} in all, with a mean of {mean}"
    else:
        text += f"{field.verb('averages', 'average')} {mean}"
    if spread.count > 3:
        median = value["median"] = region.median(field)
        text += f"{joint} a median of {'only ' * (spread.mean > 2 * median > 0)}{amount(field, median)}"
    return Fact("total" if adds_up else "average", score, text, [field], value, region.having(field))


def ranking(region: Region, field: Field, score: float) -> Fact:
    """The highest few by name, and the lowest."""
    highs, low = region.levels(field, True), region.levels(field, False)[0]
    if outlier := _outlier(region, field, score):
        return outlier
    if not named(region, highs[0]):
        return ends(region, field, score, None)
    said = highs[:1]
    for level in highs[1:]:
        if sum(one.count for one in said) + level.count > 3 or level.value == low.value or not named(region, level):
            break
        said.append(level)
    first, *others = (f"{named(region, one)} ({amount(field, one.value)}{' each' * (one.count > 1)})" for one in said)
    text = f"{field.label} {field.verb('is', 'are')} highest{first}"
    text += f", followed by {listed([other.split(' ', 2)[2] for other in others])}," * bool(others)
    lowest = named(region, low) or f" {for_rows(region, low.count)}"
    text += f" and lowest{lowest} ({amount(field, low.value)})"
    value = {"highest": [_level(one) for one in said], "lowest": [_level(low)]}
    rows = [one.rows for one in (*said, low)]
    return Fact("ranking", score, text, [field], value, region.having(field), rows, _bars(region, field, highs))


def ends(region: Region, field: Field, score: float, frame: int | None = 0) -> Fact:
    """A measure in one sentence. `frame` varies how its median is said, and None leaves that and its total out."""
    if outlier := _outlier(region, field, score + 0.5):
        return outlier
    highs, low, spread = region.levels(field, True), region.levels(field, False)[0], region.spread(field)
    value: dict[str, Any] = {"highest": [_level(highs[0])], "lowest": [_level(low)]}
    top, bottom = (named(region, level, _ROOM_FOR_A_NAME) for level in (highs[0], low))
    bottom = "" if bottom[-1:].isdigit() and not top else bottom  # "for order 3 to 8" would mislead

    def end(level: Level, name: str) -> str:
        is_worth_saying = level.count > (1 if top else max(TIES_NAMED, spread.count / 5))
        return amount(field, level.value) + (name or f" {for_rows(region, level.count)}" * is_worth_saying)

    reach = f"from {end(low, bottom)} to {end(highs[0], top)}"
    text = f"{field.label} {field.verb('ranges', 'range')} {reach}"
    if frame is not None and region.adds_up(field):
        value["total"] = spread.total
        text = f"{field.label} {field.verb('comes', 'come')} to {amount(field, spread.total)} in all, ranging {reach}"
    elif frame is not None and spread.count > 3:
        value["median"] = region.median(field)
        median = amount(field, value["median"])
        text += f", with a median of {median}"
        if frame % 2 and re.match("(?!median|mean|average)[a-z]", field.label):
            text = f"median {field.label} {field.verb('is', 'are')} {median}, in a range {reach}"
    rows = [highs[0].rows, low.rows]
    return Fact("range", score, text, [field], value, region.having(field), rows, _bars(region, field, highs))


def _outlier(region: Region, field: Field, score: float) -> Fact | None:
    """One or two rows that lie further from the rest than the rest's own ends do from each other."""
    highs, lows = region.levels(field, True), region.levels(field, False)
    for end, side, near, far in (("highest", "above", highs, lows), ("lowest", "below", lows, highs)):
        for size in range(1, min(3, len(near))):
            apart, edge, other = near[:size], near[size].value, far[0].value
            count = sum(level.count for level in apart)
            rest, (low, high) = region.count(field) - count, sorted((edge, other))
            if count <= 2 and rest >= _REST_FOR_AN_OUTLIER * count and abs(apart[-1].value - edge) > high - low > 0:
                figures = [
                    amount(field, one.value) + (named(region, one) or " twice" * (one.count > 1)) for one in apart
                ]
                text = f"{field.label} {field.verb('stands', 'stand')} out at {listed(figures)}, far {side} the other "
                text += f"{rest:,} values, which run from {amount(field, low)} to {amount(field, high)}"
                value = {end: [_level(one) for one in apart], "others": {"count": rest, "low": low, "high": high}}
                rows, chart = [level.rows for level in apart], _bars(region, field, near)
                return Fact("outlier", score, text, [field], value, region.having(field), rows, chart)
    return None


def _level(level: Level) -> dict[str, Any]:
    return {"value": level.value, "count": level.count}


def _bars(region: Region, field: Field, levels: Sequence[Level]) -> Chart | None:
    rows, end = (
        pl.concat(level.rows for level in levels),
        "highest" if levels[0].value >= levels[-1].value else "lowest",
    )
    numbers = [f"row {row}" if region.numbers_rows else "" for row in rows["row"]]
    labels = [name or number for name, number in zip(region.names(rows), numbers, strict=True)]
    bars = [(label, value, amount(field, value)) for label, value in zip(labels, rows[field.key], strict=True)]
    return Chart.of("bars", f"{end} {field.label}", bars) if len(levels) > 1 or levels[0].count <= TIES_NAMED else None


def concentration(region: Region, field: Field, score: float) -> Iterator[Fact]:
    spread = region.spread(field)
    if spread.low < 0 or spread.count < 8 or not region.adds_up(field):
        return
    top: list[Level] = []
    for level in region.levels(field, True):
        if sum(one.count for one in top) + level.count > (3 if spread.count < 40 else 5):
            break
        top.append(level)
    count, part = sum(one.count for one in top), cleaned(sum(one.value * one.count for one in top))
    if count > 1 and part / spread.total >= max(0.25, 2 * count / spread.count):
        text = f"the {count} highest account for {percent(part, spread.total)} of {total_of(field)}"
        value = {"count": count, "sum": part, "total": spread.total, "percent": 100 * part / spread.total}
        rows = [one.rows for one in top]
        yield Fact("concentration", score + part / spread.total, text, [field], value, region.having(field), rows)


def composition(region: Region, field: Field, score: float) -> Iterator[Fact]:
    parts = [one for one in region.measures if one.name in field.parts and region.spread(one).low >= 0]
    total = region.spread(field).total
    totals = sorted(((region.spread(one).total, one) for one in parts), key=lambda pair: -pair[0])
    if len(parts) > 1 and region.adds_up(field) and abs(sum(part for part, _ in totals) - total) < total / 100:
        (largest, first), (second, other) = totals[:2]
        is_clear = largest > second and (len(totals) == 2 or second > totals[2][0])
        text = f"the largest part of {field.label} is {first.label}, at {percent(largest, total)}, "
        text += f"followed by {other.label} at {percent(second, total)}"
        value = {"total": total, "parts": {first.name: largest, other.name: second}}
        chart = Chart.of(
            "bars", f"Parts of {field.label}", [(one.label, part, amount(one, part)) for part, one in totals[:8]]
        )
        if is_clear:
            yield Fact("composition", score, text, [field, first, other], value, region, chart=chart)


def correlation(region: Region, field: Field, others: Sequence[Field], score: float) -> Iterator[Fact]:
    """Only one that is strong, holds by rank too, and is not plain from the headers."""
    if region.is_series or region.panel:
        return
    apart = [
        one for one in others if set(one.words).isdisjoint(field.words) and one.name not in (field.name, *field.parts)
    ]
    # Two totals only tell that large things are large.
    apart = [one for one in apart if "mean" in (one.plan.aggregate, field.plan.aggregate)]
    strengths = {one: [abs(_likeness(region, field, one, way)) for way in ("pearson", "spearman")] for one in apart}
    strong = [one for one, both in strengths.items() if min(both) >= _STRONG and both[0] < 0.9]
    for other in sorted(strong, key=lambda one: -strengths[one][0])[:1]:
        rows = region.having(field).having(other)
        wanted: dict[str, Any] = {"count": lambda f: f.count("row")}
        wanted["correlation"] = lambda f, key=other.key: f.corr(field.key, key)
        value = region.queries.aggregate(rows.terms, {}, wanted).row(0, named=True)
        if value["count"] >= _LEAST_FOR_A_CORRELATION and abs(strength := value["correlation"]) >= _STRONG:
            text = f"{field.label} {field.verb('tends', 'tend')} to be higher where {other.label} "
            text += f"{other.verb('is', 'are')} {'higher' if strength > 0 else 'lower'} "
            text += f"(a correlation of about {strength:.2f})"
            yield Fact("correlation", score + abs(strength), text, [field, other], value, rows)
