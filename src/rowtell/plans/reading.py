"""From TOML, or the same data as JSON, to a checked Plan. Every error names its place."""

import re
import tomllib
import zlib
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import Any, NoReturn

from rowtell.errors import PlanError
from rowtell.plans.plan import FORMAT_VERSION, KINDS, SOURCES, ColumnPlan, Plan, Sentence
from rowtell.plans.template import Slot, parse, phrase_fault, references, template_fault

_NUMBER_FORMAT = re.compile(r",?(\.\d\d?)?[f%]?")
_DATE_FORMAT = re.compile(r"(?:[^%]|%-?[dmHI]|%[aAbBMpSyY%])+")
_ONE_LINE = re.compile(r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]*")
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a table"}


def stamp(phrase: str) -> str:
    """A mark of the phrase as it was drafted, by which an edit shows."""
    return f"{zlib.crc32(phrase.encode()) & 0xFFFFFF:06x}"


def parse_plan(text: str, name: str) -> Plan:
    try:
        data = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise PlanError(f"{name} is not valid TOML: {error}. Correct it, or make a new plan.") from error
    return plan_from_data(data, name)


def plan_from_data(data: Any, name: str = "The plan") -> Plan:
    top = _Section(data, name, "")
    version = top.get("version", int, None)
    if version is None or version < 1:
        top.fail("version", f"is missing or wrong. Start the plan with version = {FORMAT_VERSION}")
    if version > FORMAT_VERSION:
        top.fail("version", f"is {version}, which is newer than this Rowtell reads. Upgrade Rowtell")
    sections = top.get("columns", dict, {})
    plan = Plan(
        columns={key: _column(_Section(value, name, f"columns.{key!r}.")) for key, value in sections.items()},
        noun=top.text("noun", Plan.noun, _blank_fault).strip(),
        subject=top.texts("subject"),
        sentences=tuple(_sentences(top)),
        brief=top.texts("brief"),
        skip=top.texts("skip"),
        opening=top.text("opening", None, template_fault),
        person=top.get("person", bool, False),
        repeat_subject=top.get("repeat_subject", bool, False),
        tidy=top.get("tidy", bool, False),
        fallback=top.get("fallback", bool, False),
    )
    top.refuse_unknown_keys()
    if plan.opening and set(references(plan.opening)) != set(plan.subject):
        top.fail("opening", "must name each column of subject, and no other. Edit or delete it")
    if plan.opening and any(isinstance(part, Slot) and part.choice for part in parse(plan.opening)[0]):
        top.fail("opening", "cannot choose words by a flag. Name the column alone, as in {Name}")
    return plan


