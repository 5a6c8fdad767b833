"""Order a table's columns, and group them into sentences: identity first, related columns together, prose last."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from rowtell.planner.column import Column
from rowtell.planner.vocabulary import word_list
from rowtell.plans import ColumnPlan

_PHRASES, _FLAGS = 4, 5
_SENTENCE_LENGTH = 170
_NEARBY = 8
_BRIEF_CHOICES = 6

_IDENTITY, _BODY, _CODES, _FLAG, _CONTACT, _PROSE = range(6)


def group_columns(columns: Sequence[Column], planned: Mapping[str, ColumnPlan]) -> tuple[tuple[str, ...], ...]:
    def length(group: Sequence[Column]) -> float:
        return sum(len(planned[column.name].phrase.split("|")[0]) + column.length for column in group)

    def fits(group: Sequence[Column]) -> bool:
        limit = _FLAGS if all(column.kind == "flag" for column in group) else _PHRASES
        return len(group) <= limit and length(group) <= _SENTENCE_LENGTH

    sentences: list[list[Column]] = []
    is_open = False
    for stage in range(_PROSE + 1):
        members = [column for column in columns if _stage(column, planned[column.name]) == stage]
        families = [members] if stage == _FLAG else [[c] for c in members] if stage == _PROSE else _families(members)
        for number, family in enumerate(filter(None, families)):
            parts = max(
                math.ceil(len(family) / (_FLAGS if stage == _FLAG else _PHRASES)),
                math.ceil(length(family) / _SENTENCE_LENGTH),
            )
            for part in _evenly(family, min(parts, len(family))):
                joined = [*sentences[-1], *part] if sentences else []
                starts_topic = number == 0 and stage >= _CODES and len(joined) > 2 and len(part) > 1
                is_crowded = len(sentences) == 1 and len(joined) > 3
                changes_verb = len(joined) > 3 and len({_has(planned[column.name]) for column in joined}) > 1
                if is_open and stage != _PROSE and fits(joined) and not (starts_topic or is_crowded or changes_verb):
                    sentences[-1] = joined
                else:
                    sentences.append(part)
                is_open = True
    return tuple(_in_order(group, planned) for group in sentences)


def _in_order(group: Sequence[Column], planned: Mapping[str, ColumnPlan]) -> tuple[str, ...]:
    """Related columns move together, so that nothing comes between a start and its end."""
    families = sorted(_families(group), key=lambda family: max(_place(planned[column.name]) for column in family))
    return tuple(column.name for family in families for column in family)


def most_telling(columns: Sequence[Column], planned: Mapping[str, ColumnPlan]) -> tuple[str, ...]:
    def weight(place: int, column: Column) -> float:
        plan = planned[column.name]
        is_constant = len(column.values) == 1 and len(column.cells) > 3
        is_dull = _stage(column, plan) >= _CODES or is_constant or plan.duplicate_of is not None or plan.review
        is_telling = column.header.head in word_list("telling") or _stage(column, plan) == _IDENTITY
        return column.filled + is_telling + 0.3 * (plan.source != "plain") - 2 * is_dull - 0.6 * place / len(columns)

    ranked = sorted(enumerate(columns), key=lambda item: -weight(*item))[:_BRIEF_CHOICES]
    names = [column.name for _, column in ranked if column.kind != "index"]
    first = sorted(names[:3], key=lambda name: (not _is_identity(planned[name]), _has(planned[name])))
    return (*first, *names[3:])


def _has(plan: ColumnPlan) -> bool:
    return plan.phrase.startswith(("has ", "had "))


def _place(plan: ColumnPlan) -> int:
    """Phrases with "has" go last, to share it. Counts lead them, as "a total of 9 and 6 men" would mislead."""
    return 0 if not _has(plan) else 1 if plan.phrase[3:].startswith(" {}") else 2


def _is_identity(plan: ColumnPlan) -> bool:
    return plan.phrase.startswith(("is a {}", "is an {}", "is the {}", "is {}", "is named {}", "is called {}"))


def _stage(column: Column, plan: ColumnPlan) -> int:
    if column.kind == "flag":
        return _FLAG
    if column.is_contact:
        return _CONTACT
    if column.is_prose:
        return _PROSE
    if column.kind == "text" and (_is_identity(plan) or column.header.name.lower() in word_list("category")):
        return _IDENTITY
    is_code = column.kind == "index" or (column.kind == "code" and column.header.has("code"))
    return _CODES if is_code and not column.header.has("address") else _BODY


def _families(columns: Sequence[Column]) -> list[list[Column]]:
    """Runs of related columns. Each column joins the latest family nearby that it shares a word or unit with."""
    families: list[list[Column]] = []
    for column in columns:
        recent = reversed(families[-_NEARBY:])
        family = next((family for family in recent if _are_related(family[-1], column, family is families[-1])), None)
        if family is None:
            families.append([column])
        else:
            family.append(column)
    return families


def _are_related(one: Column, other: Column, are_adjacent: bool) -> bool:
    first, second = (
        [word for word in column.header.lower_words if word.isalpha() and word not in word_list("function")]
        for column in (one, other)
    )
    if one.header.has("address") and other.header.has("address"):
        return True
    if one.header.has("coordinate") and other.header.has("coordinate"):
        return True
    if one.header.words[0][0].isdigit() and other.header.words[0][0].isdigit():
        return True
    if not first or not second:
        return first == second
    same_unit = one.header.unit is not None and one.header.unit == other.header.unit
    return first[0] == second[0] or (
        one.kind == other.kind and (first[-1] == second[-1] or (are_adjacent and same_unit))
    )


def _evenly(columns: list[Column], parts: int) -> Iterator[list[Column]]:
    edges = [math.ceil(len(columns) * part / parts) for part in range(parts + 1)]
    return (columns[start:end] for start, end in pairwise(edges))
