"""Rows that are set in a past time are told in the past tense."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rowtell.planning.column import Column
from rowtell.planning.vocabulary import data_file
from rowtell.plans import ColumnPlan
from rowtell.plans.plan import MOMENT_KINDS

# Not today's date: the same table must give the same plan on any day.
_LAST_PAST_YEAR = 2025


def in_tense(planned: Mapping[str, ColumnPlan], subject: Sequence[Column]) -> Mapping[str, ColumnPlan]:
    moments = [value for column in subject if column.kind in MOMENT_KINDS for value in column.values]
    years = [int(year) for value in moments for year in re.findall(r"(?<![\d.])[12]\d{3}(?!\d)", value)]
    if not years or max(years) > _LAST_PAST_YEAR:
        return planned
    return {
        name: column
        if column.source == "user"
        else replace(column, phrase=_past(column.phrase), runners_up=tuple(map(_past, column.runners_up)))
        for name, column in planned.items()
    }


def _past(phrase: str) -> str:
    forms = data_file("words")["past"]
    return re.sub(r"(?:^|(?<=[^\\]\|))[a-z]+", lambda verb: forms.get(verb.group(), verb.group()), phrase)
