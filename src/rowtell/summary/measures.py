"""What stands out in a column of numbers: its total, its middle, its ends, and how groups differ in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import polars as pl

from rowtell.summary.contents import kinds_of
from rowtell.summary.facts import TIES_NAMED, Fact, among, amount, for_rows, who
from rowtell.summary.fields import Field
from rowtell.summary.figures import cleaned, listed, percent
from rowtell.summary.region import Level, Region
from rowtell.summary.result import Chart

_ROOM_FOR_A_NAME = 38
_LEAST_FOR_A_MEAN = 3
_LEAST_FOR_AN_OUTLIER = 8
_LEAST_FOR_A_CORRELATION = 15


def varied(region: Region, most: int) -> list[Field]:
    """The weightiest measures that vary, less any that is nearly a copy of one before it, or its earlier year."""
    found: list[Field] = []
    latest = {field.year[0]: field for field in sorted(region.measures, key=lambda one: one.year or ()) if field.year}
    for field in region.measures:
        field = latest[field.year[0]] if field.year else field
        spread = region.spread(field)
        if len(found) < most and spread.low < spread.high and field not in found:
            is_copy = region.size > 5 and any(abs(_likeness(region, field, other)) > 0.985 for other in found)
            found += [] if is_copy else [field]
    return found


def _likeness(region: Region, one: Field, other: Field) -> float:
    return region.head.select(pl.corr(one.key, other.key).fill_nan(0).fill_null(0)).item()


def middle(region: Region, field: Field, score: float) -> Fact:
    spread, median = region.spread(field), region.median(field)
    value = {"count": spread.count, "mean": spread.mean, "median": median}
    mean, text = amount(field, spread.mean, True), f"across {among(region, field)}, {field.label} "
    if adds_up := region.adds_up(field):
        value["total"] = spread.total
        text += f"{field.verb('comes', 'come')} to {amount(field, spread.total)} in all, with a mean of {mean} and"
    else:
        text += f"{field.verb('averages', 'average')} {mean}, with"
    text += f" a median of {'only ' * (spread.mean > 2 * median > 0)}{amount(field, median)}"
    return Fact("total" if adds_up else "average", score, text, [field], value, region.having(field))


def ranking(region: Region, field: Field, score: float) -> Fact:
    """The highest few by name, and the lowest."""
    highs, low = region.levels(field, True), region.levels(field, False)[0]
    if outlier := _outlier(region, field, score, highs, region.levels(field, False)):
        return outlier
    if not _is_named(region, highs[0]):
        return ends(region, field, score, False)
    said = highs[:1]
    for level in highs[1:]:
        if sum(one.count for one in said) + level.count > 3 or level.value == low.value or not _is_named(region, level):
            break
        said.append(level)
    first, *others = (f"{who(region, one)} ({amount(field, one.value)}{' each' * (one.count > 1)})" for one in said)
    text = f"{field.label} {field.verb('is', 'are')} highest{first}"
    if others:
        text += f", followed by {listed([other.split(' ', 2)[2] for other in others])},"
    lowest = who(region, low)
    text += (
        f" and lowest{lowest} ({amount(field, low.value)})" if lowest else f" and as low as {amount(field, low.value)}"
    )
    value = {"highest": [_level(one) for one in said], "lowest": [_level(low)]}
    rows = [one.rows for one in (*said, low)]
    return Fact("ranking", score, text, [field], value, region.having(field), rows, _bars(region, field, highs))


def _is_named(region: Region, level: Level) -> bool:
    return who(region, level) not in ("", f" {for_rows(region, level.count)}")


def ends(region: Region, field: Field, score: float, says_middle: bool = True) -> Fact:
    """A measure in one sentence."""
    highs, lows = region.levels(field, True), region.levels(field, False)
    if outlier := _outlier(region, field, score + 0.5, highs, lows):
        return outlier
    high, low, spread = highs[0], lows[0], region.spread(field)
    value: dict[str, Any] = {"highest": [_level(high)], "lowest": [_level(low)]}
    reach = f"{field.verb('ranges', 'range')} from {amount(field, low.value)}{who(region, low, _ROOM_FOR_A_NAME)} "
    reach += f"to {amount(field, high.value)}{who(region, high, _ROOM_FOR_A_NAME)}"
    if says_middle and region.adds_up(field):
        value["total"] = spread.total
        reach = f"{field.verb('comes', 'come')} to {amount(field, spread.total)} in all, and {reach}"
    elif says_middle and spread.count > 3:
        value["median"] = region.median(field)
        reach += f", with a median of {amount(field, value['median'])}"
    text, rows = f"{field.label} {reach}", [high.rows, low.rows]
    return Fact("range", score, text, [field], value, region.having(field), rows, _bars(region, field, highs))


def _outlier(region: Region, field: Field, score: float, highs: list[Level], lows: list[Level]) -> Fact | None:
    """One or two rows that lie further from the rest than the rest's own ends do from each other."""
    spread = region.spread(field)
    for side, near, far in (("above", highs, lows), ("below", lows, highs)):
        for size in range(1, min(3, len(near))):
            apart, edge, other = near[:size], near[size].value, far[0].value
            count = sum(level.count for level in apart)
            if count > 2 or spread.count < _LEAST_FOR_AN_OUTLIER * count or edge == other:
                continue
            if abs(apart[-1].value - edge) > abs(edge - other):
                least, most = sorted((edge, other))
                named = listed([f"{amount(field, level.value)}{who(region, level)}" for level in apart])
                text = f"{field.label} {field.verb('stands', 'stand')} out at {named}, far {side} the other "
                text += (
                    f"{spread.count - count:,} values, which run from {amount(field, least)} to {amount(field, most)}"
                )
                value = {"highest" if side == "above" else "lowest": [_level(level) for level in apart]}
                value |= {"others": {"count": spread.count - count, "low": least, "high": most}}  # type: ignore[dict-item]
                rows, chart = [level.rows for level in apart], _bars(region, field, near)
                return Fact("outlier", score, text, [field], value, region.having(field), rows, chart)
    return None


