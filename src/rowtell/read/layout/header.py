"""Find a table's header among its first rows, however many it takes, and the title above it."""

from bisect import bisect_left
from itertools import islice, pairwise, takewhile

from rowtell.errors import TableError
from rowtell.read.cleaning import tidy
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_blank, is_comment, is_prose, is_year, texts
from rowtell.read.layout.labels import is_series, is_units, rows_below, weigh, weigh_at
from rowtell.read.notes import quoted
from rowtell.read.words import WORDS, is_field, opens_with

_LOOK = 120
_MOST_DETAILS = 30
_MOST_ROWS = 4
_LONGEST_CAPTION = 200


def first_row(grid: Grid) -> int:
    """The index of the table's first full row, past any title."""
    used = list(islice((index for index, row in enumerate(grid.rows) if not is_blank(row)), _LOOK))
    if not used:
        raise TableError("The table is empty. Check that the file was saved or exported in full.")
    if (line := grid.options.header_line) is None:
        return _first_full_row(grid, used) if grid.header is None else grid.header.start
    if (first := bisect_left(grid.lines, line)) == len(grid.rows) or is_blank(grid.rows[first]):
        raise TableError(f"Line {line} is blank or past the table's start. Check --header-line.")
    return first


def find_header(grid: Grid, first: int) -> range:
    """The indices of the header's rows. Where there is no header, an empty range at the first row of data."""
    options = grid.options
    if (height := options.header_rows) is not None:
        if options.header_line is None and grid.header is None and height > 1:
            first = max(_with_groups(grid, first), _with_subheads(grid, first) - height)
        header = range(first, min(first + height, len(grid.rows)))
    elif options.header_line is not None:
        header = range(first, _with_subheads(grid, first))
    elif grid.header is not None:  # a row that fills only its first cell heads the rows under it, not a column
        header = range(first, max((at for at in grid.header if filled(grid.rows[at]) != [0]), default=first) + 1)
    elif options.names is not None:
        repeats = [cell.strip().lower() for cell in grid.rows[first]] == [name.lower() for name in options.names]
        header = range(first, first + repeats)
    elif len(header := _guessed(grid, first)) == 1:
        _report_doubts(grid, header.start)
    if len(header) == 1 and not grid.is_sheet:
        _name_row_numbers(grid, header.start)
    return header


def _guessed(grid: Grid, first: int) -> range:
    row, below, evidence = grid.rows[first], rows_below(grid, first), weigh_at(grid, first)
    if first and not evidence.is_labels and _is_only_name(grid, first, evidence.is_data):
        return range(first - 1, first)
    if not evidence.is_data:
        return range(_with_groups(grid, first), _with_subheads(grid, first))
    above = max((index for index in range(first) if not is_blank(grid.rows[index])), default=first)
    top = grid.rows[above]
    if above < first and len(filled(top)) > 1 and not _is_detail(top) and not weigh(top, [row, *below]).is_data:
        return range(above, above + 1)  # it heads the data after all, with some of its names left empty
    if is_series(row, below):
        return range(first, first + 1)
    raise TableError(
        f"No header was found: line {grid.lines[first]} looks like data. Name the columns with --names, "
        f"or use --header-line {grid.lines[first]} if that line is the header."
    )


def _report_doubts(grid: Grid, index: int) -> None:
    numbers, below = [cell for cell in texts(grid.rows[index]) if cell_kind(cell) == "number"], rows_below(grid, index)
    if numbers and not (len(numbers) > 1 and all(map(is_year, numbers))):
        grid.note(f"Took line {grid.lines[index]} as the header, though it holds numbers. If it is data, use --names.")
    if len(below) > 2 and (under := weigh(below[0], below[1:])).is_labels and len(set(under.labels)) > 1:
        grid.note("The first row has words where the others have numbers. If it is a header, use --header-rows 2.")


