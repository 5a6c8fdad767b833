"""When a row holds, and whether that is past."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from rowtell.cells import MONTHS, moment_value
from rowtell.english import MOMENT_PREPOSITIONS
from rowtell.planner.builtin.headers import is_headed
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import data_file, word_list
from rowtell.plans.template import reference


@dataclass(frozen=True)
class When:
    columns: tuple[Column, ...]
    text: str
    """A template such as "{Day} {Month} {Year}"."""
    preposition: str

    @property
    def phrase(self) -> str:
        return f"{self.preposition} {self.text}"

    @property
    def lead(self) -> str:
        return f"[{self.preposition.capitalize()} {self.text}, ]"

    @property
    def is_past(self) -> bool:
        return all(is_over(column) for column in self.columns if column.is_moment and column.kind != "time")


def when_of(columns: Sequence[Column], noun: str) -> When | None:
    """The row's own time, which may be in parts. A date with a name of its own, such as a due date, is not it."""
    plain = word_list("time_of_row") | word_list("time_words") | word_list("own_times") | set(noun.split())
    own = [c for c in columns if c.is_moment and c.blanks < 0.5 and plain.issuperset(c.header.lower_words)]
    found = {column.kind: column for column in reversed(own)}
    if moment := found.get("timestamp") or found.get("period") if "date" not in found else None:
        return When((moment,), reference(moment.name), MOMENT_PREPOSITIONS[moment.kind])
    if day := found.get("date"):
        if "time" in found and not any(column.header.has("races") for column in columns):
            return When((day, found["time"]), f"{reference(day.name)}[ at {reference(found['time'].name)}]", "on")
        if day.header.head in ("month", "week", "quarter", "year"):
            return When((day,), f"the {day.header.head} of " * (not _is_months(day)) + reference(day.name), "in")
        return When((day,), reference(day.name), "on")
    return _in_parts(columns, found.get("year"))


def _in_parts(columns: Sequence[Column], year: Column | None) -> When | None:
    def part(headers: str, most: int, least: int = 1) -> Column | None:
        found = (c for c in columns if is_headed(c, headers) and c.kind in ("code", "text") and c.blanks < 0.5)
        return next((c for c in found if c.share(lambda v: not v.isdecimal() or least <= int(v) <= most) == 1), None)

    month, quarter = part("month", 12), part("quarter", 4)
    if not (year or month) and (season := part("season", 2100)) and season.share(re.compile(r"\d{4}").match) == 1:
        return When((season,), f"the {reference(season.name)} season", "in")
    day = part("day, day of month", 31) if month else None
    day = day if day and day.share(str.isdecimal) == 1 else None
    parts = tuple(filter(None, (day, month or quarter, year)))
    text = " ".join(reference(column.name) for column in parts)
    if quarter and not month and quarter.kind == "code" and quarter.share(str.isdecimal):
        text = f"quarter {text.replace('} {', '} of {')}"
    if day and (hour := part("hour", 24, 0)):
        parts, text = (*parts, hour), f"{text}[ at hour {reference(hour.name)}]"
    return When(parts, text, "on" if day else "in") if parts else None


def month_names(column: Column) -> dict[str, str]:
    """Words for the cells of a column that numbers the months."""
    if not is_headed(column, "month") or not column.share(str.isdecimal):
        return {}
    width = 2 if any(value.startswith("0") for value in column.values) else 1
    return {str(number).zfill(width): month for number, month in enumerate(MONTHS, 1)}


def _is_months(column: Column) -> bool:
    return column.label == "month" and column.share(re.compile(r"\d{4}-\d\d-01").match) == 1


def date_format(column: Column) -> str | None:
    """For dates that show more than they mean: a midnight, or the 1st for a whole month."""
    has_midnight = column.share(re.compile(r"\d{4}-\d\d-\d\d[ T]00:00").match)
    return None if column.kind != "date" else "%B %Y" if _is_months(column) else "%-d %B %Y" if has_midnight else None


def is_over(column: Column) -> bool:
    """Whether every sampled date is before today."""
    today = date.today()

    def is_before(cell: str) -> bool:
        if moment := moment_value(cell, column.date_order):
            return moment.date() < today
        if year := re.search(r"(?:1\d|2[01])\d\d", cell):
            return int(year[0]) < today.year
        if year := re.search(r"\d[-/.]\w+[-/.](\d\d)(?:$| )", cell):  # a year far ahead is of the last century
            return not 0 <= int(year[1]) - today.year % 100 < 10
        return column.kind != "time"

    if not column.share(lambda cell: re.search(r"\d{4}", cell)):  # 6/8/29 may be of either century
        return column.share(is_before) > 0.7
    return column.share(is_before) == 1 and all(map(is_before, column.values[-1:]))


def in_the_past(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    return (data_file("words")["past"].get(verb, verb) if not rest.startswith("been ") else verb) + space + rest
