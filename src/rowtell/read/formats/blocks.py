"""The fast path for delimited text: find or split the rows of a regular block without visiting each of them.

Both steps answer None for a block that they cannot vouch for, and `parsing.parse` takes it.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import accumulate, chain

from rowtell.read.formats.parsing import Dialect, allow_long_cells

_INNER_BREAK = b"\0"


class Blocks:
    """Blocks of whole lines, in which each row has `width` cells and is neither blank nor the header."""

    def __init__(self, dialect: Dialect, width: int, header: str | None) -> None:
        self._delimiter, self._quote, self._width = dialect.delimiter, dialect.quote or "", width
        self._usable = (dialect.delimiter + self._quote).isascii() and dialect.delimiter != " "
        self._unwanted = [text for text in (header, dialect.escape) if text]
        marks = (dialect.delimiter + self._quote).encode()
        self._not_marks = bytes(set(range(256)) - {*marks, ord("\n")})
        self._row_marks = dialect.delimiter.encode() * (width - 1) + b"\n"
        self._blank_line = re.compile(rb"\n[%s \t\x00\x1a\xc2\xa0]*+\n" % re.escape(marks))
        edge, quote = re.escape(dialect.delimiter), re.escape(dialect.quote or '"')
        self._well_quoted = re.compile(
            rf"(?:[^{quote}]*+(?<![^{edge}\n{quote}]){quote}[^{quote}]*+{quote}(?![^{edge}\n{quote}]))*+[^{quote}]*+"
        )

    def starts(self, text: str, first_line: int) -> Sequence[int] | None:
        """The line on which each row starts, and then the next block, judged from delimiters, quotes and line ends."""
        if not self._usable or any(unwanted in text for unwanted in self._unwanted):
            return None
        data, quote = text.encode(), self._quote.encode()
        marks = data.translate(None, self._not_marks)
        if quote and quote in marks:
            marks = marks.replace(quote * 2, b"")
            if quote in marks:  # some quotes enclose a delimiter or a line end, unless they are strays
                marks = self._outside_quotes(marks) if self._well_quoted.fullmatch(text) else b""
        plain = marks.replace(_INNER_BREAK, b"")
        rows = len(plain) // self._width
        if not rows or plain != self._row_marks * rows or self._blank_line.search(b"\n" + data):
            return None
        if len(plain) == len(marks):
            return range(first_line, first_line + rows + 1)
        heights = (len(row) - self._width + 2 for row in marks.split(b"\n")[:rows])
        return list(accumulate(heights, initial=first_line))

    def columns(self, text: str, rows: int) -> list[list[str]] | None:
        """The columns of a block in which `starts` found so many rows."""
        cells = self._cells(text, rows)
        if len(cells) != rows * self._width:
            return None
        return [cells[column :: self._width] for column in range(self._width)]

    def _outside_quotes(self, marks: bytes) -> bytes:
        pieces = marks.split(self._quote.encode())
        inside = set(pieces[1::2])
        if self._width > 2 and any(b"\n" in piece and len(piece) >= self._width for piece in inside):
            return b""  # perhaps ditto marks that join two rows, which the exact path reports
        breaks = {piece: _INNER_BREAK * piece.count(b"\n") for piece in inside}
        pieces[1::2] = map(breaks.__getitem__, pieces[1::2])
        return b"".join(pieces)

    def _cells(self, text: str, rows: int) -> list[str]:
        delimiter, quote, count = self._delimiter, self._quote, rows * self._width
        line = text[:-1].replace("\n", delimiter)
        if not quote or quote not in line:
            return line.split(delimiter)
        one_line_each = text.count("\n") == rows
        if one_line_each and line[0] == line[-1] == quote and line.count(quote) == 2 * count:
            cells = line[1:-1].split(quote + delimiter + quote)
            if len(cells) == count:
                return cells
        if f" {quote}" in line and not self._well_quoted.fullmatch(text):  # spaces before quoted cells
            return []
        allow_long_cells()
        # As one long row, the cells need no list for each row.
        lines = [line] if one_line_each else io.StringIO(text)
        try:
            return list(chain.from_iterable(csv.reader(lines, delimiter=delimiter, quotechar=quote, strict=True)))
        except csv.Error:
            return []
