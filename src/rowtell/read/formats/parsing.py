"""Delimited text to rows, exactly: the csv module, and a lenient reading of the lines that it rejects."""

import csv
import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rowtell.read.limits import MAX_CELL, MAX_COLUMNS, cell_too_long, check_width
from rowtell.read.notes import add_note


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None = '"'
    escape: str | None = None


@dataclass
class Rows:
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Where each row starts."""
    strays: list[int] = field(default_factory=list)
    """The lines with a quote that opens or closes nothing."""
    rest: str = ""
    """The start of a row whose quoted cell goes on past the text."""


def parse(text: str, dialect: Dialect, first_line: int = 1, final: bool = True) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))  # one for the whole process, so never lowered
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")] if text else []
    delimiter, quote, escape = dialect
    if len(longest := max(lines, key=len, default="")) > MAX_CELL and str(quote) not in longest:
        check_width(longest.count(delimiter))  # before a line of millions of cells is split
    padded = delimiter == " " or f"{delimiter} {quote}" in text or f"  {quote}" in text
    settings: Any = {"delimiter": delimiter, "quotechar": quote, "escapechar": escape, "skipinitialspace": padded}
    parsed, done = Rows(), 0
    while (start := done) < len(lines):
        reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), strict=True, **settings)
        try:
            for row in reader:
                parsed.rows.append(row)
                parsed.lines.append(first_line + done)
                done = start + reader.line_num
        except csv.Error as error:
            if not final and "end of data" in str(error):
                parsed.rest = "".join(lines[done:])
                break
            parsed.rows.append(_lenient(lines[done][:-1], dialect, first_line + done, parsed.strays))
            parsed.lines.append(first_line + done)
            done += 1
    return parsed


def report_quotes(parsed: Rows, dialect: Dialect, notes: list[str]) -> None:
    if parsed.strays and not any("stray quote" in note for note in notes):
        add_note(notes, f"Line {parsed.strays[0]} has a stray quote. Such quotes were kept as text.")
    for row, line, following in zip(parsed.rows, parsed.lines, parsed.lines[1:], strict=False):
        if following > line + 1 and len(row) > 2:
            inside = dialect.delimiter.join(row).split("\n")
            if all(one.count(dialect.delimiter) == len(row) - 1 for one in inside):
                add_note(notes, f"Quotes join lines {line}-{following - 1} into one row. If wrongly, use --quote none.")
                return


def _lenient(line: str, dialect: Dialect, number: int, strays: list[int]) -> list[str]:
    """One line's cells, where a quote closes a cell only at its end, and is otherwise text."""
    if dialect.quote is None or dialect.quote not in line:
        raise cell_too_long(f"Line {number}")
    quote, mark, delimiter = dialect.quote, re.escape(dialect.quote), re.escape(dialect.delimiter)
    proper = rf" *{mark}((?:[^{mark}]++|{mark}{mark})*+){mark} *(?={delimiter}|$)"
    inner_quotes = rf" *{mark}((?:[^{mark}]++|{mark}(?! *(?:{delimiter}|$))(?<!{delimiter}{mark}))*+){mark} *"
    pattern = re.compile(rf"{delimiter}(?:{proper}|{inner_quotes}(?={delimiter}|$)|([^{delimiter}]*))")
    cells, stray = [], False
    for match in islice(pattern.finditer(dialect.delimiter + line), MAX_COLUMNS + 1):
        whole, loose, bare = match.groups()
        cells.append(whole.replace(quote * 2, quote) if whole is not None else bare if loose is None else loose)
        stray = stray or (whole is None and quote in match[0])
    if max(map(len, cells)) > MAX_CELL:
        raise cell_too_long(f"Line {number}")
    if stray:
        strays.append(number)
    return cells
