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
_WORD_AFTER = re.compile(
    r"[ \u00a0\u202f-]?(?:(?P<scale>thousand|million|billion) )?(?:(?:square|cubic|metric|nautical|US|degrees) (?=\w))?"
    r"(?P<word>[^\s,.;:)'’-]+)?(?P<more>-\w)?"
)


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
    if run.after and (found := _WORD_AFTER.match(run.text.replace("per cent", "percent"))):
        scale, word = found["scale"], found["word"] or ""
        # "T-shirts" and "second-half goals" are no units, but "a 5-mile-long road" has one.
        is_compound = found["more"] and not run.text.startswith("-")
        is_initial = len(word) == 1 and word.isupper() and run.text.startswith(" ")
        said = [scale, *(() if is_compound or is_initial else tokens(word))]
        yield from ((run.after, word) for word in said if word and units_named(word))


def units_named(word: str) -> set[str]:
    return {unit for unit, (spellings, _) in _units().items() if word in spellings}


def units_given(text: str) -> set[str]:
    """The units that a header or caption names or implies."""
    words = {*tokens(text), *re.findall(r"[^\W_]+", text.lower())}
    return {unit for unit, (spellings, hints) in _units().items() if words & (spellings | hints)}


def units_run_in(header: str) -> set[str]:
    """The units at either end of a header whose words run together, as in "hoursworked". Never a currency."""
    words = tokens(header)
    return {
        unit
        for unit, (spellings, hints) in _units().items()
        for spelling in spellings | hints
        if unit not in _data()["currencies"] and (len(spelling) > 2 or spelling in ("kg", "km", "cm"))
        if any(word.startswith(spelling) or word.endswith(spelling) for word in words)
    }


def currencies_in(text: str) -> set[str]:
    return units_given(text) & _data()["currencies"].keys()


@cache
def _units() -> dict[str, tuple[set[str], set[str]]]:
    sides = {unit: words.partition("|") for unit, words in (_data()["currencies"] | _data()["units"]).items()}
    return {unit: (set(spellings.split()), set(hints.split())) for unit, (spellings, _, hints) in sides.items()}


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
