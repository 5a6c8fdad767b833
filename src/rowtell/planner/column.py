"""What planning knows of a column: its header, its kind, and what its sampled cells are like."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from rowtell.cells import bare_number, date_order, flag_value, is_number, moment_kind, moment_value
from rowtell.english import is_past, is_plural
from rowtell.planner.context import Context, context_of, in_context
from rowtell.planner.header import SCALES, Header, read_header, with_unit
from rowtell.planner.vocabulary import word_list
from rowtell.plans.column import MOMENT_KINDS

_MOST, _MOST_OF_FEW = 0.8, 0.66
_CELLS_JUDGED = 60
_PROSE_LENGTH = 45
_FEW = 20
_WITH_UNIT = re.compile(r"[-+<>~]?[$€£]?\d[\d,.]* ?(?:[A-Za-z°µ%\"'/²³]{1,7}\d?)")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_FLAG_PAIRS = ("yes no", "y n", "true false", "t f", "1 0", "1.0 0.0", "✓ ✗", "✔ ✗", "checked unchecked")
_PERCENT = ("%", "pct", "percent", "percentage")
_LONE_FLAGS = frozenset({"yes", "no", "true", "false", "x", "y", "✓", "✔"})
_FLAG_VERBS = frozenset({"is", "has", "was", "can", "flag", "needs", "requires"})


@dataclass(frozen=True)
class Column:
    name: str
    header: Header
    kind: str
    """One of a plan's kinds but "name" and "id", which only a subject has."""
    cells: tuple[str, ...]
    context: Context = field(default_factory=Context, compare=False, repr=False)
    decimal: str = "."

    @property
    def label(self) -> str:
        """The header in words, without its unit."""
        return self.header.name

    @property
    def unit(self) -> str | None:
        return self.header.unit

    @property
    def is_measure(self) -> bool:
        return self.kind in ("number", "amount")

    @property
    def is_moment(self) -> bool:
        return self.kind in MOMENT_KINDS

    @cached_property
    def count(self) -> int:
        """How many cells are not blank."""
        return len(self.cells) - self.cells.count("")

    @property
    def blanks(self) -> float:
        return 1 - self.count / max(1, len(self.cells))

    @cached_property
    def numbers(self) -> list[float]:
        """The value of each cell that has one, if the column holds measures or years."""
        return [number for number in self._numbers if number is not None]

    @cached_property
    def _numbers(self) -> list[float | None]:
        import polars as pl

        from rowtell.cell_series import numerals

        cells = pl.Series(self.cells if self.is_measure or self.kind == "year" else (), dtype=pl.String)
        return numerals(cells, self.decimal).cast(pl.Float64, strict=False).to_list()

    @property
    def zeros(self) -> float:
        return self.numbers.count(0) / max(1, len(self.numbers))

    @property
    def negatives(self) -> float:
        return sum(number < 0 for number in self.numbers) / max(1, len(self.numbers))

    @cached_property
    def range(self) -> tuple[str, str] | None:
        """The cells of the least and the greatest number or date."""
        if self.numbers:
            ranked = [(n, cell) for n, cell in zip(self._numbers, self.cells, strict=True) if n is not None]
        else:
            dated = ((moment_value(cell, self.date_order), cell) for cell in self.values if self.is_moment)
            ranked = [(moment.toordinal() + moment.hour / 24, cell) for moment, cell in dated if moment]
        return (min(ranked)[1], max(ranked)[1]) if ranked else None

    @cached_property
    def date_order(self) -> str | None:
        return date_order(self.values) if self.is_moment else None

    @property
    def few_values(self) -> tuple[str, ...]:
        """All the different cells, or none if they are many."""
        return self.values if len(self.values) <= _FEW else ()

    @property
    def is_constant(self) -> bool:
        return len(self.values) == 1 and self.count == len(self.cells) > 1

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.count > 0

    @property
    def can_name(self) -> bool:
        """Whether its cells say which one, and not how much or whether."""
        return not (self.is_measure or self.kind in ("flag", "index") or self.is_prose)

    @cached_property
    def values(self) -> tuple[str, ...]:
        """The different cells, in order, without blanks."""
        return tuple(dict.fromkeys(filter(None, self.cells)))

    @cached_property
    def filled(self) -> float:
        return sum(map(bool, self.cells)) / max(1, len(self.cells))

    @cached_property
    def uniqueness(self) -> float:
        return len(self.values) / max(1, sum(map(bool, self.cells)))

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.values)) / max(1, len(self.values))

    @property
    def is_prose(self) -> bool:
        return self.kind == "text" and (self.length > _PROSE_LENGTH or self.header.head in word_list("prose"))

    @property
    def is_answer(self) -> bool:
        """Whether it holds yes, no and a few other things, such as "maybe"."""
        answers = [value for value in self.values if value.lower() in ("yes", "no", "y", "n", "true", "false")]
        return self.kind == "text" and len(answers) > 1 and len(self.values) < 6

    @property
    def is_contact(self) -> bool:
        """Whether it holds links, addresses or hashes, which a reader skips."""
        has_links = any(re.match(r"https?://|www\.|\S+@\S+\.\w+$", value[:200]) for value in self.values[:3])
        return has_links or self.header.head in word_list("contact")

    @cached_property
    def is_whole(self) -> bool:
        return all(re.fullmatch(r"-?\d{1,3}(?:[, ]?\d{3})*(?:\.0)?", value) for value in self.values[:_CELLS_JUDGED])

    @property
    def could_be_label(self) -> bool:
        """Whether its numbers may say which one, as a round's or a class's do."""
        is_small = all(len(value) <= 2 for value in self.values)
        return self.is_whole and (is_small or len(self.cells) < 5 or self.uniqueness < 0.5 or self.header.has("code"))

    @cached_property
    def is_fraction(self) -> bool:
        """Whether no cell is above 1, so that a percent sign might be a hundredfold wrong."""
        sizes = [bare_number(value) or bare_number(value, ",") for value in self.values]
        return self.kind == "number" and all(size is None or abs(size) <= 1 for size in sizes) and any(sizes)


