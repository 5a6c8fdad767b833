"""The changes to a cell's text that a plan can ask for."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache

from rowtell.cells import bare_number, iso_moment
from rowtell.plans import ColumnPlan

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_SWAP_MARKS = str.maketrans(",.", ".,")
_TIDY_DIGITS = 3


def cell_format(column: ColumnPlan, tidy: bool, decimal: str) -> Callable[[str], str] | None:
    """What to show for a cell, or None if every cell is shown as it is. A cell that no format suits is kept."""
    if not (tidy or column.values or column.number_format or column.date_format):
        return None

    @lru_cache(maxsize=512)
    def shown(cell: str) -> str:
        if cell and cell in column.values:
            return column.values[cell]
        if column.date_format and (moment := iso_moment(cell)):
            # Only some systems know "%-d", so each code is filled by itself.
            return re.sub(
                r"%(-?)(.)", lambda code: _unpadded(moment.strftime(f"%{code[2]}"), code[1]), column.date_format
            )
        is_formatted = column.number_format or (tidy and column.kind == "number")
        if is_formatted and (number := bare_number(cell, decimal)) is not None:
            spec = column.number_format or _tidy_format(number)
            with localcontext(rounding=ROUND_HALF_UP, prec=200):
                text = format(number, spec if spec[-1] in "f%" else f"{spec}f")
            text = text if text.strip("-0.%") else text.lstrip("-")
            return text if decimal == "." else text.translate(_SWAP_MARKS)
        return _decoded(cell) if tidy and "&" in cell else cell

    return shown


def _unpadded(text: str, flag: str) -> str:
    return (text.lstrip("0") or "0") if flag else text


def _tidy_format(number: Decimal) -> str:
    """Two decimals, or three significant digits for a small number, and never more than the cell has."""
    places = max(0, -int(number.as_tuple().exponent))
    wanted = 2 if abs(number) >= 1 else _TIDY_DIGITS - 1 - number.adjusted()
    return f",.{min(places, max(wanted, 2))}f"


def _decoded(cell: str) -> str:
    return " ".join(_ENTITY.sub(_character, cell).split()) or cell


def _character(entity: re.Match[str]) -> str:
    """Only a whole, known entity: the library would also find the "&copy" in "&copyright;"."""
    from html import entities, unescape

    text = unescape(entity[0]) if entity[0][1] == "#" else entities.html5.get(entity[0][1:], "")
    return text if text.isspace() or (text and text.isprintable() and text != "\ufffd") else entity[0]
