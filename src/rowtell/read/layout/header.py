"""Find a table's header among its first rows: past any title, and however many rows it takes."""

import re
from bisect import bisect_left
from itertools import islice, pairwise, takewhile

from rowtell.errors import TableError
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_blank
from rowtell.read.layout.labels import is_series, is_units, weigh
from rowtell.read.options import ReadOptions
from rowtell.read.words import is_field, words

_LOOK = 120
_BELOW = 30
_MOST_ROWS = 4
_COMMENT = re.compile(r"#+(?: |$)|//|```")


def first_row(grid: Grid, options: ReadOptions) -> int:
    """The index of the table's first full row, past any title."""
    used = list(islice((index for index, row in enumerate(grid.rows) if not is_blank(row)), _LOOK))
    if not used:
        raise TableError("The table is empty. Check that the file was saved or exported in full.")
    if options.header_line is not None:
        first = bisect_left(grid.lines, options.header_line)
        if first == len(grid.rows) or is_blank(grid.rows[first]):
            raise TableError(f"Line {options.header_line} is blank or past the table's start. Check --header-line.")
        return first
    if grid.header is not None:
        return grid.header.start
    return _first_full_row(grid, used, named=options.names is not None or options.header_rows == 0)


def find_header(grid: Grid, first: int, options: ReadOptions) -> range:
    """The indices of the header's rows. Where there is no header, an empty range at the first row of data."""
    if options.header_rows is not None:
        if options.header_line is None and grid.header is None and options.header_rows > 1:
            first = max(_with_groups(grid, first), _with_subheads(grid, first) - options.header_rows, 0)
        return range(first, min(first + options.header_rows, len(grid.rows)))
    if options.header_line is not None:
        return range(first, _with_subheads(grid, first))
    if grid.header is not None:  # a row that fills only its first cell heads the rows under it, not a column
        return range(first, max((at for at in grid.header if filled(grid.rows[at]) != [0]), default=first) + 1)
    if options.names is not None:
        repeats = [cell.strip().lower() for cell in grid.rows[first]] == [name.lower() for name in options.names]
        return range(first, first + repeats)
    return _guessed(grid, first)


def rows_below(grid: Grid, index: int) -> list[Row]:
    """Some rows to judge row `index` against."""
    later = (grid.rows[at] for at in range(index + 1, min(index + 10 * _BELOW, len(grid.rows))))
    rows = [row for row in later if not is_blank(row)][:_BELOW]
    return [row for row in rows if len(filled(row)) > 1] or list(rows)


def is_comment(row: Row) -> bool:
    return bool(row) and row[0] != "#" and _COMMENT.match(row[0]) is not None


def _guessed(grid: Grid, first: int) -> range:
    row, below = grid.rows[first], rows_below(grid, first)
    above = next((index for index in reversed(range(first)) if not is_blank(grid.rows[index])), None)
    evidence = weigh(row, below)
    if above == first - 1 and not evidence.is_labels and _is_only_name(grid, first, evidence.is_data):
        return range(first - 1, first)
    if not evidence.is_data:
        return range(_with_groups(grid, first), _with_subheads(grid, first))
    top = [] if above is None else grid.rows[above]
    if above is not None and len(filled(top)) > 1 and not _is_detail(top) and not weigh(top, [row, *below]).is_data:
        return range(above, above + 1)  # it heads the data after all, with some of its names left empty
    if is_series(row, below):
        return range(first, first + 1)
    raise TableError(
        f"No header was found: line {grid.lines[first]} looks like data. Name the columns with --names, "
        f"or use --header-line {grid.lines[first]} if that line is the header."
    )


