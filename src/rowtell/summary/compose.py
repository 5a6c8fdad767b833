"""Find a region's facts, keep those that tell most, and put them in paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from rowtell.english import after_one
from rowtell.errors import OptionError
from rowtell.render.formats import capitalised
from rowtell.summary import contents, gaps, groups, measures, trends
from rowtell.summary.comparison import compared, introduced
from rowtell.summary.facts import ALWAYS, Fact
from rowtell.summary.fields import Field
from rowtell.summary.figures import percent, shortened
from rowtell.summary.periods import Periods
from rowtell.summary.proof import statement
from rowtell.summary.region import Region
from rowtell.summary.result import Statement
from rowtell.summary.subtotals import without_totals

MOST_GROUPS = 100
_PARAGRAPHS = {
    "holds": ("count", "group", "constant", "share", "flags", "span"),
    "time": ("trend", "step", "drivers", "busiest", "years"),
    "lead": ("comparison", "group totals", "group means"),
    "others": ("correlation", "units"),
    "gaps": ("subtotals", "skipped", "blanks", "empty", "unread"),
}
_OF_THE_ENDS = ("ranking", "range", "outlier")
_COUNT_THEIR_OWN_BLANKS = ("group", "subtotals", "share", "flags")


@dataclass(frozen=True)
class Length:
    sentences: int
    """Besides those that must be said."""
    measures: int
    categories: int
    least: float = -ALWAYS
    """The score below which a fact is not worth its sentence."""


LENGTHS = {"short": Length(3, 1, 2), "medium": Length(10, 4, 4, 2.5), "long": Length(28, 12, 10)}
_GROUP_LENGTHS = {"short": Length(1, 1, 0), "medium": Length(3, 2, 1), "long": Length(7, 4, 3)}


def paragraphs(region: Region, length: str, by: str | None, is_chosen: bool) -> list[list[Statement]]:
    region, notes = without_totals(region)
    subject = f"{'apart from its totals, ' * bool(notes)}the {'selection' if is_chosen else 'table'} has"
    if by is not None:
        sections = list(_by_group(region, region.field(by), length, [contents.overview(region, subject), *notes]))
    elif 0 < region.size <= 3 and (is_chosen or not region.is_series):
        facts = [introduced(region, subject), *contents.constants(region), *compared(region), *notes]
        sections = _sections(_chosen(region, facts, LENGTHS[length]))
    else:
        facts = [contents.overview(region, subject), *_facts(region, LENGTHS[length]), *notes]
        sections = _sections(_chosen(region, facts, LENGTHS[length]))
    return [list(map(statement, section, _texts(section))) for section in sections]


def _by_group(region: Region, field: Field, length: str, opening: list[Fact]) -> Iterator[list[Fact]]:
    if region.head[field.cells].n_unique() > MOST_GROUPS + 1 or region.grouped([field.cells]).height > MOST_GROUPS:
        raise OptionError(
            f"{field.name!r} has more than {MOST_GROUPS} values, which is the limit of --by. "
            "Choose fewer rows with --where."
        )
    for lead in (
        measures.varied(region, 1) if field.role == "category" and not (region.panel or region.rows_overlap) else ()
    ):
        opening += groups.by_group(region, lead, field, ALWAYS)
    yield _chosen(region, opening, Length(0, 0, 0))
    sizes = region.grouped([field.cells])
    order = pl.col(field.cells).cast(pl.Float64, strict=False), pl.col("rows") * -(field.role != "moment"), field.cells
    cells = sizes.with_columns(pl.col("rows").cast(pl.Int64)).sort(order, nulls_last=True)[field.cells].to_list()
    others = [replace(one, is_said=False) if one is field else one for one in region.fields]
    for cell in cells + [None] * (region.figures[field.filled] < region.size):
        rows = replace(region, fields=others, understood=(field,) * (field in region.naming[1:]))
        rows = rows.within(field, cell)
        text = f"{field.label} {field.verb('is', 'are')} {field.shown(cell) if cell else 'blank'} for {rows.size:,} of "
        text += f"the {region.counted(region.size)} ({percent(rows.size, region.size)})"
        value = {"group": cell, "rows": rows.size, "of": region.size, "percent": 100 * rows.size / region.size}
        facts = compared(rows) if rows.size == 1 else _facts(rows, _GROUP_LENGTHS[length])
        said = _chosen(rows, [Fact("group", ALWAYS, text, [field], value, rows), *facts], _GROUP_LENGTHS[length])
        yield [fact for section in _sections(said) for fact in section]


def _facts(region: Region, length: Length) -> Iterator[Fact]:
    """Each has a score. The lead measure's are about 9, and a fact under 4 is said only at length."""
    fields, categories = measures.varied(region, length.measures), contents.categories(region, length.categories)
    yield from contents.constants(region)
    counts = set()
    for place, category in enumerate(categories):
        for fact in contents.shares(region, category, 6.4 + category.weight / 2 - (1.6 if fields else 0.6) * place):
            # Two categories with one count at the top most likely tell of the same rows.
            yield replace(fact, score=fact.score - 3 * (fact.value["most"] in counts))
            counts.add(fact.value["most"])
    yield from contents.flags(region, 2 + length.categories // 2)
    yield from contents.spans(region)
    if time := region.time:
        yield from trends.busiest(Periods.of(region, time).widened(), 5.4 if region.is_dated else 3.5)
        yield from trends.skipped_periods(Periods.of(region, time), 6)
    for place, field in enumerate(fields):
        yield from _with_time(region, field, categories, place)
    for lead in fields[:1]:
        yield from measures.correlation(region, lead, region.measures[:12], 4.9)
    mixed = [field for field in region.said("measure")[: length.measures + 2] if len(region.units(field)) > 1]
    for place, field in enumerate(mixed):
        yield from _by_unit(region, field, categories, 4 * place + 2 * bool(fields))


def _by_unit(region: Region, field: Field, categories: Sequence[Field], place: int) -> Iterator[Fact]:
    """A measure in several units, of which only each alone has a range or a total."""
    units = region.units(field)
    column = region.field(field.unit_column) if field.unit_column else None
    preposition, count = "in" if column is None or column.holds_units else "for", sum(bool(unit) for unit, _ in units)
    kinds = (contents.kinds_of(column) or f"values of {column.label}") if column and preposition == "for" else "units"
    kinds = "currencies" if column and column.holds_units == "currency" else kinds
    text = f"{field.label} {field.verb('is', 'are')} given {preposition} {count:,}"
    text += after_one(f" {kinds}") if count == 1 else f" {kinds}"
    text += ", and in some rows with none" * (count < len(units)) + "; these are kept apart"
    fields, paragraph = [field, *filter(None, [column])], "others" if place else "lead"
    yield Fact("units", 11 - 2 * place, text, fields, {"units": count}, region.having(field), paragraph=paragraph)
    for rank, (unit, rows) in enumerate(units[:3]):
        rows = replace(rows, understood=(*rows.understood, *fields[1:]))
        for own in (one for one in rows.measures if unit and one.name == field.name):
            name = shortened((unit or "").replace("#", "").strip()) or "no unit"
            for fact in _with_time(rows, own, [one for one in categories if one is not column], place + 2 * rank):
                text, value = f"{preposition} {name}, {fact.text}", fact.value | {"unit": name}
                yield replace(fact, text=text, value=value, paragraph="others" if rank else paragraph)


def _with_time(region: Region, field: Field, categories: Sequence[Field], place: int) -> Iterator[Fact]:
    """How a measure changed, and then how it stands. `place` is its rank among the measures, from 0."""
    score, time = 7.4 - 0.7 * place if place else 9, region.time
    changes = [] if region.rows_overlap else list(trends.across_years(region, field, score))
    if time and not region.rows_overlap and (not place or region.is_series or (region.panel and place == 1)):
        own_score = score - (0.5 if region.is_series or region.panel else 2.5)
        splits = [one for one in (*region.panel, *categories) if one.is_said]
        changes += trends.trend(Periods.of(region, time).widened(), field, own_score, splits, not place)
    yield from changes
    is_told = region.is_series and any(fact.value.get("of") == "cells" for fact in changes)
    moment = ""
    if time and region.panel and not region.adds_up(field):
        region, moment = _latest(region, time, field)
    for fact in _of_measure(region, field, categories, score, place, is_told):
        caveat = ", among the cells that are numbers" * (bool(region.unread(field)) and fact.kind in _OF_THE_ENDS)
        yield replace(fact, text=moment + fact.text + caveat, paragraph="others" if place else "lead")


def _of_measure(
    region: Region, field: Field, categories: Sequence[Field], score: float, place: int, is_told: bool
) -> Iterator[Fact]:
    """`is_told` says that a trend has given its highest and lowest."""
    if region.spread(field).low == region.spread(field).high:
        return
    if region.rows_overlap or (field.plan.aggregate == "sum" and region.is_repeated(field)):
        yield measures.ends(region, field, score - 1, None)  # even a mean would count something twice
        return
    leads = not place
    if leads and (region.adds_up(field) or not (is_told or region.panel)):
        yield measures.middle(region, field, score)
    if not is_told:
        fact = measures.ranking(region, field, score - 0.2) if leads else measures.ends(region, field, score, place + 1)
        yield fact
        if fact.kind == "outlier" and not leads:  # its groups would tell only where the outlier is
            return
    if leads:
        yield from () if is_told else measures.concentration(region, field, score - 3.6)
        yield from measures.composition(region, field, score - 2)
    for rank, (explained, category) in enumerate(groups.splits(region, field, categories)[: 1 + leads]):
        is_first = leads and not rank
        has_shares = region.adds_up(field) and region.head[category.key].n_unique() > 2
        if explained > (0.05 if is_first else 0.25) or (is_first and has_shares):
            yield from groups.by_group(region, field, category, score - 2.4 + 2 * explained - 2.2 * rank + leads)


def _latest(region: Region, time: Field, field: Field) -> tuple[Region, str]:
    """A panel's last period that has figures for most things, where each counts once; and the words that say so."""
    things = region.grouped([one.key for one in region.panel]).height
    full = region.grouped([time.key], field).filter(pl.col(f"count {field.key}") >= max(3, things / 2))
    if full.is_empty():
        return region, ""
    last, periods = full[time.key][-1], Periods.of(region, time)
    rows = region.where(lambda f: f.col(time.key) == last, periods.condition(last))
    return replace(rows, understood=(*region.understood, time)), f"{periods.when(last)}, "


def _chosen(region: Region, facts: list[Fact], length: Length) -> list[Fact]:
    """The best facts in their own order, and then what they left out."""

    def best(candidates: list[Fact]) -> list[Fact]:
        optional = sorted(
            (fact for fact in candidates if length.least <= fact.score < ALWAYS), key=lambda fact: -fact.score
        )
        return [fact for fact in candidates if fact.score >= ALWAYS or fact in optional[: length.sentences]]

    said = [fact for fact in best([*facts, *gaps.blanks(region, set())]) if fact in facts]
    used = {field.name for fact in said if fact.kind not in _COUNT_THEIR_OWN_BLANKS for field in fact.fields}
    return best([*said, *gaps.blanks(region, used), *gaps.unread(region, used)])


def _sections(facts: list[Fact]) -> list[list[Fact]]:
    """A paragraph of one sentence joins its neighbour."""
    sections: list[list[Fact]] = []
    for name, kinds in _PARAGRAPHS.items():
        own = [fact for fact in facts if fact.paragraph == name or (not fact.paragraph and fact.kind in kinds)]
        if sections and (len(own) < 2 or len(sections[-1]) < 2):
            sections[-1] += own
        elif own:
            sections.append(own)
    return sections


def _texts(facts: list[Fact]) -> Iterator[str]:
    for before, fact in zip([None, *facts], facts, strict=False):
        text = fact.text
        if before and before.kind in ("total", "average") and fact.kind in _OF_THE_ENDS:
            field = fact.fields[0]
            subject = re.match(rf"((?:(?:in|on|for) [^,]+, )*){re.escape(field.label)} ", text)
            if subject and before.fields[0] is field and before.text.startswith(subject[1] or ""):
                text = f"{field.verb('it', 'they')} {text[subject.end() :]}"
        yield capitalised(text) + "." * (not text.endswith("."))
