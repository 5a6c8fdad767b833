"""Bring the data of an older plan up to the present format. What is malformed is left for the reader to name."""

import re
from typing import Any

from rowtell.plans.column import stamp
from rowtell.plans.template import Cell, Choice, Optional, Part, written

FORMAT_VERSION = 2

_TOKEN = re.compile(r"\{((?:\\[{}|\\]|\\(?![{}|\\])|[^{}\\])*)\}|((?:\\[{}|\\]|[^{}|])+)|(.)", re.DOTALL)
_CHOICE = re.compile(r"((?:\\.|[^|\\])+)\?((?:\\.|[^|\\?])*)\|((?:\\.|[^|\\])*)", re.DOTALL)


def from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has no optional parts, so its brackets are plain text."""
    data = data | {"version": 2, "opening": _wording(data.get("opening"))}
    if isinstance(data.get("sentences"), list):
        data["sentences"] = [_wording(sentence) for sentence in data["sentences"]]
    if isinstance(data.get("columns"), dict):
        data["columns"] = {name: _column(section) for name, section in data["columns"].items()}
    return data


def _column(section: Any) -> Any:
    if not isinstance(section, dict) or not isinstance(phrase := section.get("phrase"), str):
        return section
    section = section | {"phrase": _wording(phrase)}
    if isinstance(section.get("runners_up"), list):
        section["runners_up"] = [_wording(other) for other in section["runners_up"]]
    if section.get("stamp") == stamp(phrase):
        section["stamp"] = stamp(section["phrase"])
    return section


def _wording(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    sides: list[list[Part]] = [[]]
    for token in _TOKEN.finditer(text):
        slot, words, stray = token.groups()
        side = sides[-1]
        if stray == "|":
            sides.append([])
        elif stray:
            return text
        elif words:
            side.append(_unescaped(words))
        elif choice := _CHOICE.fullmatch(slot):
            column, yes, no = map(_unescaped, choice.groups())
            side.append(Choice(column, (yes,), (no,)))
        elif slot and side[-2:] == [Cell(), " "]:  # a unit's cell could be blank
            side[-1] = Optional((" ", Cell(_unescaped(slot))))
        else:
            side.append(Cell(_unescaped(slot) or None))
    return "|".join(written(tuple(side)) for side in sides)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([{}|\\])", r"\1", text)
