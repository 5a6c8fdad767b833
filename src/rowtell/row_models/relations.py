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
from rowtell.english import is_past, singular
from rowtell.style.row import spaced
from rowtell.style.words import is_content, tokens
from rowtell.train.row_model import RowText

_DATA = tomllib.loads(Path(__file__).with_name("relations.toml").read_text(encoding="utf-8"))
_EMPTY_WORDS, _NAMING, _NOT_AGENTS = (frozenset(_DATA[key].split()) for key in ("empty", "naming", "not_agents"))
_MEANINGS = [{key: frozenset(words.split()) for key, words in meaning.items()} for meaning in _DATA["meanings"]]
_ARTICLES = ("a", "an", "the")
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
        # In "the height of Ben Nevis is 1,345", the words before the subject belong to the cell after it.
        before = _clause(reversed([*carried, *gaps[at]]))[::-1]
        carried = before if before[-1:] == ["of"] or not before or span.column is None else []
        if span.column is None:
            has_caption = True
            continue
        header, is_figure = _header(span.column), is_number(cell)
        is_beside = at > 0 and not is_figure and not any(word[0].isalnum() for word in gaps[at])
        if is_beside or _is_introduced(header, before, _clause(gaps[at + 1]), is_figure):
            continue
        if is_figure or has_subject or (has_caption and not header.is_naming):
            return False
        has_subject, carried = True, before
    return True


def _is_introduced(header: _Header, before: Sequence[str], after: Sequence[str], is_figure: bool) -> bool:
    lead = next((word for word in reversed(before) if word not in _ARTICLES), "")
    if lead in header.leads or ("the" in header.leads and before[-1:] == ["the"]):
        return True
    said_before, said_after = ([word for word in side if header.says(word)] for side in (before, after))
    if header.is_agent and not is_figure:  # "A directed B", or "B was directed by A"
        is_passive = lead == "by" or not any(is_past(word) or word in header.words for word in said_before)
        return bool((said_before and is_passive) or (said_after and "by" not in after))
    # A verb after a text belongs to the next cell: "Oslo lives in Ada" does not say where Ada lives.
    return bool(said_before) or any(is_figure or not (is_past(word) or word in header.words) for word in said_after)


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
    own_leads = {"by"} & set(tokens(name))
    return _Header(frozenset(map(_stem, words)), others, leads | own_leads, is_agent, bool(words & _NAMING))


def _stem(word: str) -> str:
    return _ENDING.sub("", singular(word))