def read_columns(
    names: Sequence[str], rows: Sequence[Sequence[str]], meanings: Mapping[str, str] | None = None, decimal: str = "."
) -> list[Column]:
    """`meanings` gives some columns a text to read in place of their header."""
    headers = [read_header((meanings or {}).get(name, name)) for name in names]
    context = context_of(headers)
    cells = [tuple(row[position] for row in rows) for position in range(len(names))]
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
        columns.append(with_kind(column, kind, context))
    return columns


def with_kind(column: Column, kind: str, context: Context) -> Column:
    """The column with this kind, and its header read as that kind's."""
    header = read_header(column.header.text, kind in ("number", "code"))
    header = in_context(header, context, kind)
    if kind in ("number", "amount") or (kind == "time" and header.words[-1] == ")"):
        header = in_context(with_unit(header), context, kind)
    column = replace(column, header=header, kind=kind, context=context)
    if header.unit == "%" and column.is_fraction:
        whole = in_context(read_header(header.text), context, kind)
        words = [{"%": "percentage", "pct": "percentage"}.get(word.lower(), word) for word in whole.words]
        return replace(column, header=replace(header, words=tuple(w for w in words if w not in "()"), unit=None))
    if kind == "amount" and header.unit and any(re.search(r"[^-+−\d.,()'’ ]", value) for value in column.values[:20]):
        return replace(column, header=_less_shown_unit(header, in_context(read_header(header.text), context, kind)))
    return column


def _less_shown_unit(header: Header, whole: Header) -> Header:
    """Cells such as "$5" and "4%" show their own unit, but not a scale or a divisor."""
    unit = header.unit or ""
    if "/" in unit or " per " in unit or (unit == "%" and header.written[0] in _PERCENT):
        return replace(whole, words=tuple("percentage" if word in ("%", "pct") else word for word in whole.words))
    return replace(header, unit=next((word for word in unit.split() if word in SCALES), None))


def _is_index(column: Column) -> bool:
    """Rising whole numbers under no header, or under one that only says "row"."""
    words = [word for word in column.header.lower_words if not word.isdigit()]
    words = ["row"] if words == ["row", "id"] else words
    if not word_list("index_header").issuperset(words) or not all(c.isdecimal() and len(c) < 12 for c in column.cells):
        return False
    if not words and re.fullmatch(r"\d+", column.name):
        return False
    numbers = [int(cell) for cell in column.cells]
    is_unnamed = not words or words[0] in ("column", "unnamed", "rownames")
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    is_counting = len(steps) > 100 or set(steps) == {1}
    return bool(steps) and min(steps) > 0 and numbers[0] <= 1 and (is_unnamed or (is_counting and words != ["x"]))


