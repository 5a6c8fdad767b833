"""Find where a table's data ends: at a total row, at notes, or at another table. In doubt, a row is data."""

import re
from collections.abc import Sequence

import polars as pl

from rowtell.cell_series import numerals
from rowtell.read.cleaning import text_series
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, column_kind, filled, is_comment, is_prose, is_year, texts
from rowtell.read.layout.labels import weigh
from rowtell.read.layout.other_tables import next_table
from rowtell.read.notes import quoted
from rowtell.read.words import WORDS, bare, is_field, is_summary_label, is_total_label, opens_with, share

_LONGEST_FOOTER = 60
_MOST_TOTALS = 5
_ABOVE, _NEAR = 200, 30
_MARKED = re.compile(r"[*†‡©¹²³]+ ?\w+\W+\w|\(?\d+ (?:rows?|records?)\b(?! of)|[-=_]{4,}$|End of (?:report|data)")
_NUMBERED = re.compile(r"(?:\(\w\)|\[\w\]|\d[./)]) \w+ \w")
_ROUNDING = 0.005
_COLUMNS_SUMMED = 12
_MANY = 5
"""From this many rows on, a row that comes to their sum is no accident."""


def without_footer(grid: Grid, header: range, body: list[int], may_hold_another: bool) -> tuple[list[int], list[int]]:
    """The indices of the rows of data, and of the totals and notes that close the table."""
    width = len({at for row in grid.rows[header.start : header.stop + 5] for at in filled(row)})
    if below := _declared(grid, body, width):
        body = sorted(set(body).difference(below))
    if may_hold_another and header and width > 1 and not grid.options.keep_notes:
        body = body[: next_table(grid, body, grid.rows[header[-1]])]
    closing = closing_rows(grid, body, width)
    body = body[: body.index(closing[0])] if closing else body
    while body and not filled(grid.rows[body[-1]]):
        body.pop()
    return body, sorted(below + closing)


def closing_rows(grid: Grid, body: Sequence[int], width: int) -> list[int]:
    """The indices of the totals and notes that end the body, which are reported."""
    (used, gaps), options = grid.used(body), grid.options
    rows, start = grid.at(used), len(used)
    while start > 1 and len(used) - start < _LONGEST_FOOTER and _may_close(rows[start - 1], width):
        start -= 1
    set_off = False
    for at in range(start, len(used)):
        set_off = set_off or (at in gaps and 2 * gaps.index(at) < at)  # not where all rows are spaced out
        near, later = rows[max(0, at - _ABOVE) : at], rows[at + 1 :]
        if not all(_is_remark(row, near) or _is_closing_label(texts(row)[0]) for row in later):
            continue
        may_total = width > 1 and sum(not is_prose(row) for row in later) < _MOST_TOTALS
        if may_total and _is_total(rows[at], rows[:at], set_off and at in gaps):
            if not options.keep_totals and not (options.keep_notes and later):
                return _reported(grid, used[at : at + 1], used[at + 1 :])
        elif not options.keep_notes and _is_note(rows[at], near, width, set_off):
            return _reported(grid, [], used[at:])
    if width > 1 and len(used) > 1 and not options.keep_totals and is_total_label(texts(rows[-1])[0]):
        grid.note(f"Kept line {grid.lines[used[-1]]} as a row: it is named like a total, but is not the rows' sum.")
    return []


def _declared(grid: Grid, body: list[int], width: int) -> list[int]:
    """The totals that the file declares, and what follows its declared end unless that may be more data."""
    options, end = grid.options, len(grid.rows) if grid.end is None else grid.end
    totals = [index for index in grid.totals if index in body and filled(grid.rows[index]) and not options.keep_totals]
    after = [index for index in body if index >= end and filled(grid.rows[index])]
    is_more = any(2 * len(filled(row)) > width or is_total_label(texts(row)[0]) for row in grid.at(after))
    return _reported(grid, totals, [] if is_more or options.header_line or options.keep_notes else after)


def _reported(grid: Grid, totals: list[int], remarks: list[int]) -> list[int]:
    if totals:
        grid.note(f"Set aside the total row on {grid.place(totals)}. To keep it, use --keep-totals.")
    if remarks:
        text = quoted(texts(grid.rows[remarks[0]])[0])
        grid.note(f"Set aside {grid.place(remarks)} below the table: {text}. To keep such rows, use --keep-notes.")
    return totals + remarks


def _is_headed_note(label: str) -> bool:
    head, colon, _ = label.lower().partition(":")
    return bool(colon) and len(head.split()) <= 3 and not WORDS["notes"].isdisjoint(head.split())


def _is_closing_label(label: str) -> bool:
    return is_summary_label(label) or label.endswith(":")


def _may_close(row: Row, width: int) -> bool:
    are_figures = len(filled(row)) < width and all(cell_kind(cell) in ("number", "") for cell in texts(row))
    return are_figures or is_prose(row) or _is_closing_label(texts(row)[0])


def _is_remark(row: Row, above: Sequence[Row]) -> bool:
    return len(filled(row)) == 1 or (is_prose(row) and not weigh(row, above[-_NEAR:]).values)


