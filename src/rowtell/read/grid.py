"""Cells as a file lays them out, before anything is taken for a title, a header or a note."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rowtell.errors import TableError
from rowtell.markup.rich_text import LEFT_OUT, Run, plain_text
from rowtell.read.layout.kinds import is_blank
from rowtell.read.limits import MAX_CELL, MAX_COLUMNS, MAX_SHEET_CELLS, cell_too_long, check_width
from rowtell.read.notes import Tally, add_note
from rowtell.read.options import ReadOptions
from rowtell.references import Range

Cell = str | Sequence[Run]

FAR = 1000
"""The empty columns past which a cell is no part of the table."""
NO_RESULT = "Formulas with no stored result are blank: {}. Open the workbook in a spreadsheet program and save it."
_LONGEST_GAP = 100


@dataclass
class Grid:
    rows: list[list[str]]
    lines: Sequence[int]
    """Each row's line in the file or sheet. They never fall."""
    options: ReadOptions
    notes: list[str]
    is_sheet: bool = False
    """Whether each cell has a fixed place. Where it has not, a row that is too long is a fault."""
    merges: dict[int, list[Range]] = field(default_factory=dict)
    """By the row in which they start. Rows and columns count from 0 here."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    header: range | None = None
    """The header's rows: at first only where the file itself marks them, and then as they were found."""
    has_row_names: bool = False
    """Whether the file marks the first cell of each row as its name, and no row as a header."""
    end: int | None = None
    """The index just past the last row of data, where the file marks it."""
    totals: range = range(0)
    """The rows that the file itself declares to be totals."""
    caption: str | None = None

    def at(self, indices: Iterable[int]) -> list[list[str]]:
        return [self.rows[index] for index in indices]

    def used(self, indices: Sequence[int]) -> tuple[list[int], list[int]]:
        """Those of the rows that are not blank, and the places among them that follow a blank row."""
        places = [place for place, index in enumerate(indices) if not is_blank(self.rows[index])]
        gaps = [at for at in range(1, len(places)) if places[at] > places[at - 1] + 1]
        return [indices[place] for place in places], gaps

    def place(self, indices: Sequence[int]) -> str:
        first, last = self.lines[indices[0]], self.lines[indices[-1]]
        return f"line {first}" if first == last else f"lines {first}-{last}"

    def note(self, note: str) -> None:
        add_note(self.notes, note)


class CellBudget:
    """Stops a small file that claims a vast sheet, before the memory is spent."""

    _left = MAX_SHEET_CELLS

    def spend(self, rows: int, width: int) -> None:
        check_width(width)
        self._left -= rows * max(width, 4)
        if self._left < 0:
            raise TableError(f"The sheet has over {MAX_SHEET_CELLS:,} cells, which is the limit. Save it as CSV.")


def put_cell(row: list[str], position: int, text: str) -> None:
    if position >= len(row):
        check_width(position + 1)
        row.extend([""] * (position + 1 - len(row)))
    row[position] = text


class Sheet:
    """Gathers the cells of a sheet, or of a document's table, into a grid, and reports what it leaves out of them."""

    def __init__(self, options: ReadOptions, budget: CellBudget | None = None) -> None:
        self.budget = budget or CellBudget()
        self.rows: dict[int, list[str]] = {}
        self.merges: list[Range] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.links: dict[int, dict[int, str]] = defaultdict(dict)
        """Addresses by column and row."""
        self.noted: dict[str, set[int]] = defaultdict(set)
        """The rows that each message is about."""
        self.width = 0
        self._options = options

    def add(self, row: int, cells: Mapping[int, Cell]) -> None:
        texts = self.rows.get(row, [])
        for column, cell in sorted(cells.items()):
            text = cell if isinstance(cell, str) and "\n" not in cell else self._text(row, cell)
            if len(text) > MAX_CELL:
                raise cell_too_long(f"Row {row + 1}")
            if not text or text.isspace():
                continue
            if column == len(texts):
                texts.append(text)
            elif column > FAR + (reach := max(self.width, len(texts))) and (reach or column >= MAX_COLUMNS):
                self.noted["Set aside cells that stand far to the right of the table: {}."].add(row)
            else:
                put_cell(texts, column, text)
        if texts:
            self.budget.spend(1, len(texts))
            self.rows[row], self.width = texts, max(self.width, len(texts))

    def grid(self, lines: Sequence[int] | None = None) -> Grid:
        """A document gives each row's line. A sheet has no need to, and its long gaps are shortened."""
        self._add_addresses()
        kept = list(range(len(lines or ())))
        for row in sorted(self.rows) if lines is None else ():
            gap = range(max(kept[-1] + 1 if kept else 0, row - _LONGEST_GAP), row)
            self.budget.spend(len(gap), 0)
            kept += [*gap, row]
        cells = [self.rows.get(row, []) for row in kept]
        grid = Grid(cells, lines or [row + 1 for row in kept], self._options, [], is_sheet=True)
        if not self._options.keep_hidden:
            grid.hidden_columns = self.hidden_columns
            grid.hidden_rows = {at for at, row in enumerate(kept) if row in self.hidden_rows}
        for top, left, bottom, right in self.merges:
            if top in self.rows:
                merge = Range(bisect_left(kept, top), left, bisect_right(kept, bottom) - 1, right)
                grid.merges.setdefault(merge.top, []).append(merge)
        tally = Tally()
        for message, rows in self.noted.items():
            for row in sorted(rows):
                tally.add(message, lines[row] if lines else row + 1)
        tally.report(grid.notes)
        return grid

    def _text(self, row: int, cell: Cell) -> str:
        runs = [(cell, "")] if isinstance(cell, str) else cell
        text, cut = plain_text(runs), {mark for piece, mark in runs if mark in LEFT_OUT and piece.strip()}
        if cut and not text and self._options.keep_hidden:
            return plain_text([(f" {piece}", "") for piece, _ in runs])
        for mark in sorted(cut):
            cure = "" if text else " To keep it, use --keep-hidden."
            self.noted[f"Left out {mark} {'text' if text else 'cells'}: {{}}.{cure}"].add(row)
        return text

    def _add_addresses(self) -> None:
        """Where all of a column's links show one text, such as "Open", only their addresses tell them apart."""
        for column, links in self.links.items():
            texts = {row: text for row in links if (text := "".join(self.rows.get(row, [])[column : column + 1]))}
            are_alike = len(set(texts.values())) == 1 < len({links[row] for row in texts})
            for row, text in texts.items():
                if are_alike:
                    self.rows[row][column] += f" ({links[row]})"
                elif links[row].rstrip("/").rpartition(":")[2].lstrip("/") not in text:
                    self.noted["Read links as their text, without their addresses: {}."].add(row)
