"""What a column's cells must be like for a wording to suit them. The data files name these tests."""

import re
from collections.abc import Callable

from rowtell.english import is_plural
from rowtell.planner.builtin.headers import keys_of
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import is_word, word_class, word_list

SEXES = {"f": "female", "female": "female", "m": "male", "male": "male"}


def _words(column: Column) -> bool:
    """Names or words, and no codes such as "FT" and "hs_diploma"."""

    def is_wordy(value: str) -> bool:
        return "_" not in value and bool(re.search(r"[^\W\d][^\W\dA-Z]{2}|[^\W\d]{5}|[A-Z]{2} [A-Z]{2}", value))

    return column.kind == "text" and not column.is_prose and not column.is_contact and column.share(is_wordy) >= 0.7


def _last_words(column: Column, test: Callable[[str], object]) -> float:
    return column.share(lambda value: test(value.split()[-1].lower()))


def _bare_name(column: Column) -> bool:
    """What can stand before its header, as in "the Sales department"."""
    head = keys_of(column)[-1].rpartition(" ")[2]
    repeats = column.share(lambda value: head in value.lower() or value.lower().startswith("the "))
    is_short = column.length < 32 and all(value[0].isalpha() for value in column.examples)
    return _words(column) and not repeats and is_short and word_list("no_answers").isdisjoint(column.values)


def _modifier(column: Column, noun: str) -> bool:
    """What can stand before the row's noun, as in "a gravel bike"."""

    def fits(value: str) -> bool:
        is_short = re.fullmatch(r"[^\W\d][\w'&-]*(?: [\w'&-]+){0,2}", value) and " and " not in value
        is_vague = value.lower() in word_list("no_answers") or value.lower() in ("high", "low", "yes", "no")
        return bool(is_short) and noun not in value.lower() and not is_vague

    return _words(column) and column.share(fits) >= 0.95 and _last_words(column, is_plural) < 0.5


def _adjective(value: str) -> bool:
    word = value.lower()
    is_usable = word_class(word) == "adjective" or word in word_list("degrees")
    return is_usable and is_word(word) and word not in word_list("no_answers")


def _is_one_of(value: str, *classes: str) -> bool:
    return word_class(value) in classes and not is_plural(value)


CELL_TESTS: dict[str, Callable[[Column, str], object]] = {
    "any": lambda column, _: column.kind != "flag",
    "number": lambda column, _: column.is_measure,
    "bare number": lambda column, _: column.kind == "number" and not column.unit,
    "count": lambda column, _: column.is_count,
    "place": lambda column, _: column.is_count and not column.zeros and len(column.values) >= min(column.count, 11),
    "years of age": lambda column, _: column.is_measure and not column.unit and max([0, *column.numbers]) > 17,
    "whole years": lambda column, _: column.is_count and max([0, *column.numbers]) > 17,
    "rate": lambda c, _: c.is_measure and not c.is_count and all(0 <= number <= 100 for number in c.numbers),
    "whole": lambda column, _: column.kind != "flag" and column.share(str.isdecimal) == 1,
    "with unit": lambda c, _: c.is_measure and c.unit != "%" and (c.unit or c.share(lambda v: v[-1].isalpha()) == 1),
    "money": lambda column, _: column.kind == "amount" or (column.is_measure and column.unit),
    "percent": lambda column, _: column.unit == "%" or column.share(lambda value: value.endswith("%")) == 1,
    "moment": lambda column, _: column.is_moment and column.kind != "time",
    "when": lambda column, _: column.is_moment,
    "year": lambda column, _: column.kind == "year",
    "text": lambda column, _: column.kind == "text" and not column.is_prose,
    "label": lambda column, _: column.kind in ("text", "code") or column.is_count,
    "short label": lambda column, _: column.kind in ("text", "code") and column.share(lambda v: len(v) <= 2) == 1,
    "number or letter": lambda c, _: not c.zeros and c.share(re.compile(r"[A-Z]{0,3}\d{0,4}").fullmatch) == 1,
    "own label": lambda c, _: c.share(lambda value: value.lower().startswith(f"{c.header.lower_words[0]} ")) == 1,
    "words": lambda column, _: _words(column),
    "link": lambda column, _: column.share(lambda value: value.startswith(("http", "www."))) > 0.9,
    "weekday": lambda column, _: column.share(lambda value: value.lower().endswith("day")) == 1,
    "lower case": lambda column, _: column.share(str.islower) >= 0.9,
    "bare name": lambda column, _: _bare_name(column),
    "modifier": _modifier,
    "adjectives": lambda column, _: _words(column) and column.share(_adjective) == 1,
    "calling": lambda column, _: _words(column) and _last_words(column, lambda w: _is_one_of(w, "person")) >= 0.7,
    "countable": lambda c, _: _words(c) and _last_words(c, lambda w: _is_one_of(w, "thing", "animal", "place")) >= 0.9,
    "own kind": lambda column, noun: _words(column) and _last_words(column, noun.__eq__) >= 0.7,
    "sex": lambda column, _: column.share(lambda value: value.lower() in SEXES) == 1,
    "demonym": lambda column, _: column.share(lambda value: re.search("(?:an|ish|ese|ch|i|ic|ss|ek)$", value)) > 0.8,
    "marital code": lambda column, _: {"M", "S"} <= set(column.values) <= set("MSDW"),
    "honorific": lambda c, _: c.share(lambda value: value.lower().rstrip(".") in word_list("honorifics")) > 0.8,
    "colours": lambda c, _: _words(c) and not c.share(lambda value: value.lower() in ("unknown", "other")),
    "ownership": lambda column, _: column.share(lambda value: value.split()[0].lower() in word_list("ownership")) == 1,
    "condition": lambda c, _: c.share(lambda value: value.lower().replace(" ", "-") in word_list("conditions")) == 1,
}


def cells_are(test: str, column: Column, noun: str = "") -> bool:
    return bool(CELL_TESTS[test](column, noun))
