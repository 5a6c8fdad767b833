"""Which columns say what a row is about."""

import re
from collections.abc import Sequence
from itertools import combinations, takewhile

from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.headers import is_headed, is_understood
from rowtell.planner.builtin.nouns import HAPPENINGS, class_of, header_noun
from rowtell.planner.builtin.times import When
from rowtell.planner.column import Column
from rowtell.planner.structure import settles, tell_apart
from rowtell.planner.vocabulary import data_file, word_class, word_list

Subject = tuple[Column, ...]

_NEARLY_UNIQUE = 0.85
_NO_LABELS, _TECHNICAL_KEYS = "key id, position", "key/row/date id/guid/key, row names"
_MOST_LABELS, _LABELS_TRIED = 4, 7


def find_subject(columns: Sequence[Column], noun: str | None, when: When | None) -> Subject:
    """`noun` is what the table's name or headers suggest that a row is. A row of two ends is about both."""
    found = _subject(columns, noun, when)
    names = [] if sides_of(found) or name_parts(found) else [column for column in found if column.kind == "text"]
    twins = [c for c in columns if c not in found and c.blanks < 0.1 and any(are_twins(name, c) for name in names)]
    return (*sorted((*names, twins[0]), key=columns.index), *(c for c in found if c not in names)) if twins else found


def are_twins(one: Column, other: Column) -> bool:
    """Whether only their headers tell which is which, as with an exporter and an importer."""
    if one is other or {one.kind, other.kind} != {"text"} or is_bare_name(one) or is_number_of(one):
        return False
    shared = (set(one.values) & set(other.values)) - {a for a, b in zip(one.cells, other.cells, strict=True) if a == b}
    ours, theirs = one.header.lower_words, other.header.lower_words
    are_alike = len(ours) == len(theirs) == 2 and ours[1] == theirs[1]
    are_mixed = len(shared) > 0.2 * len(one.values) or (are_alike and max(len(ours[0]), len(theirs[0])) < 4)
    return bool(are_alike and class_of(ours[1])) or (are_mixed and not one.is_unique)


def _subject(columns: Sequence[Column], noun: str | None, when: When | None) -> Subject:
    columns = [column for column in columns if column.blanks < 0.4 and column.kind != "index"]
    times = when.columns if when and set(when.columns) <= set(columns) else ()
    # A row that names a player, or is one of many for its match, is no fixture.
    if (sides := sides_of(columns)) and not any(is_headed(column, "player, name") for column in columns):
        return sides[0] if _uniqueness((*sides[0], *times)) > (0.6 if times else 0.1) else ()
    others = [column for column in columns if column not in times]
    number, unique = _own_number(others, noun), [column for column in others if column.is_unique]
    if not number and (line := _line(others)):
        return line
    numbered = number and header_noun(number)
    is_named = noun and any(c.header.head in ("name", "title") and header_noun(c) == noun for c in unique)
    noun = numbered if numbered and not is_named and (class_of(numbered) or not noun) else noun
    name = _best_name(others, noun, columns[0] if columns else None)
    named = header_noun(name[0]) if len(name) == 1 else None
    is_own = len(name) > 1 or (bool(name) and _is_own_name(name[0], noun))
    uniqueness = _uniqueness(name)
    # A table of flights may still sum them up, by the month or by the day.
    grain = when.preposition if when and times and not number else None
    is_summed = grain == "in" or (grain == "on" and not any(column.can_name for column in others))
    is_happening = class_of(noun or "") in (*HAPPENINGS, "task") and not is_summed

    if number and name and not is_own and (_refers_to(name[0], number, columns) or columns.index(name[0]) > 5):
        return (number,)
    if number and is_happening:
        is_titled = is_own and len(name) == 1 and name[0].is_unique and name[0].length < 25
        return name if is_titled else (number,)
    if name and uniqueness >= _NEARLY_UNIQUE and not (number and class_of(numbered or "") and not is_own):
        is_place = class_of(named or "") in ("region", "organisation")
        if times and is_place and (uniqueness < 1 or (times[0].kind == "year" and times[0].is_constant)):
            return (*name, *times)
        is_dated = bool(times) and tell_apart(times) and columns.index(times[0]) < columns.index(name[0])
        if is_own or not (times and (is_dated or is_happening)):
            return name
    if is_own and uniqueness > (0.5 if number or not named else 0.7) and not (times and named):
        return name
    if number:
        return (number,)
    numbers = tuple(takewhile(lambda column: is_number_of(column) and not column.is_constant, others))
    numbers = numbers or tuple(column for column in others if column.label == "ID")
    is_its_name = bool(numbers and name) and (is_own or header_noun(numbers[0]) in (None, named))
    if numbers and times and numbers[0].uniqueness < 0.7 and tell_apart((numbers[0], *times)) and not is_its_name:
        return (numbers[0], *times)
    if numbers and is_headed(numbers[0], "id") and numbers[0].uniqueness > 0.3:
        return numbers[:1]
    if len(numbers) == 2 and all(map(header_noun, numbers)) and tell_apart(numbers):
        return numbers
    is_anonymous = class_of(noun or "") in ("person", "animal") and not (name or numbers)
    if not (is_happening or is_anonymous) and (labels := _labels(columns, name, times)):
        return labels
    if name and (is_own or uniqueness > 0.6) and not is_happening:
        return name
    return tuple(column for column in numbers[:1] if header_noun(column) and column.uniqueness > 0.1)


