"""The syntax of sentences and phrases, from text to parts and back. docs/plans.md describes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NoReturn

WORDS = ("name", "it", "its", "noun")
JOINERS = ("and", "or", "comma", "space", "first", "vary")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_MAX_DEPTH = 16

_ESCAPE = r"\\[][{}|\\?#@=:]"
_TEXT = re.compile(rf"(?:{_ESCAPE}|[^][{{}}|])+")
_LONE_NAME = re.compile(rf"((?:{_ESCAPE}|[^{{}}|])*+)\}}")
# A header may end in a question mark, as in {Paid??paid|unpaid}.
_CHOOSER = re.compile(rf"((?:{_ESCAPE}|[^{{}}|?])*+\?*)(\?)|((?:{_ESCAPE}|[^{{}}|#])*+#*)#")
_JOINER = re.compile(rf"({'|'.join(JOINERS)}):")


@dataclass(frozen=True, slots=True)
class Cell:
    column: str | None = None
    """None is a phrase's own column."""


@dataclass(frozen=True, slots=True)
class Phrase:
    column: str


@dataclass(frozen=True, slots=True)
class Word:
    """One of WORDS: a way to speak of the row itself."""

    name: str


@dataclass(frozen=True, slots=True)
class Optional:
    parts: "Parts"


@dataclass(frozen=True, slots=True)
class Choice:
    column: str | None
    yes: "Parts"
    no: "Parts"
    test: Literal["yes", "one", "plural", "repeat"] = "yes"
    """What makes the first side hold: the cell says yes, it is 1, the row is plural, or it must be named."""


@dataclass(frozen=True, slots=True)
class Items:
    joiner: str
    items: "tuple[Parts, ...]"


Part = str | Cell | Phrase | Word | Optional | Choice | Items
Parts = tuple[Part, ...]


class TemplateError(ValueError):
    """Its message is the end of a sentence about the template."""


def escape(text: str) -> str:
    """Plain words, as a template must spell them."""
    return re.sub(r"[][{}|\\]", r"\\\g<0>", text)


def reference(column: str) -> str:
    """The slot that stands for this column's cell."""
    return f"{{{_name(column)}}}"


def written(parts: Parts) -> str:
    """The template that parses to these parts."""
    return "".join(map(_written, parts))


@lru_cache(maxsize=8192)
def parse(template: str) -> Parts:
    sides = _sides(template)
    if len(sides) > 1:
        raise TemplateError("has a | outside braces. Write {Column?if yes|if no}, or \\| for the sign itself")
    return _trimmed(sides[0])


@lru_cache(maxsize=8192)
def parse_phrase(phrase: str) -> Parts:
    """A yes/no column's two phrases become one choice."""
    sides = [_trimmed(side) for side in _sides(phrase)]
    own = [sum(_is_own(part) for part in walk(side)) for side in sides]
    if own == [0, 0] and all(sides):
        return (Choice(None, *sides),)  # type: ignore[arg-type]
    if len(own) > 1 or not own[0]:
        raise TemplateError('needs a {} for the cell, or else two sides for a yes/no column, as in "is open|is closed"')
    return sides[0]


def walk(parts: Parts) -> Iterator[Part]:
    """Every part, with those inside others, in the order of the text."""
    for part in parts:
        yield part
        match part:
            case Optional(inside):
                yield from walk(inside)
            case Choice(_, yes, no):
                yield from walk((*yes, *no))
            case Items(_, items):
                for item in items:
                    yield from walk(item)


def columns_in(parts: Parts) -> list[str]:
    """The columns that these parts name, each once."""
    named = (part.column for part in walk(parts) if isinstance(part, Cell | Phrase | Choice))
    return list(dict.fromkeys(column for column in named if column is not None))


def references(text: str) -> list[str]:
    """The columns that a template or phrase names, each once."""
    return columns_in(tuple(part for side in _sides(text) for part in side))


def phrase_fault(phrase: str) -> str | None:
    """What is wrong with a column's phrase, as the end of a sentence about it."""
    try:
        if any(isinstance(part, Phrase) for part in walk(parse_phrase(phrase))):
            return "uses another phrase, which only a sentence can. Name the cell, as in {Price}"
    except TemplateError as error:
        return str(error)
    return None


def template_fault(template: str) -> str | None:
    try:
        parts = parse(template)
    except TemplateError as error:
        return str(error)
    if any(map(_is_own, walk(parts))):
        return "has an empty {}. Name the column, as in {Price}"
    return None if parts else "is empty. Write some words, or delete it"


