"""CSV and its relatives. A small file is read whole. A long one is laid out from its start, and then streamed."""

from collections.abc import Iterator
from dataclasses import replace

from rowtell.cells import is_number
from rowtell.errors import TableError
from rowtell.read.assemble import assemble, read_ahead
from rowtell.read.cleaning import Piece, numbered
from rowtell.read.formats.blocks import Pass
from rowtell.read.formats.content import reading
from rowtell.read.formats.parsing import Dialect, find_dialect, parse, report_quotes
from rowtell.read.formats.text import Text
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import is_blank
from rowtell.read.layout.tables import Layout, find_layout, table_from_grid
from rowtell.read.limits import SMALL_TEXT, sample_rows, spread
from rowtell.read.notes import Tally
from rowtell.read.options import NO_DELIMITER, ReadOptions
from rowtell.table import Table

_HEAD_ROWS, _HEAD_SIZES = 150, (1 << 16, 1 << 17, 1 << 19)
_ROWS_A_STOP = 2


def read(text: Text, options: ReadOptions) -> Table:
    if not text.start and not text.content.is_whole:
        raise TableError("The first line is over 2 MB long, which is the limit. Check the file's format.")
    dialect, skipped = find_dialect(text.start, text.content.suffix, options)

    def grid_of(part: str, final: bool) -> Grid:
        parsed = parse(part.partition("\n")[2] if skipped else part, dialect, 1 + skipped, final)
        grid = Grid(parsed.rows, parsed.lines, replace(options, delimiter=dialect.delimiter), text.notes)
        report_quotes(parsed, dialect, text.notes)
        if options.delimiter is None and dialect.delimiter == NO_DELIMITER:
            _report_one_column(grid)
        return grid

    if not text.content.is_whole or len(text.start) > SMALL_TEXT:
        head = _head(text.start, dialect, _HEAD_ROWS + (options.header_line or 0))
        if layout := find_layout(start := grid_of(head, text.content.is_whole and len(head) >= len(text.start))):
            return layout.finish(_long_table(text, dialect, head, start, layout))
    return table_from_grid(grid_of(text.whole(), True))


def _head(start: str, dialect: Dialect, rows: int) -> str:
    """Enough lines to hold so many rows."""
    heads = (start[: start.find("\n", size) + 1 or None] for size in _HEAD_SIZES)
    return next((head for head in heads if len(parse(head, dialect, final=False).rows) >= rows), start)


def _report_one_column(grid: Grid) -> None:
    """Say so where the one column looks like several."""
    cells = [row[0] for row in grid.rows[:50] if row]
    if len(cells) < 3:
        return
    if any(len({cell.count(mark) for cell in cells}) == 1 and mark in cells[0] for mark in ",;\t"):
        grid.note("Read one column, as each line is in quotes. If it is several, split it and save it again.")
    elif len({len(cell.split()) for cell in cells}) == 1 and " " in cells[0] and any(map(is_number, cells[1].split())):
        grid.note("Read one column. If spaces separate the cells, use --delimiter space.")


def _long_table(text: Text, dialect: Dialect, head: str, start: Grid, layout: Layout) -> Table:
    body, lines = start.rows[layout.first :], [*start.lines, start.lines[-1] + 1][layout.first :]
    seen, wanted = len(head.encode(text.encoding, "replace")), sample_rows(len(layout.names))
    row_length = seen / len(start.rows)
    early = list(zip(*layout.fit(body, lines, Tally())[0], strict=True))
    later = list(_spread_rows(text, dialect, layout, row_length, seen))
    early = [early[at] for at in spread(len(early), max(wanted - len(later), 1))]
    sample = numbered(list(zip(*early, *later, strict=True)) or [()] * len(layout.names))

    def pieces(rows: int) -> Iterator[Piece]:
        pieces = Pass(text, dialect, layout, lines[0], row_length).pieces(rows)
        return pieces if text.content.once else read_ahead(pieces)

    count = text.content.size and round(text.content.size / row_length)
    return assemble(layout.names, sample, pieces, count, start.options, start.notes)


def _spread_rows(text: Text, dialect: Dialect, layout: Layout, row_length: float, seen: int) -> Iterator[list[str]]:
    """A few rows from each of many places in the file. A place may be inside a cell, so only sound rows count."""
    if not text.content.size:
        return
    window = int(row_length * (_ROWS_A_STOP + 3) + 100) // 4 * 4  # so that it starts at a whole character in UTF-32
    windows = text.content.size // window - 1  # the last may hold totals and notes
    with reading(text.content.open) as file:
        for place in spread(windows, sample_rows(len(layout.names)) // _ROWS_A_STOP):
            if file.seek(place * window) < seen:
                continue
            data = text.content.start[:4] + file.read(window)  # with any byte-order mark
            part = data.decode(text.encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
            parsed = parse(part := part[part.find("\n") + 1 : part.rfind("\n") + 1], dialect, final=False)
            # A cell that ends in a quote was most likely opened before the window.
            closed = [at for at, row in enumerate(parsed.rows, 1) if f"{dialect.quote}\0" in "\0".join([*row, ""])]
            rows = [row for row in parsed.rows[max(closed, default=0) :] if len(row) == layout.fields]
            sound = [row for row in rows if row != layout.header and not is_blank(row)]
            if not parsed.strays and "\ufffd" not in part:
                yield from ([row[at] for at in layout.positions] for row in sound[:_ROWS_A_STOP])
