"""The last step for every format: from names, a sample and a way to make batches, to a Table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rowtell.read.cleaning import Cleaner, tidy
from rowtell.read.layout.missing import missing_markers
from rowtell.read.limits import batch_rows, sample_rows, spread
from rowtell.read.notes import add_note
from rowtell.read.options import ReadOptions
from rowtell.table import Batch, Source, Table

_DECIMAL = re.compile(r"[^\w.,]{0,4}(?:\d{1,3}(?:([., '’])\d{3})+|\d+)([.,])(\d+)\D{0,3}")


def assemble(
    names: tuple[str, ...],
    sample: Sequence[Sequence[str]],
    source: Callable[[Cleaner], Source],
    options: ReadOptions,
    notes: list[str],
    caption: str | None = None,
) -> Table:
    rows = [[tidy(cell) for cell in row] for row in sample]
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    if options.missing is None:
        cleaner = Cleaner(missing_markers(names, columns, notes))
    else:
        cleaner = Cleaner((frozenset(map(tidy, options.missing)),) * len(names))
    if not rows:
        add_note(notes, "The table has a header but no rows.")
    caption = caption if options.caption is None else options.caption
    decimal = options.decimal or _decimal_mark(columns)
    return Table(
        names, tidy(caption or "") or None, source(cleaner), cleaner.rows(rows), notes, decimal, to_batch=cleaner
    )


def table_in_memory(
    names: tuple[str, ...],
    columns: Sequence[Sequence[str]],
    lines: Sequence[int | None],
    options: ReadOptions,
    notes: list[str],
    caption: str | None = None,
) -> Table:
    sample = [[column[index] for column in columns] for index in spread(len(lines), sample_rows(len(names)))]
    return assemble(names, sample, lambda cleaner: _Columns(columns, lines, cleaner), options, notes, caption)


@dataclass(frozen=True)
class _Columns:
    columns: Sequence[Sequence[str]]
    lines: Sequence[int | None]
    cleaner: Cleaner
    large_file = False

    @property
    def estimated_rows(self) -> int:
        return len(self.lines)

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        size = batch_rows(len(self.columns))
        for start in range(part * size, len(self.lines), parts * size):
            rows = slice(start, start + size)
            yield self.cleaner.batch([column[rows] for column in self.columns], start + 1, self.lines[rows])


def _decimal_mark(columns: Sequence[Sequence[str]]) -> str:
    """The mark that most numbers show to be the decimal one. A few odd cells, such as the list "2,2", do not count."""
    votes: Counter[str] = Counter()
    for column in columns:
        cells = [cell for cell in column[:: len(column) // 50 + 1] if cell]
        marks = Counter(mark for cell in cells if len(cell) < 40 and (mark := _shown_decimal(cell)))
        if 6 * marks.total() >= len(cells):
            votes += marks
    return "," if votes[","] > votes["."] else "."


def _shown_decimal(cell: str) -> str | None:
    """None where the number leaves it open, as 1,234 and 1.234 do."""
    if not (match := _DECIMAL.fullmatch(cell)):
        return None
    group, mark, fraction = match.groups()
    if group == mark:
        return {",": ".", ".": ","}[mark] if len(fraction) == 3 and cell.count(mark) == 2 else None
    return mark if group or len(fraction) != 3 or cell.lstrip("-").startswith("0") else None
