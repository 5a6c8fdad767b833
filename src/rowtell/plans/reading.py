"""From a plan's data, as TOML or JSON gives it, to its checked fields. Every error names its place."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any, NoReturn

from rowtell.errors import PlanError
from rowtell.language import is_english, language_fault
from rowtell.plans.column import AGGREGATIONS, CASES, DATE_ORDERS, KINDS, SOURCES, ColumnPlan, stamp
from rowtell.plans.migration import FORMAT_VERSION, from_version_1
from rowtell.plans.sql import AGGREGATES, SqlError, nodes_in, parse_sql, sql_columns
from rowtell.plans.template import CONTROL, Phrase, Word, parse, parse_phrase, phrase_fault, template_fault, walk

PRONOUNS = ("it", "he", "she", "they")
_MOST_COMPUTED, _WIDEST_PAD = 500, 40
_NUMBER_FORMAT = re.compile(r",?(\.\d\d?)?[f%]?")
_DATE_FORMAT = re.compile(r"(?:[^%]|%-?[dmHI]|%[aAbBMpSyY%])+")
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a table"}


def plan_fields(data: Any, name: str) -> dict[str, Any]:
    top = _Section(data, name, "")
    version = top.get("version", int, None)
    if version is None or version < 1:
        top.fail("version", f"is missing or wrong. Start the plan with version = {FORMAT_VERSION}")
    if version > FORMAT_VERSION:
        top.fail("version", f"is {version}, which is newer than this Rowtell reads. Upgrade Rowtell")
    if version == 1:
        return plan_fields(from_version_1(data), name)
    language = top.text("language", "en", language_fault)
    sections = top.get("columns", dict, {})
    group_by = top.texts("group_by")
    fields = {
        "language": language,
        "columns": {
            key: _column(_Section(value, name, f"columns.{key!r}."), language) for key, value in sections.items()
        },
        "noun": top.text("noun", "entry", _blank_fault).strip(),
        "nouns": top.text("nouns", None, _blank_fault),
        "subject": top.texts("subject"),
        "opening": top.text("opening", None, _opening_fault),
        "pronoun": top.text("pronoun", None) or None,
        "sentences": _sentences(top, language),
        "brief": _sentence(
            top, "brief", top.get("brief", str if isinstance(data.get("brief"), str) else list, []), language
        ),
        "skip": top.texts("skip"),
        "group_by": group_by,
        "computed": _computed(top, bool(group_by)),
        "source": top.choice("source", SOURCES, "user"),
        "stamps": top.texts("stamps"),
        **{key: top.get(key, bool, False) for key in ("person", "repeat_subject", "tidy", "fallback")},
    }
    top.refuse_unknown_keys()
    for key in ("skip", "group_by"):
        for column in filter(fields["computed"].__contains__, fields[key]):
            top.fail(key, f"names {column!r}, which is computed. Name a column of the table")
    return fields


def _column(section: "_Section", language: str) -> ColumnPlan:
    def fault(phrase: str) -> str | None:
        return phrase_fault(phrase) or _english_only(Word("its") in walk(parse_phrase(phrase)), language)

    phrase = section.text("phrase", None, fault)
    source = section.choice("source", SOURCES, "user")
    edited = section.get("stamp", str, None) not in (None, stamp(phrase))
    values = section.get("values", dict, {})
    if not all(_is_line(text) and text.strip() for text in (*values, *values.values())):
        section.fail("values", 'must map each cell to one line of text, as in { FT = "full-time" }')
    column = ColumnPlan(
        phrase,
        "user" if edited else source,
        review=section.get("review", bool, False) and not edited,
        values=values,
        kind=section.choice("kind", KINDS, "text"),
        label=section.text("label", "").strip(),
        runners_up=section.texts("runners_up", fault),
        duplicate_of=section.text("duplicate_of", None) or None,
        number_format=section.text("number_format", None, _number_format_fault),
        date_format=section.text("date_format", None, _date_format_fault),
        unit=section.text("unit", "").strip() or None,
        aggregate=section.choice("aggregate", AGGREGATIONS),
        quiet=section.get("quiet", bool, False),
        case=section.choice("case", CASES),
        ordinal=section.get("ordinal", bool, False),
        list=section.text("list", None) or None,
        html=section.get("html", bool, False),
        pad=section.get("pad", int, None),
        date_order=section.choice("date_order", DATE_ORDERS),
        decimal=section.choice("decimal", (".", ",")),
    )
    section.refuse_unknown_keys()
    if column.pad is not None and not 1 <= column.pad <= _WIDEST_PAD:
        section.fail("pad", f"is {column.pad}. Give a number of digits from 1 to {_WIDEST_PAD}")
    return column.as_drafted()


def _sentences(top: "_Section", language: str) -> tuple[str | tuple[str, ...], ...]:
    given = enumerate(top.get("sentences", list, []), 1)
    sentences = tuple(_sentence(top, f"sentence {number}", sentence, language) for number, sentence in given)
    placed: set[str] = set()
    for number, sentence in enumerate(sentences, 1):
        for column in () if isinstance(sentence, str) else sentence:
            if column in placed:
                top.fail(f"sentence {number}", f"lists {column!r} a second time. Keep it in one sentence")
            placed.add(column)
    return sentences


def _sentence(top: "_Section", place: str, sentence: Any, language: str) -> str | tuple[str, ...]:
    if isinstance(sentence, str):
        if fault := template_fault(sentence) or _english_only(Word("its") in walk(parse(sentence)), language):
            top.fail(place, fault)
        return sentence
    if not (isinstance(sentence, list) and all(map(_is_line, sentence))):
        top.fail(place, "must be a template in quotes, or a list of column names")
    return tuple(dict.fromkeys(sentence) if place == "brief" else sentence)


def _computed(top: "_Section", has_groups: bool) -> dict[str, str]:
    computed = top.get("computed", dict, {})
    if len(computed) > _MOST_COMPUTED:
        top.fail("computed", f"has over {_MOST_COMPUTED} columns. Delete some")
    later = set(computed)
    for name, sql in computed.items():
        place = f"computed.{name}"
        if not (name and _is_line(name) and _is_line(sql)):
            top.fail(place, 'must be one line of SQL in quotes, as in saving = "Was - Price"')
        try:
            kinds = {node.kind for node in nodes_in(parse_sql(sql))}
        except SqlError as error:
            top.fail(place, str(error))
        for column in filter(later.__contains__, sql_columns(sql)):
            top.fail(place, f"uses {column!r}, which is not computed above it. Move or rename one of them")
        for function in () if has_groups else kinds.intersection(AGGREGATES):
            top.fail(
                place, f"uses {function}, which needs group_by. For several cells of one row, use least or greatest"
            )
        later.remove(name)
    return computed


def _is_line(text: Any) -> bool:
    return isinstance(text, str) and not CONTROL.search(text)


def _english_only(is_used: bool, language: str) -> str | None:
    return "uses {@its}, which is English. Write the word itself" if is_used and not is_english(language) else None


def _opening_fault(opening: str) -> str | None:
    if fault := template_fault(opening):
        return fault
    if any(isinstance(part, Phrase | Word) and part != Word("noun") for part in walk(parse(opening))):
        return "is the row's name, so it cannot use a phrase, {@name}, {@it} or {@its}. Name cells, as in {Name}"
    return None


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
        if CONTROL.search(text):
            self.fail(key, "has a line break or a control character. Keep it to one line of text")
        if find_fault and (fault := find_fault(text)):
            self.fail(key, fault)
        return text

    def texts(self, key: str, find_fault: Callable[[str], str | None] | None = None) -> tuple[str, ...]:
        texts = self.get(key, list, [])
        for text in texts:
            if not _is_line(text):
                self.fail(key, "must be a list of one-line texts in quotes")
            if find_fault and (fault := find_fault(text)):
                self.fail(key, f"holds {text!r}, which {fault}")
        return tuple(dict.fromkeys(texts))

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> Any:
        if (value := self.get(key, str, default)) not in (*choices, default):
            self.fail(key, f"is {value!r}. Choose one of {', '.join(map(repr, choices))}")
        return value

    def refuse_unknown_keys(self) -> None:
        for key in self._data:
            if key not in self._known:
                close = get_close_matches(key, self._known, n=1)
                cure = f"Write {close[0]}, or delete it" if close else f"Use only {', '.join(self._known)}"
                self.fail(repr(key), f"is not a known key. {cure}")