def _name_row_numbers(grid: Grid, index: int) -> None:
    """R leaves its row numbers out of the header, which is then one cell short on the left."""
    head, below = grid.rows[index], rows_below(grid, index)
    counts_up = all(len(row) == len(head) + 1 and row[0] == str(number) for number, row in enumerate(below, 1))
    is_named = not WORDS["row_numbers"].isdisjoint(cell_at(head, 0).lower().replace("_", " ").split())
    if len(below) > 1 and counts_up and not is_named and any(row[-1].strip() for row in below):
        head.insert(0, "")
        grid.note("The header is one cell short, so the first column was taken for row numbers.")


def _is_only_name(grid: Grid, first: int, is_data: bool) -> bool:
    """Whether the one cell above the first full row is a column's name, where it could be a title."""
    top, cells = grid.rows[first - 1], texts(grid.rows[first])
    if len(filled(top)) != 1 or len(top) < 2 or len(cells) < 2 or first - 1 in grid.merges:
        return False
    is_common = all(map(is_field, (name := texts(top)[0]).split()))
    if is_data:
        return is_common or len(cells) == 2
    if not (is_common or name.isalpha()) or any(map(is_field, cells)):
        return False
    is_mixed = len({cell[0].isupper() for cell in cells}) > 1  # a header's names are written alike
    if is_mixed or not is_common:
        return is_mixed
    raise TableError(
        f"Line {grid.lines[first - 1]} may be a title, or a header that names only one column. "
        f"Give the header's line with --header-line {grid.lines[first - 1]} or --header-line {grid.lines[first]}."
    )


