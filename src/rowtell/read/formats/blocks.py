"""Long delimited text, block by block. Polars splits a regular block, and `parsing.parse` every other."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from rowtell.read.cleaning import Piece, frame_of_texts, may_be_untidy, numbered, tidied, tidy, without_empty
from rowtell.read.formats.content import Content
from rowtell.read.formats.encoding import Encoding
from rowtell.read.formats.parsing import Dialect, parse, report_quotes
from rowtell.read.layout.fitting import Layout
from rowtell.read.limits import BATCH_BYTES, MAX_LINE
from rowtell.read.notes import Tally

_PART = 1 << 18
"""Characters that are parsed row by row for the sake of one odd row."""
_CLOSING_ROWS = 300
_LONGEST_CELL_LINES = 200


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
        return replace(self)._pass(min(int(rows * self.row_length), BATCH_BYTES // 2))

    def _pass(self, size: int) -> Iterator[Piece]:
        """The last rows are held back until it is known whether they close the table, with a total or notes."""
        blank = f" \t\n{self.dialect.delimiter}{self.dialect.quote or ''}"
        closing, held = min(int(_CLOSING_ROWS * self.row_length), size), ""
        for chunk in self.encoding.chunks(self.content.open, size, self.line):
            text = held + chunk
            end = text.find("\n", len(text.rstrip(blank))) + 1
            start = self._row_end(text, 0, end - closing) if end > closing else 0
            start = start if start < end else 0
            if start:
                yield self._block(text[:start])
            held = text[start:]
            if len(text) - end > size // 2 and not self._rest:  # a sheet's unused rows, most likely
                yield self._exact(text[start:end], closes=True)
                self.line, held = self.line + text.count("\n", end), ""
        yield self._exact(held, closes=True)
        self._tally.report(self.layout.notes)

    def _row_end(self, text: str, start: int, least: int) -> int:
        """A line's end from `least` on: if one is near, one that is not between quotes."""
        quote = self.dialect.quote or ""
        end = first = text.find("\n", least) + 1 or len(text)
        if quote and quote in text:
            quotes = text.count(quote, start, end) + self._rest.count(quote)
            for _ in range(_LONGEST_CELL_LINES):
                if quotes % 2 == 0:
                    return end
                start, end = end, text.find("\n", end) + 1 or len(text)
                quotes += text.count(quote, start, end)
        return first

    def _block(self, text: str) -> Piece:
        if piece := self._regular(text):
            return piece
        parts, start = [], 0
        while start < len(text):
            part = text[start : (start := self._row_end(text, start, start + _PART))]
            parts.append(self._regular(part) or self._exact(part))
        frames, lines, _ = zip(*parts, strict=True)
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
        return Piece(frame_of_texts(columns), pl.Series(lines, dtype=pl.Int64))

    def _regular(self, text: str) -> Piece | None:
        """The rows, if `_exact` would keep every one as it stands and have nothing to report."""
        layout = self.layout
        split = None if self._rest else split_block(self.encoding.checked(text, self.line), self.dialect, layout.fields)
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


def split_block(text: str, dialect: Dialect, width: int) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series] | None:
    """The cells, raw and tidied, and each row's height in lines, if all have `width` cells and no stray quote."""
    delimiter, quote = dialect.delimiter, dialect.quote if dialect.quote and dialect.quote in text else None
    if delimiter == " " or not (delimiter + (quote or "")).isascii() or (dialect.escape and dialect.escape in text):
        return None
    data, schema = text.encode(), {str(at): pl.String for at in range(width)}
    whole = pl.Series([text])
    try:
        if quote and not whole.str.contains(_rows_pattern(delimiter, quote, width)).item():
            return None
        cells = pl.read_csv(data, has_header=False, schema=schema, separator=delimiter, quote_char=quote).rechunk()
    except (pl.exceptions.PolarsError, OSError):
        return None
    heights = pl.repeat(1, cells.height, dtype=pl.Int64, eager=True)
    if not quote:
        # Polars fills a short row with nulls. Then the cells and separators come to more than the text.
        if sum(cells.select(pl.all().str.len_bytes().sum()).row(0)) + cells.height * width != len(data):
            return None
        untidy = may_be_untidy(whole, delimiter + "\n", text.isascii()).item()
        return cells, tidied(cells) if untidy else cells, heights
    if (lines := text.count("\n")) != cells.height:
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
