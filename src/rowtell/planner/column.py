"""What planning knows of a column: its header, its kind, and what its sampled cells are like."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rowtell.cells import date_order, moment_value
from rowtell.planner.header import Header
from rowtell.planner.vocabulary import word_list
from rowtell.plans.column import MOMENT_KINDS

_PROSE_LENGTH = 60
_FEW = 20
_CELLS_JUDGED = 60


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    header: Header
    kind: str
    """One of a plan's kinds but "name" and "id", which only a subject has."""
    cells: tuple[str, ...] = field(repr=False)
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
        return [number for number in self.cell_numbers if number is not None]

    @cached_property
    def cell_numbers(self) -> list[float | None]:
        import polars as pl

        from rowtell.cell_series import numerals

        cells = pl.Series(self.cells if self.is_measure or self.kind == "year" else (), dtype=pl.String)
        return numerals(cells, self.decimal).cast(pl.Float64, strict=False).to_list()

    @property
    def zeros(self) -> float:
        return self.numbers.count(0) / max(1, len(self.numbers))

    @cached_property
    def range(self) -> tuple[str, str] | None:
        """The cells of the least and the greatest number or date."""
        if self.numbers:
            ranked = [(n, cell) for n, cell in zip(self.cell_numbers, self.cells, strict=True) if n is not None]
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
        return tuple(self.tally)

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @property
    def uniqueness(self) -> float:
        return len(self.values) / max(1, self.count)

    @cached_property
    def examples(self) -> tuple[str, ...]:
        """Some different cells, from all over the sample."""
        return self.values[:: len(self.values) // _CELLS_JUDGED + 1]

    def share(self, test: Callable[[str], object]) -> float:
        """How many of the examples pass the test, from 0 to 1."""
        return sum(bool(test(value[:200])) for value in self.examples) / max(1, len(self.examples))

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.values)) / max(1, len(self.values))

    @cached_property
    def is_prose(self) -> bool:
        is_long = self.length > (_PROSE_LENGTH / 3 if self.header.head in word_list("prose") else _PROSE_LENGTH)
        return self.kind == "text" and is_long and self.share(lambda value: " " in value) > 0.5

    @cached_property
    def is_contact(self) -> bool:
        """Whether it holds links, addresses or hashes, which a reader skips."""
        has_links = any(re.match(r"https?://|www\.|\S+@\S+\.\w+$", value[:200]) for value in self.values[:3])
        return has_links or (self.header.head in word_list("contact") and self.kind in ("text", "code"))

    @cached_property
    def is_count(self) -> bool:
        """Whether it holds bare whole numbers, none below 0."""
        return self.kind == "number" and not self.unit and all(n >= 0 and n.is_integer() for n in self.numbers)

    @property
    def is_fraction(self) -> bool:
        """Whether few cells are above 1, so that a percent sign might be a hundredfold wrong."""
        sizes = sorted(abs(number) for number in self.numbers if number)
        return self.kind == "number" and bool(sizes) and sizes[len(sizes) * 9 // 10] <= 1