def named_columns(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each column that the plan names, with the place that names it."""
    for key in ("subject", "skip", "brief"):
        yield from ((column, key) for column in getattr(plan, key))
    for number, sentence in enumerate(plan.sentences, 1):
        columns = references(sentence) if isinstance(sentence, str) else sentence
        yield from ((column, f"sentence {number}") for column in columns)
    for name, column in plan.columns.items():
        yield name, "columns"
        for phrase in (column.phrase, *column.runners_up):
            yield from ((other, f"the phrase of {name!r}") for other in references(phrase))
        if column.duplicate_of is not None:
            yield column.duplicate_of, f"duplicate_of under {name!r}"


def _column(section: "_Section") -> ColumnPlan:
    phrase = section.text("phrase", None, phrase_fault)
    source = section.choice("source", SOURCES, "user")
    drafted = section.get("stamp", str, None)
    values = section.get("values", dict, {})
    texts = [*values, *values.values()]
    if not all(isinstance(text, str) and text.strip() and _ONE_LINE.fullmatch(text) for text in texts):
        section.fail("values", 'must map each cell to one line of text, as in { FT = "full-time" }')
    rest = {
        "kind": section.choice("kind", KINDS, "text"),
        "label": section.text("label", "").strip(),
        "runners_up": section.texts("runners_up", phrase_fault),
        "duplicate_of": section.text("duplicate_of", None) or None,
        "number_format": section.text("number_format", None, _number_format_fault),
        "date_format": section.text("date_format", None, _date_format_fault),
    }
    review = section.get("review", bool, False)
    section.refuse_unknown_keys()
    if phrase is None:
        section.fail("phrase", 'is missing. Add one, as in phrase = "costs {}"')
    edited = drafted is not None and drafted != stamp(phrase)
    return ColumnPlan(phrase, "user" if edited else source, review=review and not edited, values=values, **rest)


def _sentences(top: "_Section") -> Iterator[Sentence]:
    placed: set[str] = set()
    for number, sentence in enumerate(top.get("sentences", list, []), 1):
        place = f"sentence {number}"
        if isinstance(sentence, str):
            if fault := template_fault(sentence):
                top.fail(place, fault)
            yield sentence
        elif isinstance(sentence, list) and all(isinstance(c, str) and _ONE_LINE.fullmatch(c) for c in sentence):
            for column in sentence:
                if column in placed:
                    top.fail(place, f"lists {column!r} a second time. Keep it in one sentence")
                placed.add(column)
            yield tuple(sentence)
        else:
            top.fail(place, "must be a list of column names, or a template in quotes")


def _blank_fault(text: str) -> str | None:
    return None if text.strip() else 'is empty. Say what one row is, as in "product"'


def _number_format_fault(text: str) -> str | None:
    return None if text and _NUMBER_FORMAT.fullmatch(text) else 'is no number format. Use one like ",.2f" or ".1%"'


def _date_format_fault(text: str) -> str | None:
    return None if text.strip() and _DATE_FORMAT.fullmatch(text) else 'is no date format. Use one like "%-d %B %Y"'


class _Section:
    """One TOML table, which remembers the keys that were asked of it."""

    def __init__(self, data: Any, name: str, prefix: str) -> None:
        self._data, self._name, self._prefix = data, name, prefix
        self._known: list[str] = []
        if not isinstance(data, dict):
            raise PlanError(f"{name}: {prefix.rstrip('.') or 'its top level'} must be a table of keys and values.")

    def fail(self, key: str, fault: str) -> NoReturn:
        raise PlanError(f"{self._name}: {self._prefix}{key} {fault}.")

    def get(self, key: str, expected: type, default: Any) -> Any:
        self._known.append(key)
        if self._data.get(key) is None:
            return default
        if type(self._data[key]) is not expected:
            self.fail(key, f"must be {_TYPE_NAMES[expected]}")
        return self._data[key]

    def text(self, key: str, default: str | None, find_fault: Callable[[str], str | None] | None = None) -> Any:
        text = self.get(key, str, None)
        if text is None:
            return default
        if not _ONE_LINE.fullmatch(text):
            self.fail(key, "has a line break or a control character. Keep it to one line of text")
        if find_fault and (fault := find_fault(text)):
            self.fail(key, fault)
        return text

    def texts(self, key: str, find_fault: Callable[[str], str | None] | None = None) -> tuple[str, ...]:
        texts = self.get(key, list, [])
        for text in texts:
            if not (isinstance(text, str) and _ONE_LINE.fullmatch(text)):
                self.fail(key, "must be a list of one-line texts in quotes")
            if find_fault and (fault := find_fault(text)):
                self.fail(key, f"holds {text!r}, which {fault}")
        return tuple(dict.fromkeys(texts))

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        if (value := self.get(key, str, default)) not in choices:
            self.fail(key, f"is {value!r}. Choose one of {', '.join(choices)}")
        return value

    def refuse_unknown_keys(self) -> None:
        for key in self._data:
            if key not in self._known:
                close = get_close_matches(key, self._known, n=1)
                cure = f"Write {close[0]}, or delete it" if close else f"Use only {', '.join(self._known)}"
                self.fail(repr(key), f"is not a known key. {cure}")
