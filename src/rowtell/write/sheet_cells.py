"""Cells as a worksheet's XML has them. Text is always stored as text, so none can become a formula."""

import re
from html import escape

from rowtell.errors import OutputError
from rowtell.references import cell_name

MAX_ROWS = 1_048_576
MAX_TEXT = 32_767

# XML cannot hold these characters, so a workbook spells them _x0001_, and marks a real "_x0001_" the same way.
_SPELLED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def text_cell(line: int, column: int, text: str, style: int = 0, prefix: str = "") -> str:
    place = cell_name(line, column)
    if len(text) > MAX_TEXT:
        raise OutputError(f"Cell {place} would have over {MAX_TEXT:,} characters, which no workbook holds. Write CSV.")
    content = _SPELLED.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text, quote=False))
    return (
        f'<{prefix}c r="{place}" s="{style}" t="inlineStr"><{prefix}is>'
        f'<{prefix}t xml:space="preserve">{content}</{prefix}t></{prefix}is></{prefix}c>'
    )
