"""Long delimited text, block by block. Polars splits a regular block, and `parsing.parse` every other."""

import io
import re
from collections.abc import Iterator

import polars as pl

from rowtell.read.cleaning import Piece, may_be_untidy, numbered, tidied, tidy, without_empty
from rowtell.read.formats.parsing import Dialect, parse, report_quotes
from rowtell.read.formats.text import Text, in_chunks
from rowtell.read.layout.tables import Layout
from rowtell.read.limits import BATCH_BYTES, MAX_LINE
from rowtell.read.notes import Tally

_PART_ROWS = 600
"""About so many rows are parsed with an odd one, and looked at for a closing total or notes."""


class Pass:
    """One reading of the rows, which start at `line` and are about `row_length` bytes long."""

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
