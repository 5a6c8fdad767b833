"""Delimited text to rows: how it separates and quotes its cells, the csv module, and the lines that csv rejects."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rowtell.cells import is_number
from rowtell.read.limits import MAX_CELL, MAX_COLUMNS, cell_too_long, check_width
from rowtell.read.notes import add_note
from rowtell.read.options import NO_DELIMITER, ReadOptions

_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^"\0\n])"?[,;\t]*(?:\n|$)', re.IGNORECASE)
_PROSE_COMMA = re.compile(r"(?<=\d),(?=\d)|, ")
_QUOTED = re.compile(r'"[^"]*"')
_GROUPED_NUMBER = re.compile(r"\D{0,3}(?:\d[\d. ]*,\d{1,2}|\d{1,3}(?:,\d{3})+(?:\.\d+)?)\D{0,2}")
_LOOK_LINES = 200
_LOOK_CHARACTERS = 1 << 18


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
    if stray:
        strays.append(number)
    return cells


def find_dialect(text: str, suffix: str, options: ReadOptions) -> tuple[Dialect, int]:
    """The dialect, and the number of lines to pass over: 1 for Excel's `sep=` line."""
    declared, start = _SEP_LINE.match(text), text[:_LOOK_CHARACTERS]
    lines = start.split("\n")[: -1 if start != text and "\n" in start else None]
    look = "\n".join(lines[max((options.header_line or 1) - 1, bool(declared)) :][:_LOOK_LINES])
    quote = None if options.quote == "none" else options.quote or '"'
    named = options.separator or "\t" * (options.input_format == "tsv")
    delimiter = named or (declared[1] if declared else _find_delimiter(look, suffix, quote))
    if options.quote is None and _has_single_quotes(look, delimiter):
        quote = "'"
    dialect = Dialect(delimiter, None if quote == delimiter else quote)
    if f"\\{quote}" in look and "\\" not in (delimiter, quote):
        escaping = Dialect(delimiter, dialect.quote, "\\")
        if len(parse(look, escaping, final=False).strays) < len(parse(look, dialect, final=False).strays):
            dialect = escaping
    return dialect, int(bool(declared))


def _find_delimiter(look: str, suffix: str, quote: str | None) -> str:
    scores = {}
    for delimiter in _DELIMITERS:
        if delimiter in look and delimiter != quote:
            parsed = parse(look, Dialect(delimiter, quote))
            rows = [row for row in parsed.rows if len(row) > 1 or "".join(row).strip()]
            rows = [row for row in rows if not row[0].startswith("# ")] or rows
            if _is_table(rows, delimiter, spaced="\n\n" in look.strip()):
                hint = 0.3 * (delimiter == "\t" and suffix in (".tsv", ".tab"))
                scores[delimiter] = _score(rows, delimiter, look) + hint - len(parsed.strays) / len(rows)
    return max(scores, key=scores.__getitem__, default=NO_DELIMITER)


def _is_table(rows: list[list[str]], delimiter: str, spaced: bool) -> bool:
    """Whether the delimiter makes columns, rather than being punctuation in a table of one column."""
    if not (split := [row for row in rows if len(row) > 1]):
        return False
    first = rows.index(split[0])
    in_prose = delimiter != "\t" and all(cell.startswith(" ") for row in split for cell in row[1:])
    if first == 0:
        return len(split) > 1 or len(rows) <= 2 or not in_prose
    if len(split) < 2 or len(split) < 0.5 * (len(rows) - first):
        return False
    if delimiter == "," and all(_GROUPED_NUMBER.fullmatch(",".join(row)) for row in split):
        return False
    has_header = any(
        not is_number(name.strip()) and all(is_number(row[at].strip()) for row in split[1:] if at < len(row))
        for at, name in enumerate(split[0][: len(split[1])])
    )
    even = len({len(row) for row in split}) == 1 and len(split) == len(rows) - first
    if in_prose:
        return has_header or (spaced and even)
    return has_header or spaced or even or delimiter in ",\t"


def _score(rows: list[list[str]], delimiter: str, look: str) -> float:
    """High where rows split evenly, under a header, into cells with no other delimiter left in them."""
    split = [row for row in rows if len(row) > 1]
    width, even = Counter(map(len, split)).most_common(1)[0]
    rivals = set(_DELIMITERS).intersection(_QUOTED.sub("", look)) - {delimiter}

    def is_clean(cell: str) -> bool:
        return rivals.isdisjoint(cell) or rivals.isdisjoint(_PROSE_COMMA.sub("", cell)) or f'"{cell}"' in look

    cells = [cell for row in rows[:40] for cell in row[:40]]
    top = rows[: next(index for index, row in enumerate(rows) if len(row) >= width) + 1]
    headed = all(is_clean(cell) for row in top for cell in row[:40]) and not any(map(is_number, top[-1][:1]))
    evenness = (len(split) + even) / len(rows)
    return evenness + sum(map(is_clean, cells)) / len(cells) + 0.5 * headed + 0.2 * (len(top) == 1) + min(width, 9) / 90


def _has_single_quotes(look: str, delimiter: str) -> bool:
    """Whether whole cells are wrapped in ' on most lines, as database dumps do."""
    lines = [line for line in look.split("\n") if line]
    edge = re.escape(delimiter)
    wrapped = re.compile(rf"(?:^|{edge}) ?'(?:[^']|'')*+'(?:{edge}|$)")
    most = '"' not in look and sum(bool(wrapped.search(line)) for line in lines) >= max(2, 0.9 * len(lines) - 1)
    return most and delimiter != "'" and not parse(look, Dialect(delimiter, "'"), final=False).strays
