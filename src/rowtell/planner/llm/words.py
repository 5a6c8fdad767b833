"""The words that a template adds to its cells, and the units among them."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rowtell.plans.template import Cell, Choice, Items, Optional, Parts

_TOKEN = re.compile(r"°[CFcf]\b|[$€£¥₹¢%°]|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_SIGN_BEFORE = re.compile(r"([$€£¥₹]|\b[A-Z]{3}) ?$")
_WORDS_AFTER = re.compile(r"[ \u00a0\u202f-]?(?:(?:square|cubic|metric|nautical|US|U\.S\.|degrees) )?[^\s,.;:)]*")


@dataclass(frozen=True)
class Run:
    """Some fixed words."""

    text: str
    after: str | None
    before: str | None
    """The columns whose cells stand next to the words."""
    choosers: tuple[str, ...]
    """The columns that decide whether the words are said."""


def runs(parts: Parts, own: str | None = None, choosers: tuple[str, ...] = ()) -> Iterator[Run]:
    """`own` is the column of a phrase's {}."""

    def cell_at(at: int) -> str | None:
        part = parts[at] if 0 <= at < len(parts) else None
        return part.column or own if isinstance(part, Cell) else None

    for at, part in enumerate(parts):
        match part:
            case str():
                yield Run(part, cell_at(at - 1), cell_at(at + 1), choosers)
            case Optional(inside):
                yield from runs(inside, own, choosers)
            case Choice(column, yes, no):
                # In "{Days} {Days#day|days}", the side stands next to the cell.
                lead = parts[at - 2 : at - 1] if at > 1 and parts[at - 1] == " " and cell_at(at - 2) else ()
                for side in (yes, no):
                    yield from runs((*lead, *side), own, (*choosers, column or own or ""))
            case Items(_, items):
                for item in items:
                    yield from runs(item, own, choosers)


def tokens(text: str) -> list[str]:
    """Words, numbers and the signs of units, in lower case. "NetWt_kg" has three."""
    return [token.lower() for token in _TOKEN.findall(text)]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_data()[name].split())


def units_said(run: Run) -> Iterator[tuple[str, str]]:
    """Each unit that these words give to a cell, as the cell's column and the unit's spelling."""
    if run.before and (sign := _SIGN_BEFORE.search(run.text)) and currencies_in(sign[1]):
        yield run.before, sign[1].lower()
    if run.after and (words := _WORDS_AFTER.match(run.text)) and not run.text.startswith(("'", "’")):
        said = [word for word in tokens(words[0].replace("U.S.", "")) if units_named(word)]
        is_scaled = bool(said) and not units_named(said[0]).isdisjoint(("thousand", "million", "billion"))
        said += [word for word in tokens(run.text[words.end() :])[:1] if is_scaled and units_named(word)]
        yield from ((run.after, word) for word in said)


def units_named(word: str) -> set[str]:
    return {unit for unit, (spellings, _) in _units().items() if word in spellings}


def units_given(text: str) -> set[str]:
    """The units that a header or caption names or implies."""
    words = {*tokens(text), *re.findall(r"[^\W_]+", text.lower())}
    return {unit for unit, (spellings, hints) in _units().items() if words & (spellings | hints)}


def currencies_in(text: str) -> set[str]:
    return units_given(text) & _data()["currencies"].keys()


@cache
def _units() -> dict[str, tuple[set[str], set[str]]]:
    sides = {unit: words.partition("|") for unit, words in (_data()["currencies"] | _data()["units"]).items()}
    return {unit: (set(spellings.split()), set(hints.split())) for unit, (spellings, _, hints) in sides.items()}


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
