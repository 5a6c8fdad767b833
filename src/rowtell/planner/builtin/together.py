"""Columns that belong together: copies, units, addresses, patterns, ranges, and a total with its parts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rowtell.english import MOMENT_PREPOSITIONS, article, is_plural
from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.clauses import Clause, spoken
from rowtell.planner.builtin.headers import is_known, keys_of, spellings
from rowtell.planner.builtin.roles import Role
from rowtell.planner.builtin.rows import Row
from rowtell.planner.builtin.times import When, in_the_past, is_over
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import data_file, is_word, word_list
from rowtell.plans.template import Cell, Items, Optional, Parts, Phrase, escape, parse, reference, written

_LEAST_VALUES_TO_MATCH = 5
_MOST_PARTS = 7


def copies(columns: Sequence[Column], subject: Sequence[Column]) -> dict[Column, Column]:
    """Each column that repeats another, with the one that it repeats."""
    firsts: dict[tuple[str, ...], Column] = {}
    found = {}
    for column in (*subject, *(column for column in columns if column not in subject and column.kind != "index")):
        first = firsts.setdefault(column.cells, column)
        if first is column or column in subject or not column.values:
            continue
        # Two flags or two runs of numbers can agree by chance, and each still states its own fact.
        words = [[word for word in c.header.lower_words if word.isalpha()] for c in (column, first)]
        is_twin = words[0] == words[1] and column.header.text.startswith(first.header.text)
        if is_twin or (
            (first in subject or column.kind in ("text", "code")) and len(column.values) >= _LEAST_VALUES_TO_MATCH
        ):
            found[column] = first
    return found


def unit_columns(columns: Sequence[Column]) -> dict[Column, Column]:
    """Each amount whose currency or unit has a column of its own, with that column."""
    found = {}
    amounts = [column for column in columns if column.kind == "number" and not column.unit]
    for column in columns:
        *owner, head = [word for word in column.header.lower_words if word not in ("code", "of", "measure")] or [""]
        if head not in ("currency", "unit", "units", "uom") or not _holds_units(column, head):
            continue
        hosts = [c for c in amounts if c.header.head in word_list("money" if head == "currency" else "measure")]
        if owner:
            hosts = [c for c in amounts if list(c.header.lower_words) in (owner, [*owner, "amount"], [*owner, "value"])]
        elif len(hosts) > 1:
            hosts = [c for c in hosts if abs(columns.index(c) - columns.index(column)) == 1]
        found.update(dict.fromkeys(hosts[:1], column))
    return found


def _holds_units(column: Column, head: str) -> bool:
    if head == "currency":
        return column.share(lambda value: re.fullmatch(r"[A-Za-z]{3}|\w{0,2}[^\w\s]", value)) == 1
    is_unit = column.share(lambda cell: len(cell) < 25 and not cell.isdigit() and cell.lower() not in ("each", "ea"))
    return column.kind in ("text", "code") and is_unit == 1 and column.uniqueness < 1 + (column.count < 8)


def addresses(columns: Sequence[Column], row: Row) -> Iterator[tuple[Clause, str]]:
    """Each address as one clause, with its words after the row's noun, if it has any."""
    parts = data_file("patterns")["address"]
    if "region" in row.tags:  # a county is in its state, and not in its city
        own = [at for at, part in enumerate(parts) if row.noun.split()[-1] in spellings(parts[part])]
        start = len(parts) if row.noun in word_list("widest", "nouns") else own[0] + 1 if own else 0
        parts = dict(list(parts.items())[start:])
    owners: defaultdict[str, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        words = keys_of(column, row.noun)[-1].split()
        cuts = ((" ".join(words[:at]), " ".join(words[at:])) for at in (0, 1))
        matches = ((owner, part) for owner, rest in cuts for part in parts if rest in spellings(parts[part]))
        if (match := next(matches, None)) and _is_place(column, match[1]):
            owners["" if match[0] in word_list("own_places") else match[0]].setdefault(match[1], column)
    for owner, found in owners.items():
        if "street" not in found:
            found = {part: column for part, column in found.items() if part not in ("postcode", "region", "building")}
        cells = [reference(found[part].name) for part in parts if part in found]
        text = f"{{comma: {'|'.join(cells)}}}" if len(cells) > 1 else "".join(cells)
        entry = next((e for e in data_file("patterns")["whereabouts"] if _tells(e, owner, found, row)), None)
        if cells and entry:
            say = in_the_past(entry["say"]) if row.was("place") else entry["say"]
            clause = spoken(say.replace("{}", text), entry.get("topic", "place"))
            yield clause, entry.get("after", "").replace("{}", text)
        elif len(cells) > 1:
            label = f"{owner} {'address' if 'street' in found else 'location'}".strip()
            yield Clause("attribute", text, escape(label), "place"), ""


def _is_place(column: Column, part: str) -> bool:
    if part in ("postcode", "building"):
        return column.kind in ("text", "code")
    is_status = column.share(lambda value: value.lower() in word_list("conditions")) > 0.3
    is_status |= part == "state" and column.share(lambda value: len(value) > 2 and is_word(value.lower())) > 0.6
    is_street = part != "street" or column.share(lambda value: " " in value) > 0.5
    return column.kind == "text" and not column.is_contact and not is_status and is_street


def _tells(entry: dict[str, Any], owner: str, parts: Mapping[str, Column], row: Row) -> bool:
    is_owned = owner in (entry.get("owner", "").split() or [""])
    has_parts = entry.get("with") in (None, *parts) and entry.get("without") not in parts
    return is_owned and has_parts and row.can_say(entry) and row.suits(entry)


def patterned(
    roles: Mapping[Column, Role], cells: Mapping[Column, str], when: When | None, row: Row
) -> Iterator[Clause]:
    """The clauses of patterns.toml that these roles allow."""
    free = {role.name: column for column, role in roles.items() if role.name}
    for pattern in data_file("patterns")["patterns"]:
        tests = pattern.get("cells", {}).items()
        has_cells = all(name in free and cells_are(test, free[name]) for name, test in tests)
        if not (has_cells and row.can_say(pattern) and row.suits(pattern)):
            continue
        slots: dict[Cell | Phrase, str] = {Phrase("when"): when.phrase} if when else {}
        for name, column in free.items():
            slots[Cell(name)] = cells[column]
            slots[Phrase(name)] = f"{MOMENT_PREPOSITIONS.get(column.kind)} {cells[column]}"
        text, used = _bound(parse(pattern["say"]), slots)
        if text and len(used) >= pattern.get("least", 2):
            dates = [*(when.columns if when and "when" in used else ()), *filter(None, map(free.get, used))]
            dates = [column for column in dates if cells_are("moment", column)]
            is_past = all(map(is_over, dates)) if dates else row.was(pattern["topic"])
            when = None if "when" in used else when
            free = {name: column for name, column in free.items() if name not in used}
            yield spoken(in_the_past(text) if is_past else text, pattern["topic"])


def _bound(parts: Parts, slots: Mapping[Any, str]) -> tuple[str | None, list[str]]:
    """A pattern with columns for its roles, less the parts whose roles the table lacks, and the roles that it says."""
    text, used = "", list[str]()
    for part in parts:
        if isinstance(part, Cell | Phrase):
            if part not in slots:
                return None, []
            text, used = text + slots[part], [*used, part.column or ""]
        elif isinstance(part, Optional | Items):
            bound = [_bound(item, slots) for item in (part.items if isinstance(part, Items) else [part.parts])]
            items = [item for item, _ in bound if item]
            if isinstance(part, Items) and not items:
                return None, []
            text += listed(items, part.joiner) if isinstance(part, Items) else "".join(f"[{item}]" for item in items)
            used += [name for _, names in bound for name in names]
        else:
            text += written((part,))
    return text, used


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{{{joiner}: {'|'.join(items)}}}"


def in_ranges(clauses: list[Clause]) -> list[Clause]:
    """A least and a greatest become a range."""
    measures = {(c.column.label, c.column.unit): c for c in clauses if c.column and c.column.is_measure and c.value}
    for (label, unit), least in measures.items():
        word, _, name = label.partition(" ")
        most = measures.get((f"maximum {name}", unit))
        if word == "minimum" and most and all(map(is_known, name.split())) and name not in ("price", "score"):
            span = f"from {least.value} to {most.value}"
            text = f"{span} {escape(name)}" if is_plural(name) else f"{article(name)} {escape(name)} ranging {span}"
            ranged = Clause("has", text, escape(name), least.topic)
            clauses = [ranged if clause is least else clause for clause in clauses if clause is not most]
    return clauses


def with_parts(clauses: list[Clause], totals: Mapping[str, Sequence[str]]) -> list[Clause]:
    """A total is said with the columns that add up to it."""
    for name, names in totals.items():
        own = {c.column.name: c for c in clauses if c.column and c.form in ("has", "figure")}
        if own.keys() >= {name, *names} and len(names) <= _MOST_PARTS and own[name].form == "has":
            total, parts = own[name], [clause for column, clause in own.items() if column in names]
            including = f"[, including {listed([clause.shared + clause.text for clause in parts])}]"
            value = total.value and total.value + including
            whole = replace(total, text=total.text + including, value=value, column=None)
            clauses = [whole if clause is total else clause for clause in clauses if clause not in parts]
    return clauses
