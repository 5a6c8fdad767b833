"""CSV and its relatives. A small file is read whole. A long one is laid out from its start, and then streamed."""

from rowtell.cells import is_number
from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.cleaning import numbered
from rowtell.read.formats.content import Content, reading
from rowtell.read.formats.dialect import find_dialect
from rowtell.read.formats.encoding import Encoding
from rowtell.read.formats.parsing import Dialect, Rows, parse, report_quotes
from rowtell.read.grid import Grid
from rowtell.read.layout.fitting import Layout
from rowtell.read.layout.kinds import is_blank
from rowtell.read.layout.sheets import find_layout, table_from_grid
from rowtell.read.limits import SMALL_TEXT, sample_rows, spread
from rowtell.read.notes import Tally, add_note
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_HEAD_CHARACTERS = 1 << 16
_HEAD_LINES = 150
_ROWS_A_STOP = 2


def read(content: Content, encoding: Encoding, options: ReadOptions, notes: list[str]) -> Table:
    text = encoding.text(content.start, content.is_whole)
    if not text and not content.is_whole:
        raise TableError("The first line is over 2 MB long, which is the limit. Check the file's format.")
    dialect, skipped = find_dialect(text, content.suffix, options)
    small = content.is_whole and len(text) <= SMALL_TEXT
    if not small:
        text = _head(text, options)

    def rows_of(text: str, final: bool = True) -> Rows:
        return parse(text.partition("\n")[2] if skipped else text, dialect, 1 + skipped, final)

    parsed = rows_of(text, final=small)
    if parsed.rest and len(parsed.rows) < _HEAD_LINES:  # a quote that never closes, most likely
        parsed = rows_of(text)
    report_quotes(parsed, dialect, notes)
    grid = Grid(parsed.rows, parsed.lines)
    if options.delimiter is None and all(len(row) <= 1 for row in grid.rows):
        _report_one_column(grid.rows, notes)
    if small:
        return table_from_grid(grid, options, notes)[0]
    if layout := find_layout(grid, options, notes):
        return layout.finish(_long_table(content, encoding, dialect, text, grid, layout))
    parsed = rows_of(encoding.text(content.whole()))
    report_quotes(parsed, dialect, notes)
    return table_from_grid(Grid(parsed.rows, parsed.lines), options, notes)[0]


def _head(text: str, options: ReadOptions) -> str:
    end = 0
    for _ in range(_HEAD_LINES + (options.header_line or 0)):
        end = text.find("\n", end) + 1
        if not end:
            return text
    return text[: max(end, text.rfind("\n", 0, _HEAD_CHARACTERS) + 1)]


def _report_one_column(rows: list[list[str]], notes: list[str]) -> None:
    """Say so where the one column looks like several."""
    cells = [row[0] for row in rows[:50] if row]
    if len(cells) < 3:
        return
    if any(len({cell.count(mark) for cell in cells}) == 1 and mark in cells[0] for mark in ",;\t"):
        add_note(notes, "Read one column, as each line is in quotes. If it is several, split it and save it again.")
    elif len({len(cell.split()) for cell in cells}) == 1 and " " in cells[0] and any(map(is_number, cells[1].split())):
        add_note(notes, "Read one column. If spaces separate the cells, use --delimiter space.")


def _long_table(content: Content, encoding: Encoding, dialect: Dialect, head: str, grid: Grid, layout: Layout) -> Table:
    from rowtell.read.formats.blocks import LongText

    body, lines = grid.rows[layout.first :], grid.lines[layout.first :]
    first_line = lines[0] if lines else grid.lines[-1] + 1
    row_length = max(1.0, len(head) / len(grid.rows))

    wanted = sample_rows(len(layout.names))
    rows = layout.fit(body, lines, Tally())[0]
    later = _spread_rows(content, encoding, dialect, layout, row_length, wanted) if content.size else []
    early = (
        rows[:_ROWS_A_STOP]
        if 2 * len(later) > wanted
        else [rows[at] for at in spread(len(rows), wanted // (1 + bool(later)))]
    )
    sample = numbered([row[at] for row in (early + later)[:wanted]] for at in layout.positions)
    text = LongText(content, encoding, dialect, layout, first_line, row_length)
    count = content.size and round(content.size / len(head.encode(encoding.name, "replace")) * len(body))
    return assemble(layout.names, sample, text.pieces, count, layout.options, layout.notes, layout.caption)


def _spread_rows(
    content: Content, encoding: Encoding, dialect: Dialect, layout: Layout, row_length: float, wanted: int
) -> list[list[str]]:
    """A few rows from each of many places in the file. A place may be inside a cell, so only sound rows count."""
    unit = len("ab".encode(encoding.name)) - len("a".encode(encoding.name))
    window = int(row_length * (_ROWS_A_STOP + 3) + 100) * unit
    windows = (content.size or 0) // window - 1  # the last may hold totals and notes
    rows = []
    with reading(content.open) as file:
        for place in spread(windows, wanted // _ROWS_A_STOP)[1:]:
            file.seek(place * window)
            data = content.start[:4] + file.read(window)  # with any byte-order mark
            text = data.decode(encoding.name, "replace").replace("\r\n", "\n").replace("\r", "\n")
            parsed = parse(text[text.find("\n") + 1 : text.rfind("\n") + 1], dialect, final=False)
            # A cell that ends in a quote was most likely opened before the window.
            closed = [at for at, row in enumerate(parsed.rows, 1) if any(cell[-1:] == dialect.quote for cell in row)]
            sound = [
                row
                for row in parsed.rows[max(closed, default=0) :]
                if len(row) == layout.fields and tuple(row) != layout.header
            ]
            if not parsed.strays and "\ufffd" not in text[text.find("\n") : -4]:
                rows += [row for row in sound if not is_blank(row)][:_ROWS_A_STOP]
    return rows
