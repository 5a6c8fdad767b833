"""Tables with their names down the first column: a comparison with a column for each thing, or one thing's fields."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rowtell.cells import flag_value
from rowtell.errors import TableError
from rowtell.read.assemble import table_in_memory
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import Row, cell_at, cell_kind, filled, is_blank, is_year
from rowtell.read.layout.names import unique_names
from rowtell.read.limits import check_width
from rowtell.read.notes import listed
from rowtell.read.options import ReadOptions
from rowtell.read.words import is_field, is_listed, share
from rowtell.table import Table

_MOST_FIELDS = 200
_IDENTIFIER = re.compile(r"[a-z][\w.]*|[A-Za-z]+(?:_|[a-z][A-Z])\w+")  # as programs write a column's name
_MEASURE = re.compile(r"(\W?)\d[\d,.]* ?(\D{0,12})")


def transposed_table(columns: Sequence[Row], options: ReadOptions, notes: list[str]) -> Table:
    """The file's first column holds the names, and each other one a row."""
    rows = [column for column in columns if not is_blank(column)]
    if len(rows) == 2 and rows[1][0].strip().lower() in ("value", "details"):  # the header "Field, Value"
        rows = [row[1:] for row in rows]
    if len(rows) < 2 or not rows[0]:
        raise TableError("The table is too small to have names and values. Leave out --transpose.")
    corner, *labels = (name.strip().removesuffix(":") for name in rows[0])
    names = unique_names(["Name" if not corner or is_listed(corner, "field_heads") else corner, *labels])
    return replace(table_in_memory(names, zip(*rows[1:], strict=True), options, notes), transposed=True)


def turned(table: Table, options: ReadOptions) -> Table:
    """For a source that has no grid to turn, such as a frame."""
    rows = [table.columns]
    for batch in table.source.batches():
        check_width(len(rows) + len(batch))
        rows += batch.shown_frame.fill_null("").rows()
    new = transposed_table(list(zip(*rows, strict=True)), options, table.notes)
    return replace(new, path=table.path, file_stat=table.file_stat, sheet=table.sheet, sheets=table.sheets)


def is_transposed(grid: Grid, start: int) -> bool:
    """Whether the first column holds the names of fields, and each row, not each column, keeps to one kind of cell."""
    options = grid.options
    if (options.transpose, options.names, options.header_rows) != (None,) * 3 or len(grid.rows) - start > _MOST_FIELDS:
        return bool(options.transpose)
    rows = [row for row in grid.rows[start:] if len(filled(row)) > 1]
    if len(rows) > 1 and _heads_a_form(*rows[:2]):
        rows = rows[1:]
    if len(rows) < 3:
        return False
    first, *others = sorted({at for row in rows for at in filled(row)})
    corner, *labels = [cell_at(row, first) for row in rows]
    heads = [cell_at(rows[0], at) for at in others]
    if len(set(labels)) < len(labels) or any(cell_kind(label) != "text" for label in labels) or _are_names(heads):
        return False
    kinds = [{_kind(cell_at(row, at)) for at in others} - {""} for row in rows[1:]]
    even = [min(kind) for kind in kinds if len(kind) == 1]
    if len(even) < 0.7 * len(kinds):
        return False
    is_wide, worded = len(heads) > 1, any(not kind.startswith("number") for kind in even)
    is_mixed = len(set(even)) > 1 and not set(even) <= {"text", "flag"}
    is_striped = is_wide and sum(upper != lower for upper, lower in pairwise(even)) > 1
    fields = 1 if grid.has_row_names else share(labels, lambda label: _is_label(label, is_striped))
    if not is_wide and is_listed(corner, "field_heads"):
        return False
    # Figures alone read truly either way, as do the years of a report, unless the corner says what the columns are.
    if is_wide and all(is_year(head) or cell_kind(head) == "moment" for head in heads):
        is_open = worded and is_listed(corner, "fields")
    else:
        is_open = worded or is_listed(corner, "people") or (is_mixed and is_listed(corner, "things", "field_heads"))
    cause = f"The first column holds what look like column names: {listed(labels, 3)}."
    is_clear = fields >= 0.5 if is_mixed else fields >= 0.75 and len(labels) > 2 and set(even) != {"flag"}
    is_of_one = is_listed(corner, "things", "people") or (is_mixed and is_field(corner)) or ":" in corner
    if is_open and is_clear and (is_wide or is_of_one or grid.has_row_names):
        grid.note(f"{cause} Read each column as a row. To read it as it stands, use --no-transpose.")
        return True
    if is_open and is_mixed and (fields >= 0.3 or is_striped):
        raise TableError(f"{cause} To read each column as a row, use --transpose, and otherwise --no-transpose.")
    is_coded = share([corner, *labels], _IDENTIFIER.fullmatch) > 0.7 and share(heads, _IDENTIFIER.fullmatch) < 0.35
    if fields >= 0.75 or (is_coded and is_wide and set(even) != {"text"}):
        grid.note(f"{cause} To read each column as a row, use --transpose.")
    return False


def _is_label(label: str, is_likely: bool) -> bool:
    """Unless other signs make it likely, a name such as "Katie Price" or "Oak School" is no field's."""
    is_name = " " in label and label.istitle() and not all(map(is_field, label.split()))
    return label.endswith(":") or (is_field(label) and (is_likely or not is_name))


def _heads_a_form(top: Row, row: Row) -> bool:
    """Whether the rows are like "Field, Value" and "Supplier, Harbour Tools"."""
    heads = [cell_at(top, at).lower() for at in filled(top)[1:]]
    return heads == ["value"] and is_listed(cell_at(row, filled(row)[0]), "things", "people")


def _are_names(heads: list[str]) -> bool:
    """Whether the first row names columns, as "Unit price" does, and not things, as "Harbour Tools" does."""
    named = [head for head in heads if is_listed(head, "value_heads") or all(map(is_field, head.split() or [""]))]
    return 2 * len(named) >= len(heads)


def _kind(cell: str) -> str:
    """The cell's kind, with numbers told apart by their currency or unit."""
    kind = cell_kind(cell)
    if kind in ("number", "text") and (measure := _MEASURE.fullmatch(cell)):
        return f"number {measure[1].strip('-+(−')}{measure[2].strip(')').removesuffix('s')}"
    return "flag" if kind == "text" and flag_value(cell) is not None else "number " if kind == "number" else kind
