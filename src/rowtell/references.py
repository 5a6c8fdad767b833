"""How a workbook names its columns, cells and ranges: B, B7 and B7:D9. Rows and columns count from 1."""

import re
from functools import cache
from typing import NamedTuple

_CELL = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,8})")


class Range(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom, self.right)}"


@cache
def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number > 0 else ""


@cache
def column_number(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError("no column")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def part_name(member: str) -> str:
    """One spelling for a file inside a workbook: case does not count, and some programs write backslashes."""
    return member.replace("\\", "/").lower()


def cell_name(line: int, column: int) -> str:
    return f"{column_letters(column)}{line}"


def parse_range(reference: str) -> Range:
    corners = [(int(line), column_number(letters)) for letters, line in _CELL.findall(reference)]
    if not corners:
        raise ValueError("no range")
    return Range(*corners[0], *corners[-1])
