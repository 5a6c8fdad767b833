"""Find a region's facts, keep those that tell most, and put them in paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from rowtell.errors import OptionError
from rowtell.render.formats import capitalised
from rowtell.summary import contents, measures, trends
from rowtell.summary.comparison import compared
from rowtell.summary.facts import ALWAYS, Fact, amount, time_label, when
from rowtell.summary.fields import Field
from rowtell.summary.figures import percent, shortened
from rowtell.summary.proof import statement
from rowtell.summary.region import Region
from rowtell.summary.result import Statement
from rowtell.summary.subtotals import without_totals

MOST_GROUPS = 100
_PARAGRAPHS = ("holds", "time", "lead", "others", "gaps")


@dataclass(frozen=True)
class Length:
    sentences: int
    """Besides those that must be said."""
    measures: int
    categories: int


LENGTHS = {"short": Length(3, 1, 2), "medium": Length(10, 4, 4), "long": Length(28, 12, 10)}
_GROUP_LENGTHS = {"short": Length(1, 1, 0), "medium": Length(3, 2, 1), "long": Length(7, 4, 3)}


def paragraphs(region: Region, length: str, by: str | None, is_chosen: bool) -> list[list[Statement]]:
    subject = "the selection has" if is_chosen else "the table has"
    region, notes = without_totals(region)
    subject = subject.replace("has", "has, besides its totals,") if notes else subject
    if by is None:
        sections = _sections(_chosen(region, [*_facts(region, LENGTHS[length], subject), *notes], LENGTHS[length]))
    else:
        sections = [[contents.overview(region, subject), *notes], *_by_group(region, region.field(by), length)]
    return [[statement(fact, text) for fact, text in _worded(section)] for section in sections]


def _by_group(region: Region, field: Field, length: str) -> Iterator[list[Fact]]:
    too_many = OptionError(
        f"{field.name!r} has more than {MOST_GROUPS} values, which is the limit of --by. Choose fewer rows with --where."
    )
    if region.head[field.cells].n_unique() > MOST_GROUPS + 1 or region.grouped([field.cells]).height > MOST_GROUPS:
        raise too_many
    groups = region.grouped([field.cells]).sort("rows", descending=field.role != "moment", maintain_order=True)
    cells = sorted(groups[field.cells]) if field.role == "moment" else groups[field.cells].to_list()
    others = [replace(one, is_said=False) if one is field else one for one in region.fields]
    for cell in cells + [None] * (region.figures[field.filled] < region.size):
        rows = replace(region, fields=others).within(field, cell)
        name = field.shown(cell) if cell else "blank"
        text = f"{field.label} {field.verb('is', 'are')} {name} for {rows.size:,} of the {region.counted(region.size)} ({percent(rows.size, region.size)})"
        value = {"group": cell, "rows": rows.size, "of": region.size, "percent": 100 * rows.size / region.size}
        facts = [Fact("group", ALWAYS, text, [field], value, rows)]
        facts += (
            fact for fact in _facts(rows, _GROUP_LENGTHS[length], "") if fact.kind not in ("count", "constant", "empty")
        )
        yield [fact for section in _sections(_chosen(rows, facts, _GROUP_LENGTHS[length], False)) for fact in section]


def _facts(region: Region, length: Length, subject: str) -> Iterator[Fact]:
    if 0 < region.size <= 3 and not region.is_series:
        yield from compared(region, subject)
        yield from contents.constants(region)
        return
    yield contents.overview(region, subject)
    if not region.size:
        return
    yield from contents.constants(region)
    fields, categories = measures.varied(region, length.measures), contents.categories(region, length.categories)
    for place, category in enumerate(categories):
        yield from contents.shares(region, category, 6.4 + category.weight / 2 - 1.3 * place)
    yield from contents.flags(region, 2 + length.categories // 2)
    yield from contents.spans(region)
    periods = trends.periods_of(region, region.time) if region.time else None
    if periods:
        yield from trends.busiest(periods, 5.2)
        yield from trends.missing_periods(periods)
    latest = _latest(region)
    for place, field in enumerate(fields):
        score, paragraph = 9 if place == 0 else 7.2 - 0.7 * place, "others" if place else "lead"
        changes = list(trends.across_years(region, field, score))
        if periods and (place == 0 or region.is_series or (region.panel and place == 1)):
            splits = [*region.panel, *(one for one in categories if one not in region.panel)] if place == 0 else []
            changes += trends.trend(
                periods, field, score - 0.5 - 2 * (not region.is_series and not region.panel), splits
            )
        yield from changes
        is_told = region.is_series and any(fact.value.get("of") == "cells" for fact in changes)
        now = region if latest is None or region.adds_up(field) else latest
        if field not in now.measures and not (
            field := next((one for one in now.measures if one.name == field.name), field)
        ):
            continue
        if now.count(field) and now.spread(field).low < now.spread(field).high:
            for fact in _of_measure(now, field, categories, score, place == 0, is_told):
                is_dated = now is not region and region.time
                text = (
                    f"{when(region, region.time, now.spread(region.time).low)}, {fact.text}"
                    if region.time and is_dated
                    else fact.text
                )
                yield replace(fact, text=text, paragraph=paragraph)
    if fields:
        yield from (
            replace(fact, paragraph="others")
            for fact in measures.correlation(region, fields[0], region.measures[:12], 4.9)
        )
    for place, field in enumerate(
        one for one in region.said("measure")[: length.measures + 2] if len(region.units(one)) > 1
    ):
        yield from (
            replace(fact, paragraph="others")
            for fact in measures.by_unit(region, field, (6 if fields else 9) - 2 * place)
        )


def _of_measure(
    region: Region, field: Field, categories: Sequence[Field], score: float, leads: bool, is_told: bool
) -> Iterator[Fact]:
    if leads:
        if not is_told or region.adds_up(field):
            yield measures.middle(region, field, score)
        if not is_told:
            yield measures.ranking(region, field, score - 0.2)
            yield from measures.concentration(region, field, score - 3.6)
        yield from measures.composition(region, field, score - 2)
    elif not is_told:
        yield measures.ends(region, field, score)
    for place, (explained, category) in enumerate(measures.strongest_split(region, field, categories)[: 1 + leads]):
        if (leads and not place and region.adds_up(field)) or explained > (0.05 if leads and not place else 0.25):
            yield from measures.by_group(region, field, category, score - 2.2 + 2 * explained - 1.5 * place + leads)


def _latest(region: Region) -> Region | None:
    """A panel's last period that has most of its rows: there each thing counts once."""
    if not (region.panel and (time := region.time)):
        return None
    times = region.grouped([time.key])
    last = times.filter(pl.col("rows") * 2 >= pl.col("rows").max())[time.key][-1]
    rows = region.where(lambda f: f.col(time.key) == last, None)
    cell = rows.first(1)[time.cells][0]
    return replace(rows, conditions=region.within(time, cell).conditions, understood=(time,))


