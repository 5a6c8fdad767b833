"""Work out how a text file separates and quotes its cells."""

import re
from collections import Counter

from rowtell.cells import is_number
from rowtell.read.formats.parsing import Dialect, parse
from rowtell.read.options import NO_DELIMITER, ReadOptions

_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^"\0\n])"?[,;\t]*(?:\n|$)', re.IGNORECASE)
_PROSE_COMMA = re.compile(r"(?<=\d),(?=\d)|, ")
_QUOTED = re.compile(r'"[^"]*"')
_GROUPED_NUMBER = re.compile(r"\D{0,3}(?:\d[\d. ]*,\d{1,2}|\d{1,3}(?:,\d{3})+(?:\.\d+)?)\D{0,2}")
_LOOK_LINES = 200
_LOOK_CHARACTERS = 1 << 18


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
    first = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if first is None:
        return False
    split = [row for row in rows if len(row) > 1]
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
    if '"' in look or "'" not in look:
        return False
    lines = [line for line in look.split("\n") if line]
    edge = re.escape(delimiter)
    wrapped = re.compile(rf"(?:^|{edge}) ?'(?:[^']|'')*+'(?:{edge}|$)")
    most = sum(bool(wrapped.search(line)) for line in lines) >= max(2, 0.9 * len(lines) - 1)
    return most and delimiter != "'" and not parse(look, Dialect(delimiter, "'"), final=False).strays
