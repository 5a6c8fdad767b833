"""What stands above the header: a title, or details and remarks."""

from rowtell.read.cleaning import tidy
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_kind, filled, is_blank, is_comment, is_prose, texts
from rowtell.read.notes import quoted
from rowtell.read.words import opens_with

_LONGEST_CAPTION = 200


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
