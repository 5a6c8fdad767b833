"""What a row is: the evidence of a header, of the table's names, and of its headers together."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath

from rowtell.english import PREPOSITIONS, is_plural, singular
from rowtell.planner.builtin.headers import is_headed, is_known, is_noun
from rowtell.planner.column import Column
from rowtell.planner.profile import Profile
from rowtell.planner.splitting import split_words
from rowtell.planner.vocabulary import common_words, data_file, word_class, word_list

UNKNOWN = "entry"
HAPPENINGS = frozenset({"deal", "event", "line"})
"""The classes of row that a number or a time picks out, and not a name."""

_NAMING_WORDS = ("name", "title", "id", "identifier", "number", "key", "code", "reference", "ref", "tag")


def class_of(noun: str) -> str | None:
    words = noun.lower().split() or [""]
    if len(words) > 1 and words[-1] in ("line", "item", "detail") and _classes().get(words[-2]) == "deal":
        return "line"
    found = word_class(words[-1])
    return _classes().get(words[-1]) or (found if found in ("person", "animal") else None)


@cache
def _classes() -> dict[str, str]:
    return {noun: name for name, nouns in data_file("nouns")["classes"].items() for noun in nouns.split()}


def header_noun(column: Column) -> str | None:
    """What a column names: a team, for "team", "team name" and "team_id"."""
    words = [word for word in column.header.lower_words if word not in ("unique", *word_list("everyday"))]
    words = words[2:] if words[:2] == ["name", "of"] else words
    is_bare = not words or words[-1] not in _NAMING_WORDS
    while words and words[-1] in _NAMING_WORDS:
        words.pop()
    if not 0 < len(words) <= 3 or not all(word.isalpha() and is_known(word) for word in words):
        return None
    if words[-1] in word_list("no_nouns", "nouns") or not (PREPOSITIONS | {"and", "or"}).isdisjoint(words):
        return None
    noun = " ".join((*words[:-1], singular(words[-1])))
    is_concrete = word_class(words[-1]) in ("thing", "place", "group") if is_bare else is_noun(words[-1])
    is_short = len(words[-1]) <= 3 and words[-1] not in common_words() and words[-1] not in _classes()
    return spelled(noun) if (class_of(noun) or is_concrete) and not is_short else None


def titled_noun(profile: Profile) -> str | None:
    """From a caption, sheet or file that is called after its rows: "List of lighthouses", "store_data.csv"."""
    for words, rest in _titles(profile):
        noun = singular(words[-1])
        # A singular, as in "crime.csv", is as often the table's topic, unless its rows have names.
        own = "name, title, first name" + ", id" * (class_of(noun) in ("person", "animal", *HAPPENINGS))
        are_listed = any(is_headed(column, own) or header_noun(column) == noun for column in profile.columns)
        types = (c.few_values for c in profile.columns if c.label == "type" and not c.is_constant)
        is_mixed = any(noun == value.lower() for values in types for value in values)
        is_sure = is_plural(words[-1]) or (noun in _classes() and are_listed and noun not in ("place", "event"))
        if class_of(noun) in ("person", "animal") and not are_listed:  # a row may be a pair, a herd or a year of them
            is_sure &= any(c.kind != "index" and c.header.has("of_one_being") for c in profile.columns)
            is_sure &= noun not in word_list("young", "nouns")
        is_counted = any(c.is_measure and singular(c.header.head) == noun != c.label for c in profile.columns)
        is_counted |= words[-1] in word_list("titled_measures") and not are_listed  # "sales.csv" may hold totals
        is_keyed = any(is_headed(c, f"id, {noun} id") and c.is_unique for c in profile.columns[:1])
        is_thing = is_keyed and is_plural(words[-1]) and word_class(noun) in ("thing", "place", "group")
        if (class_of(noun) or is_thing) and is_sure and not (is_counted or is_mixed or rest & {"by", "per"}):
            return spelled(noun)
    return None


def titled_event(profile: Profile) -> str | None:
    """What happened to the one that each row names: a suspension, in "suspensions.csv"."""
    for words, rest in _titles(profile):
        is_event = word_class(words[-1]) == "event" or class_of(singular(words[-1])) in HAPPENINGS
        is_tallied = rest & {"by", "per"} or _words(profile) & {*word_list("tallies"), singular(words[-1])}
        if is_event and is_plural(words[-1]) and not is_tallied:
            return singular(words[-1])
    return None


def titled_measure(profile: Profile) -> tuple[str, ...]:
    """What a bare "value" is of, in "electricity consumption by state.csv"."""
    whole = (words for words, rest in _titles(profile) if rest <= {"by"})  # "GDP per head" is no GDP
    titles = (words for words in whole if words[-1].lower() in word_list("titled_measures"))
    return tuple(next((w for w in titles if all(map(is_known, w)) and w[-1].lower() not in _words(profile)), ()))


def _titles(profile: Profile) -> Iterator[tuple[list[str], frozenset[str]]]:
    """The words of each title up to a preposition, and the prepositions that follow."""
    for title in filter(None, (profile.caption, profile.sheet, profile.file and PurePath(profile.file).stem)):
        text = re.sub(r"(?i)^.*?\b(?:list|table) of ", "", re.sub(r"[-_]|\(.*", " ", title[:200]))
        every = [word for word in split_words(text) if word[0].isalpha()]
        words = every[: next((at for at, word in enumerate(every) if word in PREPOSITIONS), None)]
        while words and words[-1].lower() in word_list("packaging", "nouns") and (words[1:] or not class_of(words[0])):
            words.pop()
        if words and not re.search(f"[a-z]{re.escape(words[-1])}", text):  # a "shipowner" is no mere owner
            yield words, PREPOSITIONS.intersection(every)


def _words(profile: Profile) -> set[str]:
    return {form for column in profile.columns for word in column.header.lower_words for form in (word, singular(word))}


def spelled(noun: str) -> str:
    return data_file("nouns")["spelled"].get(noun, noun)


def cued_noun(profile: Profile) -> str | None:
    words = _words(profile)
    counts = {}
    for noun, cues in data_file("nouns")["cues"].items():
        strong, weak = (len(words.intersection(side.split())) for side in cues.split("|"))
        if strong and 2 * strong + weak >= 5:
            counts[noun] = 2 * strong + weak
    has_adults = any(c.label.lower() == "age" and c.is_count and max([0, *c.numbers]) > 17 for c in profile.columns)
    if has_adults and words & {"sex", "gender"} and words.isdisjoint(word_list("of_animals")):
        counts.setdefault("person", 3)
    if any(noun != "product" and class_of(noun) in ("product", "work", "vehicle") for noun in counts):
        counts.pop("product", None)  # a bike is a product too
    if not words.isdisjoint(word_list("tallies")):  # each row sums up many
        counts = {noun: count for noun, count in counts.items() if class_of(noun) not in ("person", "animal")}
    return max(counts, key=counts.__getitem__, default=None)
