"""Match headers against the lists of them in the data files, and judge how far a header is understood."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product

from rowtell.english import PREPOSITIONS, is_past, singular
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import common_words, is_proper, is_word, unit_spellings, word_class, word_list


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
        return lower in PREPOSITIONS or lower in ("and", "or", "no", "is") or (word in common_words() and len(word) > 2)
    return is_word(re.sub(r"['’]s?$", "", lower)) or is_proper(lower) or word_class(lower) is not None


def is_understood(column: Column) -> bool:
    """Whether its header is English words, less one at most that only narrows the rest: "hindfoot length"."""
    words = column.header.words
    words = words[: words.index("(", 1)] if "(" in words[1:] else words
    unknown = [word for word in words if not is_known(word)]
    if unknown:
        word = unknown[0]
        is_narrowing = word.lower() != column.header.head and (word.isupper() or (len(word) > 2 and word[1:].islower()))
        return (len(unknown) == 1 and is_narrowing and is_noun(column.header.head)) or 5 * len(unknown) <= len(words)
    is_numbered = len(words) == 2 and words[0] in ("column", "unnamed", "field", "var") and words[1].isdigit()
    return not is_numbered and not PREPOSITIONS.issuperset(words)


def is_noun(word: str) -> bool:
    return word_class(word) not in (None, "adjective") or singular(word.lower()) in word_list(
        "acronyms", "abbreviations"
    )


def is_participle(word: str) -> bool:
    return word in word_list("participles") or (is_past(word) and is_word(word) and not is_noun(word))


def is_foreign(columns: Sequence[Column]) -> bool:
    """Whether the headers are in another language, so that one which looks English may mean something else."""
    words = [word for column in columns for word in column.header.words if len(word) > 4 and word.isalpha()]
    return len(words) > 1 and 2 * sum(map(is_known, words)) < len(words)