def _kind(column: Column, zero_one_columns: int, counted_heads: set[str]) -> str:
    header = column.header
    values = column.values[:: len(column.values) // _CELLS_JUDGED + 1]
    if not values:
        return "number" if with_unit(header).unit else "text"

    def most(test: Callable[[str], object]) -> bool:
        # A few odd cells are judged by how often they occur, so that one "unknown" among three sizes is a stray.
        cells = values if len(values) > 10 else [cell for cell in column.cells if cell][:200]
        return sum(bool(test(cell[:60])) for cell in cells) >= (_MOST if len(cells) > 5 else _MOST_OF_FEW) * len(cells)

    if _is_flag(column, zero_one_columns, counted_heads):
        return "flag"
    for kind in ("date", "timestamp", "time", "period"):
        if most(lambda cell: moment_kind(cell) == kind):  # noqa: B023
            return kind
    if most(lambda cell: moment_kind(cell) in ("date", "timestamp")):
        return "timestamp"
    is_code = header.head in word_list("code") or (header.head == "number" and header.lower_words[-1] == "number")
    if header.head == "date" and most(lambda cell: re.fullmatch(r"(?:19|20)\d\d[01]\d[0-3]\d|\d\d?/\d\d?", cell)):
        return "date"
    has_decimals = any(re.fullmatch(r"-?0?\.\d+|-\d+\.\d+", value) for value in values)
    if most(lambda cell: is_number(cell.lstrip("<>≤≥~"))):
        if header.name.lower() in word_list("labels") and not has_decimals:
            return "code"
        if (is_code and not has_decimals) or any(re.fullmatch(r"0\d+|\d+ \d+ \d\d", value) for value in values):
            return "code"
        if most(lambda cell: re.fullmatch(r"(?:1\d|2[01])\d\d(?:\.0)?", cell)) and _is_year(header, values):
            return "year"
        return "number" if most(lambda cell: re.fullmatch(r"[-+−\d.,'’ eE<>≤≥~]+", cell)) else "amount"
    if is_code:
        return "code"
    if most(lambda cell: _WITH_UNIT.fullmatch(cell) and not _ORDINAL.fullmatch(cell)):
        return "amount"
    is_token = most(lambda cell: re.fullmatch(r"(?=.*\d)[A-Za-z\d_./#-]+", cell) and not _ORDINAL.fullmatch(cell))
    return "code" if is_token else "text"


def _is_flag(column: Column, zero_one_columns: int, counted_heads: set[str]) -> bool:
    header, values = column.header, {value.lower() for value in column.values}
    says_so = not _FLAG_VERBS.isdisjoint(header.lower_words) or header.text.endswith("?")
    if not says_so and (header.head in word_list("code") or header.head in word_list("never_flags")):
        return False
    if len(values) == 1:
        return values <= _LONE_FLAGS or (says_so and flag_value(values.pop()) is not None)
    if values <= {"0", "1", "0.0", "1.0"}:
        is_counted = is_plural(header.head) and zero_one_columns < 3 and len(column.cells) < 8
        is_counted |= header.head in counted_heads
        is_measured = (
            header.has("count") or header.head in word_list("code") | word_list("labels") or with_unit(header).unit
        )
        return says_so or not (is_counted or is_measured)
    strays = [cell for cell in column.cells if cell and flag_value(cell) is None]
    has_pair = any(values.issuperset(pair.split()) for pair in _FLAG_PAIRS if says_so or not pair.startswith("1"))
    return has_pair and len(strays) <= 0.1 * len(column.cells)


def _is_year(header: Header, values: Sequence[str]) -> bool:
    if with_unit(header).unit:
        return False
    is_recent = all(value[:2] in ("18", "19") or "2000" <= value < "2041" for value in values)
    says_so = not word_list("year").isdisjoint(word for word in header.lower_words if word != "years")
    is_event = (
        is_past(header.head)
        or header.lower_words[0] == "first"
        or header.head
        in (
            "date",
            "start",
            "end",
            "from",
            "to",
            "release",
            "birth",
            "death",
        )
    )
    return (says_so and "per" not in header.lower_words) or (is_recent and (is_event or len(values) >= 8))
