r"""The syntax of phrases and sentence templates.

`{}` is the column's own cell, `{Name}` is another column's, and `{Name?yes|no}` chooses words by a flag.
A `|` outside braces parts a flag's two phrases. A backslash makes the next of `{ } | \` plain text.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

_TOKEN = re.compile(r"\{((?:\\[{}|\\]|\\(?![{}|\\])|[^{}\\])*)\}|((?:\\[{}|\\]|[^{}|])+)|(.)", re.DOTALL)
_CHOICE = re.compile(r"((?:\\.|[^|\\])+)\?((?:\\.|[^|\\?])*)\|((?:\\.|[^|\\])*)", re.DOTALL)
_ESCAPED = re.compile(r"\\([{}|\\])")


@dataclass(frozen=True, slots=True)
class Slot:
    column: str | None = None
    choice: tuple[str, str] | None = None
    """The words for a true and a false cell."""


Parts = tuple[str | Slot, ...]


def escape(text: str) -> str:
    return re.sub(r"[{}|\\]", r"\\\g<0>", text)


def reference(column: str) -> str:
    """The slot that stands for this column in a template."""
    return f"{{{escape(column)}}}"


@lru_cache(maxsize=8192)
def parse(text: str) -> tuple[Parts, ...]:
    """The sides of a phrase or template: two for a flag, else one. Raises ValueError for a stray brace."""
    sides: list[list[str | Slot]] = [[]]
    for token in _TOKEN.finditer(text):
        slot, words, stray = token.groups()
        if slot is not None:
            sides[-1].append(_slot(slot))
        elif words is not None:
            sides[-1].append(_unescape(words))
        elif stray == "|":
            sides.append([])
        else:
            raise ValueError(f"has a {stray} with no partner. Close it, or write \\{stray} for the sign itself")
    return tuple(_trimmed(side) for side in sides)


def references(text: str) -> list[str]:
    """The columns that a phrase or template names, each once."""
    slots = (part for side in parse(text) for part in side if isinstance(part, Slot))
    return list(dict.fromkeys(slot.column for slot in slots if slot.column is not None))


def phrase_fault(phrase: str) -> str | None:
    """What is wrong with a column's phrase, as the end of a sentence about it."""
    if fault := _syntax_fault(phrase):
        return fault
    sides = parse(phrase)
    own = [side.count(Slot()) for side in sides]
    if own == [1] or (own == [0, 0] and all(sides)):
        return None
    return 'needs exactly one {} for the cell, or else two sides for a yes/no column, as in "is open|is closed"'


def template_fault(template: str) -> str | None:
    if fault := _syntax_fault(template):
        return fault
    sides = parse(template)
    if len(sides) > 1:
        return "has a | outside braces. Write {Column?if yes|if no}, or \\| for the sign itself"
    if Slot() in sides[0]:
        return "has an empty {}. Name the column, as in {Price}"
    return None if sides[0] else "is empty. Write some words, or delete it"


def _syntax_fault(text: str) -> str | None:
    if re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text):
        return "has a line break or a control character. Keep it to one line of text"
    try:
        parse(text)
    except ValueError as error:
        return str(error)
    return None


def _slot(inside: str) -> Slot:
    if choice := _CHOICE.fullmatch(inside):
        column, yes, no = map(_unescape, choice.groups())
        return Slot(column, (yes, no))
    return Slot(_unescape(inside) or None)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)


def _trimmed(side: list[str | Slot]) -> Parts:
    if side and isinstance(side[0], str):
        side[0] = side[0].lstrip()
    if side and isinstance(side[-1], str):
        side[-1] = side[-1].rstrip()
    return tuple(part for part in side if part)
