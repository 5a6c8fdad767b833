"""The text of a cell that holds HTML."""

import re

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")


def html_text(cell: str) -> str:
    """One line, in which each paragraph or list item but a lone one ends as a sentence."""
    from rowtell.markup.html_text import Styles, parse
    from rowtell.markup.rich_text import plain_text

    body = parse(f"<body>{cell}").find("body")
    for part in body.iter("table", "tr", "td", "th"):  # a reader takes these for a table of their own
        part.tag, part.tail = "span" if part.tag in ("td", "th") else "div", f" {part.tail or ''}"
    blocks = [" ".join(words) for words in map(str.split, plain_text(Styles().runs(body)).split("\n")) if words]
    return " ".join(block if not blocks[1:] or block[-1] in ".!?:;,。" else f"{block}." for block in blocks)


def decoded(cell: str) -> str:
    """The cell with its entities as characters."""
    return " ".join(_ENTITY.sub(_character, cell).split()) or cell


def _character(entity: re.Match[str]) -> str:
    """Only a whole, known entity: the library would also find the "&copy" in "&copyright;"."""
    from html import entities, unescape

    text = unescape(entity[0]) if entity[0][1] == "#" else entities.html5.get(entity[0][1:], "")
    return text if text.isspace() or (text and text.isprintable() and text != "\ufffd") else entity[0]
