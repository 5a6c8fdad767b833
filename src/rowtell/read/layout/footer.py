"""Find where a table's data ends: at a total row, at notes, or at another table. In doubt, a row is data."""

import re
from collections.abc import Sequence
from statistics import mode

from rowtell.read.layout.header import is_comment
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, column_kind, filled, is_blank, is_typed, is_year
from rowtell.read.layout.labels import is_named, weigh
from rowtell.read.layout.totals import is_summary_label, is_total, is_total_label
from rowtell.read.notes import add_note, line_range, quoted
from rowtell.read.options import ReadOptions
from rowtell.read.words import share, words

_LONGEST_FOOTER = 60
_MOST_TOTALS = 5
_ABOVE = 200
_MARKED = re.compile(r"[*†‡©¹²³]+ ?\w+\W+\w|\(\d+ (?:rows?|records?)\b|\d+ (?:rows?|records?)\b|```|[-=_]{4,}$")
_NUMBERED = re.compile(r"(?:\(\w\)|\[\w\]|\d[./)]) \w+ \w")


def data_end(rows: Sequence[Row], lines: Sequence[int], width: int, options: ReadOptions, notes: list[str]) -> int:
    """The index just past the last row of data. What follows it is reported."""
    used = [index for index, row in enumerate(rows) if not is_blank(row)]
    start = len(used)
    while start > 1 and len(used) - start < _LONGEST_FOOTER and _may_close(rows[used[start - 1]], width):
        start -= 1
    set_off = False
    for at in range(start, len(used)):
        index = used[at]
        gap = lines[index] > lines[used[at - 1]] + 1 and index > used[at - 1] + 1
        set_off = set_off or (gap and used[at - 1] - used[0] < 1.5 * at)  # not where all rows are spaced out
        near = [rows[earlier] for earlier in used[max(0, at - _ABOVE) : at]]
        later = [rows[after] for after in used[at + 1 :]]
        if not _only_footer(later, near):
            continue
        may_total = width > 1 and sum(len(filled(row)) > 1 and not _is_prose(row) for row in later) < _MOST_TOTALS
        if may_total and is_total(rows[index], [rows[earlier] for earlier in used[:at]], gap and set_off):
            if not options.keep_totals and not (options.keep_notes and later):
                report_total([lines[index]], notes)
                report_below(later, [lines[after] for after in used[at + 1 :]], notes)
                return index
        elif not options.keep_notes and _is_note(rows[index], near, width, set_off):
            report_below([rows[index], *later], [lines[after] for after in used[at:]], notes)
            return index
    if width > 1 and len(used) > 1 and not options.keep_totals and is_total_label(_label(rows[used[-1]])):
        add_note(notes, f"Kept line {lines[used[-1]]} as a row: it is named like a total, but is not the rows' sum.")
    return used[-1] + 1 if used else 0


def next_table(rows: Sequence[Row], lines: Sequence[int], header: Row, notes: list[str]) -> int:
    """The index at which a second table starts, with its title, or else the number of rows."""
    used = [index for index, row in enumerate(rows) if not is_blank(row)]
    gaps = [at for at in range(1, len(used) - 1) if used[at] > used[at - 1] + 1]
    for at in gaps[:_LONGEST_FOOTER]:
        titled = len(filled(rows[used[at]])) == 1
        head = at + titled
        row, above = rows[used[head]], [rows[index] for index in used[max(0, at - 30) : at]]
        if head + 1 == len(used) or len(filled(row)) < 2 or list(row) == list(header):
            continue
        below = [rows[index] for index in used[head + 1 : head + 30]]
        evidence, line = weigh(row, below), lines[used[head]]
        if weigh(row, above).values or evidence.values:
            continue
        upper, lower = _looks(above), _looks(below)
        # Names are written alike, cover the columns under them, and stand out from those by kind or by capitals.
        cases = {cell[0].isupper() for at in filled(row) if not is_year(cell := cell_at(row, at))}
        odd = len(set(evidence.labels)) + (cases == {True} and len(below) > 1) * list(lower.values()).count("a")
        is_head = len(cases) == 1 and set(filled(row)) >= set(list(lower)[1:])
        is_other = odd > (upper.keys() == lower.keys()) and upper != lower
        is_alike = evidence.labels and any(cell_at(row, at) == cell_at(header, at) for at in filled(row))
        if is_named(row, [*above[-2:], *below[:3]]) or is_alike or (is_head and is_other):
            place = line_range(lines[used[at]], lines[used[-1]])
            add_note(notes, f"Set aside {place}, which hold another table. To read it, use --header-line {line}.")
            return used[at]
        if odd:
            add_note(notes, f"Kept line {line} as a row. If it heads another table, use --header-line {line}.")
    return len(rows)