@lru_cache(maxsize=8192)
def _sides(text: str) -> tuple[Parts, ...]:
    return tuple(_Parser(text).sides(""))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        if control := CONTROL.search(text):
            self._fail(control.start(), "a line break or a control character", "Keep it to one line of text")

    def sides(self, closer: str) -> list[Parts]:
        """What stands between bars, up to the closing sign."""
        opened = self._at - 1
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            self._fail(opened, f"parts nested over {_MAX_DEPTH} deep", "Split the sentence")
        sides: list[list[Part]] = [[]]
        while (sign := self._text[self._at : self._at + 1]) != closer:
            if words := self._take(_TEXT):
                _append(sides[-1], _unescaped(words[0]))
                continue
            if sign in ("", "}", "]"):
                sign, at = (sign, self._at) if not closer or sign == "]" else ({"}": "{", "]": "["}[closer], opened)
                self._fail(at, f"a {sign} with no partner", f"Close it, or write \\{sign} for the sign itself")
            self._at += 1
            if sign == "|":
                sides.append([])
            else:
                _append(sides[-1], self._braced() if sign == "{" else self._bracketed())
        self._at += 1
        self._depth -= 1
        return [tuple(side) for side in sides]

    def _bracketed(self) -> Part:
        opened = self._at - 1
        parts, *others = self.sides("]")
        if others:
            self._fail(opened, "a | inside [ ]", "Write {first: this|that}, or \\| for the sign itself")
        words = [part for part in parts if isinstance(part, str)]
        return Optional(parts) if len(words) < len(parts) else f"[{''.join(words)}]"

    def _braced(self) -> Part:
        opened = self._at - 1
        if lone := self._take(_LONE_NAME):
            name = lone[1]
            if name[:1] == "@" and name[1:].lower() in WORDS:
                return Word(name[1:].lower())
            return Phrase(_unescaped(name[1:])) if name[:1] == "=" and name[1:] else Cell(_unescaped(name) or None)
        if joiner := self._take(_JOINER):
            return Items(joiner[1], tuple(map(_trimmed, self.sides("}"))))
        chooser = self._take(_CHOOSER)
        if not chooser:
            self._fail(opened, "a { that starts no cell, choice or list", "Close it, or write \\{ for the sign itself")
        sides = self.sides("}")
        if len(sides) != 2:
            self._fail(opened, "a choice without exactly two sides", "Write {Column?if yes|if no}; a side may be empty")
        name = chooser[1] if chooser[2] else chooser[3]
        if name in ("@plural", "@repeat"):
            return Choice(None, sides[0], sides[1], "plural" if name == "@plural" else "repeat")
        return Choice(_unescaped(name) or None, sides[0], sides[1], "yes" if chooser[2] else "one")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _fail(self, at: int, fault: str, cure: str) -> NoReturn:
        raise TemplateError(f"has {fault}, at character {at + 1} ({self._text[at : at + 20]!r}). {cure}")


def _is_own(part: Part) -> bool:
    return part == Cell() or (isinstance(part, Choice) and part.column is None and part.test == "yes")


def _append(parts: list[Part], part: Part) -> None:
    if isinstance(part, str) and parts and isinstance(parts[-1], str):
        parts[-1] += part
    else:
        parts.append(part)


def _trimmed(side: Parts) -> Parts:
    parts = list(side)
    if parts and isinstance(parts[0], str):
        parts[0] = parts[0].lstrip()
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip()
    return tuple(part for part in parts if part)


def _unescaped(text: str) -> str:
    return re.sub(_ESCAPE, lambda found: found[0][1], text)


def _name(column: str | None, signs: str = "") -> str:
    return re.sub(rf"[{{}}|\\{signs}]|^[@=]", r"\\\g<0>", column or "")


def _written(part: Part) -> str:
    match part:
        case Cell(column):
            return f"{{{_name(column)}}}"
        case Phrase(column):
            return f"{{={_name(column)}}}"
        case Word(name):
            return f"{{@{name}}}"
        case Optional(parts):
            return f"[{written(parts)}]"
        case Items(joiner, items):
            # With no bar or brace inside, it would read as a column's name.
            is_plain = len(items) == 1 and all(isinstance(inner, str) for inner in items[0])
            return written(items[0]) if is_plain else f"{{{joiner}: {'|'.join(map(written, items))}}}"
        case Choice(column, yes, no, test):
            name = f"@{test}" if test in ("plural", "repeat") else _name(column, "?#:")
            # A sign at the start, or a question mark before the first brace, would read as part of the name.
            first = re.sub("^#" if test == "one" else r"^\?", r"\\\g<0>", written(yes))
            if test == "one":
                first = re.sub(rf"^(?:{_ESCAPE}|[^{{}}|])*", lambda words: words[0].replace("?", "\\?"), first)
            return f"{{{name}{'#' if test == 'one' else '?'}{first}|{written(no)}}}"
    return escape(part)
