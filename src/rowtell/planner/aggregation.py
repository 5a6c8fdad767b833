"""How a summary may combine each column of numbers, where the plan does not say. In doubt, a column is not totalled."""

import re
from itertools import pairwise
from statistics import median

from rowtell.english import is_past, is_plural
from rowtell.planner.profile import Column, Profile
from rowtell.planner.structure import in_two_units
from rowtell.planner.vocabulary import is_word, word_class, word_list

_MOST_PARTS = 40
_OWN_CURRENCY = re.compile(r"(?i)(?:local|national|own)[ _]currency|(?<![a-z])lcu(?![a-z])")
_UNIT_OF_A_RATE = re.compile(r"[%°/]|\bper\b")


def default_aggregates(profile: Profile) -> dict[str, str]:
    """For each column of numbers: "sum", "mean" or "none"."""
    parts = {part for run in parts_of_totals(profile).values() for part in run}
    measures = (column for column in profile.columns if column.is_measure)
    if {"debit", "credit"} <= {column.label for column in profile.columns}:
        parts |= {column.name for column in profile.columns if column.label == "credit"}
    if profile.time and profile.column(profile.time).is_unique:
        parts |= {column.name for column in profile.columns if column.label in _words("at_one_place")}
    halves = {column.name: "none" for pair in in_two_units(profile.columns).items() for column in pair}
    return {column.name: "sum" if column.name in parts else _by_header(column) for column in measures} | halves


def parts_of_totals(profile: Profile) -> dict[str, list[str]]:
    """Each total, with the run of columns beside it that adds up to it in every sampled row."""
    measures = [column for column in profile.columns if column.is_measure]
    found = {}
    for at, total in enumerate(measures):
        if "total" in total.header.lower_words and _by_header(total) == "sum" and len(total.values) > 3:
            for beside in (measures[at + 1 :], measures[:at][::-1]):
                if parts := _adding_up(beside[:_MOST_PARTS], total):
                    found[total.name] = parts
    return found


def _adding_up(columns: list[Column], total: Column) -> list[str]:
    left = whole = _figures(total)
    for count, column in enumerate(columns, 1):
        left = [rest - part for rest, part in zip(left, _figures(column), strict=True)]
        # Each part may have been rounded.
        if all(abs(rest) <= min(count, abs(figure) / 100) for rest, figure in zip(left, whole, strict=True)):
            return [part.name for part in columns[:count]] if count > 1 else []
    return []


def _figures(column: Column) -> list[float]:
    return [number or 0 for number in column.cell_numbers]


def _by_header(column: Column) -> str:
    if _says_which_one(column) or _OWN_CURRENCY.search(column.name):
        return "none"
    return "sum" if _adds_up(column) else "none" if _may_hold_codes(column) else "mean"


def _adds_up(column: Column) -> bool:
    words, head, numbers = column.header.lower_words, _head(column), column.numbers
    shown = " ".join((column.unit or "", *column.values[:5]))
    if not _words("never_total").isdisjoint(words) or _UNIT_OF_A_RATE.search(shown) or column.is_fraction:
        return False
    if ("total" in words and head in _words("after_total")) or words[:2] == ("market", "cap"):
        return True
    # Counts and amounts have a long tail. A bare total or count that has none is as likely a score or a reading.
    if head in ("total", "count") and not column.unit and len(numbers) > 9 and max(numbers) < 2 * median(numbers):
        return False
    is_count = head in _words("fractional") or bool(column.unit) or not any(number % 1 for number in numbers)
    return is_count and (head == "count" or head in _words("flows") | _words("stocks"))


def _may_hold_codes(column: Column) -> bool:
    """Whether its numbers, or some of them, may stand for answers: 1 to 5 for colours, or 99 for "not known"."""
    values, head, words = sorted(set(column.numbers)), column.header.head, column.header.lower_words
    if len(column.numbers) < 10 or len(values) < 2:
        return False
    if re.fullmatch(r"9{2,}\.(?:9+|0)", str(values[-1])) and values[-2] < values[-1] / 4:
        return head != "price"
    if column.unit or "%" in column.name:
        return False
    is_measured = head in _words("measured") or is_plural(head) or is_past(head) or word_class(head) == "measure"
    if not column.is_count or is_measured or column.header.is_question or words[0] in ("number", "total"):
        return column.is_count and values == [0, 1]
    numbers_beings = word_class(column.label) in ("person", "animal") and values[0] == 1
    return values[-1] < 10 or numbers_beings


def adds_over_time(column: Column) -> bool:
    """Whether one period's figure may be added to another's: sales may, and a population may not."""
    flows = _words("flows") | _words("after_total") | _words("at_one_place")
    return _head(column) in flows and _words("stocks").isdisjoint(column.header.lower_words)


def _says_which_one(column: Column) -> bool:
    words, head = column.header.lower_words, column.header.head
    if (
        head in _words("coordinates")
        or words[0] in ("easting", "northing")
        or (len(words) <= 2 and head in _words("axes"))
    ):
        return True
    if column.label == "row names":
        return True
    is_clock = head == "time" and len(column.numbers) > 9 and all(n % 100 < 60 and n <= 2400 for n in column.numbers)
    is_measured = (
        head in _words("measures_in_company") and len(words) > 1 and not (is_clock and median(column.numbers) > 400)
    )
    is_measured |= not _words("which_period").isdisjoint(words[1:-1])
    if column.unit or is_measured or column.kind != "number" or any(number % 1 for number in column.numbers):
        return False
    # Under a header that is no word, whole numbers that never repeat, or are all long alike, are as likely a code.
    is_serial = column.is_unique or set(map(len, column.values)) in ({7}, {8}, {9}, {10})
    is_opaque = is_serial and column.count >= 20 and not any(map(is_word, words)) and head not in _words("stocks")
    is_opaque = is_opaque and any(number % 100 for number in column.numbers)
    is_counter = (
        len(column.numbers) > 9
        and column.numbers[0] <= 1
        and all(later - one == 1 for one, later in pairwise(column.numbers))
    )
    is_when = words[0] in _words("labels") and is_past(head)
    is_code = words[0] in _words("codes") or (not is_word(head) and head.endswith(("id", "code", "num")))
    # "state_cen" is some code of the state's.
    is_code |= words[0] in _words("coded") and not is_word(head) and not column.is_unique and len(words) == 2
    return head in _words("labels") or is_code or is_opaque or is_when or is_counter or words[-1] in ("to", "by")


def _head(column: Column) -> str:
    """What is counted: "deaths" in "number of deaths", "death count" and "deaths recorded"."""
    words = [word for word in column.header.lower_words if word[0].isalpha()]
    head = column.header.head
    if words[:2] in (["number", "of"], ["count", "of"]):
        return words[-1]
    if head in ("count", "total") or is_past(head):
        before = words[words.index(head) - 1] if head in words[1:] else ""
        return next((word for word in (before, f"{before}s") if word in _words("flows") | _words("stocks")), head)
    return head


def _words(name: str) -> frozenset[str]:
    return word_list(name, "aggregation")