def sides_of(columns: Sequence[Column]) -> tuple[Subject, str] | None:
    """The two sides of a fixture, and the template that says how they met."""
    texts = [column for column in columns if column.kind == "text" and len(column.values) > (column.count > 1)]
    for sides in data_file("patterns")["sides"]:
        if pair := _pair(texts, sides["headers"]):
            return pair, sides["say"]
    return None


def name_parts(columns: Sequence[Column], noun: str = "") -> Subject:
    texts = [column for column in columns if column.kind in ("text", "code")]
    return next(filter(None, (_pair(texts, headers, noun) for headers in data_file("words")["name_parts"])), ())


def is_bare_name(column: Column) -> bool:
    words = [word for word in column.header.lower_words if word not in word_list("everyday")]
    return words in (["name"], ["title"], ["rownames"], ["row", "names"])


def is_number_of(column: Column) -> bool:
    """Whether it gives things their numbers or codes: "order_id", or "Order" over cells such as A1."""
    if column.header.head in ("id", "identifier", "number", "key", "reference", "ref", "code", "sku", "uuid", "tag"):
        return column.kind in ("code", "text") or (column.is_count and len(column.header.words) == 1)
    return column.kind == "code" and class_of(column.label) is not None and not column.is_contact


def _pair(columns: Sequence[Column], headers: Sequence[str], noun: str = "") -> Subject:
    pair = tuple(next((c for c in columns if is_headed(c, listed, noun)), None) for listed in headers)
    return tuple(filter(None, pair)) if all(pair) else ()


def _uniqueness(columns: Subject) -> float:
    rows = [row for row in zip(*(column.cells for column in columns), strict=True) if any(row)]
    return len(set(rows)) / max(1, len(rows))


def _is_own_name(column: Column, noun: str | None) -> bool:
    """Whether it names the row, and not the row's customer or city."""
    named = header_noun(column)
    is_firm = named in ("company", "business") and noun in word_list("firms", "nouns")
    return is_bare_name(column) or is_firm or (named is not None and named == noun)


def _refers_to(name: Column, number: Column, columns: Sequence[Column]) -> bool:
    """Whether a dated, numbered row only names a party to it, as a lease names its tenant."""
    is_party = name.header.has("parties") and not set(number.header.lower_words) & set(name.header.lower_words[:1])
    return is_party and len(number.header.words) > 1 and any(cells_are("moment", column) for column in columns)


def _line(columns: Sequence[Column]) -> Subject:
    """An order's number that repeats, with the product that tells its lines apart."""
    for column in columns[:3]:
        if is_number_of(column) and class_of(header_noun(column) or "") == "deal" and 0.1 < column.uniqueness <= 0.95:
            products = (c for c in columns if is_headed(c, "product, item, product/item id/code, sku"))
            return (column, *sorted(products, key=is_number_of)[:1])
    return ()


def _own_number(columns: Sequence[Column], noun: str | None) -> Column | None:
    """The column that numbers these rows, and not the things that they refer to."""
    unique = [c for c in columns if c.uniqueness > (0.8 if c.label == "ID" else 0.95)]
    unique = [c for c in unique if not (c.is_contact or is_headed(c, _TECHNICAL_KEYS))]
    numbers = [c for c in unique if is_number_of(c) and (c is columns[0] or c.label != "number")]
    for column in numbers:
        if is_headed(column, "id") or (noun and (header_noun(column) or "").endswith(noun)):
            return column
    dealt = (c for c in numbers if c.count > 9 and class_of(header_noun(c) or "") in (*HAPPENINGS, "task"))
    if likely := [*(column for column in numbers if columns.index(column) < 3), *dealt]:
        return likely[0]
    first = unique[0] if unique and unique[0] is columns[0] else None
    if not first or first.label.lower() in word_list("time_of_row"):
        return None
    is_even = first.is_count and first.count > 9 and len(set(map(len, first.values))) == 1 and first.length > 3
    return first if first.kind == "code" or (is_even and not (first.header.words[2:] or is_understood(first))) else None


