"""Decide each column's kind, from its header and its cells, and read its header as that kind's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from rowtell.cells import flag_value, is_number, moment_kind
from rowtell.english import is_past, is_plural, names_a_measure
from rowtell.planner.column import Column
from rowtell.planner.context import Context, context_of, glossed, in_context
from rowtell.planner.header import SCALES, Header, read_header, with_unit
from rowtell.planner.vocabulary import data_file, unit_spellings, word_class, word_list

_MOST, _MOST_OF_FEW = 0.8, 0.66
_WITH_UNIT = re.compile(r"[-+<>~]?[$€£]?\d[\d,.]*( ?)([A-Za-z°µ%\"'/²³]{1,7}\d?)")
_CLOCK = re.compile(r"[ T](?!0?0:00(?::00(?:\.0+)?)?$)\d\d?(?::| ?[ap]m)", re.I)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_FLAG_PAIRS = ("yes no", "y n", "true false", "t f", "1 0", "1.0 0.0", "✓ ✗", "✔ ✗", "checked unchecked")
_PERCENT = ("%", "pct", "percent", "percentage")
_LONE_FLAGS = frozenset({"yes", "no", "true", "false", "x", "y", "✓", "✔"})
_FLAG_VERBS = frozenset({"is", "has", "was", "can", "flag", "needs", "requires"})


def read_columns(
    names: Sequence[str], rows: Sequence[Sequence[str]], meanings: Mapping[str, str] | None = None, decimal: str = "."
) -> list[Column]:
    """`meanings` gives some columns a text to read in place of their header."""
    texts = glossed(names) | dict(meanings or {})
    headers = [read_header(texts.get(name, name)) for name in names]
    context = context_of(headers)
    cells = list(zip(*rows, strict=True)) or [()] * len(names)
    zero_one_columns = sum(set(column) - {""} == {"0", "1"} for column in cells)
    # Beside a column of "full baths" that reaches 3, "half baths" of 0 and 1 is a count too.
    counted_heads = {
        header.head
        for header, column in zip(headers, cells, strict=True)
        if {"2"} <= set(column) <= set("0123456789") | {""}
    }
    columns = []
    for position, (name, header) in enumerate(zip(names, headers, strict=True)):
        column = Column(name, in_context(header, context, ""), "text", cells[position], decimal=decimal)
        kind = "index" if position < 2 and _is_index(column) else _kind(column, zero_one_columns, counted_heads)
        columns.append(_with_kind(column, kind, context))
    return columns


def _with_kind(column: Column, kind: str, context: Context) -> Column:
    """The column with this kind, and its header read as that kind's."""
    header = read_header(column.header.text, kind in ("number", "code"))
    header = in_context(header, context, kind)
    if kind in ("number", "amount") or (kind == "time" and header.words[-1] == ")"):
        header = in_context(with_unit(header), context, kind)
    column = replace(column, header=header, kind=kind)
    if header.unit == "%" and column.is_fraction:
        whole = in_context(read_header(header.text), context, kind)
        words = [{"%": "percentage", "pct": "percentage"}.get(word.lower(), word) for word in whole.words]
        return replace(column, header=replace(header, words=tuple(w for w in words if w not in "()"), unit=None))
    if kind == "amount" and header.unit and any(re.search(r"[^-+−\d.,()'’ ]", value) for value in column.values[:20]):
        return replace(column, header=_less_shown_unit(header, in_context(read_header(header.text), context, kind)))
    is_coordinate = header.has("coordinate") or header.name.lower() in ("x", "y")
    return replace(column, kind="amount") if kind == "number" and is_coordinate else column  # so never tidied


def _less_shown_unit(header: Header, whole: Header) -> Header:
    """Cells such as "$5" and "4%" show their own unit, but not a scale or a divisor."""
    unit = header.unit or ""
    if unit.startswith("% "):
        return whole
    if "/" in unit or " per " in unit or (unit == "%" and header.written[0] in _PERCENT):
        return replace(whole, words=tuple("percentage" if word in ("%", "pct") else word for word in whole.words))
    return replace(header, unit=next((word for word in unit.split() if word in SCALES), None))


def _is_index(column: Column) -> bool:
    """Rising whole numbers under no header, or under one that only says "row"."""
    words = [word for word in column.header.lower_words if not word.isdigit()]
    words = {"row id": ["row"], "row names": ["rownames"], "row name": ["rownames"]}.get(" ".join(words), words)
    if not word_list("index_header").issuperset(words) or not all(c.isdecimal() and len(c) < 12 for c in column.cells):
        return False
    if not words and re.fullmatch(r"\d+", column.name):
        return False
    numbers = [int(cell) for cell in column.cells]
    is_unnamed = not words or words[0] in ("column", "unnamed", "rownames")
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    is_counting = len(steps) > 100 or set(steps) == {1}
    starts = numbers[:1] <= [1] or (is_unnamed and len(steps) > 9 and set(steps) == {1} and numbers[0] < 1000)
    return bool(steps) and min(steps) > 0 and starts and (is_unnamed or (is_counting and words != ["x"]))


