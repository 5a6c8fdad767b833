"""Bring a new column into the filter or declared table beside it, so that sorting moves it with its rows."""

import re
from typing import NamedTuple

from lxml.etree import SubElement
from lxml.etree import _Element as Element

from rowtell.references import column_letters, parse_range
from rowtell.write.output import unused_name


def child(parent: Element, tag: str, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return SubElement(parent, parent.tag[: parent.tag.find("}") + 1] + tag, attributes)


class NewColumn(NamedTuple):
    number: int
    lines: range
    """From the first line that gains a cell to the last."""

    def join_filters(self, root: Element) -> None:
        for one in root.iter("{*}autoFilter", "{*}sortState"):
            if wider := self._wider(one.get("ref", "")):
                one.set("ref", wider)

    def join_filter_name(self, workbook: Element, sheet_index: int) -> None:
        """The workbook repeats each sheet's filter as a hidden name, which some programs go by."""
        for name in workbook.iterfind(f".//{{*}}definedName[@localSheetId='{sheet_index}']"):
            sheet, _, cells = (name.text or "").rpartition("!")
            if name.get("name", "").endswith("_FilterDatabase") and (wider := self._wider(cells)):
                name.text = f"{sheet}!" + re.sub(r"([A-Z]+)(\d+)", r"$\1$\2", wider)

    def join_table(self, table: Element, header_line: int | None, heading: str) -> str:
        """Join it unless Excel would call that damage. Gives the heading, which no hidden column may have."""
        columns, wider = table.findall("{*}tableColumns/{*}tableColumn"), self._wider(table.get("ref", ""))
        heading = unused_name(heading, [one.get("name", "") for one in columns])
        # A column's name must stand in the table's header row, and a query's columns are also listed in another part.
        is_headed = table.get("headerRowCount") == "0" or header_line == parse_range(table.attrib["ref"]).top
        if columns and wider and is_headed and table.get("tableType", "worksheet") == "worksheet":
            key = max(int(one.attrib["id"]) for one in columns) + 1
            child(columns[0].getparent(), "tableColumn", id=str(key), name=heading)
            columns[0].getparent().set("count", str(len(columns) + 1))
            table.set("ref", wider)
            self.join_filters(table)
        return heading

    def _wider(self, reference: str) -> str | None:
        if reference.endswith(before := f":{column_letters(self.number - 1)}"):  # whole columns, as in A:C
            return f"{reference.removesuffix(before)}:{column_letters(self.number)}"
        if not re.search(r"[A-Z]\$?\d", reference):
            return None
        cells = parse_range(reference)
        is_beside = cells.right == self.number - 1 and cells.top < self.lines.stop and cells.bottom >= self.lines.start
        return str(cells._replace(right=self.number)) if is_beside else None
