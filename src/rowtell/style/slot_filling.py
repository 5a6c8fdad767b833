"""Put a row's cells into a draft's slots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rowtell.description import Span, SpanKind
from rowtell.english import takes_an
from rowtell.plans.template import CONTROL
from rowtell.render.grammar import HOLE, agreed
from rowtell.style.draft import UNKNOWN, Draft
from rowtell.style.restating import restated
from rowtell.style.row import CAPTION_HEADERS, Row, Slot
from rowtell.style.words import TOKEN, is_content, starts_sentence, tokens
from rowtell.style.writing_style import WritingStyle
from rowtell.train.row_model import RowText

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "`` ": '"', " ''": '"'}


@dataclass(frozen=True)
class _Stretch:
    column: int
    start: int
    end: int


def fill(draft: Draft, row: Row, style: WritingStyle, tokenised: bool = False) -> RowText:
    """With `tokenised`, the wording keeps the lower case and spaced punctuation of the papers' data."""
    runs, stretches, values = [""], list[_Stretch](), list[str]()
    for piece in _stretches(draft, row, style):
        before = (values[-1] if values else "") + runs[-1]
        opening = not tokenised and starts_sentence(before)
        if isinstance(piece, str):
            wording = CONTROL.sub("", piece if tokenised or style.columns else _untokenised(piece, opening))
            runs[-1] += wording.lstrip() if before[-1:] in ("", " ") else wording
            continue
        exact = row.cells[piece.column][piece.start : piece.end]
        value = restated(exact, style.form(piece.column)) if piece.start == 0 else exact
        if opening and style.columns and re.match(r"[a-z]+\b(?![\w.@/])", value):
            value = value[0].upper() + value[1:]
        runs, stretches, values = [*runs, ""], [*stretches, piece], [*values, value]
    text, *others = runs if tokenised else _agreeing(runs, values, counts=bool(style.columns))
    spans = []
    for stretch, value, run in zip(stretches, values, others, strict=True):
        spans.append(_span(stretch, value, len(text), row, style))
        text += value + run
    return RowText(text.rstrip(), tuple(sorted([*spans, *_answers(text, spans, style)], key=lambda span: span.start)))


def _agreeing(runs: Sequence[str], values: Sequence[str], counts: bool) -> list[str]:
    def ask(hole: int, test: str) -> bool:
        if test == "vowel":
            return takes_an(values[hole])
        # After a name like "Model 1", what follows is a verb.
        is_count = re.search(r"(?:^|\b[a-z]+ |[,(] ?|[.!?] )(?:1|[Oo]ne)$", runs[hole] + values[hole])
        return counts and bool(is_count)

    return agreed(HOLE.join(runs), ask).split(HOLE)


def _span(stretch: _Stretch, value: str, start: int, row: Row, style: WritingStyle) -> Span:
    cell, end = row.cells[stretch.column], start + len(value)
    if not style.columns and stretch.column < len(CAPTION_HEADERS):
        return Span(None, start, end, "caption", "row_model")
    kind: SpanKind = "formatted" if value != cell[stretch.start : stretch.end] else "cell" if value == cell else "part"
    within = (stretch.start, stretch.end) if kind == "part" else ()
    return Span(row.headers[stretch.column], start, end, kind, "row_model", *within)


def _answers(text: str, spans: Sequence[Span], style: WritingStyle) -> Iterator[Span]:
    """The words between the cells that state a yes or a no."""
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)] if style.ties else []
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
                yield Span(style.columns[column], first, done := last, "flag", "row_model")


def _stretches(draft: Draft, row: Row, style: WritingStyle) -> Iterator[str | _Stretch]:
    for piece in draft:
        if not isinstance(piece, Slot):
            yield from _with_parts(piece, row, style)
        elif piece != UNKNOWN:
            yield _Stretch(piece.column, 0, len(row.text(piece)))


def _with_parts(wording: str, row: Row, style: WritingStyle) -> Iterator[str | _Stretch]:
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
