"""Match headers against the lists of them in the data files, and judge how far a header is understood."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product

from rowtell.english import PREPOSITIONS, is_past, is_plural, names_a_measure, singular
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import is_proper, is_word, unit_spellings, word_class, word_list


@cache
def spellings(listed: str) -> frozenset[str]:
    """Each header of a list such as "origin, start/from station"."""
    choices = ([word.split("/") if word != "/" else [word] for word in entry.split()] for entry in listed.split(", "))
    return frozenset(" ".join(words) for choice in choices for words in product(*choice))


def keys_of(column: Column, noun: str = "") -> list[str]:
    """The ways to look a header up, from the most exact."""
    words = list(column.header.lower_words)
    forms = [words, own_words(words, noun)]
    if column.is_moment:
        forms += [[word for word in form if word not in word_list("time_words")] for form in forms]
    elif column.kind == "text":
        forms += [form[:-1] for form in forms if form[1:] and form[-1] == "name"]
    elif column.is_measure:
        forms += [form[2:] for form in forms if form[:2] == ["number", "of"]]
    return list(dict.fromkeys(" ".join(form) for form in forms))


def is_headed(column: Column, listed: str, noun: str = "") -> bool:
    return not spellings(listed).isdisjoint(keys_of(column, noun))


def own_words(words: Sequence[str], noun: str) -> list[str]:
    """In a table of stores, "store type" is a type."""
    count = len(noun.split())
    rest = list(words[count:])
    repeats = [word.lower() for word in words[:count]] == noun.lower().split() and bool(rest)
    says_more = repeats and rest[0][0].isalpha() and rest[0] not in PREPOSITIONS and rest[0] not in ("count", "number")
    return rest if says_more else list(words)


def is_known(word: str) -> bool:
    """Whether a reader takes this word of a header at a glance."""
    lower = word.lower()
    if "-" in lower.strip("-"):
        return all(part in ("non", "pre", "sub", "e", "p") or is_known(part) for part in lower.split("-"))
    if not word[0].isalpha() or lower in unit_spellings() or word in word_list("short_words"):
        return True
    if lower in word_list("acronyms", "abbreviations") or (len(word) <= 3 and word.isupper()):
        return len(word) > 2 and lower in word_list("acronyms", "abbreviations")
    if len(word) <= 3:
        is_full = len(word) == 3 and word[1:].islower() and is_word(lower) and word_class(lower) is not None
        return is_full or lower in PREPOSITIONS or lower in word_list("joining_words")
    return is_word(re.sub(r"['’]s?$", "", lower)) or is_proper(lower) or word_class(lower) is not None


def is_understood(column: Column) -> bool:
    """Whether its header is English words, less one at most that only narrows the rest: "culmen length"."""
    words = column.header.words
    words = words[: next((at for at, word in enumerate(words) if at and word in ("(", "per")), None)]
    is_measure = column.is_measure and names_a_measure(column.header.head) and min(map(len, words)) > 1
    if unknown := [word for word in words if not is_known(word)]:
        is_narrowing = unknown[0].lower() != column.header.head and (_is_term(unknown[0]) or is_measure)
        return (len(unknown) == 1 and is_narrowing and is_noun(column.header.head)) or 6 * len(unknown) <= len(words)
    is_numbered = len(words) == 2 and words[0] in ("column", "unnamed", "field", "var") and words[1].isdigit()
    return not is_numbered and not (PREPOSITIONS | word_list("joining_words")).issuperset(words)


def _is_term(word: str) -> bool:
    """An acronym or a long word may be a specialist's. A short one is an abbreviation."""
    return len(word) > 2 if word.isupper() else len(word) > 5 and word[1:].islower()


def is_noun_phrase(words: Sequence[str]) -> bool:
    """Whether the words can follow "its": "date of sale" can, and "runs from" and "height 90" cannot."""
    for at, word in enumerate(words):
        if at and words[at + 1 : at + 2] != ["capita"] and (word in PREPOSITIONS or word == "("):
            return is_noun_phrase(words[:at]) and at < len(words) - 1
    *narrowing, head = words
    if narrowing and (is_participle(head) or (head.isdigit() and len(head) == 1)):
        return is_noun_phrase(narrowing)
    others = (w for w in narrowing if not w[0].isdigit() and w not in ("/", "and", "-", "per", "capita"))
    is_narrowed = all(not is_word(w) or _is_term(w) or word_class(w) or is_noun(w) for w in others)
    has_verb = any(is_plural(word) and is_participle(after) for word, after in pairwise(narrowing))
    is_headed_well = is_noun(head) or (bool(narrowing) and head in ("high", "low"))
    return is_headed_well and is_narrowed and not has_verb and "or" not in words and words[0] not in ("at", "in", "on")


def is_noun(word: str) -> bool:
    is_short = word in word_list("short_words") or singular(word.lower()) in word_list("acronyms", "abbreviations")
    return is_short or word_class(word) not in (None, "adjective")


def is_participle(word: str) -> bool:
    return word in word_list("participles") or (is_past(word) and is_word(word) and not is_noun(word))


def is_foreign(columns: Sequence[Column]) -> bool:
    """Whether the headers are in another language, so that one which looks English may mean something else."""
    words = [word for column in columns for word in column.header.words if len(word) > 3 and word.isalpha()]
    return len(words) > 1 and 2 * sum(map(is_known, words)) < len(words)
