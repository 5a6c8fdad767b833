"""A sentence before its cells are known: words, and holes for cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rowtell.english import after_one, takes_an
from rowtell.render.cell_states import ONE, STOP, VOWEL

ARTICLE_BEFORE = re.compile(r"(?<![\w/&'’.-])([Aa])n?( [\"'“‘($€£]?)$")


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


def is_silent(piece: Piece) -> bool:
    return isinstance(piece, FlagWords) and not piece.text


def closed_up(pieces: Pieces) -> Pieces:
    """Close the gap that a choice of no words leaves, as in "a {Used?used|} umbrella". Its empty mark goes first."""
    words: Pieces = []
    for before, piece in zip(("", *pieces), pieces, strict=False):
        if is_silent(before) and isinstance(piece, str) and piece[0] in " .,;":
            if not words:
                piece = piece.lstrip(" ,;")
                piece = piece[:1].upper() + piece[1:]
            elif isinstance(words[-1], str):
                words[-1] = _with_article(words[-1], takes_an(piece)).removesuffix(" ")
        words = words if is_silent(piece) else merged([*words, piece])
    if pieces and is_silent(pieces[-1]) and words and isinstance(words[-1], str):
        words[-1] = words[-1].rstrip()
    return [*filter(is_silent, pieces), *merged(words)]


def agreed(pieces: Pieces, states: Mapping[str, int]) -> Pieces:
    """The pieces with each article and count noun made to agree with its cell."""
    pieces = merged(pieces)
    for index, piece in enumerate(pieces):
        if isinstance(piece, str) or is_silent(piece):
            continue
        before = pieces[index - 1] if index else None
        after = pieces[index + 1] if index + 1 < len(pieces) else None
        if isinstance(before, str) and _final_article(before):
            is_vowel = states[piece.column] & VOWEL if isinstance(piece, Hole) else takes_an(piece.text)
            pieces[index - 1] = _with_article(before, bool(is_vowel))
        elif isinstance(piece, Hole) and states[piece.column] & ONE and isinstance(after, str):
            pieces[index + 1] = after_one(after)
    return pieces


def _final_article(text: str) -> re.Match[str] | None:
    """A capital A after another word is a name, as in "vitamin A"."""
    found = ARTICLE_BEFORE.search(text)
    return found if found and (found[1] == "a" or not re.search(r"[\w,] $", text[: found.start()])) else None


def _with_article(text: str, before_vowel: bool) -> str:
    found = _final_article(text)
    return f"{text[: found.start()]}{found[1]}{'n' if before_vowel else ''}{found[2]}" if found else text


def finished(pieces: Pieces, states: Mapping[str, int]) -> Pieces:
    """With a capital first, unless a cell is first, and one full stop last."""
    pieces = merged(pieces)
    if isinstance(pieces[0], str) and not pieces[0][1:2].isupper():  # "iPhone 7" keeps its case
        pieces[0] = pieces[0][0].upper() + pieces[0][1:]
    last = pieces[-2] if pieces[-1] == '"' and len(pieces) > 1 else pieces[-1]
    if isinstance(last, Hole):
        is_closed = bool(states[last.column] & STOP)
    else:
        is_closed = (last if isinstance(last, str) else last.text).rstrip('"').endswith((".", "!", "?"))
    return pieces if is_closed else merged([*pieces, "."])
