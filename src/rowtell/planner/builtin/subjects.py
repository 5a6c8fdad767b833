"""Which columns say what a row is about."""

import re
from collections.abc import Sequence
from itertools import combinations

from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.headers import is_headed
from rowtell.planner.builtin.nouns import HAPPENINGS, class_of, header_noun
from rowtell.planner.builtin.times import When
from rowtell.planner.column import Column
from rowtell.planner.structure import settles, tell_apart
from rowtell.planner.vocabulary import data_file, word_list

Subject = tuple[Column, ...]

_NEARLY_UNIQUE = 0.85
_MOST_DIMENSIONS = 3


def find_subject(columns: Sequence[Column], noun: str | None, when: When | None) -> Subject:
    """`noun` is what the table's name or headers suggest that a row is."""
    columns = [column for column in columns if column.blanks < 0.3 and column.kind != "index"]
    if sides := sides_of(columns):
        return sides[0]
    times = when.columns if when else ()
    number = _own_number(columns, noun)
    numbered = number and header_noun(number)
    noun = numbered or noun
    name = _best_name([column for column in columns if column not in times], noun)
    is_happening = class_of(noun or "") in HAPPENINGS
    is_own_name = bool(name) and (header_noun(name[0]) in (None, noun) or bool(name_parts(name)))
    if number and (is_happening or (numbered and not is_own_name and name[0:] and name[0].header.head != "name")):
        return (
            name
            if is_own_name and len(name) == 1 and name[0].is_unique and name[0].header.head == "name"
            else (number,)
        )
    is_yearly = len(times) == 1 and times[0].kind == "year" and times[0].is_constant
    follows_time = bool(name and times) and tell_apart(times) and columns.index(name[0]) > _place(times[0], columns)
    if name and _uniqueness(name) >= _NEARLY_UNIQUE and not (follows_time and not is_own_name):
        is_repeated = _uniqueness(name) < 1 and bool(times) and class_of(header_noun(name[0]) or "") == "region"
        if not (is_happening and times and not is_own_name):
            return (*name, *times) if (is_yearly or is_repeated) and not is_own_name else name
    if number and not (name and is_own_name and _uniqueness(name) > 0.5):
        return (number,)
    if key := _dimensions(columns, name, times, is_happening):
        return key
    if name and is_own_name and name[0].header.head in ("name", "title") and not is_happening:
        return name
    first = columns[0] if columns else None
    return (first,) if first and is_number_of(first) and first.uniqueness > 0.1 and header_noun(first) else ()


def sides_of(columns: Sequence[Column]) -> tuple[Subject, str] | None:
    """The two sides of a fixture, and the template that says how they met."""
    texts = [column for column in columns if column.kind == "text"]
    for sides in data_file("patterns")["sides"]:
        if pair := _pair(texts, sides["headers"]):
            return pair, sides["say"]
    return None


def name_parts(columns: Sequence[Column], noun: str = "") -> Subject:
    texts = [column for column in columns if column.kind in ("text", "code")]
    return next(filter(None, (_pair(texts, headers, noun) for headers in data_file("words")["name_parts"])), ())


def is_number_of(column: Column) -> bool:
    """Whether it gives things their numbers or codes: "order_id", or "Order" over cells such as A1."""
    if column.header.head in ("id", "identifier", "number", "key", "reference", "ref", "code", "sku", "uuid"):
        return column.kind in ("code", "text") or (column.is_count and len(column.header.words) == 1)
    return column.kind == "code" and class_of(column.label) is not None


def _pair(columns: Sequence[Column], headers: Sequence[str], noun: str = "") -> Subject:
    pair = tuple(next((c for c in columns if is_headed(c, listed, noun)), None) for listed in headers)
    return tuple(filter(None, pair)) if all(pair) else ()


def _place(column: Column, columns: Sequence[Column]) -> int:
    return columns.index(column) if column in columns else len(columns)


def _uniqueness(columns: Subject) -> float:
    rows = [row for row in zip(*(column.cells for column in columns), strict=True) if any(row)]
    return len(set(rows)) / max(1, len(rows))


