"""What a table holds: its rows, its times, its categories, and its gaps."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from operator import or_

from rowtell.english import singular
from rowtell.summary.facts import ALWAYS, TIES_NAMED, Fact, among, amount, time_label
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed, percent
from rowtell.summary.naming import plural
from rowtell.summary.region import Region
from rowtell.summary.result import Chart

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "can": "can", "had": "had"}


def overview(region: Region, subject: str) -> Fact:
    """`subject` starts the sentence: "the table has"."""
    text, value = f"{subject} {region.counted(region.size) if region.size else 'no rows'}", {"rows": region.size}
    fields = [
        one
        for one in region.panel or region.naming
        if one.role == "category" and region.names_repeat or one in region.panel
    ]
    fields = [one for one in fields if region.grouped([one.key]).height > 1][:2]
    if fields and region.size > 3:
        value["distinct"] = distinct = {one.name: region.grouped([one.key]).height for one in fields}
        text += " covering " + listed([f"{distinct[one.name]:,} {kinds_of(one)}" for one in fields])
    else:
        fields = []
    if time := region.time:
        spread = region.spread(time)
        value["from"], value["to"] = (time_label(region, time, end) for end in (spread.low, spread.high))
        is_plain = region.is_series or region.panel or time.label in ("date", "year", "month", "timestamp")
        text += f"{'' if is_plain else f', by {time.label}'} from {value['from']} to {value['to']}"
        fields.append(time)
    labels = [one.year[0] or "each year" if one.year else one.label for one in region.said("measure")]
    if labels := list(dict.fromkeys(labels)):
        text += f", with figures for {listed(labels, 3, 'other measures')}"
        value["measures"] = len(labels)
    elif labels := [one.label for one in region.fields if one.is_said and region.count(one) and one not in fields]:
        text += f", with {listed(labels, 4, 'other columns')}"
        value["columns"] = len(labels)
    return Fact("count", ALWAYS, text, fields, value, region)


def kinds_of(field: Field) -> str:
    """ "regions", or "values of “Dx”"."""
    label = re.sub(r"(?<=\w) name$", "", field.label)
    return plural(label) if re.fullmatch(r"[a-z ]*[a-z]{4}", label) and label != "name" else f"values of {field.label}"


def constants(region: Region, known: frozenset[str] = frozenset()) -> Iterator[Fact]:
    same = {}
    for field in sorted(region.said("category", "moment") + region.measures, key=lambda field: field.at):
        if region.count(field) < region.size or region.head[field.key].n_unique() > 1 or field.name in known:
            continue
        if field.role == "category":
            cells = region.grouped([field.key])[field.key]
            same |= {field: field.shown(cells[0])} if len(cells) == 1 else {}
        elif (spread := region.spread(field)).low == spread.high and field.plan.kind != "timestamp":
            same[field] = (
                amount(field, spread.low) if field.role == "measure" else time_label(region, field, spread.low)
            )
    fields = sorted(same, key=lambda field: field.role == "measure" or field.plan.kind == "code")[:3]
    if fields and region.size > 1:
        text = f"all have the same {listed([f'{field.label} ({same[field]})' for field in fields])}"
        yield Fact("constant", 5.2, text, fields, {field.name: same[field] for field in fields}, region)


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
    count, kinds = region.count(field), groups.height
    levels = [(rows, [cell for cell, _ in run]) for rows, run in groupby(groups.head(12).rows(), lambda row: row[1])]
    if kinds < 2 or levels[0][0] < 2 or field in region.panel:
        return
    top, tied = levels[0][0], (groups["rows"] == levels[0][0]).sum()
    names = [listed([field.shown(cell) for cell in cells]) for _, cells in levels]
    if tied == kinds:
        said, score = levels if kinds <= 5 else [], score - 1
        text = f"there are {kinds:,} {kinds_of(field)}{f', {names[0]},' * bool(said)} with {region.counted(top)} each"
    elif tied > TIES_NAMED:
        return
    elif kinds <= 4:
        said = levels
        parts = [f"{field.shown(cell)} for {rows:,}" for cell, rows in groups.rows()]
        parts[0] += f" of {among(region, field)} ({percent(top, count)})"
        text = f"{field.label} {field.verb('is', 'are')} {listed(parts)}"
    else:
        said = levels[:1]
        for level in levels[1 : -1 if kinds > 12 else None]:
            if sum(len(cells) for _, cells in said) + len(level[1]) > 3 or level[0] < 2:
                break
            said.append(level)
        each = ["" if len(cells) == 1 else " each" for _, cells in said]
        text = f"of {kinds:,} {kinds_of(field)}, the commonest {'is' if tied == 1 else 'are'} {names[0]}, "
        text += f"with {top:,} of {among(region, field)}{each[0]} ({percent(top, count)})"
        if others := [f"{names[at]} ({rows:,}{each[at]})" for at, (rows, _) in enumerate(said) if at]:
            text += f", then {listed(others)}"
    counts = {cell: rows for rows, cells in said for cell in cells}
    value = {"counts": counts, "of": count, "distinct": kinds, "most": top, "percent": 100 * top / count}
    chart = Chart.of(
        "bars",
        f"Rows by {field.label}",
        [(field.shown(cell), rows, f"{rows:,}") for cell, rows in groups.head(8).rows()],
    )
    yield Fact("share", score - (top < 3), text, [field], value, region.having(field), chart=chart)


def flags(region: Region, most: int) -> Iterator[Fact]:
    fields = [field for field in region.said("flag") if region.spread(field).total]
    fields = sorted(fields, key=lambda field: (region.count(field) < region.size, -region.spread(field).total))
    fields = [field for field in fields if region.count(field) == region.count(fields[0])][:most]
    if not fields or region.size < 2:
        return
    count, yes = region.count(fields[0]), {field.name: int(region.spread(field).total) for field in fields}
    parts = [f"{yes[one.name]:,} {_flag_phrase(one, yes[one.name])}" for one in fields]
    parts[0] += f" ({percent(yes[fields[0].name], count)})"
    fields = fields if count == region.size else fields[:1]
    text = f"of {among(region, fields[0])}, {listed(parts[: len(fields)])}"
    value = {
        "yes": {one.name: yes[one.name] for one in fields},
        "of": count,
        "percent": 100 * yes[fields[0].name] / count,
    }
    yield Fact("flags", 5 + min(1.5, len(region.said("flag")) / 4), text, fields, value, region)


def _flag_phrase(field: Field, count: int) -> str:
    phrase = (field.plan.phrase or "").partition("|")[0]
    verb, _, rest = phrase.partition(" ")
    if not re.fullmatch(r"(?:can|had|\w+s|\w+ed)\b[^{}\[\]\\]*", phrase) or re.search(r"\bits?\b", phrase):
        return f"{'is' if count == 1 else 'are'} marked “{field.label.strip('“”')}”"
    if count == 1:
        return phrase
    if verb in ("is", "was") and re.match("an? ", rest):
        rest = plural(rest.partition(" ")[2])
    return f"{_PLURAL_VERBS.get(verb) or {'does': 'do'}.get(verb) or singular(verb)} {rest}".strip()


def spans(region: Region) -> Iterator[Fact]:
    for place, field in enumerate(one for one in region.said("moment") if one is not region.time):
        spread = region.spread(field)
        if spread.low < spread.high and place < 3:
            first, last = (time_label(region, field, end) for end in (spread.low, spread.high))
            text = f"{field.label} {field.verb('runs', 'run')} from {first} to {last}"
            yield Fact("span", 4.8 - place, text, [field], {"from": first, "to": last}, region.having(field))


def gaps(region: Region, used: set[str]) -> Iterator[Fact]:
    """The blanks of each column that a figure came from, which must be said, and any other column that is very blank."""
    said = [field for field in region.fields if field.is_said]
    blanks = {field: region.size - region.figures[field.filled] for field in said}
    left_out = [field for field in said if field.name in used and blanks[field]]
    sparse = [field for field in said if field.name not in used and region.size > blanks[field] >= 0.1 * region.size]
    if fields := left_out or sorted(sparse, key=lambda field: -field.weight - 1.5 * blanks[field] / region.size)[:3]:
        parts = [f"{field.label} in {blanks[field]:,}" for field in fields]
        first = fields[0]
        parts[0] = f"{first.label} {first.verb('is', 'are')} blank in {blanks[first]:,} of the {region.size:,} rows"
        text = listed(parts) + "; the figures leave those blanks out" * bool(left_out)
        rows = region.where(
            lambda f: reduce(or_, (~f.coalesce(f.col(field.filled), f.lit(False)) for field in fields)),
            "(" + " OR ".join(f"{field.sql} IS NULL" for field in fields) + ")",
        )
        value = {"blanks": {field.name: blanks[field] for field in fields}, "of": region.size}
        yield Fact("blanks", ALWAYS if left_out else 4.4, text, fields, value, rows, paragraph="gaps")
    if empty := [field for field in said if blanks[field] == region.size > 0]:
        text = f"{listed([field.label for field in empty], 3, 'other columns')} {'are' if empty[1:] else empty[0].verb('is', 'are')} blank in every row"
        yield Fact("empty", 4.3, text, empty, {"columns": len(empty)}, region, paragraph="gaps")
    unread = {field: region.figures[field.filled] - region.count(field) for field in said if field.name in used}
    if odd := [field for field, count in unread.items() if count]:
        what = {"measure": "a number", "moment": "a date", "flag": "yes or no"}
        parts = [
            f"{unread[one]:,} {'cell' if unread[one] == 1 else 'cells'} of {one.label} that cannot be read as {what[one.role]}"
            for one in odd
        ]
        value = {"cells": {field.name: unread[field] for field in odd}}
        yield Fact("unread", ALWAYS, f"the figures leave out {listed(parts)}", odd, value, region, paragraph="gaps")
