"""Finish a sentence whose cells are not yet known: close the gaps of dropped parts, and make English agree.

The sentence comes with control characters, which no plan can hold, where its parts meet. Only those places are changed.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from rowtell.english import after_one, is_plural, noun_phrase, takes_an
from rowtell.language import LABELS
from rowtell.render.formats import capitalised

HOLE, OPEN, CLOSE, GAP, SEAM, ROW = "\x01\x02\x03\x04\x05\x06"
"""A cell; the start and end of the words for a yes or no; where a part dropped; where two parts meet; where the
row's name or pronoun starts, which `with_capitals_after_stops` removes first."""

STOPS = (".", "!", "?", "。")
_UNSEEN = "[\x02-\x05]*"
_AT_A_GAP = f"[\x02\x03\x05]*{GAP}{_UNSEEN}"
_MEETING = re.compile("[\x02-\x05]")
_NEAR = 80
_DASH = "[–—·/-]"
_ARTICLE = re.compile(rf"(?<![\w/&'’.{HOLE}-])([Aa])n?({_UNSEEN} {_UNSEEN}[\"'“‘($€£]?{_UNSEEN})(?=[\w{HOLE}])")

Ask = Callable[[int, str], bool]
"""Whether the cell in the hole of this number starts with a "vowel", is "one", or ends in a "stop"."""


def closed_up(text: str) -> str:
    """Remove the space or comma that a dropped part leaves over. What comes first by a drop gets a capital."""
    if GAP not in text:
        return text
    text = re.sub(f"(?<=\\()(?:{_AT_A_GAP}[ ,;]*)+", _unseen, text)
    text = re.sub(f'\\({_AT_A_GAP}\\)|(?<![^ ])["“]{_AT_A_GAP}["”]', _unseen, text)
    text = re.sub(f" ({_AT_A_GAP})(?=[ .,;:!?)]|$)", r"\1", text)
    text = re.sub(f"(?:[,;]| {_DASH})({_AT_A_GAP})(?=[.,;:!?)]| {_DASH}[ {GAP}]|$)", r"\1", text)
    if start := re.match(f"(?:{_AT_A_GAP}(?:[ ,;:]|{_DASH} )*)+", text):
        return _unseen(start) + with_capital(text[start.end() :])
    return text


def _unseen(found: re.Match[str]) -> str:
    return re.sub("[^\x02-\x05]", "", found[0])


def with_capitals_after_stops(text: str) -> str:
    """A template can hold two sentences, and the second can start with {@it}."""
    first, *rest = text.split(ROW)
    for words in rest:
        first += with_capital(words) if re.search(r"[.!?] +$", visible(first[-_NEAR:])) else words
    return first


def with_capital(text: str) -> str:
    words = text.lstrip(OPEN + CLOSE + GAP + SEAM)
    return text[: len(text) - len(words)] + capitalised(words)


def agreed(text: str, ask: Ask) -> str:
    """ "A" or "an" agrees with what follows it, and a plural with a count of 1."""

    def article(found: re.Match[str]) -> str:
        before, after = (
            visible(text[max(0, found.start() - _NEAR) : found.start()]),
            text[found.end() : found.end() + _NEAR],
        )
        is_name = found[1] == "A" and re.search(f"[\\w,{HOLE}] $", before)  # as in "vitamin A"
        if is_name or not (after[0] == HOLE or _MEETING.search(found[2])):
            return found[0]
        is_vowel = ask(text.count(HOLE, 0, found.start()), "vowel") if after[0] == HOLE else takes_an(after)
        return f"{found[1]}{'n' if is_vowel else ''}{found[2]}"

    runs = _ARTICLE.sub(article, text).replace(GAP, "").split(HOLE)
    for hole, run in enumerate(runs[1:]):
        words = _MEETING.split(run, 1)[0]
        if _may_count(words) and not _is_label(visible(runs[hole])) and ask(hole, "one"):
            runs[hole + 1] = after_one(words) + run[len(words) :]
    return HOLE.join(runs)


def _is_label(before: str) -> bool:
    """Whether a number after these words counts nothing: "a 1 star hotel", "Q1 sales", "$1 plus taxes"."""
    last = re.search(r"(\w+) \W?$", before[-_NEAR:])
    return bool(re.search(r"[\w.#$€£¥]$", before[-1:]) or (last and last[1].lower() in {"a", "an", *LABELS}))


@lru_cache(maxsize=4096)
def _may_count(words: str) -> bool:
    """A quick look, which spares most cells the question, and most runs the dictionary."""
    return words[:1] == " " and any(is_plural(word[0]) for word in noun_phrase(words))


def with_one_stop(text: str, ask: Ask, needs_stop: bool) -> str:
    """A cell or part that ends in a full stop ends its sentence too."""
    seen = visible(text).removesuffix('"') if needs_stop else visible(text)
    if needs_stop:
        is_closed = ask(text.count(HOLE) - 1, "stop") if seen.endswith(HOLE) else seen.endswith(STOPS)
        return text if is_closed else f"{text}."

    def stop(found: re.Match[str]) -> str:
        is_closed = ask(text.count(HOLE, 0, found.start()), "stop") if found[1] == HOLE else found[2]
        return found[0][:-1] if is_closed else found[0]

    return re.sub(f"([.!?{HOLE}])({_UNSEEN})\\.(?={_UNSEEN}(?: |$))", stop, text)


def visible(text: str) -> str:
    return text.replace(SEAM, "").replace(GAP, "").replace(OPEN, "").replace(CLOSE, "")
