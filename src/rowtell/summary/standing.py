"""How a row stands among the others, for the few rows where that is notable."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from rowtell.description import Describer, Description, Span
from rowtell.errors import OptionError
from rowtell.plans import Plan
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed
from rowtell.summary.measures import rankable
from rowtell.summary.reading import Reading
from rowtell.summary.region import Region
from rowtell.summary.subtotals import without_totals
from rowtell.table import Batch, Table

_PLACES = ("", "second ", "third ")
_ROWS_FOR_EACH_PLACE = 5
_MOST_FOR_A_ROW = 3


class _Standing(NamedTuple):
    row: int
    name: str | None
    field: Field
    place: int
    words: str


def with_standing(describer: Describer, plan: Plan, table: Table) -> Describer:
    """It reads the whole table now, since a row stands among all the others, whichever are described."""
    if plan.group_by:
        raise OptionError("--standing ranks rows, but the plan's group_by joins them. Leave out one of the two.")
    with Reading(table, plan).region_of(table.source.batches()) as region:
        return _WithStanding(describer, without_totals(region)[0])


class _WithStanding(Describer):
    """Another describer's text, and then the row's standing."""

    def __init__(self, describer: Describer, region: Region) -> None:
        self._describer, self.skipped = describer, describer.skipped
        found = defaultdict(list)
        for field in rankable(region):
            for standing in _standings(region, field):
                found[standing.row].append(standing)
        self._added = {row: _sentence(sorted(own, key=lambda one: one.place), region) for row, own in found.items()}

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        return [self._extended(description) for description in self._describer.descriptions(batch)]

    def texts(self, batch: Batch) -> pl.Series:
        texts, places = self._describer.texts(batch), self._notable(batch)
        return texts.scatter(places, [one.text for one in self._described(batch, places)])

    def json_lines(self, batch: Batch) -> pl.Series:
        lines, places = self._describer.json_lines(batch), self._notable(batch)
        records = (one.to_dict() for one in self._described(batch, places))
        return lines.scatter(places, [json.dumps(record, ensure_ascii=False) for record in records])

    def _notable(self, batch: Batch) -> pl.Series:
        return batch.places["row"].is_in(list(self._added)).arg_true()

    def _described(self, batch: Batch, places: pl.Series) -> list[Description]:
        return [self.descriptions(batch.cut(place, place + 1))[0] for place in places]

    def _extended(self, description: Description) -> Description:
        text, spans = description.text, list(description.spans)
        for words, field in self._added.get(description.row, ()):
            if field:
                ends = len(text), len(text) + len(words)
                spans.append(Span(field.name, *ends, "computed", "plain", columns=(field.name,)))
            text += words
        said = {span.column for span in spans}
        omitted = tuple(omission for omission in description.omitted if omission.column not in said)
        return (
            replace(description, text=text, spans=tuple(spans), omitted=omitted)
            if text != description.text
            else description
        )


def _standings(region: Region, field: Field) -> Iterator[_Standing]:
    """Rows that tie share a place, and the next place is skipped. Third of five is no distinction."""
    count = region.count(field)
    most = min(len(_PLACES), max(count // _ROWS_FOR_EACH_PLACE, count > 2))
    for end, falling in (("highest", True), ("lowest", False)):
        place = 0
        for level in region.levels(field, falling):
            if place >= most or level.count > min(len(_PLACES), count // 2):
                break
            words = f"{'joint ' * (level.count > 1)}{_PLACES[place]}{end}"
            for row, name in zip(level.rows["row"], region.names(level.rows), strict=True):
                yield _Standing(row, name, field, place, words)
            place += level.count


def _sentence(own: list[_Standing], region: Region) -> list[tuple[str, Field | None]]:
    """Its pieces, each with the field that it is computed from, if any."""
    count, name = region.count(own[0].field), own[0].name or f"this {region.nouns[0]}"
    own = [one for one in own if region.count(one.field) == count][:_MOST_FOR_A_ROW]
    marked = listed([f"the \0{one.words}\0 {one.field.label}" for one in own])
    text = f" Of the {region.counted(count)}{' with a figure' * (count < region.size)}, {name} has {marked}."
    return [(piece, own[at // 2].field if at % 2 else None) for at, piece in enumerate(text.split("\0"))]