def report_total(lines: Sequence[int], notes: list[str]) -> None:
    add_note(notes, f"Set aside the total row on {line_range(lines[0], lines[-1])}. To keep it, use --keep-totals.")


def report_below(rows: Sequence[Row], lines: Sequence[int], notes: list[str]) -> None:
    if rows:
        place, text = line_range(lines[0], lines[-1]), quoted(_label(rows[0]))
        add_note(notes, f"Set aside {place} below the table: {text}. To keep such rows, use --keep-notes.")


def _looks(rows: Sequence[Row]) -> dict[int, str]:
    """How each filled column's cells mostly begin: "A", "a", or the shape of a number, such as "99.9"."""

    def look(cell: str) -> str:
        return re.sub(r"\d", "9", cell) if cell_kind(cell) == "number" else "a" if cell[0].islower() else "A"

    positions = sorted({at for row in rows for at in filled(row)})[:_ABOVE]
    return {at: mode([look(cell) for row in rows if (cell := cell_at(row, at))]) for at in positions}


def _label(row: Row) -> str:
    return cell_at(row, filled(row)[0])


def _is_prose(row: Row) -> bool:
    """Whether the row is one text, which unquoted commas may have split."""
    return all(row[at].startswith(" ") for at in filled(row)[1:])


def _is_headed_note(label: str) -> bool:
    head, colon, _ = label.lower().partition(":")
    return bool(colon) and 0 < len(head.split()) <= 3 and not words("notes").isdisjoint(head.split())


def _may_close(row: Row, width: int) -> bool:
    label = _label(row)
    if _is_prose(row) or is_summary_label(label) or (len(filled(row)) == 2 and label.endswith(":")):
        return True
    return len(filled(row)) < width and all(cell_kind(cell_at(row, at)) in ("number", "") for at in filled(row))


def _only_footer(later: list[Row], above: list[Row]) -> bool:
    """Whether no row of data follows."""
    return all(
        len(filled(row)) == 1
        or is_summary_label(_label(row))
        or _label(row).endswith(":")
        or (_is_prose(row) and not weigh(row, above[-30:]).values)
        for row in later
    )


def _is_note(row: Row, above: list[Row], width: int, set_off: bool) -> bool:
    label, positions = _label(row), filled(row)
    if width == 1:
        return (set_off and _is_headed_note(label)) or label == "```"
    pair = len(positions) == 2 and label.endswith(":")
    if len(positions) > 1 and not pair and (not _is_prose(row) or weigh(row, above[-30:]).values):
        return False
    peers = [cell for other in above if (cell := cell_at(other, positions[0]))]
    if pair and any(peer.endswith(":") for peer in peers):
        return False
    if _is_headed_note(label) or is_comment(row) or _MARKED.match(label):
        return not any(
            (peer[0] == label[0] and peer[0] in "*#†") or _is_headed_note(peer.rstrip(":")) for peer in peers
        )
    if pair:
        return set_off
    if len(positions) > 1 and all(map(_is_prose, above[-3:])):  # every row has a space after its separators
        return False
    text = " ".join(cell_at(row, at) for at in positions)
    length, longest = len(text.split()), max((len(peer.split()) for peer in peers), default=0)
    opening = text.split()[0].lower().rstrip(":.") if length else ""
    if cell_kind(text) != "text":
        return False
    if is_typed(column_kind(above, positions[0])) and length >= 3 - set_off:
        return True
    if length > 1 and share(text.split(), lambda word: not word[0].isupper()) < 0.5 and not re.search(r"[:.]", text):
        return False  # capitals mark a name, such as "Source Code" or "The Lord of the Rings"
    if set_off:
        named = opening in words("notes") or (opening in words("sign_offs") and length > 1)
        return named or bool(_NUMBERED.match(text)) or length >= max(4, longest + 2)
    if any(len(filled(other)) == 1 for other in above):
        return False
    signed = opening in words("sign_offs") and length > max(2, longest) and bool(re.search(r"[\d:]|^End of", text))
    return signed or (text.endswith(".") and length >= max(5, longest + 3))
