"""The word lists behind planning, loaded on first use."""

import gzip
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str, file: str = "words") -> frozenset[str]:
    return frozenset(data_file(file)[name].split())


@cache
def _english() -> frozenset[str]:
    return frozenset(gzip.decompress((DATA.parents[1] / "english_words.txt.gz").read_bytes()).decode().split())


@cache
def common_words() -> frozenset[str]:
    """The lower-case words that the corpus's phrases use."""
    return frozenset((DATA / "common_words.txt").read_text(encoding="utf-8").split())


def is_word(word: str) -> bool:
    """Whether this lower-case text is an ordinary English word."""
    listed = word in common_words() or word in _english()
    return listed and word not in word_list("ambiguous", "abbreviations")


def is_proper(word: str) -> bool:
    """Whether this lower-case text is only ever a name: "spanish", "vietnam"."""
    return word.capitalize() in _english() and not is_word(word)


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