def _own_number(columns: Sequence[Column], noun: str | None) -> Column | None:
    """The column that numbers these rows, and not the things that they refer to."""
    unique = [column for column in columns if column.uniqueness > 0.95 and not column.is_contact]
    numbers = [column for column in unique if is_number_of(column)]
    for column in numbers:
        if is_headed(column, "id") or (noun and (header_noun(column) or "").endswith(noun)):
            return column
    early = [column for column in numbers if columns.index(column) < 3 and not is_headed(column, "key/row id")]
    is_coded = bool(unique) and unique[0] is columns[0] and unique[0].kind == "code"
    is_only_label = is_coded and unique[0].label.lower() in word_list("time_of_row")
    return next(iter(early), unique[0] if is_coded and not is_only_label else None)


def _best_name(columns: Sequence[Column], noun: str | None) -> Subject:
    if (parts := name_parts(columns, noun or "")) and not any(
        is_headed(c, "name, full name", noun or "") for c in columns
    ):
        return parts
    texts = [c for c in columns if c.kind == "text" or (c.kind == "code" and c.header.head in ("name", "title"))]
    scores = {
        column: fitness + 3 * column.uniqueness - 0.1 * min(place, 8) + cells_are("words", column)
        for place, column in enumerate(texts)
        if not column.is_contact and (fitness := _fitness(column, noun, column is columns[0]))
    }
    return (max(scores, key=scores.__getitem__),) if scores else ()


def _fitness(column: Column, noun: str | None, is_first: bool) -> float:
    """How surely the header says that its cells are the rows' names."""
    words = [word for word in column.header.lower_words if word not in word_list("everyday")]
    named = header_noun(column)
    if words in (["name"], ["title"], ["rownames"]) or (named and named == noun and not is_number_of(column)):
        return 4.8 if words == ["title"] else 5
    if column.is_prose or is_number_of(column):
        return 0
    if words in (["subject"], ["summary"], ["headline"]) or (named and column.header.head in ("name", "title")):
        return 3.5
    if named and class_of(named):
        return 3 + is_first
    is_wordy = column.share(lambda value: re.search(r"[^\W\d]{2}", value)) > 0.8
    if column.header.head == "name" or (is_first and is_wordy and column.uniqueness >= _NEARLY_UNIQUE):
        return 3
    return 0


def _dimensions(columns: Sequence[Column], name: Subject, times: Subject, is_happening: bool) -> Subject:
    """The labels that a table of figures is laid out by: a country and a year."""
    times = times or tuple(c for c in columns if c.label.lower() in word_list("occasions") and c.can_name)[:1]
    labels = [c for c in columns if c.can_name and c not in times and not c.is_contact]
    varied = sorted((c for c in labels if not c.is_constant), key=lambda c: (c not in name, c.kind != "text"))[:8]
    if is_happening or not any(column.is_measure or column.kind == "time" for column in columns):
        return times if times and tell_apart(times) and not is_happening else ()
    fixed = tuple(c for c in labels if c.is_constant and (c in name or c.header.head in word_list("variables")))
    for size in range(_MOST_DIMENSIONS + 1):
        for group in combinations(varied, size):
            if (times or group) and tell_apart((*group, *times)) and _is_laid_out(group, times, varied, name):
                is_entity = all(class_of(header_noun(c) or "") in ("region", None) for c in fixed)
                kept = (*group, *fixed) if is_entity or size else ()
                return (*sorted(kept, key=columns.index), *times)
    return ()


def _is_laid_out(group: Subject, times: Subject, labels: Sequence[Column], name: Subject) -> bool:
    """Labels can tell rows apart by chance. In a table laid out by them, they repeat and settle the other labels."""
    if not group or (name and set(name) <= set(group) and len(group) <= len(name) + (not times)):
        return True
    others = (label for label in labels if label not in group)
    return all(c.uniqueness <= 0.6 for c in group) and all(
        any(settles(c, other) for c in (*group, *times)) for other in others
    )
