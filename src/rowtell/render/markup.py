"""The text of a cell that holds HTML."""

import re
from typing import Any

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_UNSEEN = ("script", "style", "template", "title", "del", "s", "strike")
_BLOCKS = (
    "p",
    "div",
    "li",
    "br",
    "tr",
    "dd",
    "ul",
    "ol",
    "table",
    "blockquote",
    *(f"h{level}" for level in range(1, 7)),
)
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_BREAK = "\u2029"


def html_text(cell: str) -> str:
    """One line, in which each paragraph or list item but a lone one ends as a sentence."""
    from lxml import etree

    root = etree.HTML(f"<body>{cell}</body>".encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for element in root.iter("sup", "sub"):
        element.text = (element.text or "").translate(_RAISED if element.tag == "sup" else _LOWERED)
    for element in root.iter("td", "th", "dt"):
        _surround(element, " ")
    for element in root.iter(*_BLOCKS):
        _surround(element, _BREAK)
    blocks = [" ".join(words) for words in map(str.split, "".join(root.itertext()).split(_BREAK)) if words]
    return " ".join(block if not blocks[1:] or block[-1] in ".!?:;,。" else f"{block}." for block in blocks)


def decoded(cell: str) -> str:
    """The cell with its entities as characters."""
    return " ".join(_ENTITY.sub(_character, cell).split()) or cell


def _surround(element: Any, gap: str) -> None:
    element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")


def _character(entity: re.Match[str]) -> str:
    """Only a whole, known entity: the library would also find the "&copy" in "&copyright;"."""
    from html import entities, unescape

    text = unescape(entity[0]) if entity[0][1] == "#" else entities.html5.get(entity[0][1:], "")
    return text if text.isspace() or (text and text.isprintable() and text != "\ufffd") else entity[0]
