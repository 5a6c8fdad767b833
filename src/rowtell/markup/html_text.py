"""What a browser shows of an element, as far as its tags and the page's own simple style rules tell."""

import re
from functools import lru_cache

from lxml import etree
from lxml.etree import _Element as Element
from lxml.html.defs import block_tags

from rowtell.errors import TableError
from rowtell.markup.rich_text import EDGE, LEFT_OUT, Run

_BLOCKS = block_tags - {"del", "ins"} | {"br", "section", "article", "header", "footer", "summary", "button"}
_APART = re.compile("sr-only|visually-hidden|offscreen|badge")
_PLAIN_TAGS = ("b", "strong", "i", "em", "u", "mark", "span", "font", "wbr", "bdi")
_OTHER_LOOK = re.compile("font-size|position|vertical-align|float|display|opacity|mso-hide")
_UNSEEN = {"table", "tr", "td", "th", "script", "style", "rt", "rp", "title", "datalist"}
_MARKS = {"sup": "raised", "sub": "lowered", "s": "struck", "del": "struck", "strike": "struck"}
_STYLED = {"super": "raised", "text-top": "raised", "sub": "lowered", "line-through": "struck"}
_STYLED |= dict.fromkeys(("none", "hidden", "collapse"), "hidden")
_DECLARATION = re.compile(r"(?<![\w-])(display|visibility|vertical-align|text-decoration)(?:-line)?\s*:([^;]*)")
_RULE = re.compile(r"([^{};]*+)(?:\{([^{}]*+)\}|([{};]|$))")
_NAME = re.compile(r"[.#:]*[^.#:\s>]+")
# lxml stops at these end tags, and lets a template's open tags take in what follows it.
_UNLIKE_BROWSERS = re.compile(r"</(?:body|html)\s*>|<template\b.*?(?:</template\s*>|$)", re.IGNORECASE | re.DOTALL)
_MOST_RULES = 2000


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(b"<html>" + _UNLIKE_BROWSERS.sub("", html).encode(errors="replace"), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise TableError("The file is not sound HTML: too many tags are left open. Save the table as CSV.")
    return root


class Styles:
    def __init__(self, css: str = "") -> None:
        self._rules: list[tuple[set[str], set[str], dict[str, str]]] = []
        depth = 0
        for selectors, body, brace in _RULE.findall(re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", "", css)):
            depth = max(0, depth + (brace == "{") - (brace == "}"))
            # A rule for some screens only, inside @media, may show a cell but never hides one.
            style = {key: value for key, value in _declared(body).items() if not depth or value not in _STYLED}
            for selector in selectors.split(",") if style and len(self._rules) < _MOST_RULES else ():
                *outer, own = selector.replace(">", " ").split() or [""]
                if own:
                    self._rules.append((set(_NAME.findall(own)), set(_NAME.findall(" ".join(outer))), style))
        self._matching = lru_cache(4096)(lambda names: [rule for rule in self._rules if rule[0] <= names])

    def of(self, element: Element) -> dict[str, str]:
        style = {"display": "none"} if element.get("hidden") is not None else {}
        for _, outer, declared in self._matching(_names(element)) if self._rules else ():
            if not outer or outer <= {name for one in element.iterancestors() for name in _names(one)}:
                style |= declared
        return style | _declared(element.get("style", ""))

    def mark(self, element: Element, outer: str = "") -> str:
        if not self._rules and not element.attrib and element.tag not in _MARKS:
            return outer
        marks = {_STYLED.get(value, "") for value in self.of(element).values()} | {_MARKS.get(element.tag, "")}
        return next((mark for mark in ("hidden", "struck") if mark in marks or mark == outer), max(marks) or outer)

    def runs(self, cell: Element, mark: str = "") -> list[Run]:
        """Its text, under the given mark and without that of tables inside it."""
        runs, opened = [(cell.text or "", mark)], [(mark, "")]
        if not len(cell):
            return runs
        walk = etree.iterwalk(cell, events=("start", "end"))
        for event, one in walk:
            if one is cell:
                continue
            if event == "end":
                gap = opened.pop()[1]
                runs.append((gap + (one.tail or ""), opened[-1][0]))
                continue
            own = self.mark(one, opened[-1][0])
            opened.append((own, "" if own in LEFT_OUT else self._gap(one, own)))
            if one.tag in _UNSEEN or _is_footnote_link(one, own) or (one.tag == "option" and not _is_chosen(one)):
                walk.skip_subtree()
            else:
                runs.append((opened[-1][1] + (_value(one, cell) if one.tag == "input" else one.text or ""), own))
        if not any(text.strip() for text, _ in runs):
            return [(f"{image.get('alt', '')} ", mark) for image in cell.iterfind(".//img")]
        return runs

    def _gap(self, element: Element, mark: str) -> str:
        """A class may raise, shrink or hide its text by a style sheet that is not at hand."""
        is_block = self.of(element).get("display") in ("block", "flex", "grid", "list-item")
        if is_block or element.tag in _BLOCKS or _APART.search(element.get("class", "")):
            return "\n"
        is_plain = element.tag in _PLAIN_TAGS and not (
            element.get("class") or _OTHER_LOOK.search(element.get("style", ""))
        )
        return "" if is_plain or mark else EDGE


@lru_cache(maxsize=1024)
def _declared(css: str) -> dict[str, str]:
    found = {key: value.replace("!", " ").split() or [""] for key, value in _DECLARATION.findall(css.lower())}
    if "text-decoration" in found:
        found["text-decoration"] = ["line-through" * ("line-through" in found["text-decoration"])]
    return {key: words[0] for key, words in found.items()}


def _names(element: Element) -> frozenset[str]:
    """The simple selectors that match the element. No other kind ever matches."""
    names = [element.tag, *(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
    place = element.getparent().index(element) + 1 if element.tag in ("td", "th") else 0
    return frozenset([*names, f":nth-child({place})", ":first-child" * (place == 1)])


def _is_footnote_link(element: Element, mark: str) -> bool:
    is_raised = mark == "raised" or (len(element) == 1 and element[0].tag == "sup" and not element.text)
    is_named = re.search("reference|footnote", element.get("class", "")) is not None
    return is_raised and (is_named or element.get("href", "").startswith("#"))


def _is_chosen(option: Element) -> bool:
    is_default = option.getprevious() is None and option.getparent().find("option[@selected]") is None
    return is_default or option.get("selected") is not None


def _value(field: Element, cell: Element) -> str:
    if (kind := field.get("type", "").lower()) in ("checkbox", "radio"):
        return "" if cell.tag == "th" else " ☐ " if field.get("checked") is None else " ☑ "
    return "" if kind in ("hidden", "password", "button", "submit") else f" {field.get('value', '')} "