def _level(level: Level) -> dict[str, Any]:
    return {"value": level.value, "count": level.count}


def _bars(region: Region, field: Field, levels: Sequence[Level]) -> Chart:
    rows = pl.concat(level.rows for level in levels)
    numbers = [f"row {row}" if region.numbers_rows else "" for row in rows["row"]]
    named = zip(region.names(rows), numbers, rows[field.key], strict=True)
    return Chart.of(
        "bars",
        f"{'Highest' if levels[0].value >= levels[-1].value else 'Lowest'} {field.label}",
        [(name or number, value, amount(field, value)) for name, number, value in named],
    )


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
        text = f"the {count} highest account for {percent(part, spread.total)} of {_total_of(field)}"
        value = {"count": count, "sum": part, "total": spread.total, "percent": 100 * part / spread.total}
        rows = [one.rows for one in top]
        yield Fact("concentration", score + part / spread.total, text, [field], value, region.having(field), rows)


def _total_of(field: Field) -> str:
    if field.label.startswith("“"):
        return f"the sum of {field.label}"
    return field.label if field.label.startswith("total ") else f"total {field.label}"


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


def strongest_split(region: Region, field: Field, categories: Sequence[Field]) -> list[tuple[float, Field]]:
    """The categories by how much of the measure's variation they go with, judged on the first rows."""
    found = []
    for category in categories:
        rows = region.head.select(category.key, field.key).drop_nulls()
        kinds, values = rows[category.key].n_unique(), pl.col(field.key)
        if rows.height >= 2 * kinds or (region.adds_up(field) and rows.height > kinds):
            within = rows.select(
                ((values - values.mean().over(category.key)) ** 2).sum() / (rows.height - kinds or 1)
            ).item()
            explained = 1 - within / (rows[field.key].var() or 1) if kinds > 1 and within else 0  # type: ignore[operator]
            found.append((max(0, explained), category))
    return sorted(found, key=lambda pair: -pair[0] - pair[1].weight / 4)


