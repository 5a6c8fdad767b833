"""What a table holds: its rows, its times, its categories, and its gaps."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, groupby
from operator import or_
from typing import Any

from rowtell.english import is_past, noun_phrase, singular
from rowtell.planner.vocabulary import is_word
from rowtell.summary.facts import ALWAYS, TIES_NAMED, Fact, among, amount, for_rows
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed, percent
from rowtell.summary.naming import plural
from rowtell.summary.periods import Periods
from rowtell.summary.region import Region
from rowtell.summary.result import Chart

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do"}
_READ_AS = {"measure": "a number", "moment": "a date", "flag": "yes or no"}


def overview(region: Region, subject: str) -> Fact:
    """`subject` starts the sentence: "the table has"."""
    text = f"{subject} {region.counted(region.size) if region.size else 'no rows'}"
    value: dict[str, Any] = {"rows": region.size}
    things = region.panel or [one for one in region.naming if one.role == "category" and region.names_repeat]
    fields = [one for one in things if kinds_of(one) and region.grouped([one.key]).height > 1][:2]
    if fields:
        value["distinct"] = distinct = {one.name: region.grouped([one.key]).height for one in fields}
        text += " covering " + listed([f"{distinct[one.name]:,} {kinds_of(one)}" for one in fields])
    if (time := region.time) and region.is_dated:
        spread = region.spread(time)
        value["from"], value["to"] = (Periods.of(region, time).label(end) for end in (spread.low, spread.high))
        text += f" from {value['from']} to {value['to']}"
        fields.append(time)
    figures = [one for one in region.said("measure") if region.spread(one).low < region.spread(one).high]
    others = [one for one in region.said("category", "moment", "flag", "other") if one not in fields + region.naming]
    if labels := list(
        dict.fromkeys((one.year[0] or "each year") if one.year else one.label for one in figures or others)
    ):
        most = max(1, sum(length < 70 for length in accumulate(map(len, labels[:4]))) - (len(labels) > 4))
        text += f", with {'figures for' if figures else 'details of'} {listed(labels, most, 'more')}"
        value["columns"] = len(labels)
    return Fact("count", ALWAYS, text, fields, value, region)


def kinds_of(field: Field) -> str | None:
    """ "regions" for a label that has a plural."""
    label = re.sub(r"(?<=\w) name$", "", field.label)
    parts = label.split()
    is_noun = parts[-1].islower() and is_word(parts[-1]) and len(parts[-1]) > 3 and not is_past(label)
    return plural(label) if is_noun and len(noun_phrase(label)) == len(parts) else None


def constants(region: Region) -> Iterator[Fact]:
    same = {}
    for field in sorted(region.said("category", "moment") + region.measures, key=lambda field: field.at):
        if region.count(field) < region.size or region.head[field.key].n_unique() > 1:
            continue
        if field.role == "category":
            cells = region.grouped([field.key])[field.key]
            same |= {field: field.shown(cells[0])} if len(cells) == 1 else {}
        elif (spread := region.spread(field)).low == spread.high and field.plan.kind != "timestamp":
            same[field] = (
                amount(field, spread.low) if field.role == "measure" else Periods.of(region, field).label(spread.low)
            )
    fields = sorted(same, key=lambda field: field.role == "measure" or field.plan.kind == "code")[:3]
    if fields and region.size > 1:
        text = f"every row has the same {listed([f'{field.label} ({same[field]})' for field in fields])}"
        yield Fact(
            "constant",
            5.6 - 1.2 * (fields[0].role == "measure"),
            text,
            fields,
            {field.name: same[field] for field in fields},
            region,
        )


def categories(region: Region, most: int) -> list[Field]:
    """The categories that vary, less any that only renames another."""
    found: list[Field] = []
    for field in region.said("category"):
        count = region.head[field.key].n_unique()
        is_alias = any(
            count == region.head[other.key].n_unique() == region.head.select(field.key, other.key).n_unique()
            for other in found
        )
        is_uniform = region.head[field.key].drop_nulls().n_unique() < 2 and region.head.height == region.size
        if len(found) < most and not is_alias and not is_uniform:
            found.append(field)
    return found


def shares(region: Region, field: Field, score: float) -> Iterator[Fact]:
    groups = region.grouped([field.key]).sort("rows", field.key, descending=[True, False]).select(field.key, "rows")
    count, kinds, top = region.count(field), groups.height, groups["rows"][0]
    tied = (groups["rows"] == top).sum()
    if kinds < 2 or top < 2 or field in region.panel or count < 0.3 * region.size or TIES_NAMED < tied < kinds:
        return
    runs = groupby(groups.head(8).rows(), lambda row: row[1])
    levels = [(rows, [cell for cell, _ in run]) for rows, run in runs]
    names = [listed([field.shown(cell) for cell in cells]) for _, cells in levels]
    most = region.counted(top) if count == region.size else f"{top:,} of {among(region, field)}"
    if tied == kinds:
        said, score = levels[: kinds <= 5], score - 1
        text = f"{field.label} {field.verb('is', 'are')} split evenly, with {region.counted(top)} for each of "
        text += names[0] if said else f"{kinds:,} values"
    elif kinds <= 4:
        said, preposition = levels, for_rows(region, 2).split()[0]
        parts = [f"{field.shown(cell)} {preposition} {rows:,}" for cell, rows in groups.rows()]
        parts[0] = f"{field.shown(groups[0, 0])} {preposition} {most} ({percent(top, count)})"
        text = f"{field.label} {field.verb('is', 'are')} {listed(parts)}"
    else:
        sizes = accumulate(len(cells) for _, cells in levels)
        said = [level for level, size in zip(levels, sizes, strict=True) if size <= TIES_NAMED and level[0] > 1]
        what = f"of {kinds:,} {kinds_of(field)}" if kinds_of(field) else f"value of {field.label}"
        text = f"{names[0]}, with {most} ({percent(top, count)})" if tied == 1 else f"{names[0]}, each with {most}"
        text = f"the commonest {what.replace('value', 'values', tied > 1)} {'is' if tied == 1 else 'are'} {text}"
        others = [
            f"{name} ({rows:,}{' each' * (len(cells) > 1)})" for name, (rows, cells) in zip(names, said, strict=False)
        ]
        text += f", followed by {listed(others[1:])}" * (len(others) > 1)
    counts = {cell: rows for rows, cells in said for cell in cells}
    value = {"counts": counts, "of": count, "distinct": kinds, "most": top, "percent": 100 * top / count}
    bars = [(field.shown(cell), rows, f"{rows:,}") for cell, rows in groups.head(8).rows()]
    chart = Chart.of("bars", f"rows by {field.label}", bars)
    yield Fact("share", score - (top < 3), text, [field], value, region.having(field), chart=chart)


def flags(region: Region, most: int) -> Iterator[Fact]:
    """The commonest yeses, of the flags that have as many answers as the first. A column of ticks has no blanks."""
    answers = {one: region.size if region.spread(one).low else region.count(one) for one in region.said("flag")}
    yes = {one: int(region.spread(one).total) for one in answers if 0 < region.spread(one).total < answers[one]}
    if not (fields := sorted(yes, key=lambda one: (-answers[one], -yes[one]))):
        return
    count = answers[fields[0]]
    fields = [one for one in fields if answers[one] == region.size][:most] or fields[:1]
    phrases = [_flag_phrase(one, yes[one]) for one in fields]
    if all(phrases):
        parts = [f"{yes[one]:,} {phrase}" for one, phrase in zip(fields, phrases, strict=True)]
    else:
        parts = [f"“{one.label.strip('“”')}”{' is yes' * (one is fields[0])} for {yes[one]:,}" for one in fields]
    parts[0] += f" ({percent(yes[fields[0]], count)})"
    text = f"of the {region.counted(count)}{' with an answer' * (count < region.size)}, {listed(parts)}"
    value = {"yes": {one.name: yes[one] for one in fields}, "of": count, "percent": 100 * yes[fields[0]] / count}
    yield Fact("flags", 5 + min(1.5, len(yes) / 4), text, fields, value, region)


def _flag_phrase(field: Field, count: int) -> str | None:
    phrase = (field.plan.phrase or "").partition("|")[0]
    verb, _, rest = phrase.partition(" ")
    if not re.fullmatch(r"(?:can|had|\w+s|\w+ed)\b[^{}\[\]\\]*", phrase) or re.search(r"\b(?:its?|marked)\b", phrase):
        return None
    if count > 1 and verb in ("is", "was") and re.match("an? ", rest):
        rest = plural(rest.partition(" ")[2])
    return phrase if count == 1 else f"{_PLURAL_VERBS.get(verb) or singular(verb)} {rest}".strip()


def spans(region: Region) -> Iterator[Fact]:
    for place, field in enumerate(
        one for one in region.said("moment") if one is not region.time or not region.is_dated
    ):
        spread = region.spread(field)
        if spread.low < spread.high and place < 3:
            first, last = (Periods.of(region, field).label(end) for end in (spread.low, spread.high))
            text = f"{field.label} {field.verb('runs', 'run')} from {first} to {last}"
            yield Fact("span", 4.8 - place, text, [field], {"from": first, "to": last}, region.having(field))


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
    counts = {one: region.figures[one.filled] - region.count(one) for one in region.fields if one.name in used}
    if fields := [field for field, count in counts.items() if count]:
        parts = [
            f"{counts[one]:,} cell{'s' * (counts[one] > 1)} of {one.label} that cannot be read as {_READ_AS[one.role]}"
            for one in fields
        ]
        value = {"cells": {field.name: counts[field] for field in fields}}
        text = f"{listed(parts)} {'is' if sum(counts.values()) == 1 else 'are'} not counted"
        yield Fact("unread", ALWAYS, f"the {text}", fields, value, region)