def _first_full_row(grid: Grid, used: list[int]) -> int:
    plain = [index for index in used if not is_comment(grid.rows[index])] or used
    top, counts = plain[0], {index: len(filled(grid.rows[index])) for index in plain}
    if not (wide := sorted(count for count in counts.values() if count > 1)):
        return _first_of_one_column(grid, plain)
    if grid.options.names is not None or grid.options.header_rows == 0:
        is_title = counts[top] == 1 and (len(grid.rows[top]) == 1 or plain[1] > top + 1)  # or else a sparse first row
        return next(index for index in plain if counts[index] > 1) if is_title else top
    first = next(index for index in plain if counts[index] > max(1, wide[len(wide) // 2] / 2))
    if counts[top] == 1 and first - top > 3 and 4 * len(wide) < len(plain) - plain.index(first):
        return _first_of_one_column(grid, plain)  # a list, with a remark beside a few of its rows
    first = _past_details(grid, [index for index in plain if index >= first][:_MOST_DETAILS], counts)
    # A header may be commented out, or start with a name such as "# of units".
    above, evidence = grid.rows[first - 1] if first else [], weigh_at(grid, first)
    is_full = len(filled(above)) == len(above) == len(grid.rows[first])
    is_header = not evidence.is_labels if first - 1 == used[0] else is_comment(above) and evidence.is_data
    return first - (is_full and is_header)


def _first_of_one_column(grid: Grid, used: list[int]) -> int:
    """Past a title only where a blank row sets it off, and no other blank row suggests mere spacing."""
    gaps = [index for before, index in pairwise(used) if grid.lines[index] > grid.lines[before] + 1]
    is_title = len(used) > 3 and gaps == [used[1]] and " " in texts(grid.rows[used[0]])[0]
    return used[1] if is_title and not weigh_at(grid, used[1]).is_data else used[0]


def _past_details(grid: Grid, used: list[int], counts: dict[int, int]) -> int:
    """Past a block such as "Account, 1234", where a wider row of labels follows it."""
    top = grid.rows[used[0]]
    most, reach, details = counts[used[0]], filled(top)[-1], _is_detail(top)
    block = list(takewhile(filled, grid.rows[used[0] + 1 : used[0] + _MOST_DETAILS]))
    is_even = len(block) > 1 and all(len(filled(row)) == most for row in block)
    if not details and is_even and weigh(top, block).is_labels:
        return used[0]  # a table in its own right, whatever follows
    for before, index in pairwise(used):
        row = grid.rows[index]
        wider = counts[index] > most and filled(row)[-1] > reach
        if wider or (details and counts[index] > 1 and not _is_detail(row)):
            below, evidence = rows_below(grid, index), weigh_at(grid, index)
            backed = 2 * sum(filled(other)[-1] > reach for other in below) >= max(len(below), 1)
            if not evidence.is_data and (details or (backed and (evidence.is_labels or index > before + 1))):
                return index
            if wider:
                break
        details = details and (counts[index] == 1 or _is_detail(row))
        most, reach = max(most, counts[index]), max(reach, filled(row)[-1])
    return used[0]


def _is_detail(row: Row) -> bool:
    """Whether the row is like "Date:, 2024-01-05"."""
    return [cell.endswith(":") for cell in texts(row)[:2]] == [True, False]


def _with_groups(grid: Grid, first: int) -> int:
    """The index of the top row of group names above the header's main row."""
    above = range(first - 1, max(first - _MOST_ROWS, -1), -1)
    return min(takewhile(lambda index: _is_groups(grid, index), above), default=first)


def _is_groups(grid: Grid, index: int) -> bool:
    row, under = grid.rows[index], grid.rows[index + 1]
    positions, named = filled(row), filled(under)
    if not positions or positions[-1] > named[-1] or is_comment(row) or _is_detail(row):
        return False
    if opens_with(texts(row)[0], "sign_offs", "notes"):
        return False
    spans = len(set(texts(under))) < len(named) or any(one.right > one.left for one in grid.merges.get(index, ()))
    if len(positions) == 1:
        return spans and positions[0] > named[0]
    apart = positions[1] > positions[0] + 1 or positions[0] > named[0] or len(positions) > 2
    are_names = all(":" not in cell and (cell_kind(cell) == "text" or is_year(cell)) for cell in texts(row))
    return (grid.is_sheet or len(row) >= len(under)) and (spans or (apart and are_names and positions[-1] < named[-1]))


def _with_subheads(grid: Grid, first: int) -> int:
    """The index just past the header's last row."""
    under = range(first + 1, min(first + _MOST_ROWS, len(grid.rows)))
    return max(takewhile(lambda index: _is_subhead(grid, first, index), under), default=first) + 1


def _is_subhead(grid: Grid, first: int, index: int) -> bool:
    row, upper, below = grid.rows[index], grid.rows[index - 1], rows_below(grid, index)
    if is_blank(row) or not below or row == upper:
        return False
    merges = [merge for top in range(first, index) for merge in grid.merges.get(top, ())]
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


def find_caption(grid: Grid, header: range) -> str | None:
    """The title above the header, if there is one. Whatever else stands there is reported."""
    above = [index for index in range(header.start) if not is_blank(grid.rows[index])]
    titles = {index: title for index in above if (title := _title(grid.rows[index], grid.is_sheet))}
    chosen = -1 if any(map(_is_scribble, grid.at(above))) else min(titles, default=-1)
    if chosen in titles:
        grid.note(f"Took line {grid.lines[chosen]} as the title: {quoted(titles[chosen])}.")
    if others := [index for index in above if index != chosen]:
        text = quoted(tidy(" ".join(grid.rows[others[0]])))
        grid.note(f"Set aside {grid.place(others)} above the header: {text}. To change that, use --header-line.")
    return tidy(grid.caption or "") or titles.get(chosen)


def _title(row: Row, is_sheet: bool) -> str | None:
    if is_comment(row) or (len(filled(row)) > 1 and (is_sheet or not is_prose(row))):
        return None
    title = tidy(",".join(row[at] for at in filled(row)))
    is_detail = opens_with(title, "notes", "stamps") and (":" in title or any(map(str.isdigit, title)))
    return title if cell_kind(title) == "text" and len(title) <= _LONGEST_CAPTION and not is_detail else None


def _is_scribble(row: Row) -> bool:
    """Whether bits of a sentence are strewn over the row. Then the lines above the header are remarks, not a title."""
    positions = filled(row)
    return positions[-1] - positions[0] >= len(positions) and all(cell[0].islower() for cell in texts(row))
