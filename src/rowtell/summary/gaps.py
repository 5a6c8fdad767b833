"""Cells that are blank, or that cannot be read."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from rowtell.summary.facts import ALWAYS, Fact
from rowtell.summary.figures import listed
from rowtell.summary.region import Region

_READ_AS = {"measure": "a number", "moment": "a date", "flag": "a yes or a no"}


def blanks(region: Region, used: set[str]) -> Iterator[Fact]:
    """The blanks of each column that a figure came from, which must be said, or else of those that are often blank."""
    counts = {field: region.size - region.figures[field.filled] for field in region.fields if field.is_said}
    left_out = [field for field, count in counts.items() if field.name in used and count]
    sparse = [field for field, count in counts.items() if region.size > count >= 0.1 * region.size]
    if fields := left_out or sorted(sparse, key=lambda field: -field.weight)[:3]:
        first, *others = fields
        text = f"{first.label} {first.verb('is', 'are')} blank in {counts[first]:,} of the {region.size:,} rows"
        text = listed([text, *(f"{field.label} in {counts[field]:,}" for field in others)])
        if left_out:
            text = "the figures leave out blank cells: " + listed([f"{counts[one]:,} in {one.label}" for one in fields])
        rows = region.where(
            lambda f: reduce(or_, (~f.coalesce(f.col(field.filled), f.lit(False)) for field in fields)),
            f"({' OR '.join(f'{field.sql} IS NULL' for field in fields)})",
        )
        value = {"blanks": {field.name: counts[field] for field in fields}, "of": region.size}
        yield Fact("blanks", ALWAYS if left_out else 4.4, text, fields, value, rows)
    if empty := [field for field, count in counts.items() if count == region.size > 0]:
        text = listed([field.label for field in empty], 3, "other columns")
        text += f" {'are' if empty[1:] else empty[0].verb('is', 'are')} blank in every row"
        yield Fact("empty", 4.3, text, empty, {"columns": len(empty)}, region)


def unread(region: Region, used: set[str]) -> Iterator[Fact]:
    counts = {one: region.unread(one) for one in region.fields if one.name in used}
    if fields := [field for field, count in counts.items() if count]:
        parts = [f"{counts[one]:,} in {one.label} that cannot be read as {_READ_AS[one.role]}" for one in fields]
        marks = [f" (“{one.no_value:g}” is taken to mean none)" if one.no_value else "" for one in fields]
        parts = [part + mark for part, mark in zip(parts, marks, strict=True)]
        value = {"cells": {field.name: counts[field] for field in fields}}
        yield Fact("unread", ALWAYS, f"some cells are not counted: {listed(parts)}", fields, value, region)
