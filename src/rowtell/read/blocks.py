"""The fast path for delimited text: count or split a block of regular lines without visiting each row.

Both steps answer None for a block that they cannot vouch for, and `parsing.parse` takes it.
"""

import re

from rowtell.read.parsing import Dialect

_CELL_END, _PIECE_END = "\x1e", "\x1d"


class Blocks:
    """Blocks of whole lines, each line one row of `width` cells that is neither blank, a comment nor the header."""

    def __init__(self, dialect: Dialect, width: int, header: str | None) -> None:
        self._delimiter, self._quote, self._width = dialect.delimiter, dialect.quote or "", width
        self._usable = (dialect.delimiter + self._quote).isascii() and dialect.delimiter != " "
        self._unwanted = [text for text in (header, dialect.escape, _CELL_END, _PIECE_END) if text]
        marks = (dialect.delimiter + self._quote).encode()
        self._not_marks = bytes(set(range(256)) - {*marks, ord("\n")})
        self._skeleton = dialect.delimiter.encode() * (width - 1) + b"\n"
        self._blank_line = re.compile(rb"\n[%s \t\x00\x1a\xc2\xa0]*+\n" % re.escape(marks))
        edge, quote = re.escape(dialect.delimiter), re.escape(dialect.quote or '"')
        self._well_quoted = re.compile(
            rf"(?:[^{quote}]*+(?<![^{edge}\n{quote}]){quote}[^{quote}]*+{quote}(?![^{edge}\n{quote}]))*+[^{quote}]*+"
        )

    def count(self, text: str) -> int | None:
        if not self._usable or any(unwanted in text for unwanted in self._unwanted):
            return None
        data, quote = text.encode(), self._quote.encode()
        skeleton = data.translate(None, self._not_marks)
        if quote and quote in skeleton:
            skeleton = skeleton.replace(quote * 2, b"")
            if quote in skeleton:  # some quotes enclose a delimiter or a line end, if they are not strays
                pieces = skeleton.split(quote)
                if b"\n" in b"".join(pieces[1::2]) or not self._is_well_quoted(text):
                    return None
                skeleton = b"".join(pieces[::2])
        rows = len(skeleton) // self._width
        if skeleton != self._skeleton * rows or self._blank_line.search(b"\n" + data):
            return None
        return rows

    def split(self, text: str, rows: int) -> list[list[str]] | None:
        """The columns of a block that `count` found so many rows in."""
        cells = self._cells(text[:-1].replace("\n", self._delimiter), rows * self._width)
        return cells and [cells[column :: self._width] for column in range(self._width)]

    def _cells(self, line: str, count: int) -> list[str] | None:
        delimiter, quote = self._delimiter, self._quote
        if not quote or quote not in line:
            return line.split(delimiter)
        if self._is_all_quoted(line, count):
            cells = line[1:-1].split(quote + delimiter + quote)
            if len(cells) == count:
                return cells
        if line.count(delimiter) == count - 1 and self._only_wraps(line):
            return line.encode().translate(None, quote.encode()).decode().split(delimiter)
        if not self._well_quoted.fullmatch(line):
            return None
        pieces = line.split(quote)
        outside = _PIECE_END.join(pieces[::2]).replace(delimiter, _CELL_END).split(_PIECE_END)
        if "" in outside[1:-1]:  # nothing between two quoted pieces: a doubled quote
            outside[1:-1] = [piece or quote for piece in outside[1:-1]]
        pieces[::2] = outside
        return "".join(pieces).split(_CELL_END)

    def _is_all_quoted(self, line: str, count: int) -> bool:
        return line[0] == line[-1] == self._quote and line.count(self._quote) == 2 * count

    def _only_wraps(self, line: str) -> bool:
        opening = line.count(self._delimiter + self._quote) + (line[0] == self._quote)
        closing = line.count(self._quote + self._delimiter) + (line[-1] == self._quote)
        return 2 * opening == 2 * closing == line.count(self._quote)

    def _is_well_quoted(self, text: str) -> bool:
        return self._well_quoted.fullmatch(text) is not None
