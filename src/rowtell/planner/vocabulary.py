"""The word lists behind planning, loaded on first use."""

import gzip
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from rowtell.english import english_words, is_plural, singular

DATA = Path(__file__).with_name("data")
WORD_CLASSES = DATA / "word_classes.txt.gz"


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str, file: str = "words") -> frozenset[str]:
    return frozenset(data_file(file)[name].split())


@cache
def common_words() -> frozenset[str]:
    """The lower-case words that are common in headers."""
    return frozenset((DATA / "common_words.txt").read_text(encoding="utf-8").split())


def word_class(word: str) -> str | None:
    """ "adjective", or a noun's class: person, animal, thing, place, group, stuff, measure, event or idea."""
    classes, word = _word_classes(), word.lower()
    guess = "adjective" if len(word) > 6 and word.endswith(("able", "ible", "less")) else None
    guess = "measure" if len(word) > 9 and word.endswith(("bility", "ness")) else guess
    found = classes.get(singular(word)) or classes.get(word) or classes.get(word.rpartition("-")[2], guess)
    return "idea" if found == "adjective" and is_plural(word) else found


@cache
def _word_classes() -> dict[str, str]:
    lines = [line.split() for line in gzip.decompress(WORD_CLASSES.read_bytes()).decode().splitlines()]
    lines += [[name, *words.split()] for name, words in data_file("words")["classes"].items()]
    return {word: name for name, *words in lines for word in words}


def is_word(word: str) -> bool:
    """Whether this lower-case text is an ordinary English word."""
    listed = word in common_words() or word in english_words()
    return listed and word not in word_list("ambiguous", "abbreviations")


def is_proper(word: str) -> bool:
    """Whether this lower-case text is only ever a name: "spanish", "vietnam"."""
    return word.capitalize() in english_words() and not is_word(word)


def spelled_out(word: str) -> str | None:
    return data_file("abbreviations")["certain"].get(word)


@cache
def unit_spellings() -> dict[str, str]:
    """Each sure spelling of a unit, with the unit as a phrase writes it."""
    units = data_file("units")["units"]
    spellings = {spelling: unit for unit, others in units.items() for spelling in others.split()}
    return spellings | {unit.lower(): unit for unit in units if not unit.isalpha()}


@cache
def cued_units() -> list[tuple[frozenset[str], dict[str, str]]]:
    return [(frozenset(group["cues"].split()), group["units"]) for group in data_file("units")["cued"]]
