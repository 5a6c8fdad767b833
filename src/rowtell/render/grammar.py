"""Finish a sentence whose cells are not yet known: close the gaps of dropped parts, and make English agree.

The sentence comes with control characters, which no plan can hold, where its parts meet. Only those places are changed.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from rowtell.english import after_one, is_plural, noun_phrase, takes_an
from rowtell.render.formats import capitalised

HOLE, OPEN, CLOSE, GAP, SEAM = "\x01\x02\x03\x04\x05"
"""A cell; the start and end of the words for a yes or no; where a part dropped; where two parts meet."""

STOPS = (".", "!", "?", "。")
_UNSEEN = "[\x02-\x05]*"
_AT_A_GAP = f"[\x02\x03\x05]*{GAP}{_UNSEEN}"
_ARTICLE = re.compile(rf"(?<![\w/&'’.{HOLE}-])([Aa])n?({_UNSEEN} {_UNSEEN}[\"'“‘($€£]?{_UNSEEN})(?=[\w{HOLE}])")

Ask = Callable[[int, str], bool]
"""Whether the cell in the hole of this number starts with a "vowel", is "one", or ends in a "stop"."""


def closed_up(text: str) -> str:
    """Remove the space or comma that a dropped part leaves over. What comes first by a drop gets a capital."""
    text = re.sub(f" ({_AT_A_GAP})(?=[ .,;:!?)]|$)", r"\1", text)
    text = re.sub(f"[,;]({_AT_A_GAP})(?=[.,;:!?]|$)", r"\1", text)
    if start := re.match(f"(?:{_AT_A_GAP}[ ,;]*)+", text):
        return re.sub("[ ,;]", "", start[0]) + with_capital(text[start.end() :])
    return text


def with_capital(text: str) -> str:
    words = text.lstrip(OPEN + CLOSE + GAP + SEAM)
    return text[: len(text) - len(words)] + capitalised(words)


def agreed(text: str, ask: Ask) -> str:
    """ "A" or "an" agrees with what follows it, and a plural with a count of 1."""

    def article(found: re.Match[str]) -> str:
        before, after = visible(text[: found.start()]), text[found.end() :]
        is_name = found[1] == "A" and re.search(f"[\\w,{HOLE}] $", before)  # as in "vitamin A"
        if is_name or not (after[0] == HOLE or re.search("[\x02-\x05]", found[2])):
            return found[0]
        is_vowel = ask(before.count(HOLE), "vowel") if after[0] == HOLE else takes_an(after)
        return f"{found[1]}{'n' if is_vowel else ''}{found[2]}"

    runs = _ARTICLE.sub(article, text).replace(GAP, "").split(HOLE)
    for hole, run in enumerate(runs[1:]):
        words = re.split("[\x02-\x05]", run)[0]
        has_article = re.search(r"\b[Aa]n? \W?$", visible(runs[hole]))  # "a 1 star hotel"
        if not has_article and _may_count(words) and ask(hole, "one"):
            runs[hole + 1] = after_one(words) + run[len(words) :]
    return HOLE.join(runs)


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
    if re.search("[.!?][\x02-\x05]+\\.$", text):
        return text[:-1]
    if text.endswith(".") and seen.endswith(f"{HOLE}.") and ask(text.count(HOLE) - 1, "stop"):
        return text[:-1]
    return text


def visible(text: str) -> str:
    return re.sub("[\x02-\x05]", "", text)
