"""Find where a table's data ends: at a total row, at notes, or at another table. In doubt, a row is data."""

import re
from collections.abc import Sequence

from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, column_kind, filled, is_comment, is_prose, texts
from rowtell.read.layout.labels import weigh
from rowtell.read.layout.other_tables import next_table
from rowtell.read.layout.totals import is_summary_label, is_total, is_total_label
from rowtell.read.notes import quoted
from rowtell.read.words import WORDS, opens_with, share

_LONGEST_FOOTER = 60
_MOST_TOTALS = 5
_ABOVE, _NEAR = 200, 30
_MARKED = re.compile(r"[*†‡©¹²³]+ ?\w+\W+\w|\(?\d+ (?:rows?|records?)\b(?! of)|[-=_]{4,}$|End of (?:report|data)")
_NUMBERED = re.compile(r"(?:\(\w\)|\[\w\]|\d[./)]) \w+ \w")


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
        if may_total and is_total(rows[at], rows[:at], set_off and at in gaps):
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
