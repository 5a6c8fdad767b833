"""Rows that are set in a past time are told in the past tense."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rowtell.planner.column import Column
from rowtell.planner.vocabulary import data_file
from rowtell.plans import ColumnPlan
from rowtell.plans.column import MOMENT_KINDS

# Not today's date: the same table must give the same plan on any day.
_LAST_PAST_YEAR = 2025
_YEAR = re.compile(r"(?<![\d.])[12]\d{3}(?!\d)|(?<=\.\d\d\.)[12]\d{3}")


def in_tense(
    planned: Mapping[str, ColumnPlan], subject: Sequence[Column], columns: Sequence[Column]
) -> Mapping[str, ColumnPlan]:
    """A past date also sets the tense of its own verb: "started on 2016-02-01"."""
    events = [column for column in columns if not planned[column.name].phrase.startswith(("is ", "has "))]
    past = set(planned) if _are_past(subject) else {column.name for column in events if _are_past([column])}
    return {
        name: replace(column, phrase=_past(column.phrase), runners_up=tuple(map(_past, column.runners_up)))
        if name in past and column.source != "user"
        else column
        for name, column in planned.items()
    }


def _are_past(columns: Sequence[Column]) -> bool:
    moments = [value for column in columns if column.kind in MOMENT_KINDS for value in column.values]
    years = [int(year) for value in moments for year in _YEAR.findall(value)]
    return bool(years) and max(years) <= _LAST_PAST_YEAR


def _past(phrase: str) -> str:
    forms = data_file("words")["past"]
    return re.sub(r"(?:^|(?<=[^\\]\|))[a-z]+", lambda verb: forms.get(verb.group(), verb.group()), phrase)
