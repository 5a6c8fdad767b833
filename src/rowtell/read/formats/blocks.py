"""Long delimited text, block by block. Polars splits a regular block, and `parsing.parse` every other."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from rowtell.read.cleaning import Piece, may_be_untidy, numbered, tidied, tidy, without_empty
from rowtell.read.formats.content import Content
from rowtell.read.formats.encoding import Encoding
from rowtell.read.formats.parsing import Dialect, parse, report_quotes
from rowtell.read.formats.streams import read_ahead
from rowtell.read.layout.fitting import Layout
from rowtell.read.limits import BATCH_BYTES, MAX_CELL, MAX_LINE
from rowtell.read.notes import Tally

_PART_ROWS = 300
"""A block is made of parts of about so many rows. One odd row is parsed with only a few parts around it."""


@dataclass
class LongText:
    content: Content
    encoding: Encoding
    dialect: Dialect
    layout: Layout
    line: int
    """The line that is to be read next."""
    row_length: float
    _rest: str = field(default="", init=False)
    _tally: Tally = field(default_factory=Tally, init=False)

    def pieces(self, rows: int) -> Iterator[Piece]:
        """Each pass has a copy of its own to keep its place in."""
        size = min(int(rows * self.row_length), BATCH_BYTES // 2)
        pieces = replace(self)._pass(size, min(int(_PART_ROWS * self.row_length), size // 3))
        return pieces if self.content.once else read_ahead(pieces)

    def _pass(self, size: int, part_size: int) -> Iterator[Piece]:
        """The last two parts are held back until it is known whether they close the table, with a total or notes."""
        blank = f" \t\n{self.dialect.delimiter}{self.dialect.quote or ''}"
        held: list[str] = []
        length = used = 0  # blank parts, such as a sheet's unused rows, are not used until data follows them
        for part in self._parts(part_size):
            held.append(part)
            length += len(part)
            if part.lstrip(blank) or length > MAX_LINE:
                used = len(held)
            if length >= size and used > 2:
                yield self._block(held[: used - 2])
                held, used = held[used - 2 :], 2
                length = sum(map(len, held))
        if used > 2:
            yield self._block(held[: used - 2])
        yield self._exact("".join(held[max(used - 2, 0) : used]), closes=True)
        self._tally.report(self.layout.notes)

    def _parts(self, size: int) -> Iterator[str]:
        """Whole lines that, as far as counting quotes can tell, are whole rows."""
        quote, text, quotes = self.dialect.quote, "", 0
        for chunk in self.encoding.chunks(self.content.open, size, self.line):
            text += chunk
            quotes += chunk.count(quote) if quote and quote in chunk else 0
            if quotes % 2 == 0 or len(text) > MAX_CELL:
                yield text
                text, quotes = "", 0
        if text:
            yield text

    def _block(self, parts: list[str]) -> Piece:
        if piece := self._regular(parts):
            return piece
        if len(parts) <= 8:
            return self._exact("".join(parts))
        step = len(parts) // 8 + 1
        frames, lines, _ = zip(*(self._block(parts[at : at + step]) for at in range(0, len(parts), step)), strict=True)
        return Piece(pl.concat(frames, rechunk=True), pl.concat(lines, rechunk=True))

    def _exact(self, text: str, closes: bool = False) -> Piece:
        text = self.encoding.checked(self._rest + text, self.line)
        parsed = parse(text, self.dialect, self.line, final=closes or len(text) > MAX_LINE)
        self._rest = parsed.rest
        self.line += text.count("\n") - parsed.rest.count("\n")
        report_quotes(parsed, self.dialect, self.layout.notes)
        end = self.layout.close(parsed.rows, parsed.lines) if closes else len(parsed.rows)
        rows, lines = self.layout.fit(parsed.rows[:end], parsed.lines[:end], self._tally)
        columns = self.layout.pick(list(zip(*rows, strict=True)) or [()] * self.layout.fields, lines)
        return Piece(numbered(columns), pl.Series(lines, dtype=pl.Int64))

    def _regular(self, parts: list[str]) -> Piece | None:
        """The rows, if `_exact` would keep every one as it stands and have nothing to report."""
        layout = self.layout
        split = None if self._rest else split_block(parts, self.dialect, layout.fields)
        if split is None:
            return None
        shown, cells, heights = split
        odd = [pl.all_horizontal(pl.all().is_null())] if min(cells.null_count().row(0)) else []
        odd += [pl.nth(at).is_not_null() for at in set(range(layout.fields)) - set(layout.positions)]
        if len(layout.names) > 1 and (header := [(at, tidy(name)) for at, name in enumerate(layout.header[:3])]):
            odd.append(pl.all_horizontal(pl.nth(at).eq_missing(pl.lit(name or None)) for at, name in header))
        if odd and cells.select(pl.any_horizontal(odd).any()).item():
            return None
        lines = heights.cum_sum() - heights + self.line
        self.line = lines[-1] + heights[-1]
        shown, cells = (numbered(map(frame.to_series, layout.positions)) for frame in (shown, cells))
        return Piece(shown, lines, cells)


def split_block(parts: list[str], dialect: Dialect, width: int) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series] | None:
    """The cells, raw and tidied, and each row's height in lines, if all have `width` cells and no stray quote."""
    delimiter = dialect.delimiter
    quote, escape = (
        mark if mark and any(mark in part for part in parts) else None for mark in (dialect.quote, dialect.escape)
    )
    if delimiter == " " or escape or not (delimiter + (quote or "")).isascii():
        return None
    try:
        data, whole = b"".join(map(str.encode, parts)), pl.Series(parts)
        schema = {str(at): pl.String for at in range(width)}
        if quote and not whole.str.contains(_rows_pattern(delimiter, quote, width)).all():
            return None
        cells = pl.read_csv(data, has_header=False, schema=schema, separator=delimiter, quote_char=quote)
    except (pl.exceptions.PolarsError, OSError, UnicodeError):
        return None
    heights = pl.repeat(1, cells.height, dtype=pl.Int64, eager=True)
    if not quote:
        # Polars fills a short row with nulls. Then the cells and separators come to more than the text.
        if sum(cells.select(pl.all().str.len_bytes().sum()).row(0)) + cells.height * width != len(data):
            return None
        untidy = may_be_untidy(whole, delimiter + "\n").any()
        return cells, tidied(cells) if untidy else cells, heights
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
