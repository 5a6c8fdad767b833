"""A row as the model reads it. Training and inference share this."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from rowtell.style.words import CELL_MARKERS, SHORT_MARKERS, SIGN_MARKERS, tokens

MAX_COLUMNS = len(CELL_MARKERS)
CAPTION_HEADERS = ("title", "subtitle")
MARKER = re.compile(f"({'|'.join((*CELL_MARKERS, *SHORT_MARKERS, *SIGN_MARKERS))})")

_SHOWN_CHARACTERS = 120
_ASIDE = re.compile(r"(.*?\w.*?) ?(?:\([^()]*\)|\[[^\[\]]*\]|-lrb- .* -rrb-)")


@dataclass(frozen=True)
class Slot:
    """A cell, or its first `end` characters."""

    column: int
    end: int | None = None


@dataclass(frozen=True)
class Row:
    headers: tuple[str, ...]
    cells: tuple[str, ...]
    """With "" for a missing cell. A caption is a cell like any other."""

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """By marker: each cell, and the short name in a cell like "Ace (band)"."""
        filled = [column for column, cell in enumerate(self.cells[:MAX_COLUMNS]) if cell]
        short = [Slot(column, len(name)) for column in filled if (name := short_name(self.cells[column]))]
        return {CELL_MARKERS[column]: Slot(column) for column in filled} | dict(zip(SHORT_MARKERS, short, strict=False))

    @cached_property
    def header_words(self) -> frozenset[str]:
        return frozenset(word for header in self.headers for word in tokens(spaced(header)))

    @cached_property
    def cell_words(self) -> frozenset[str]:
        """With 4 beside the 04 of a date."""
        words = {word for cell in self.cells for word in tokens(cell)}
        return frozenset(words | {word[1] for word in words if re.fullmatch(r"0\d", word)})

    def text(self, slot: Slot) -> str:
        return self.cells[slot.column][: slot.end]

    def source(self, any_table: bool) -> str:
        """The model's input. It sees the values so that it can choose its words, but writes the markers.

        A model for any table reads lower case, like the papers' data. A model for one table is told what is missing.
        """
        values: dict[int, list[str]] = {column: [] for column in range(min(len(self.cells), MAX_COLUMNS))}
        for marker, slot in self.slots.items():
            value = escaped(self.text(slot)[:_SHOWN_CHARACTERS])
            values[slot.column].append(f"{marker} {value.lower() if any_table else value}")
        fields = []
        for column, shown in values.items():
            header = escaped(spaced(self.headers[column]))
            if self.cells[column].lower() in ("no", "false"):  # a pretrained model reads "not X" better than "X: no"
                header = f"not {header}"
            if shown or not any_table:
                fields.append(f"{header}: {' = '.join(shown) or 'unknown'}")
        return " | ".join(fields)


def short_name(cell: str) -> str | None:
    """What stands before the brackets that end a cell."""
    aside = _ASIDE.fullmatch(cell) if len(cell) <= 2 * _SHOWN_CHARACTERS else None
    return aside[1] if aside else None


def spaced(header: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", header).lower()


def escaped(text: str) -> str:
    """Text in which nothing can be taken for a marker. The tokeniser normalises, so that is done first."""
    return MARKER.sub(lambda marker: marker[0].lower(), unicodedata.normalize("NFKC", text))