def _is_note(row: Row, above: Sequence[Row], width: int, set_off: bool) -> bool:
    cells, column = texts(row), filled(row)[0]
    label, text, peers = cells[0], " ".join(cells), [cell for other in above if (cell := cell_at(other, column))]
    if width == 1:
        return (set_off and _is_headed_note(label)) or label == "```"
    is_pair = len(cells) == 2 and label.endswith(":")
    if any(peer.endswith(":") for peer in peers) if is_pair else not _is_remark(row, above):
        return False
    if _is_headed_note(label) or is_comment(row) or _MARKED.match(label):
        return not any(peer[0] == label[0] in "*#†" or _is_headed_note(peer.rstrip(":")) for peer in peers)
    if is_pair:
        return set_off
    if cell_kind(text) != "text" or (len(cells) > 1 and all(map(is_prose, above[-3:]))):  # a space after each separator
        return False
    length, longest = len(text.split()), max((len(peer.split()) for peer in peers), default=0)
    if column_kind(above, column) not in ("", "text") and length >= 3 - set_off:
        return True
    if length > 1 and share(text.split(), lambda word: not word[0].isupper()) < 0.5 and not re.search(r"[:.]", text):
        return False  # capitals mark a name, such as "Source Code" or "The Lord of the Rings"
    signs_off = opens_with(text, "sign_offs") and length > 1
    if set_off:
        return opens_with(text, "notes") or signs_off or bool(_NUMBERED.match(text)) or length >= max(5, longest + 2)
    is_dated = signs_off and length > max(2, longest) and re.search(r"[\d:]", text) is not None
    return is_dated and all(len(filled(other)) > 1 for other in above)


def _is_total(row: Row, above: Sequence[Row], set_off: bool) -> bool:
    """Neither its name nor one sum is enough: Total is an oil company."""
    cells = {at: cell_at(row, at) for at in filled(row)}
    numbers = {at: value for at, value in zip(cells, _amounts(list(cells.values())), strict=True) if value is not None}
    texts = [at for at, cell in cells.items() if at not in numbers and cell_kind(cell)]
    label = cells[texts[0]] if texts else ""
    if not numbers:  # its formulas may have no stored results
        return len(cells) == 1 and is_total_label(label) and all(len(filled(other)) > 1 for other in above[-200:])
    if texts and not is_summary_label(label):
        return False
    if texts:
        labels = {name for name in set(_column(above, texts[0])) if _may_sum(name.lower(), label.lower())}
        if bare(label) in map(bare, labels):
            return False  # a category, as in Men, Women, Total for each year
        above = [other for other in above if cell_at(other, texts[0]) not in labels] if labels else above
    worded = [at for at in filled(above[0]) if cell_kind(cell_at(above[0], at)) in ("text", "moment")] if above else []
    lacks = any(at not in cells and all(cell_at(other, at) for other in above[-200:]) for at in worded)
    if not texts and not lacks:
        return False
    # A maker or a country of its own makes the row a thing like the others.
    is_thing = any(not is_summary_label(cells[at]) and set(_column(above, at)) != {cells[at]} for at in texts[1:])
    is_mean = bare(label) in WORDS["averages"]
    summed, fits, covers = list(numbers)[-_COLUMNS_SUMMED:], 0, False
    for at in summed:
        values = _amounts(_column(above, at)).drop_nulls().to_list()
        exact = sum(values) / (len(values) if is_mean and values else 1)
        fits += len(values) > 1 and _is_near(numbers[at], exact, cells[at], len(values))
        covers |= bool(values) and min(values) >= 0 and numbers[at] >= exact > 0 and not is_year(cells[at])
        if is_total_label(label) and fits > (is_thing and len(above) < _MANY):
            return True
    if not texts:
        # Under rows 1 and 2, a row's own number 3 is their sum too.
        return fits == len(summed) and (len(above) > 2 or (fits > 1 and min(cells) > filled(above[0])[0]))
    is_marked = lacks or set_off or label.endswith(":")
    if is_thing:
        return False
    if is_mean:
        return fits == len(summed) and len(above) > 2 and (is_marked or fits > 1 or len(above) >= _MANY)
    if is_total_label(label):
        return set_off or " " in bare(label) or ":" in label or (covers and (lacks or len(above) >= _MANY))
    return 2 * fits >= len(summed) and (is_marked or _is_plain_summary(label) or (fits > 1 and len(above) >= _MANY))


def _may_sum(name: str, label: str) -> bool:
    """Whether a row above is a subtotal, or has the closing row's own label."""
    return ("total" in name and is_summary_label(name)) or bare(name) in WORDS["averages"] or name == label


def _is_plain_summary(label: str) -> bool:
    """Whether it is like "All", "All shops" or "UK total", and not like "All Bran" or "Colgate Total"."""
    first, *rest = label.split()
    if not rest or rest[-1] in WORDS["totals"] or (is_total_label(first) and rest[0].islower()):
        return True
    return is_summary_label(first) and all(map(is_field, rest))


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [row[position].strip() for row in rows if position < len(row)]


def _amounts(cells: list[str]) -> pl.Series:
    """About what each is worth, whatever its currency and separators."""
    texts = text_series([cell or None for cell in cells])
    if (plain := numerals(texts)).null_count() > texts.null_count():
        plain = plain.fill_null(numerals(texts, ","))
    return plain.cast(pl.Float64, strict=False)


def _is_near(shown: float, exact: float, cell: str, count: int) -> bool:
    """Whether the number is right, allowing for the rounding of each of the parts."""
    decimals = re.search(r"[.,](\d{1,2})\D*$", cell)
    last_place = 10.0 ** -len(decimals[1]) if decimals else 1
    return exact != 0 and abs(shown - exact) <= max(min(_ROUNDING * abs(exact), count * last_place), 0.51 * last_place)
