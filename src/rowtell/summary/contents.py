"""What a table holds: its rows, its times and its categories."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

from rowtell.english import is_past, noun_phrase, plural, singular
from rowtell.planner.vocabulary import is_word, word_class
from rowtell.summary.facts import ALWAYS, TIES_NAMED, Fact, among, for_rows, shown
from rowtell.summary.fields import Field, has_word
from rowtell.summary.figures import listed, percent
from rowtell.summary.region import Region
from rowtell.summary.result import Chart

_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do"}


def overview(region: Region, subject: str) -> Fact:
    """`subject` starts the sentence: "the table has"."""
    text = f"{subject} {region.counted(region.size) if region.size else 'no rows'}"
    value: dict[str, Any] = {"rows": region.size}
    things = region.panel or [one for one in region.naming if one.role == "category" and region.names_repeat]
    # Rows with one name are one thing in a panel, and elsewhere may be namesakes.
    kinds = {one: kinds_of(one, bool(region.panel)) for one in things if region.grouped([one.key]).height > 1}
    if fields := [one for one in kinds if kinds[one] and one.is_said][:2]:
        value["distinct"] = distinct = {one.name: region.grouped([one.key]).height for one in fields}
        text += " covering " + listed([f"{distinct[one.name]:,} {kinds[one]}" for one in fields])
    if (time := region.time) and region.is_dated:
        value |= _span(region, time)
        text += f" from {value['from']} to {value['to']}"
        fields.append(time)
    figures = [one for one in region.said("measure") if region.spread(one).low < region.spread(one).high]
    others = [one for one in region.said("category", "moment", "flag", "other") if one not in fields + region.naming]
    others.sort(key=lambda one: (one.plan.kind in ("code", "id", "index") or one.weight < -1.3, one.at))
    labels = [(one.year[0].rstrip(",") or "each year") if one.year else one.label for one in figures or others]
    if labels := list(dict.fromkeys(labels)):
        most = max(1, sum(length < 80 for length in accumulate(map(len, labels[:4]))))
        labels[most:] = ["more"] * (most < len(labels))
        text += f", with {'figures for' if figures else 'details of'} {listed(labels)}"
    return Fact("count", ALWAYS, text, fields, value, region)


def kinds_of(field: Field, by_name: bool = True) -> str | None:
    """ "regions" for a label that has a plural, and for "region name" too if things go by their names."""
    label = field.label
    if by_name and not has_word("which_name", label.split()[:1]):
        label = label.removesuffix(" name")
    *others, last = label.split()
    is_thing = word_class(last) in ("person", "animal", "thing", "place", "group") or has_word("kinds", [last])
    is_noun = is_thing and last.islower() and all(map(is_word, label.lower().split())) and not is_past(label)
    return plural(label) if is_noun and len(noun_phrase(label)) > len(others) else None


def constants(region: Region) -> Iterator[Fact]:
    same = {}
    for field in sorted([*region.said("category", "moment"), *region.measures], key=lambda field: field.at):
        if region.count(field) < region.size or region.head[field.key].n_unique() > 1 or field.plan.kind == "timestamp":
            continue
        if len(values := region.grouped([field.key])[field.key]) == 1:
            same[field] = shown(region, field, values[0])
    fields = sorted((one for one in same if one.plan.kind != "code"), key=lambda one: one.role == "measure")[:3]
    if fields and region.size > 1:
        text = f"every row has the same {listed([f'{field.label} ({same[field]})' for field in fields])}"
        score = 4.2 if fields[0].role == "measure" else 5.6
        yield Fact("constant", score, text, fields, {field.name: same[field] for field in fields}, region)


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
    if kinds < 2 or top < 2 or field in region.panel or count < 0.3 * region.size:
        return
    runs = groupby(groups.head(8).rows(), lambda row: row[1])
    levels = [(rows, [cell for cell, _ in run]) for rows, run in runs]
    names = [listed([field.shown(cell) for cell in cells]) for _, cells in levels]
    most = region.counted(top) if count == region.size else f"{top:,} of {among(region, field)}"
    if tied == kinds:
        said, score = levels[: kinds <= 5], score - 1
        text = f"{field.label} {field.verb('is', 'are')} split evenly, with {region.counted(top)} for each of "
        text += names[0] if said else f"{kinds:,} values"
    elif tied > TIES_NAMED or (kinds > 4 and (top < 3 or (names[0][0].isdigit() and top < count / 4))):
        return  # one of many ranks or numbers is commonest only by chance
    elif kinds <= 4:
        said, preposition = levels, for_rows(region, 2).split()[0]
        parts = [f"{field.shown(cell)} {preposition} {rows:,}" for cell, rows in groups.rows()]
        parts[0] = f"{field.shown(groups[0, 0])} {preposition} {most} ({percent(top, count)})"
        text = f"{field.label} {field.verb('is', 'are')} {listed(parts)}"
    else:
        sizes = accumulate(len(cells) for _, cells in levels)
        said = [level for level, size in zip(levels, sizes, strict=True) if size <= TIES_NAMED and level[0] > 1]
        what = f"of {kinds:,} {kinds_of(field)}" if kinds_of(field) else f"value{'s' * (tied > 1)} of {field.label}"
        text = f"{names[0]}, with {most} ({percent(top, count)})" if tied == 1 else f"{names[0]}, each with {most}"
        text = f"the commonest {what} {'is' if tied == 1 else 'are'} {text}"
        others = [
            f"{name} ({rows:,}{' each' * (len(cells) > 1)})" for name, (rows, cells) in zip(names, said, strict=False)
        ]
        text += f", followed by {listed(others[1:])}" * (len(others) > 1)
    counts = {cell: rows for rows, cells in said for cell in cells}
    value = {"counts": counts, "of": count, "distinct": kinds, "most": top, "tied": tied, "percent": 100 * top / count}
    bars = [(field.shown(cell), rows, f"{rows:,}") for cell, rows in groups.head(8).rows()]
    chart = Chart.of("bars", f"rows by {field.label}", bars)
    # It tells little that one value has nearly all the rows, or that none has many.
    score -= (top < 3) + 1.5 * (not 0.1 <= top / count <= 0.9)
    yield Fact("share", score, text, [field], value, region.having(field), chart=chart)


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
    if not re.fullmatch(r"(?:can|had|\w+s|\w+ed)\b[^{}\[\]\\]*", phrase) or re.search(
        r"\b(?:its?|marked|flagged)\b", phrase
    ):
        return None
    if count > 1 and verb in ("is", "was") and re.match("an? ", rest):
        rest = plural(rest.partition(" ")[2])
    return phrase if count == 1 else f"{_PLURAL_VERBS.get(verb) or singular(verb)} {rest}".strip()


def spans(region: Region) -> Iterator[Fact]:
    fields = [one for one in region.said("moment") if one is not region.time or not region.is_dated]
    for place, field in enumerate(fields[:3]):
        if (value := _span(region, field))["from"] != value["to"]:
            text = f"{field.label} {field.verb('runs', 'run')} from {value['from']} to {value['to']}"
            yield Fact("span", 4.8 - place, text, [field], value, region.having(field))


def _span(region: Region, field: Field) -> dict[str, str]:
    spread = region.spread(field)
    return {"from": shown(region, field, spread.low), "to": shown(region, field, spread.high)}
