"""Whether a text says of each cell only what its header says.

A model for any table copies true cells, but chooses the words between them from habit: "Ajax was founded in 1995",
where the header is Season. This check compares those words with the headers. It asks for support, so it also
refuses true texts that say more than their headers do.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from rowtell.cells import is_number
from rowtell.description import Span
from rowtell.english import PREPOSITIONS, is_past, singular
from rowtell.style.row import spaced
from rowtell.style.words import is_content, tokens
from rowtell.train.row_model import RowText

_DATA = tomllib.loads(Path(__file__).with_name("relations.toml").read_text(encoding="utf-8"))
_EMPTY_WORDS, _NAMING, _NOT_AGENTS = (frozenset(_DATA[key].split()) for key in ("empty", "naming", "not_agents"))
_MEANINGS = [{key: frozenset(words.split()) for key, words in meaning.items()} for meaning in _DATA["meanings"]]
_ARTICLES = ("a", "an", "the")
_COPULAS = ("is", "was", "are", "were")
_ENDS_A_CLAUSE = (",", ";", ".", "and", "but")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ers?|ors?|ings?|ed|es?|s)$")


@dataclass(frozen=True)
class _Header:
    stems: frozenset[str]
    words: frozenset[str]
    """Other words for what it says, as "lives" is for Home."""
    leads: frozenset[str]
    """The small words that are enough before its cell, as "in" is for Year."""
    is_agent: bool
    """Whether it names who did something, as Director does."""
    is_naming: bool
    is_time: bool

    def says(self, word: str) -> bool:
        return _stem(word) in self.stems or word in self.words


def follows_headers(written: RowText, caption: Sequence[str] = ()) -> bool:
    text = written.text
    spans = [span for span in written.spans if span.kind != "header"]
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    gaps = [tokens(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not any(word[0].isalnum() for gap in gaps for word in gap):  # bare cells state no relation
        return True
    headers = [_header(span.column) for span in spans if span.column is not None]
    free = _EMPTY_WORDS.union(*map(tokens, caption))
    claims = (word for gap in gaps for word in gap if is_content(word) and word not in free)
    if not headers or not all(any(header.says(word) for header in headers) for word in claims):
        return False
    return _each_cell_has_its_words(spans, [text[span.start : span.end] for span in spans], gaps)


def _each_cell_has_its_words(spans: Sequence[Span], cells: Sequence[str], gaps: Sequence[list[str]]) -> bool:
    """Only what the text is about may stand with no word of its header beside it."""
    carried: list[str] = []
    has_subject, has_caption = False, False
    for at, (span, cell) in enumerate(zip(spans, cells, strict=True)):
        before, after = _clause(reversed([*carried, *gaps[at]]))[::-1], _clause(gaps[at + 1])
        # In "the height of Ben Nevis is 1,345", the words before the subject belong to the cell after it.
        is_owner = before[-1:] == ["of"] and len(after) == 1 and after[0] in _COPULAS
        carried = before if is_owner else []
        if span.column is None:
            has_caption = True
            continue
        header, is_figure = _header(span.column), is_number(cell)
        is_beside = at > 0 and not is_figure and not any(word[0].isalnum() for word in gaps[at])
        dates_the_next = header.is_time and at + 1 < len(spans) and not gaps[at + 1]
        if is_beside or dates_the_next or (not is_owner and _is_introduced(header, before, after, is_figure)):
            continue
        can_be_subject = not (is_figure or header.is_time) and (is_owner or _lead(before) not in PREPOSITIONS)
        if has_subject or not can_be_subject or (has_caption and not header.is_naming):
            return False
        has_subject = True
    return True


def _is_introduced(header: _Header, before: Sequence[str], after: Sequence[str], is_figure: bool) -> bool:
    if _lead(before) in header.leads:
        return True
    said_before = [word for word in before if header.says(word)]
    verbs = [word for word in (*before, *after) if header.says(word) and (is_past(word) or word in header.words)]
    if header.is_agent and not is_figure and verbs:  # "A directed B", or "B was directed by A"
        return _lead(before) == "by" if said_before else "by" not in after
    if said_before:
        return True
    if is_figure:  # "7 goals", "3 years old"
        return any(header.says(word) and not is_past(word) for word in after[:2]) and after[0] not in _COPULAS
    # "The Ajax team", or "Ajax was the winner". A verb there belongs to the next cell: "Oslo lives in Ada".
    is_defined = len(after) > 2 and after[0] in _COPULAS and after[1] in _ARTICLES
    return any(header.says(word) and word not in verbs for word in (after[2:4] if is_defined else after[:1]))


def _lead(before: Sequence[str]) -> str:
    return next((word for word in reversed(before) if word not in _ARTICLES), "")


def _clause(words: Iterable[str]) -> list[str]:
    found = []
    for word in words:
        if word in _ENDS_A_CLAUSE:
            break
        found.append(word)
    return found


@lru_cache(maxsize=4096)
def _header(name: str) -> _Header:
    words = {singular(word) for word in tokens(spaced(name)) if is_content(word)}
    meanings = [meaning for meaning in _MEANINGS if words & meaning["headers"]]
    others, leads = (frozenset[str]().union(*(own.get(key, ()) for own in meanings)) for key in ("words", "leads"))
    is_agent = any(word.endswith(("er", "or", "ist")) and word not in _NOT_AGENTS for word in words)
    return _Header(frozenset(map(_stem, words)), others, leads, is_agent, bool(words & _NAMING), "during" in leads)


def _stem(word: str) -> str:
    return _ENDING.sub("", singular(word))