def _best_name(columns: Sequence[Column], noun: str | None, first: Column | None) -> Subject:
    parts = name_parts(columns, noun or "")
    if parts and not any(is_headed(column, "name, full name", noun or "") for column in columns):
        return parts
    texts = [c for c in columns if c.kind == "text" or (c.kind == "code" and c.header.head in ("name", "title"))]
    # In a few rows, even a column of jobs or colours may have no repeats.
    texts = [c for c in texts if not c.is_contact and (c is first or not c.header.has("describing"))]
    scores = {
        column: fitness + 3 * column.uniqueness - 0.1 * min(place, 8) + cells_are("words", column)
        for place, column in enumerate(texts)
        if (fitness := _fitness(column, noun, place == 0, columns.index(column) < 3))
    }
    return (max(scores, key=scores.__getitem__),) if scores else ()


def _fitness(column: Column, noun: str | None, is_first_text: bool, is_early: bool) -> float:
    """How surely the header says that its cells are the rows' names."""
    named, head = header_noun(column), column.header.head
    if is_bare_name(column):
        return 4.8 if head == "title" else 5.8
    is_wordy = column.share(lambda value: re.search(r"[^\W\d]{2}", value)) > 0.8
    is_unfit = column.is_prose or not (is_wordy or column.length < 9)
    if is_number_of(column) or (head not in ("name", "title") and is_unfit):
        return 0
    if _is_own_name(column, noun):
        return 5
    is_apt = is_first_text or column.is_unique or class_of(named or "") == "person"
    if head in ("name", "title") or (named and class_of(named) and (is_early or (column.count > 9 and is_apt))):
        return 3.3 + 0.7 * is_first_text if named else 3 * (head == "name")
    is_leading = is_first_text and is_early and is_wordy and column.uniqueness >= _NEARLY_UNIQUE
    return (is_leading and word_class(head) != "measure") * (3 + (head == "address") + column.is_unique / 4)


def _labels(columns: Sequence[Column], name: Subject, times: Subject) -> Subject:
    """The labels that a table of figures is laid out by: a country and a year."""
    times = times or tuple(c for c in columns if c.label.lower() in word_list("occasions") and c.can_name)[:1]
    if not any(column.is_measure or column.kind == "time" for column in columns):
        return times if times and tell_apart(times) else ()
    labels = [c for c in columns if c.can_name and c not in times and not c.is_contact and not is_headed(c, _NO_LABELS)]
    varied = sorted((c for c in labels if not c.is_constant), key=lambda c: (c not in name, c.kind != "text"))
    # A sample may hold one country alone. A label that stands before the time still says whose figures these are.
    start = max(map(columns.index, times), default=0)
    fixed = [c for c in labels if c.is_constant and c.kind == "text" and (columns.index(c) < start or is_bare_name(c))]
    is_tracked = bool(name and times) and _uniqueness(name) < 0.5 and columns.index(name[0]) <= max(start, 1)
    groups = (group for size in range(_MOST_LABELS + 1) for group in combinations(varied[:_LABELS_TRIED], size))
    for group in (name, *groups) if is_tracked else groups:
        least = 0.9 if name and name[0] in group and len(group) + bool(times) == 2 else 1
        is_key = (times or group) and _uniqueness((*group, *times)) >= least
        if is_key and _is_laid_out(group, times, varied, name, columns[0]):
            return (*sorted({*group, *fixed[:2]}, key=columns.index), *times)
    return ()


def _is_laid_out(group: Subject, times: Subject, labels: Sequence[Column], name: Subject, first: Column) -> bool:
    """Labels can tell rows apart by chance. In a table laid out by them, they repeat and settle the other labels."""
    if len(group) == 1 and not times:
        return group[0] is first and first.count > 1
    if not group or (name and set(name) <= set(group) and len(group) <= len(name) + (not times)):
        return True
    others = (label for label in labels if label not in group)
    is_settled = all(any(settles([column], other) for column in (*group, *times)) for other in others)
    return is_settled and (len(group) == 1 or all(column.uniqueness <= 0.6 for column in group))
