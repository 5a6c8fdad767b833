"""Pipe tables in Markdown, and the boxed tables that database shells print."""

import re
from functools import cache
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.content import Content
from rowtell.read.formats.encoding import Encoding
from rowtell.read.grid import Grid
from rowtell.read.layout.sheets import table_of_document
from rowtell.read.limits import MAX_CELL
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_RULE = re.compile(r"(?=.*[|+])[ |+:]*+[-=][-=|+: ]*")
_PIPE = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_HEADING = re.compile(r"#{1,6} +(.+)|(?:Table)?: +(.+)|\*\*([^*]+)\*\*")


def read(content: Content, encoding: Encoding, options: ReadOptions, notes: list[str]) -> Table:
    lines = [line.strip().removeprefix("> ") for line in encoding.text(content.whole(), notes).split("\n")]
    grids, title, index = [], None, 0
    while index < len(lines) - 1:
        if "|" in lines[index] and not _RULE.fullmatch(lines[index]) and _RULE.fullmatch(lines[index + 1]):
            grid, index = _grid(lines, index, title)
            grids.append(grid)
            title = None
        else:
            if heading := _HEADING.fullmatch(lines[index]):
                title = _plain(heading[heading.lastindex or 0].rstrip("# "))
            index += 1
    if not grids:
        raise TableError("The file has no Markdown table, which needs a line such as |---|---|. Check --input-format.")
    return table_of_document(grids, options, notes)


def _grid(lines: list[str], first: int, title: str | None) -> tuple[Grid, int]:
    """The table whose header is on that line, and the index of the line after it."""
    rule = lines[first + 1]
    is_markdown, bordered = "+" not in rule, rule[0] in "|+"
    indices, stop = [first], first + 2
    while stop < len(lines) and ("|" in lines[stop] or _RULE.fullmatch(lines[stop])):
        if is_markdown or not _RULE.fullmatch(lines[stop]):
            indices.append(stop)
        stop += 1
    rows = []
    for index in indices:
        cells = [cell.strip() for cell in _PIPE.split(lines[index])]
        if is_markdown or bordered:
            cells = cells[not cells[0] : len(cells) - (not cells[-1])]
        rows.append([_plain(cell) for cell in cells] if is_markdown else cells)
    header = range(1) if any(rows[0]) else None
    return Grid(rows, [index + 1 for index in indices], header=header, caption=title), stop


def _plain(cell: str) -> str:
    """The text that the cell shows, without emphasis, code marks or the targets of links."""
    if len(cell) > MAX_CELL or not _MARKUP.search(cell):
        return cell
    tokens = _parser().parseInline(cell.replace("\\|", "|"))[0].children or []
    texts = [_html_text(token.content) if token.type == "html_inline" else token.content for token in tokens]
    return "".join(texts)


def _html_text(tag: str) -> str:
    """Tags that style text vanish. Others, such as <unknown>, were most likely meant as text."""
    match = re.match(r"</?(br|b|i|u|em|strong|code|sub|sup|span|a|kbd|small|img)\b", tag, re.IGNORECASE)
    return tag if not match else " " if match[1].lower() == "br" else ""


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")