def _kind(column: Column, zero_one_columns: int, counted_heads: set[str]) -> str:
    header = column.header
    values = column.examples
    if not values:
        return "number" if with_unit(header).unit else "text"

    def most(test: Callable[[str], object]) -> bool:
        # A few odd cells are judged by how often they occur, so that one "unknown" among three sizes is a stray.
        weights = dict.fromkeys(values, 1) if len(values) > 10 else column.tally
        passed, whole = sum(n for cell, n in weights.items() if test(cell[:60])), sum(weights.values())
        return passed >= (_MOST if whole > 5 else _MOST_OF_FEW) * whole

    if _is_flag(column, zero_one_columns, counted_heads):
        return "flag"
    moments = {cell[:60]: moment_kind(cell[:60]) for cell in values}
    if most(lambda cell: moments.get(cell) in ("date", "timestamp")):
        return "timestamp" if any(map(_CLOCK.search, column.values)) else "date"
    for kind in ("time", "period"):
        if most(lambda cell: moments.get(cell) == kind):  # noqa: B023
            return kind
    is_code = header.names_a_code or header.head == "number" == header.lower_words[-1]
    if header.head == "date" and most(lambda cell: re.fullmatch(r"\d{8}", cell)):
        return "date"
    has_decimals = any(re.fullmatch(r"-?0?\.\d+|-\d+\.\d+", value) for value in values)
    has_lists = any(re.fullmatch(r"\d+(?:,\d+)+,\d\d?", value) for value in values)  # so "32,33" is a list too
    if not has_lists and most(lambda cell: is_number(cell.lstrip("<>≤≥~"))):
        is_label = header.name.lower() in word_list("labels") or header.head in word_list("label_heads")
        is_label &= header.name != "order" or values[0] not in ("0", "1")  # a place in an order
        is_label |= word_class(header.name) == "person" and not is_plural(header.name) and column.is_unique
        if is_label and (header.head == "version" or all(re.fullmatch(r"\d+(?:\.0)?", value) for value in values)):
            return "code"
        if (is_code and not has_decimals) or any(re.fullmatch(r"0\d+|\d+ \d+ \d\d", value) for value in values):
            return "code"
        if most(lambda cell: re.fullmatch(r"(?:1\d|2[01])\d\d(?:\.0)?", cell)) and _is_year(header, values):
            return "year"
        return "number" if most(lambda cell: re.fullmatch(r"[-+−\d.,'’ eE<>≤≥~]+", cell)) else "amount"
    if is_code:
        return "code"
    if most(_has_unit):
        return "amount"
    is_token = most(lambda cell: re.fullmatch(r"(?=.*\d)[A-Za-z\d_./#-]+", cell) and not _ORDINAL.fullmatch(cell))
    return "code" if is_token else "text"


def _has_unit(cell: str) -> bool:
    """As "15 min" and "60Hz" have, and the codes "11B" and "2Story" have not."""
    if not (found := _WITH_UNIT.fullmatch(cell)) or _ORDINAL.fullmatch(cell):
        return False
    return bool(found[1]) or not found[2].istitle() or found[2].lower() in unit_spellings() or not cell[:-1].isalnum()


def _is_flag(column: Column, zero_one_columns: int, counted_heads: set[str]) -> bool:
    header, values, states = column.header, set(map(str.lower, column.values)), data_file("words")["states"]
    says_so = not _FLAG_VERBS.isdisjoint(header.lower_words) or header.text.endswith("?")
    if not says_so and (header.head in word_list("code") or header.head in word_list("never_flags")):
        return False
    is_state = word_class(header.head) == "adjective" or header.name in states
    if values < {"0", "1"} and ((is_state and column.blanks) or header.name in word_list("conditions")):
        return True
    if len(values) == 1:
        is_tick = values <= _LONE_FLAGS and (column.blanks > 0 or values.isdisjoint("xy"))
        return is_tick or (says_so and flag_value(values.pop()) is not None)
    if values <= {"0", "1", "0.0", "1.0"}:
        is_counted = (is_plural(header.head) and zero_one_columns < 3) or header.head in counted_heads
        is_label = header.head in word_list("code") | word_list("labels") or header.name.isupper()
        is_measured = names_a_measure(header.name) and word_class(header.head) != "adjective"
        return says_so or not (is_counted or is_label or is_measured or header.has("count") or with_unit(header).unit)
    has_pair = any(values.issuperset(pair.split()) for pair in _FLAG_PAIRS if says_so or not pair.startswith("1"))
    strays = (count for cell, count in column.tally.items() if flag_value(cell) is None)
    return has_pair and sum(strays) <= 0.1 * len(column.cells)


def _is_year(header: Header, values: Sequence[str]) -> bool:
    if with_unit(header).unit:
        return False
    is_recent = all(value[:2] in ("18", "19") or "2000" <= value < "2041" for value in values)
    says_so = not word_list("year").isdisjoint(word for word in header.lower_words if word != "years")
    is_event = is_past(header.head) or header.lower_words[0] == "first" or header.head in word_list("dated")
    is_measure = names_a_measure(header.name) or is_plural(header.head)
    looks_so = is_recent and (is_event or (len(values) >= 8 and not is_measure))
    return looks_so or (says_so and "per" not in header.lower_words)
