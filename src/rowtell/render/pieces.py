"""A sentence before its cells are known: words, and holes for cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rowtell.english import after_one
from rowtell.render.cell_states import ONE, STOP, VOWEL

ARTICLE_BEFORE = re.compile(r"\b([Aa])n?( [\"'“‘($€£]?)$")


@dataclass(frozen=True, slots=True)
class Hole:
    column: str
    source: str


@dataclass(frozen=True, slots=True)
class FlagWords:
    """Words that state a flag."""

    column: str
    source: str
    text: str


Piece = str | Hole | FlagWords
Pieces = list[Piece]


def listed(items: Sequence[Pieces], conjunction: str = "and", last_comma: bool = False) -> Pieces:
    pieces: Pieces = []
    for index, item in enumerate(items):
        if index:
            is_last = index == len(items) - 1
            pieces.append(f"{',' if last_comma else ''} {conjunction} " if is_last else ", ")
        pieces += item
    return pieces


def merged(pieces: Iterable[Piece]) -> Pieces:
    """The same pieces, with neighbouring words made one."""
    result: Pieces = []
    for piece in pieces:
        if isinstance(piece, str) and result and isinstance(result[-1], str):
            result[-1] += piece
        elif piece:
            result.append(piece)
    return result


def agreed(pieces: Pieces, states: Mapping[str, int]) -> Pieces:
    """The pieces with each article and count noun made to agree with its cell."""
    pieces = merged(pieces)
    for index, piece in enumerate(pieces):
        if not isinstance(piece, Hole):
            continue
        state = states[piece.column]
        before = pieces[index - 1] if index else None
        after = pieces[index + 1] if index + 1 < len(pieces) else None
        if isinstance(before, str) and (found := ARTICLE_BEFORE.search(before)) and _is_article(found):
            pieces[index - 1] = f"{before[: found.start()]}{found[1]}{'n' if state & VOWEL else ''}{found[2]}"
        elif state & ONE and isinstance(after, str):
            pieces[index + 1] = after_one(after)
    return pieces


def _is_article(found: re.Match[str]) -> bool:
    """A capital A after another word is a name, as in "vitamin A"."""
    return found[1] == "a" or not re.search(r"[\w,] $", found.string[: found.start()])


def finished(pieces: Pieces, states: Mapping[str, int]) -> Pieces:
    """With a capital first, unless a cell is first, and one full stop last."""
    pieces = merged(pieces)
    if isinstance(pieces[0], str):
        pieces[0] = pieces[0][0].upper() + pieces[0][1:]
    last = pieces[-2] if pieces[-1] == '"' and len(pieces) > 1 else pieces[-1]
    if isinstance(last, Hole):
        is_closed = bool(states[last.column] & STOP)
    else:
        is_closed = (last if isinstance(last, str) else last.text).rstrip('"').endswith((".", "!", "?"))
    return pieces if is_closed else merged([*pieces, "."])
