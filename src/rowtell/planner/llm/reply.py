"""A model's reply: its schema, and from its text to the pieces of a plan. A bad piece spoils no other."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rowtell.errors import PlanError
from rowtell.planner.llm.request import Part
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.column import CASES
from rowtell.plans.reading import PRONOUNS
from rowtell.table import suggest_column

LONGEST_REPLY = 200_000
_MOST_SENTENCES, _MOST_STARTS = 60, 200
BRIEF = 0
"""The number of the brief sentence, among the others."""


def _record(**properties: Any) -> dict[str, Any]:
    """Strict servers take only fixed keys that are all required."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


_TEXT, _FLAG, _MAYBE_TEXT = {"type": "string"}, {"type": "boolean"}, {"type": ["string", "null"]}
_COLUMN_KEYS = {
    "label": _MAYBE_TEXT,
    "review": _FLAG,
    "values": _list_of(_record(cell=_TEXT, words=_TEXT)),
    "kind": {**_MAYBE_TEXT, "enum": ["code", "year", None]},
    "case": {**_MAYBE_TEXT, "enum": [*CASES, None]},
    **dict.fromkeys(("number_format", "date_format", "list"), _MAYBE_TEXT),
    **dict.fromkeys(("ordinal", "html", "quiet"), _FLAG),
}
SCHEMA = _record(
    noun=_TEXT,
    subject=_list_of(_TEXT),
    person=_FLAG,
    pronoun=_MAYBE_TEXT,
    computed=_list_of(_record(name=_TEXT, sql=_TEXT)),
    columns=_list_of(_record(name=_TEXT, **_COLUMN_KEYS)),
    sentences=_list_of(_TEXT),
    brief=_MAYBE_TEXT,
    skip=_list_of(_TEXT),
)


@dataclass(frozen=True)
class Fault:
    message: str
    """For the model and the user. It quotes no cell."""
    sentence: int | None = None
    column: str | None = None
    is_grave: bool = True
    """Whether the text could be false or incomplete, and not merely clumsy."""
    cells: tuple[str, ...] = ()


@dataclass
class Draft:
    """The pieces of one reply that are well formed."""

    plan: Plan
    """All but the sentences."""
    sentences: dict[int, str] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)


class NoPlanError(ValueError):
    """Its message is the end of a sentence about the reply."""


def read_reply(text: str, part: Part, taken: frozenset[str]) -> Draft:
    """`taken` holds the names that a computed column cannot have."""
    return _Reader(part, taken).read(_json_object(text))


def _json_object(text: str) -> dict[str, Any]:
    """The last object that has sentences, whatever fence, thinking or chat surrounds it."""
    if not text.strip():
        raise NoPlanError("is empty")
    if len(text) > LONGEST_REPLY:
        raise NoPlanError(f"is over {LONGEST_REPLY:,} characters long")
    faults: list[str] = []
    found, end = [], 0
    for start in list(re.finditer(r'\{\s*"\w+"\s*:', text))[-_MOST_STARTS * 50 :]:
        if start.start() < end or len(faults) > _MOST_STARTS:
            continue
        try:
            data, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            found += [data] if "sentences" in data else []
        except (ValueError, RecursionError) as error:
            faults.append(str(error))
    if found and isinstance(found[-1]["sentences"], list) and found[-1]["sentences"]:
        return found[-1]
    if faults and not found:
        raise NoPlanError(f"is cut off, or is not valid JSON ({faults[0]})")
    raise NoPlanError("holds no JSON object with a list of sentences")


class _Reader:
    def __init__(self, part: Part, taken: frozenset[str]) -> None:
        self._part, self._taken = part, taken
        self._faults: list[Fault] = []
        self._computed: dict[str, str] = {}

    def read(self, data: dict[str, Any]) -> Draft:
        for name, entry in _entries(data.get("computed"), "name"):
            self._compute(name, entry.get("sql") if isinstance(entry, dict) else entry)
        fields: dict[str, Any] = {}
        for key in ("noun", "subject", "person", "pronoun", "skip"):
            if data.get(key) and (piece := self._piece({key: data[key]})):
                fields[key] = getattr(piece, key)
        columns = {name: self._section(name, entry) for name, entry in _entries(data.get("columns"), "name")}
        sentences = dict(enumerate(data["sentences"][:_MOST_SENTENCES], 1))
        sentences |= {BRIEF: data["brief"]} if self._part.options.brief and data.get("brief") else {}
        plan = Plan(
            {name: section for name, section in columns.items() if section},
            language=self._part.options.language,
            computed=self._computed,
            **fields,
        )
        if plan.pronoun in PRONOUNS[1:3]:
            self._faults.append(Fault("`pronoun` gives every row one sex. Compute it from a column, or give null."))
            plan = replace(plan, pronoun=None)
        sound = {number: text for number, text in sentences.items() if self._is_sentence(number, text)}
        return Draft(plan, sound, self._faults)

    def _compute(self, name: str, sql: Any) -> None:
        if name in self._taken:
            self._faults.append(Fault(f"The computed column {name!r} needs another name."))
        elif piece := self._piece({"computed": {**self._computed, name: sql}}):
            if piece.inputs(name):
                self._computed[name] = sql
            else:
                self._faults.append(Fault(f"The computed column {name!r} uses no column. Delete it."))

    def _section(self, name: str, entry: Any) -> ColumnPlan | None:
        given = {key: entry[key] for key in _COLUMN_KEYS if entry.get(key)} if isinstance(entry, dict) else {}
        if "values" in given:
            pairs = _entries(given["values"], "cell")
            given["values"] = {cell: one.get("words") if isinstance(one, dict) else one for cell, one in pairs if cell}
        piece = self._piece({"columns": {name: given}}, column=name)
        return piece.columns[name] if piece else None

    def _is_sentence(self, number: int, text: Any) -> bool:
        if not isinstance(text, str):
            self._faults.append(Fault(f"{sentence_name(number)} must be a template in quotes.", number))
            return False
        return bool(self._piece({"sentences": [text]}, number))

    def _piece(self, data: dict[str, Any], sentence: int | None = None, column: str | None = None) -> Plan | None:
        """A plan of just these keys, if it is sound and names only what the model was shown."""
        start = {"version": 2, "language": self._part.options.language}
        try:
            piece = Plan.from_data(start | data, "")
        except PlanError as error:
            message = str(error).removeprefix(": ")
        else:
            known = [*self._part.names, *(() if {"skip", "subject"} & data.keys() else self._computed)]
            unknown = [(name, place) for name, place in piece.named_columns() if name not in known]
            if not unknown:
                return piece
            name, place = unknown[0]
            cure = "A choice needs a bar, as in {A?words|}." if "?" in name[:-1] else suggest_column(name, known)
            message = f"{place} names {name!r}, which is no column. {cure}"
        if sentence is not None:
            message = message.replace("sentence 1", sentence_name(sentence), 1)
        self._faults.append(Fault(message, sentence, column))
        return None


def sentence_name(number: int) -> str:
    return "The brief sentence" if number == BRIEF else f"Sentence {number}"


def _entries(given: Any, key: str) -> Iterator[tuple[str, Any]]:
    """The request asks for lists of records, and a plan's file has maps. Models write both."""
    if isinstance(given, dict):
        yield from given.items()
    elif isinstance(given, list):
        yield from ((str(entry[key]), entry) for entry in given if isinstance(entry, dict) and key in entry)
