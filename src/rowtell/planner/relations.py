"""What one column is to another: its copy, its unit, or its sibling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rowtell.english import article
from rowtell.planner.check import Check, Verdict
from rowtell.planner.choosing import Choice
from rowtell.planner.column import Column
from rowtell.planner.terms import is_unit, stem, terms
from rowtell.planner.vocabulary import word_list
from rowtell.plans.template import escape, reference

_LEAST_VALUES_TO_MATCH = 5


def duplicates(columns: Sequence[Column], subject: Sequence[Column]) -> dict[str, str]:
    """Each column that repeats another, with the one that it repeats."""
    firsts: dict[tuple[str, ...], Column] = {}
    found = {}
    for column in (*subject, *(column for column in columns if column not in subject and column.kind != "index")):
        first = firsts.setdefault(column.cells, column)
        if first is column or column in subject or not column.values:
            continue
        # Two flags or two short runs of numbers can agree by chance, and each still states its own fact.
        same_words = [[word for word in c.header.lower_words if word.isalpha()] for c in (column, first)]
        is_twin = same_words[0] == same_words[1] and column.header.text.startswith(first.header.text)
        is_varied = column.kind in ("text", "code") and len(column.values) >= _LEAST_VALUES_TO_MATCH
        if is_twin or is_varied or len(column.values) >= 4 * _LEAST_VALUES_TO_MATCH:
            found[column.name] = first.name
    return found


def unit_columns(columns: Sequence[Column]) -> dict[str, str]:
    """Each amount whose currency or unit has a column of its own, with that column."""
    found = {}
    for place, column in enumerate(columns):
        words = [word for word in column.header.lower_words if word not in ("code", "of", "measure")]
        if not words or words[-1] not in ("currency", "unit", "units", "uom") or not _holds_units(column, words[-1]):
            continue
        amounts = [(at, other) for at, other in enumerate(columns) if other.kind == "number" and not other.header.unit]
        measures = word_list("money" if words[-1] == "currency" else "measure")
        if words[:-1]:
            hosts = [
                (at, c)
                for at, c in amounts
                if list(c.header.lower_words) in (words[:-1], [*words[:-1], "amount"], [*words[:-1], "value"])
            ]
            hosts = hosts or [(at, c) for at, c in amounts if [c.header.head] == words[:-1] and at == place - 1]
        else:
            hosts = [(at, other) for at, other in amounts if other.header.head in measures]
            hosts = hosts if len(hosts) == 1 else [(at, other) for at, other in hosts if abs(at - place) == 1]
        if hosts:
            found[hosts[0][1].name] = column.name
    return found


def with_unit_column(phrase: str, unit: str) -> str | None:
    """The phrase with the unit's cell after its own, unless other words already stand there."""
    before, _, after = phrase.partition("{}")
    return f"{before}{{}} {reference(unit)}{after}" if re.match(r"$| (?:per|for|in|on|of) ", after) else None


def _holds_units(column: Column, head: str) -> bool:
    if head == "currency":
        return bool(column.values) and all(re.fullmatch(r"[A-Za-z]{3}|\w{0,2}[^\w\s]", v) for v in column.values)
    fitting = [v for v in column.values if "/" in v or is_unit(v.lower()) or (len(v) < 9 and v.islower())]
    return column.kind in ("text", "code") and len(fitting) > 0.6 * len(column.values) and "each" not in fitting


def parallel_choices(columns: Sequence[Column], best: Mapping[str, Choice], check: Check) -> dict[str, Choice]:
    """Siblings, whose headers differ in one word or in their numbers, take the frame that most of them have."""
    families: defaultdict[tuple[object, ...], list[tuple[Column, list[str]]]] = defaultdict(list)
    for column in columns:
        for pattern, own in _patterns(column):
            families[column.kind, column.header.unit, pattern].append((column, own))
    changed: dict[str, Choice] = {}
    for family in sorted(families.values(), key=len, reverse=True):
        family = [(column, own) for column, own in family if column.name not in changed]
        frames = {column.name: _frame(best[column.name].phrase, own) for column, own in family}
        weights: Counter[str] = Counter()
        for name, frame in frames.items():
            weights[frame] += best[name].weight  # type: ignore[assignment]
        if len(family) < 2 or not (frame := weights.most_common(1)[0][0]):
            continue
        model = best[next(name for name in frames if frames[name] == frame)]
        for column, own in family:
            phrase = _filled(frame, own)
            if frames[column.name] == frame:
                changed[column.name] = best[column.name]
            elif check.verdict(column, phrase) == Verdict.SOUND:
                changed[column.name] = replace(model, phrase=phrase, source="aligned")
    return changed


def folded_into_noun(column: Column, noun: str) -> str | None:
    """A category can stand before the noun: "is a {} company"."""
    words = [word for word in column.header.lower_words if stem(word) not in map(stem, terms(noun))]
    is_category = column.kind == "text" and len(words) == 1 and words[0] in word_list("folds_into_noun")
    last = noun.split()[-1].lower()
    if not is_category or last not in word_list("takes_a_category") or not column.values or column.length < 4:
        return None
    reads_well = all(re.fullmatch(r"[^\W\d][\w &'()-]{1,45}", v) and last not in v.lower() for v in column.values)
    return (
        f"is a {{}} {escape(noun)}" if reads_well or (column.uniqueness < 0.9 and _mostly_clean(column, last)) else None
    )


def _mostly_clean(column: Column, noun: str) -> bool:
    return sum(noun in value.lower() or bool(re.search("[,;|/]", value)) for value in column.values) <= 0.15 * len(
        column.values
    )


def _patterns(column: Column) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    words = column.header.words
    if numbers := [word for word in words if word[0].isdigit()]:
        yield tuple("#" if word[0].isdigit() else word for word in words), numbers
    for place, word in enumerate(words if 1 < len(words) < 7 else ()):
        if word.isalpha() and (word.lower() != column.header.head or word in word_list("qualifiers")):
            yield (*words[:place], "*", *words[place + 1 :]), [word]


def _frame(phrase: str, own: list[str]) -> str:
    """The phrase with a mark for each of the column's own words, or "" if it lacks one."""
    for number, word in enumerate(own):
        phrase, count = re.subn(rf"(?<![\w.]){re.escape(word)}(?![\w.])", chr(1 + number % 8), phrase)
        if not count:
            return ""
    return re.sub(r"\ban \x01", "a \x01", phrase)


def _filled(frame: str, own: list[str]) -> str:
    frame = re.sub(r"\ba \x01", f"{article(own[0])} \x01", frame)
    return re.sub(r"[\x01-\x08]", lambda mark: escape(own[ord(mark.group()) - 1]), frame)