def _chosen(region: Region, facts: list[Fact], length: Length, says_gaps: bool = True) -> list[Fact]:
    def best(candidates: list[Fact]) -> list[Fact]:
        optional = sorted((fact for fact in candidates if fact.score < ALWAYS), key=lambda fact: -fact.score)
        return [fact for fact in candidates if fact.score >= ALWAYS or fact in optional[: length.sentences]]

    def gaps(said: list[Fact]) -> list[Fact]:
        used = {
            field.name
            for fact in said
            if fact.kind not in ("group", "subtotals", "share", "flags")
            for field in fact.fields
        }
        return [fact for fact in contents.gaps(region, used) if says_gaps or fact.score >= ALWAYS]

    facts = best(facts)
    said = [fact for fact in best(facts + gaps(facts)) if fact in facts]
    notes = gaps(said)
    return best(said + notes)


def _sections(facts: list[Fact]) -> list[list[Fact]]:
    """A paragraph of one sentence joins the one before it."""
    sections: list[list[Fact]] = []
    for name in _PARAGRAPHS:
        own = [fact for fact in facts if fact.paragraph == name]
        if sections and (len(own) < 2 or len(sections[-1]) < 2):
            sections[-1] += own
        elif own:
            sections.append(own)
    return sections


def _worded(facts: list[Fact]) -> Iterator[tuple[Fact, str]]:
    for fact in facts:
        yield fact, capitalised(fact.text) + "."
