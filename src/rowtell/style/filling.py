"""Put a row's cells into a draft's slots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from rowtell.english import after_one, is_plural, takes_an
from rowtell.style.draft import UNKNOWN, Draft
from rowtell.style.forms import restated
from rowtell.style.row import Row, Slot
from rowtell.style.style import Style
from rowtell.style.words import TOKEN, is_content, starts_sentence, tokens

Kind = Literal["cell", "part", "formatted", "flag"]

_ARTICLE = re.compile(r"(?:(?<![^ (])a|^A|(?<=[.!?] )A)n? $")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "`` ": '"', " ''": '"'}


@dataclass(frozen=True, slots=True)
class Use:
    """`text[start:end]` states `cell[cell_start:cell_end]`."""

    column: int
    start: int
    end: int
    kind: Kind
    cell_start: int
    cell_end: int


@dataclass(frozen=True)
class Sentence:
    text: str
    uses: tuple[Use, ...]


@dataclass(frozen=True)
class _Stretch:
    column: int
    start: int
    end: int


def fill(draft: Draft, row: Row, style: Style, tokenised: bool = False) -> Sentence:
    """With `tokenised`, the wording keeps the lower case and spaced punctuation of the papers' data."""
    text, uses = "", list[Use]()
    for piece in _stretches(draft, row, style):
        opening = not tokenised and starts_sentence(text)
        if isinstance(piece, str):
            wording = piece if tokenised or style.columns else _untokenised(piece, opening)
            if style.columns and uses and uses[-1].end == len(text):
                wording = _after_count(text, wording)
            text += wording.lstrip() if text[-1:] in ("", " ") else wording
            continue
        cell = row.cells[piece.column]
        exact = cell[piece.start : piece.end]
        value = restated(exact, style.form(piece.column)) if piece.start == 0 else exact
        if opening and style.columns and re.match(r"[a-z]+\b(?![\w.@/])", value):
            value = value[0].upper() + value[1:]
        if not tokenised and (found := _ARTICLE.search(text, uses[-1].end if uses else 0)):
            text = text[: found.start() + 1] + ("n " if takes_an(value) else " ")
        kind: Kind = "formatted" if value != exact else "cell" if exact == cell else "part"
        uses.append(Use(piece.column, len(text), len(text) + len(value), kind, piece.start, piece.end))
        text += value
    return Sentence(text.rstrip(), tuple(sorted([*uses, *_answers(text, uses, row, style)], key=lambda use: use.start)))


def _answers(text: str, uses: list[Use], row: Row, style: Style) -> Iterator[Use]:
    """The words between the cells that state a yes or a no."""
    edges = [0, *(edge for use in uses for edge in (use.start, use.end)), len(text)] if style.ties else []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        matches = list(TOKEN.finditer(text, start, end))
        stating: dict[int, list[re.Match[str]]] = {}
        for words in sorted([*zip(matches, strict=True), *pairwise(matches)], key=lambda words: words[0].start()):
            if (tie := style.ties.get(" ".join(word[0].lower() for word in words))) and tie.is_answer:
                stating.setdefault(tie.column, []).extend(word for word in words if is_content(word[0].lower()))
        done = start
        for column, found in stating.items():
            first, last = found[0].start(), max(word.end() for word in found)
            if first >= done:
                yield Use(column, first, done := last, "flag", 0, len(row.cells[column]))


def _after_count(text: str, wording: str) -> str:
    """After "has 1", " shelves" is " shelf". After a name like "Model 1", what follows is a verb."""
    is_one = re.search(r"(?:^|\b[a-z]+ |[,(] ?|[.!?] )(?:1|[Oo]ne)$", text)
    return after_one(wording) if is_one and is_plural(re.split(r"\W", wording.lstrip())[0]) else wording


def _stretches(draft: Draft, row: Row, style: Style) -> Iterator[str | _Stretch]:
    for piece in draft:
        if not isinstance(piece, Slot):
            yield from _with_parts(piece, row, style)
        elif piece != UNKNOWN:
            yield _Stretch(piece.column, 0, len(row.text(piece)))


def _with_parts(wording: str, row: Row, style: Style) -> Iterator[str | _Stretch]:
    """Where the wording spells out words of a cell, the cell's own characters take their place."""
    matches = list(TOKEN.finditer(wording))
    words = [match[0].lower() for match in matches]
    at = done = 0
    while at < len(words):
        word = words[at]
        length, stretch = _longest_run(words[at:], row) if word in row.cell_words and is_content(word) else (0, None)
        is_constant = f"{words[at - 1] if at else ''} {word}" in style.constants
        is_wording = length == 1 and word in style.words and not word[0].isdigit()
        if stretch and not is_constant and not is_wording:
            yield wording[done : matches[at].start()]
            yield stretch
            done = matches[at + length - 1].end()
        at += length or 1
    yield wording[done:]


def _longest_run(words: list[str], row: Row) -> tuple[int, _Stretch | None]:
    """The longest start of `words` that a cell holds, ending on a word that means something."""
    best: tuple[int, _Stretch | None] = (0, None)
    for column, cell in enumerate(row.cells):
        own = tokens(cell)
        for first in (at for at, word in enumerate(own) if word == words[0]):
            length = 0
            while length < len(words) and own[first + length : first + length + 1] == [words[length]]:
                length += 1
            while not is_content(words[length - 1]):
                length -= 1
            if length > best[0]:
                spans = [match.span() for match in TOKEN.finditer(cell)]
                best = length, _Stretch(column, spans[first][0], spans[first + length - 1][1])
    return best


def _untokenised(wording: str, opening: bool) -> str:
    for spelled, sign in _BRACKETS.items():
        wording = wording.replace(spelled, sign)
    wording = re.sub(r"(?<=[(\[$£€]) | (?=[.,;:!?)\]%]|'s\b|n't\b)", "", wording)
    return wording[:1].upper() + wording[1:] if opening else wording
