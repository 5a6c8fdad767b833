"""Pipe tables in Markdown, and the boxed tables that database shells print."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine

from rowtell.errors import TableError
from rowtell.read.formats.content import Content
from rowtell.read.formats.encoding import Encoding
from rowtell.read.formats.html_text import Element, Styles, add_cells, parse
from rowtell.read.formats.rich_text import plain_text
from rowtell.read.formats.sheet import Sheet
from rowtell.read.grid import Grid
from rowtell.read.layout.sheets import table_of_document
from rowtell.read.limits import MAX_CELL
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_RULE = re.compile(r"(?=.*[|+])[ \t|+:]*+[-=][-=|+: \t]*")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_TITLE = re.compile(r"(?:Table)?: +(.+)|\*\*([^*]+)\*\*")
_TAG = re.compile(
    r"</?(br|[abiups]|em|strong|code|su[bp]|span|kbd|small|img|del|ins|strike|input|div|li|[ou]l)\b", re.I
)


def read(content: Content, encoding: Encoding, options: ReadOptions, notes: list[str]) -> Table:
    if not (grids := _grids(encoding.text(content.whole(), notes), 0, options)):
        raise TableError("The file has no Markdown table, which needs a line such as |---|---|. Check --input-format.")
    return table_of_document(grids, options, notes)


def _grids(text: str, offset: int, options: ReadOptions) -> list[Grid]:
    """A table inside a code fence or a comment is a mere example, unless there is no other."""
    grids, title, tokens = [], None, _BLOCKS.parse(text)
    for at, token in enumerate(tokens):
        if token.type == "table":
            grids.append(_grid(token.meta["lines"], token.meta["rule"], offset, options))
            grids[-1].caption, title = title and plain_text(Styles().runs(_element(title))), None
        elif token.type == "inline":
            named = _TITLE.fullmatch(token.content)
            title = token.content if tokens[at - 1].type == "heading_open" else named[1] or named[2] if named else title
    fenced = [token for token in tokens if token.type == "fence" and not grids and not offset]
    return grids or [grid for one in fenced for grid in _grids(one.content, (one.map or [0])[0] + 1, options)]


def _table_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In place of markdown-it's own, which drops the cells of a row that is too long, and knows no boxes."""
    if start + 1 >= end or "|" not in (head := getLine(state, start)) or _RULE.fullmatch(head):
        return False
    if not _RULE.fullmatch(rule := getLine(state, start + 1)) or silent:
        return bool(_RULE.fullmatch(rule))
    lines, state.line = {start: head}, start + 2
    others = state.md.block.ruler.getRules("blockquote")
    while state.line < end and (line := getLine(state, state.line).strip()):
        is_boxed_rule = "+" in rule and _RULE.fullmatch(line)
        if (
            "|" not in line
            and not is_boxed_rule
            and ("+" in rule or any(one(state, state.line, end, True) for one in others))
        ):
            break
        lines |= {} if is_boxed_rule else {state.line: line}
        state.line += 1
    state.push("table", "", 0).meta = {"lines": lines, "rule": rule}
    return True


def _grid(lines: dict[int, str], rule: str, offset: int, options: ReadOptions) -> Grid:
    sheet, styles, is_markdown = Sheet(options), Styles(), "+" not in rule
    for row, line in enumerate(lines.values()):
        cells = [cell.strip() for cell in escapedSplit(line)]
        if is_markdown or rule[0] in "|+":
            cells = cells[not cells[0] : len(cells) - (not cells[-1])]
        marked = {at for at, cell in enumerate(cells) if is_markdown and len(cell) <= MAX_CELL and _MARKUP.search(cell)}
        sheet.rows[row] = ["" if at in marked else cell for at, cell in enumerate(cells)]
        add_cells(sheet, row, {at: (_element(cells[at]), "") for at in marked}, styles)
    grid = sheet.grid([offset + index + 1 for index in lines])
    grid.is_sheet, grid.header = False, range(1) if any(grid.rows[0]) else None
    return grid


def _element(markdown: str) -> Element:
    return parse(f"<body>{_INLINE.renderInline(markdown)}").find("body")


_BLOCKS = MarkdownIt("commonmark").disable(["code", "inline", "text_join"])
_BLOCKS.block.ruler.at("table", _table_rule, {"alt": ["paragraph"]})
_BLOCKS.enable("table")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# A tag that styles no text, such as <unknown>, was most likely meant as text.
_INLINE.add_render_rule(
    "html_inline", lambda _, all, at, *__: (str if _TAG.match(all[at].content) else escape)(all[at].content)
)