def by_group(region: Region, field: Field, category: Field, score: float) -> Iterator[Fact]:
    spreads = region.spreads(field, category)
    is_total = region.adds_up(field)
    kept = {cell: one for cell, one in spreads.items() if is_total or one.count >= _LEAST_FOR_A_MEAN}
    ranked = sorted(
        ((one.total if is_total else one.mean, cell) for cell, one in kept.items()), key=lambda pair: -pair[0]
    )
    levels = [(value, [cell for _, cell in run]) for value, run in groupby(ranked, lambda pair: pair[0])]
    if len(levels) < 2 or len(levels[0][1]) > TIES_NAMED:
        return
    (high, highest), (low, lowest) = levels[0], levels[-1]
    figures = [amount(field, value, not is_total) for value in (high, low)]
    if figures[0] == figures[1]:
        return
    value = {"highest": {"value": high, "groups": highest}, "lowest": {"value": low, "groups": lowest}}
    whole = region.spread(field)
    if is_total and whole.low >= 0:
        value |= {"total": whole.total, "percent": 100 * high / whole.total}  # type: ignore[dict-item]
        figures[0] += f"{' each' * (len(highest) > 1)}, or {percent(high, whole.total)} of the whole"
    # "for 3" or "for A" says little without the label.
    is_terse = all(re.fullmatch(r"\d+|\w", category.shown(cell)) for cell in (*highest, *lowest))
    lead_in, tag = ("", f"{category.label} ") if is_terse else (f"by {category.label}, ", "")
    top = listed([tag + category.shown(cell) for cell in highest])
    bottom = (
        listed([tag + category.shown(cell) for cell in lowest])
        if len(lowest) <= TIES_NAMED
        else f"{len(lowest):,} others"
    )
    measure = (
        _total_of(field)
        if is_total
        else f"the mean of {field.label}"
        if "“" in field.label or field.label.startswith(("mean", "average"))
        else f"average {field.label}"
    )
    verb = "is" if measure.startswith("the ") else field.verb("is", "are")
    more, less = ("higher", "than") if len(kept) == 2 else ("highest", "and lowest")
    text = f"{lead_in}{measure} {verb} {more} for {top} ({figures[0]}) {less} for {bottom} ({figures[1]})"
    if len(kept) < len(spreads):
        value["least_rows"] = _LEAST_FOR_A_MEAN  # type: ignore[assignment]
        text += f", among those with at least {_LEAST_FOR_A_MEAN} figures"
    chart = Chart.of(
        "bars",
        f"{'Total' if is_total else 'Average'} {field.label} by {category.label}",
        [(category.shown(cell), one, amount(field, one, not is_total)) for one, cell in ranked[:8]],
    )
    behind = region.having(field).having(category)
    yield Fact(
        "group totals" if is_total else "group means", score, text, [field, category], value, behind, chart=chart
    )


def correlation(region: Region, field: Field, others: Sequence[Field], score: float) -> Iterator[Fact]:
    """Only one that is strong, holds by rank too, and is not plain from the headers."""
    apart = [one for one in others if set(one.words).isdisjoint(field.words) and one.name not in field.parts]
    apart = [one for one in apart if "mean" in (one.plan.aggregate, field.plan.aggregate)]
    other = max(
        (one for one in apart if abs(_likeness(region, field, one)) < 0.9),
        key=lambda one: abs(_likeness(region, field, one)),
        default=None,
    )
    if other is None or region.is_series or region.panel or region.head.height < _LEAST_FOR_A_CORRELATION:
        return
    by_rank = (
        region.head.select(field.key, other.key)
        .drop_nulls()
        .select(pl.corr(field.key, other.key, method="spearman").fill_nan(0))
        .item()
    )
    if abs(by_rank or 0) < 0.55 or abs(_likeness(region, field, other)) < 0.55:
        return
    both = region.having(field).having(other)
    wanted = {"count": lambda f: f.count("row"), "correlation": lambda f: f.corr(field.key, other.key)}
    value = region.queries.aggregate(both.terms, {}, wanted).row(0, named=True)
    if value["count"] >= _LEAST_FOR_A_CORRELATION and abs(strength := value["correlation"]) >= 0.55:
        text = (
            f"{field.label} {field.verb('tends', 'tend')} to be higher where {other.label} {other.verb('is', 'are')} "
        )
        text += f"{'higher' if strength > 0 else 'lower'} (a correlation of about {strength:.2f})"
        yield Fact("correlation", score + abs(strength), text, [field, other], value, both)


def by_unit(region: Region, field: Field, score: float) -> Iterator[Fact]:
    """A measure in several units, of which only each alone has a range or a total."""
    units = region.units(field)
    column = region.field(field.unit_column) if field.unit_column else None
    kinds = (kinds_of(column) or f"values of {column.label}") if column else "units"
    preposition = "in" if column is None or column.holds_units else "for"
    text = f"{field.label} {field.verb('is', 'are')} given {preposition} {len(units):,} {kinds}, which are kept apart"
    fields = [field, *filter(None, [column])]
    yield Fact("units", score, text, fields, {"units": len(units)}, region.having(field))
    for place, (unit, count, rows) in enumerate(units[:3]):
        own = next((one for one in rows.measures if one.name == field.name), None)
        if unit and own and rows.spread(own).low < rows.spread(own).high:
            fact = ends(rows, own, score - 0.1 - place)
            shown = unit.replace("#", "").strip() or "no unit"
            text = f"among the {count:,} rows {preposition} {shown}, {fact.text}"
            yield replace(fact, text=text, value=fact.value | {"unit": shown, "count": count}, paragraph="others")
