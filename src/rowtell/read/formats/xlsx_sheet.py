"""One sheet of an xlsx workbook, streamed from its XML into a grid of the texts that it shows."""

import re
from collections.abc import Sequence

from rowtell.read.formats.archive import Attributes, Text
from rowtell.read.formats.number_formats import general_text, number_format
from rowtell.read.grid import CellBudget, Grid, Merge, put_cell
from rowtell.read.limits import MAX_COLUMNS
from rowtell.references import column_number, parse_range

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def is_set(flag: str | None) -> bool:
    return flag in ("1", "true")


def area(reference: str) -> Merge:
    return Merge(*(number - 1 for number in parse_range(reference)))


class SheetReader:
    def __init__(self, strings: Sequence[str], format_codes: Sequence[str], from_1904: bool) -> None:
        self.text = Text()
        self.uncomputed: list[tuple[int, int]] = []
        self.used_columns: set[int] = set()
        """The indices of the columns that hold a value, a formula or part of a merged cell."""
        self._strings = strings
        self._formats = {str(style): number_format(code, from_1904) for style, code in enumerate(format_codes)}
        self._grid = Grid([], [], is_sheet=True)
        self._budget = CellBudget()
        self._row: list[str] = []
        self._line, self._column = 0, -1
        self._cell: Attributes = {}
        self._formula = self._phonetic = self._computed = False
        self._zeros: list[tuple[int, int]] = []

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            reference = attributes.get("r")
            self._column = column_number(reference.rstrip("0123456789")) - 1 if reference else self._column + 1
            self._cell, self._formula, self.text.value = attributes, False, ""
        elif name == "v" or name == "t":
            self.text.wanted = not self._phonetic
        elif name == "row":
            self._line, self._column = int(float(attributes.get("r") or self._line + 1)), -1
            if is_set(attributes.get("hidden")):
                self._budget.spend(1, 1)
                self._grid.hidden_rows.add(self._line - 1)
        elif name == "f":
            self._formula = True
        elif name == "rPh":
            self._phonetic = True
        elif name == "mergeCell":
            self._budget.spend(1, 1)
            self._grid.merges.append(area(attributes["ref"]))
        elif name == "col" and is_set(attributes.get("hidden")):
            columns = range(max(int(attributes["min"]), 1) - 1, min(int(attributes["max"]), MAX_COLUMNS))
            self._budget.spend(1, len(columns))
            self._grid.hidden_columns.update(columns)

    def end(self, name: str) -> None:
        self.text.wanted = False
        if name == "c":
            if self._formula:
                self._note_formula()
            if self.text.value and (shown := self._shown(self.text.value)):
                put_cell(self._row, self._column, shown)
                self.used_columns.add(self._column)
        elif name == "row" and self._row:
            rows = self._grid.rows
            if self._line <= len(rows):
                raise ValueError("rows out of order")
            self._budget.spend(self._line - len(rows) - 1, 0)
            self._budget.spend(1, len(self._row))
            rows.extend([] for _ in range(self._line - len(rows) - 1))
            rows.append(self._row)
            self._row = []
        elif name == "rPh":
            self._phonetic = False

    def grid(self, never_computed: bool) -> Grid:
        grid = self._grid
        grid.lines = range(1, len(grid.rows) + 1)
        for left, right in {(merge.left, merge.right) for merge in grid.merges}:
            self._budget.spend(1, min(right + 1 - left, MAX_COLUMNS))
            self.used_columns.update(range(left, min(right, left + MAX_COLUMNS)), [right])
        if never_computed and not self._computed:  # some libraries store 0 for every formula, and ask for a recount
            for row, column in self._zeros:
                if row < len(grid.rows):
                    put_cell(grid.rows[row], column, "")
            self.uncomputed = sorted(self.uncomputed + self._zeros)
        return grid

    def _note_formula(self) -> None:
        self.used_columns.add(self._column)
        value, kind = self.text.value, self._cell.get("t", "n")
        if kind == "n" and value in ("", "0"):
            self._budget.spend(1, 1)
            (self._zeros if value else self.uncomputed).append((self._line - 1, self._column))
        else:
            self._computed = True

    def _shown(self, value: str) -> str:
        kind = self._cell.get("t", "n")
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if is_set(value) else "FALSE"
        if kind == "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
        if kind != "n":
            return unescaped(value)
        show = self._formats.get(self._cell.get("s", "0"), general_text)
        if show is general_text and value.isdigit():  # all the digits of a long id, where the file kept them
            return value
        try:
            return show(float(value))
        except ValueError:
            return value
