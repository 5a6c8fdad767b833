"""CSV and its relatives. A small file is read whole. A long one is laid out from its start, and then streamed."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from rowtell.cells import is_number
from rowtell.errors import TableError
from rowtell.read.assemble import assemble, read_ahead
from rowtell.read.cleaning import Piece, may_be_untidy, numbered, tidied, tidy, without_empty
from rowtell.read.formats.content import reading
from rowtell.read.formats.parsing import Dialect, find_dialect, parse, report_quotes
from rowtell.read.formats.text import Text, in_chunks
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import is_blank
from rowtell.read.layout.tables import Layout, find_layout, table_from_grid
from rowtell.read.limits import BATCH_BYTES, MAX_LINE, SMALL_TEXT, sample_rows, spread
from rowtell.read.notes import Tally
from rowtell.read.options import NO_DELIMITER, ReadOptions
from rowtell.table import Table

_HEAD_ROWS, _HEAD_SIZES = 150, (1 << 16, 1 << 17, 1 << 19)
_ROWS_A_STOP = 2
_PART_ROWS = 600
"""About so many rows are parsed with an odd one, and looked at for a closing total or notes."""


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
    if len(cells := [row[0] for row in grid.rows[:50] if row]) < 3:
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
        pieces = _Pass(text, dialect, layout, lines[0], row_length).pieces(rows)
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


class _Pass:
    """One reading from `line` on, block by block. Polars splits a regular block, and `parse` every other."""

    def __init__(self, text: Text, dialect: Dialect, layout: Layout, line: int, row_length: float) -> None:
        self._text, self._dialect, self._layout, self._line, self._row_length = text, dialect, layout, line, row_length
        self._part, self._rest, self._tally = min(int(_PART_ROWS * row_length), BATCH_BYTES // 8), b"", Tally()

    def pieces(self, rows: int) -> Iterator[Piece]:
        """A block is held back until enough data follows it, as it may close the table. Unused rows are no data."""
        blank = f" \t\n{self._dialect.delimiter}{self._dialect.quote or ''}".encode()
        size, held = max(min(int(rows * self._row_length), BATCH_BYTES // 2), 2 * self._part), b""
        for chunk in self._text.chunks(size, self._line, self._dialect.quote):
            if held and (len(held) > MAX_LINE or re.compile(b"[^%s]" % re.escape(blank)).search(chunk, self._part)):
                yield self._block(held)
                held = b""
            held += chunk
        if cut := held.rfind(b"\n", 0, max(len(held.rstrip(blank)) - self._part, 0)) + 1:
            yield self._block(held[:cut])
        yield self._exact(held[cut:], closes=True)
        self._tally.report(self._layout.notes)

    def _block(self, data: bytes) -> Piece:
        if piece := self._regular(data):
            return piece
        parts = list(in_chunks(io.BytesIO(data), max(len(data) // 8, self._part), (self._dialect.quote or "").encode()))
        if len(parts) == 1:
            return self._exact(data)
        frames, lines, _ = zip(*map(self._block, parts), strict=True)
        return Piece(pl.concat(frames, rechunk=True), pl.concat(lines, rechunk=True))

    def _exact(self, data: bytes, closes: bool = False) -> Piece:
        text = self._text.checked(self._rest + data, self._line)
        parsed = parse(text, self._dialect, self._line, final=closes or len(text) > MAX_LINE)
        self._rest = parsed.rest.encode()
        self._line += text.count("\n") - parsed.rest.count("\n")
        report_quotes(parsed, self._dialect, self._layout.notes)
        end = self._layout.close(parsed.rows, parsed.lines) if closes else len(parsed.rows)
        columns, kept = self._layout.fit(parsed.rows[:end], parsed.lines, self._tally)
        return Piece(numbered(columns), pl.Series([parsed.lines[at] for at in kept], dtype=pl.Int64))

    def _regular(self, data: bytes) -> Piece | None:
        """The rows, if `_exact` would keep every one as it stands and have nothing to report."""
        layout = self._layout
        if self._rest or not (split := split_block(data, self._dialect, layout.fields)):
            return None
        shown, cells, heights = split
        odd = [pl.all_horizontal(pl.all().is_null())] if min(cells.null_count().row(0)) else []
        odd += [pl.nth(at).is_not_null() for at in set(range(layout.fields)) - set(layout.positions)]
        if header := list(enumerate(map(tidy, layout.header[:3]))):
            odd.append(pl.all_horizontal(pl.nth(at).eq_missing(pl.lit(name or None)) for at, name in header))
        if odd and cells.select(pl.any_horizontal(odd).any()).item():
            return None
        lines = heights.cum_sum() - heights + self._line
        self._line = lines[-1] + heights[-1]
        if len(layout.positions) < layout.fields:
            shown, cells = (numbered(map(frame.to_series, layout.positions)) for frame in (shown, cells))
        return Piece(shown, lines, cells)


def split_block(data: bytes, dialect: Dialect, width: int) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series] | None:
    """The cells, raw and tidied, and each row's height in lines, if all have `width` cells and no stray quote."""
    delimiter, schema = dialect.delimiter, {str(at): pl.String for at in range(width)}
    quote, escape = (mark if mark and mark.encode() in data else None for mark in (dialect.quote, dialect.escape))
    if delimiter == " " or escape or not (delimiter + (quote or "")).isascii():
        return None
    try:
        if quote and not pl.Series([data]).cast(pl.String).str.contains(_rows_pattern(delimiter, quote, width)).item():
            return None
        cells = pl.read_csv(data, has_header=False, schema=schema, separator=delimiter, quote_char=quote)
    except (pl.exceptions.PolarsError, OSError):
        return None
    heights = pl.repeat(1, cells.height, dtype=pl.Int64, eager=True)
    if not quote:
        # Polars fills a short row with nulls. Then the cells and separators come to more than the text.
        if sum(cells.select(pl.all().str.len_bytes().sum()).row(0)) + cells.height * width != len(data):
            return None
        return cells, tidied(cells) if may_be_untidy(data, f"{delimiter}\n".encode()) else cells, heights
    if (lines := data.count(b"\n")) != cells.height:
        rows = cells.select(pl.concat_str(pl.all().fill_null(""), separator=delimiter)).to_series()
        heights += rows.str.count_matches("\n", literal=True)
        # Two ditto marks can join two whole rows, which the exact path reports.
        joined = (heights > 1) & (rows.str.count_matches(delimiter, literal=True) == heights * (width - 1))
        if heights.sum() != lines or (width > 2 and joined.any()):
            return None
    return (cells := without_empty(cells)), tidied(cells), heights


def _rows_pattern(delimiter: str, quote: str, width: int) -> str:
    edge, mark = (rf"\x{ord(character):02x}" for character in (delimiter, quote))
    cell = rf"(?:(?:{mark}[^{mark}]*{mark})+|[^{edge}{mark}\n]*)"
    return rf"\A(?:{cell}(?:{edge}{cell}){{{width - 1}}}\n)*\z"
