"""How groups of rows differ in a measure."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import polars as pl

from rowtell.summary.facts import TIES_NAMED, Fact, amount, total_of
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed, percent
from rowtell.summary.region import Region
from rowtell.summary.result import Chart

_LEAST_FOR_A_MEAN = 3


def splits(region: Region, field: Field, categories: Sequence[Field]) -> list[tuple[float, Field]]:
    """The categories with the share of the measure's variation that they go with, less any inside a better one."""
    found, values = [], pl.col(field.key)
    for category in categories:
        rows = region.head.select(category.key, field.key).drop_nulls()
        kinds = rows[category.key].n_unique()
        if kinds > 1 and rows.height >= (kinds + 1 if region.adds_up(field) else 2 * kinds):
            within = ((values - values.mean().over(category.key)) ** 2).sum() / (rows.height - kinds)
            explained = rows.select((1 - within / values.var()).fill_nan(1)).item()
            # A category that settles the measure wholly is only its name.
            found.append((max(0, explained) * (explained < 1), category))
    found.sort(key=lambda pair: -pair[0] - pair[1].weight / 4)
    return [pair for pair in found if pair is found[0] or not _are_nested(region, pair[1], found[0][1])]


def _are_nested(region: Region, one: Field, other: Field) -> bool:
    pairs = region.head.select(one.key, other.key).drop_nulls()
    return pairs.n_unique() == max(column.n_unique() for column in pairs)


def by_group(region: Region, field: Field, category: Field, score: float) -> Iterator[Fact]:
    spreads, is_total = region.spreads(field, category), region.adds_up(field)
    means = {cell: one.mean for cell, one in spreads.items() if one.count >= _LEAST_FOR_A_MEAN}
    figures = {cell: one.total for cell, one in spreads.items()} if is_total else means
    ranked = sorted(figures, key=lambda cell: -figures[cell])
    levels = [(value, list(cells)) for value, cells in groupby(ranked, figures.__getitem__)]
    if len(levels) < 2 or len(levels[0][1]) > TIES_NAMED:
        return
    (high, highest), (low, lowest) = levels[0], levels[-1]
    most, least = amount(field, high, not is_total), amount(field, low, not is_total)
    if most == least:
        return
    value: dict[str, Any] = {"highest": {"value": high, "groups": highest}, "lowest": {"value": low, "groups": lowest}}
    if is_total and (whole := region.spread(field)).low >= 0:
        value |= {"total": whole.total, "percent": 100 * high / whole.total}
        most += f"{' each' * (len(highest) > 1)}, or {percent(high, whole.total)} of the whole"
    # "for 3" or "for A" says little without the label.
    is_terse = all(re.fullmatch(r"\d+|\w", category.shown(cell)) for cell in (*highest, *lowest))
    lead_in, tag = ("", f"{category.label} ") if is_terse else (f"by {category.label}, ", "")
    top, bottom = (listed([tag + category.shown(cell) for cell in cells]) for cells in (highest, lowest))
    bottom = bottom if len(lowest) <= TIES_NAMED else f"{len(lowest):,} others"
    measure = total_of(field) if is_total else _mean_of(field)
    verb = "is" if measure.startswith("the ") else field.verb("is", "are")
    more, less = ("higher", "than") if len(figures) == 2 else ("highest", "and lowest")
    text = f"{lead_in}{measure} {verb} {more} for {top} ({most}) {less} for {bottom} ({least})"
    if len(figures) < len(spreads):
        value["least_rows"] = _LEAST_FOR_A_MEAN
        text += f", counting only groups with {_LEAST_FOR_A_MEAN} or more values"
    bars = [(category.shown(cell), figures[cell], amount(field, figures[cell], not is_total)) for cell in ranked[:8]]
    chart = Chart.of("bars", f"{measure} by {category.label}", bars)
    kind, behind = "group totals" if is_total else "group means", region.having(field).having(category)
    yield Fact(kind, score, text, [field, category], value, behind, chart=chart)


def _mean_of(field: Field) -> str:
    is_awkward = field.label.startswith(("“", "mean", "median", "average"))
    return f"the mean of {field.label}" if is_awkward else f"average {field.label}"