def _is_only_name(grid: Grid, first: int, is_data: bool) -> bool:
    """Whether the one cell above the first full row is a column's name, where it could be a title."""
    top, cells = grid.rows[first - 1], [cell_at(grid.rows[first], at) for at in filled(grid.rows[first])]
    if len(filled(top)) > 1 or len(top) < 2 or len(cells) < 2 or grid.merges_in(first - 1):
        return False
    name = cell_at(top, filled(top)[0])
    is_common = all(map(is_field, name.split()))
    if not is_data and (not (is_common or name.isalpha()) or any(map(is_field, cells))):
        return False
    if is_data:
        return is_common or len(cells) == 2
    is_mixed = len({cell[0].isupper() for cell in cells}) > 1  # a header's names are written alike
    if is_mixed or not is_common:
        return is_mixed
    raise TableError(
        f"Line {grid.lines[first - 1]} may be a title, or a header that names only one column. "
        f"Give the header's line with --header-line {grid.lines[first - 1]} or --header-line {grid.lines[first]}."
    )


def _first_full_row(grid: Grid, used: list[int], named: bool) -> int:
    counts = {index: len(filled(grid.rows[index])) for index in used}
    plain = [index for index in used if not is_comment(grid.rows[index])] or used
    ordered = sorted(counts[index] for index in plain)
    wide = [count for count in ordered if count > 1]
    if not wide:
        return _first_of_one_column(grid, plain)
    if named:  # a sparse first row is data too, unless it is set off like a title
        top = plain[0]
        is_title = counts[top] == 1 and len(plain) > 1 and (len(grid.rows[top]) == 1 or plain[1] > top + 1)
        return next(index for index in plain if counts[index] > 1) if is_title else top
    usual = wide[len(wide) // 2]
    first = next(index for index in plain if counts[index] > max(1, usual / 2))
    if counts[plain[0]] == 1 and first - plain[0] > 3 and 4 * len(wide) < len(plain) - plain.index(first):
        return _first_of_one_column(grid, plain)  # a list, with a remark beside a few of its rows
    first = _past_details(grid, [index for index in plain if index >= first], counts)
    if first > used[0] and is_comment(above := grid.rows[first - 1]) and len(above) == len(grid.rows[first]):
        commented = len(filled(above)) == len(above) and weigh(grid.rows[first], rows_below(grid, first)).is_data
        return first - commented
    return _uncommented_or(grid, used[0], first)


def _uncommented_or(grid: Grid, top: int, first: int) -> int:
    """A header may start with a name such as "# of units"."""
    row = grid.rows[top]
    is_full = top + 1 == first and len(filled(row)) == len(row) == len(grid.rows[first])
    return top if is_full and not weigh(grid.rows[first], rows_below(grid, first)).is_labels else first


def _first_of_one_column(grid: Grid, used: list[int]) -> int:
    """Past a title only where a blank row sets it off, and no other blank row suggests mere spacing."""
    gaps = [at for at in range(1, len(used)) if grid.lines[used[at]] > grid.lines[used[at - 1]] + 1]
    if gaps == [1] and len(used) > 3 and " " in "".join(grid.rows[used[0]]).strip():
        return used[0] if weigh(grid.rows[used[1]], rows_below(grid, used[1])).is_data else used[1]
    return used[0]


def _past_details(grid: Grid, used: list[int], counts: dict[int, int]) -> int:
    """Past a block such as "Account, 1234", where a wider row of labels follows it."""
    reach = filled(grid.rows[used[0]])[-1]
    most = counts[used[0]]
    details = _is_detail(grid.rows[used[0]])
    block = list(takewhile(lambda row: not is_blank(row), grid.rows[used[0] + 1 : used[0] + _BELOW]))
    if not details and len(block) > 1 and all(len(filled(row)) == most for row in block):
        evidence = weigh(grid.rows[used[0]], block)
        if evidence.is_labels:  # a table in its own right, whatever follows
            return used[0]
    for before, index in pairwise(used[:_BELOW]):
        row = grid.rows[index]
        wider = counts[index] > most and filled(row)[-1] > reach
        if wider or (details and counts[index] > 1 and not _is_detail(row)):
            below = rows_below(grid, index)
            evidence, set_off = weigh(row, below), index > before + 1
            backed = bool(below) and 2 * sum(filled(other)[-1] > reach for other in below) >= len(below)
            if (backed or details) and not evidence.is_data and (evidence.is_labels or set_off or details):
                return index
            if wider:
                break
        details = details and (counts[index] == 1 or _is_detail(row))
        most, reach = max(most, counts[index]), max(reach, filled(row)[-1])
    return used[0]


def _is_detail(row: Row) -> bool:
    """Whether the row is like "Date:, 2024-01-05"."""
    cells = [cell_at(row, at) for at in filled(row)]
    return cells[0].endswith(":") and len(cells) > 1 and not cells[1].endswith(":")


def _with_groups(grid: Grid, first: int) -> int:
    """The index of the top row of group names above the header's main row."""
    top = first
    while top > 0 and first - top < _MOST_ROWS - 1 and _is_groups(grid, top - 1):
        top -= 1
    return top


def _is_groups(grid: Grid, index: int) -> bool:
    row, under = grid.rows[index], grid.rows[index + 1]
    positions, named = filled(row), filled(under)
    if not positions or is_comment(row) or _is_detail(row) or positions[-1] > named[-1]:
        return False
    if cell_at(row, positions[0]).partition(" ")[0].lower().rstrip(":") in words("sign_offs") | words("notes"):
        return False
    names = [cell_at(under, at) for at in named]
    repeats = len(set(names)) < len(names)
    merged = [merge for merge in grid.merges_in(index) if merge.right > merge.left]
    if len(positions) == 1:
        return positions[0] > named[0] and (bool(merged) or repeats)
    if len(row) < len(under) and not grid.is_sheet:
        return False
    if merged or repeats:
        return True
    apart = positions[1] > positions[0] + 1 or positions[0] > named[0] or len(positions) > 2
    return apart and positions[-1] < named[-1] and all(":" not in row[at] and _is_name(row, at) for at in positions)


def _is_name(row: Row, position: int) -> bool:
    cell = cell_at(row, position)
    return cell_kind(cell) == "text" or (len(cell) == 4 and cell.isdigit())


def _with_subheads(grid: Grid, first: int) -> int:
    """The index just past the header's last row."""
    stop = first + 1
    while stop < len(grid.rows) and stop - first < _MOST_ROWS and _is_subhead(grid, first, stop):
        stop += 1
    return stop


def _is_subhead(grid: Grid, first: int, index: int) -> bool:
    row, upper, below = grid.rows[index], grid.rows[index - 1], rows_below(grid, index)
    if is_blank(row) or not below or list(row) == list(upper):
        return False
    merges = [merge for top in range(first, index) for merge in grid.merges_in(top)]
    if any(merge.bottom >= index for merge in merges) or is_units(row, below):
        return True
    evidence = weigh(row, below)
    if evidence.values:
        return False
    spanned = _splits_a_span(upper, row)
    if spanned and any(merge.right > merge.left and merge.top == index - 1 for merge in merges):
        return bool(evidence.labels) or len(filled(upper)) * 2 <= len(filled(row)) or not cell_at(row, filled(upper)[0])
    stub = filled(below[0])[0]
    no_stub = not cell_at(row, stub) and all(cell_at(other, stub) for other in below)
    different = len(set(evidence.labels))
    names_more = spanned and (no_stub or len(filled(row)) > len(filled(upper)))
    return (spanned or no_stub) and different >= (1 if names_more else 2)


def _splits_a_span(upper: Row, lower: Row) -> bool:
    """Whether two different labels stand under one."""
    return any(
        cell_at(upper, at - 1)
        and cell_at(upper, at) in ("", cell_at(upper, at - 1))
        and cell_at(lower, at - 1) not in ("", cell_at(lower, at))
        for at in filled(lower)
        if at
    )
