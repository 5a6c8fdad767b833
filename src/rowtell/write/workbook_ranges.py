"""Bring a new column into the filter or declared table beside it, so that sorting moves it with its rows."""

import re
from html import escape, unescape

from rowtell.references import column_letters, parse_range
from rowtell.write.xml_edits import PREFIX, attribute, with_attribute

_FILTER = re.compile(rf"<{PREFIX}(?:autoFilter|sortState)\s[^>]*>")
_TABLE = re.compile(rf"<{PREFIX}table\s[^>]*>")
_TABLE_COLUMN = re.compile(rf"""<{PREFIX}tableColumn\s(?:[^>"']|"[^"]*"|'[^']*')*>""")
_TABLE_COLUMNS = re.compile(rf"(<({PREFIX})tableColumns\b[^>]*>)(.*)(</\2tableColumns\s*>)", re.DOTALL)
_FILTER_NAME = re.compile(rf"(<{PREFIX}definedName\s[^>]*_FilterDatabase[^>]*>)([^<]*!)(\$[A-Z]+\$\d+(?::[$A-Z\d]+)?)<")


def with_wider_filters(xml: str, column: int, lines: range) -> str:
    """Each filter and saved sort that ends just before the column, on any of these lines, takes it in."""

    def widened(tag: re.Match[str]) -> str:
        wider = _wider(attribute(tag[0], "ref"), column, lines)
        return with_attribute(tag[0], "ref", wider) if wider else tag[0]

    return _FILTER.sub(widened, xml)


def with_wider_filter_name(workbook: str, sheet_index: int, column: int, lines: range) -> str:
    """The workbook repeats each sheet's filter as a hidden name, which some programs go by."""

    def widened(name: re.Match[str]) -> str:
        wider = _wider(name[3], column, lines)
        if not wider or attribute(name[1], "localSheetId") != str(sheet_index):
            return name[0]
        return name[1] + name[2] + re.sub(r"([A-Z]+)(\d+)", r"$\1$\2", wider) + "<"

    return _FILTER_NAME.sub(widened, workbook)


def unused_heading(table: str, heading: str) -> str:
    """A table's column names must all differ, and a hidden column may have taken this one."""
    taken = {unescape(attribute(tag, "name")).lower() for tag in _TABLE_COLUMN.findall(table)}
    names = (heading, *(f"{heading} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name.lower() not in taken)


def with_table_column(table: str, column: int, lines: range, header_line: int | None, heading: str) -> str:
    """The table with the column as its last, or unchanged where Excel would call that damage."""
    tag, columns = _TABLE.search(table), _TABLE_COLUMNS.search(table)
    if not tag or not columns or not (wider := _wider(attribute(tag[0], "ref"), column, lines)):
        return table
    # A column's name must stand in the table's header row, and a query's columns are also listed in another part.
    is_headed = attribute(tag[0], "headerRowCount") == "0" or header_line == parse_range(wider).top
    if not is_headed or attribute(tag[0], "tableType") not in ("", "worksheet"):
        return table
    ids = [int(attribute(one, "id")) for one in _TABLE_COLUMN.findall(columns[3])]
    added = f'<{columns[2]}tableColumn id="{max(ids) + 1}" name="{escape(heading)}"/>'
    table = table.replace(
        columns[0], with_attribute(columns[1], "count", len(ids) + 1) + columns[3] + added + columns[4]
    )
    return with_wider_filters(table.replace(tag[0], with_attribute(tag[0], "ref", wider)), column, lines)


def _wider(reference: str, column: int, lines: range) -> str | None:
    try:
        cells = parse_range(reference)
    except ValueError:  # whole columns, as in A:C
        before = f":{column_letters(column - 1)}"
        return f"{reference.removesuffix(before)}:{column_letters(column)}" if reference.endswith(before) else None
    is_beside = cells.right == column - 1 and cells.top < lines.stop and cells.bottom >= lines.start
    return str(cells._replace(right=column)) if is_beside else None
