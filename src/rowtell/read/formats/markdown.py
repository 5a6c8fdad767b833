"""Pipe tables in Markdown, and the boxed tables that database shells print."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from rowtell.errors import TableError
from rowtell.markup.html_text import Element, Styles, parse
from rowtell.markup.rich_text import plain_text
from rowtell.read.formats.html import add_cells
from rowtell.read.formats.text import Text
from rowtell.read.grid import Grid, Sheet
from rowtell.read.layout.sheets import table_of_document
from rowtell.read.limits import MAX_CELL
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_RULE = re.compile(r"(?=.*[|+])[ \t|+:]*+[-=][-=|+: \t]*")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_TITLE = re.compile(r"(?:Table)?: +(.+)|\*\*([^*]+)\*\*")
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_LONE_TAGS = ("", "!--", "br", "hr", "img", "input", "li", "p", "wbr")
_PSQL_INDENT = re.compile(r"^ ++(?=[^|\n]*+\|.*+\n-++\+)", re.MULTILINE)


def read(text: Text, options: ReadOptions) -> Table:
    if not (grids := _grids(text.whole(), 0, options)):
        raise TableError("The file has no Markdown table, which needs a line such as |---|---|. Check --input-format.")
    return table_of_document(grids, options, text.notes)


def _grids(text: str, offset: int, options: ReadOptions) -> list[Grid]:
    """A table inside a code fence or a block of HTML is a mere example, unless there is no other."""
    grids, title, tokens = [], None, _BLOCKS.parse(_PSQL_INDENT.sub("", text))
    for at, token in enumerate(tokens):
        if token.type == "table":
            grids.append(_grid(token.meta["lines"], token.meta["rule"], offset, options))
            grids[-1].caption, title = title and plain_text(Styles().runs(_element(title))), None
        elif token.type == "inline":
            named = _TITLE.fullmatch(token.content)
            title = token.content if tokens[at - 1].type == "heading_open" else named[1] or named[2] if named else title
    for one in () if grids or offset else tokens:
        if one.map and one.type in ("fence", "html_block"):
            inner = one.content if one.type == "fence" else one.content.partition("\n")[2]
            grids += _grids(inner, one.map[0] + 1, options)
    return grids


def _table_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In place of markdown-it's own, which drops the cells of a row that is too long, and knows no boxes."""
    if start + 1 >= end or "|" not in (head := getLine(state, start)) or _RULE.fullmatch(head):
        return False
    if not _RULE.fullmatch(rule := getLine(state, start + 1)) or silent:
        return bool(_RULE.fullmatch(rule))
    lines, state.line = {start: head}, start + 2
    is_boxed, blocks = "+" in rule, state.md.block.ruler.getRules("blockquote")
    while state.line < end and (line := getLine(state, state.line).strip()):
        if not (is_boxed and _RULE.fullmatch(line)):
            if "|" not in line and (is_boxed or any(starts(state, state.line, end, True) for starts in blocks)):
                break
            lines[state.line] = line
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


def _tag_or_text(tokens: Sequence[Token], at: int) -> str:
    """A tag that nothing closes, as in List<B> or <unknown>, was most likely meant as text."""
    name = re.split(r"[\s/>]", tokens[at].content[1:].lower())[0]
    is_closed = any(token.content.lower() == f"</{name}>" for token in tokens[at : at + 200])
    return tokens[at].content if is_closed or name in _LONE_TAGS else escape(tokens[at].content)


def _element(markdown: str) -> Element:
    html = _INLINE.renderInline(_TIMES.sub("\uffff", markdown))  # 2*3*4 is a size, not 234 with a stressed 3
    return parse("<body>" + html.replace("\uffff", "*")).find("body")


_BLOCKS = MarkdownIt("commonmark").disable(["code", "inline", "text_join"])
_BLOCKS.block.ruler.at("table", _table_rule, {"alt": ["paragraph"]})
_BLOCKS.enable("table")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_INLINE.add_render_rule("html_inline", lambda _, tokens, at, *__: _tag_or_text(tokens, at))
