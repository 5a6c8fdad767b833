"""Learn a plan from example sentences, with no training: find the cells in them, and keep the wording around them."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import mean

from rowtell.cells import flag_value, is_number
from rowtell.errors import RowtellWarning, TableError
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.plan import Sentence
from rowtell.plans.template import escape, references
from rowtell.style.columns import NEVER_MENTIONED, written_about
from rowtell.style.example_sentences import Pattern, patterns
from rowtell.style.finding import Written
from rowtell.style.restating import AS_IS, restated
from rowtell.style.row import Row, short_name
from rowtell.style.words import tokens
from rowtell.style.writing_style import table_style
from rowtell.table import Table

_MOST_EXAMPLES = 200
_NUMBER_FORMATS = {"grouped": ",f", "cents": ".2f", "grouped_cents": ",.2f"}
_DATE_FORMATS = {"day_first": "%-d %B %Y", "month_first": "%B %-d, %Y"}
_PHRASE = re.compile(
    r"\b(?:that|which|[Ii]t) ([a-z]+s [^,.;{}]*?)\{([^{}?]+)\}([^,.;{}]*?)(?=[,.;](?: |$)| and | but )"
)


def learn_plan(table: Table, target: str, default: Plan) -> Plan:
    """A plan in the words of the column `target`. Where a blank cell breaks a sentence, `default` words the rest."""
    examples = _examples(table, target)
    style = table_style(examples)
    found, stated = patterns(examples, style)
    positions = [table.position(name) for name in style.columns]
    sample = [tuple(row[position] for position in positions) for row in table.sample] + [e.row.cells for e in examples]
    found = _general(found, sample, examples)
    chosen = _chosen(found, sample, len(examples))
    _warn_of_claims(chosen, len(examples))

    said = {style.columns[column] for pattern in chosen for column in pattern.columns}
    subject = _subject(default, [style.columns[c] for c in chosen[0].columns] if chosen else None, target)
    left = [name for column, name in enumerate(style.columns) if column in stated and name not in {*said, *subject}]
    used = {*said, *left, *subject}
    columns = {name: _alone(default.column(name), used) for name in table.columns if name in used}
    for column, name in enumerate(style.columns):
        if name in columns:
            is_short = 2 * sum(m.slot.end is not None for e in examples for m in e.mentions if m.slot.column == column)
            shorten = is_short > sum(short_name(e.row.cells[column]) is not None for e in examples)
            columns[name] = _formatted(columns[name], style.form(column), shorten, {row[column] for row in sample})
    for name, phrase in _phrases(found).items():
        if name in columns:
            columns[name] = replace(columns[name], phrase=phrase, source="user", runners_up=(), review=False)
    sentences: list[Sentence] = [pattern.template for pattern in chosen]
    if left:
        sentences.insert(1 if chosen and chosen[0].is_opening else 0, tuple(left))
    return replace(
        default,
        columns=columns,
        subject=subject,
        opening=default.opening if subject == default.subject else None,
        sentences=tuple(sentences),
        brief=tuple(name for name in default.brief if name in used),
        skip=tuple(name for name in table.columns if name not in used),
    )


def _examples(table: Table, target: str) -> list[Written]:
    position = table.position(target)
    headers = table.columns[:position] + table.columns[position + 1 :]
    examples = [
        (Row(headers, tuple(cell or "" for cell in row[:position] + row[position + 1 :])), str(row[position]))
        for row in islice((row for row in table if row[position]), _MOST_EXAMPLES)
    ]
    if not examples:
        raise TableError(f"The column {target!r} is empty. Write a sentence in it for some rows, or name another.")
    if not (written := written_about(examples)):
        raise TableError(NEVER_MENTIONED)
    return written


def _general(found: Sequence[Pattern], sample: Sequence[Sequence[str]], examples: Sequence[Written]) -> list[Pattern]:
    """The patterns that make no claim of their own, as far as so many examples can show."""
    values = {cell.lower() for row in sample for cell in row if flag_value(cell) is None and not is_number(cell)}
    uses = Counter(word for example in examples for word in set(tokens(example.sentence)))
    common = 3 if len(examples) >= 20 else 2 if len(examples) >= 5 else 1

    def is_general(pattern: Pattern) -> bool:
        if not pattern.columns:
            return len(pattern.rows) >= 0.8 * len(examples)
        if pattern.outside and len(pattern.rows) < min(len(examples), max(2, len(examples) / 5)):
            return False
        return values.isdisjoint(pattern.words) and all(uses[word] >= common for word in pattern.words)

    return list(filter(is_general, found))


def _chosen(found: Sequence[Pattern], sample: Sequence[Sequence[str]], examples: int) -> list[Pattern]:
    """One opening, and then sentences that each add new columns: those that word the most cells of the table."""

    def merit(pattern: Pattern) -> tuple[bool, float]:
        fits = mean(all(row[column] for column in pattern.columns) for row in sample)
        # What only one example of many says may be a fact about that row alone.
        return len(pattern.rows) > 1, fits * len(pattern.columns) + len(pattern.rows) / examples

    ranked = sorted(found, key=merit, reverse=True)
    chosen = [pattern for pattern in ranked if pattern.is_opening][:1]
    for pattern in ranked:
        # Two sentences may share a column, such as the name, only if one example has them both.
        clashes = (o for o in chosen if set(o.columns) & set(pattern.columns) and not _go_together(o, pattern))
        if not pattern.is_opening and not any(clashes):
            chosen.append(pattern)
    return sorted(chosen, key=lambda pattern: (not pattern.is_opening, mean(pattern.places)))


def _go_together(one: Pattern, other: Pattern) -> bool:
    places = dict(zip(one.rows, one.places, strict=True))
    return any(places.get(row, place) != place for row, place in zip(other.rows, other.places, strict=True))


def _warn_of_claims(chosen: Sequence[Pattern], examples: int) -> None:
    """With so few examples, a fact about one row cannot be told from the wording for all."""
    claims = [pattern.template for pattern in chosen if examples < 3 and (pattern.outside or not pattern.columns)]
    if claims:
        message = f"Every row will get {claims[0]!r}, which says more than the cells do. Edit the plan if it is untrue."
        warnings.warn(message, RowtellWarning, stacklevel=3)
    if not chosen:
        message = "No example sentence suits every row, so the plan words their columns in its own way."
        warnings.warn(message, RowtellWarning, stacklevel=3)


def _subject(default: Plan, first_columns: list[str] | None, target: str) -> tuple[str, ...]:
    if first_columns is None:
        return tuple(name for name in default.subject if name != target)
    if default.subject and set(default.subject) <= set(first_columns):
        return default.subject
    return tuple(name for name in first_columns if default.column(name).kind in ("name", "id"))[:1]


def _alone(column: ColumnPlan, used: set[str]) -> ColumnPlan:
    """The column's plan, with no part that leans on a column which the examples leave out."""
    phrases = [phrase for phrase in (column.phrase, *column.runners_up) if used.issuperset(references(phrase))]
    if column.phrase not in phrases:
        label = escape(column.label or "value")
        column = replace(column, phrase=f"has the {label} {{}}", source="plain")
    return replace(column, runners_up=tuple(phrase for phrase in phrases if phrase != column.phrase), duplicate_of=None)


def _formatted(column: ColumnPlan, form: str, shorten: bool, cells: set[str]) -> ColumnPlan:
    """Write cells as the examples do. What a format cannot say is listed value by value, for the cells at hand."""
    column = replace(column, number_format=_NUMBER_FORMATS.get(form), date_format=_DATE_FORMATS.get(form))
    if column.number_format or column.date_format:
        form = AS_IS
    values = {cell: restated((shorten and short_name(cell)) or cell, form) for cell in sorted(cells)}
    return replace(column, values={cell: text for cell, text in values.items() if text != cell})


def _phrases(found: Sequence[Pattern]) -> dict[str, str]:
    """A column's own phrase, where a clause gives one: "that holds {Size} ml" gives "holds {} ml"."""
    counts: Counter[tuple[str, str]] = Counter()
    for pattern in found:
        for before, name, after in _PHRASE.findall(pattern.template):
            counts[name, f"{before}{{}}{after}"] += len(pattern.rows)
    return {name: phrase for (name, phrase), _ in reversed(counts.most_common())}
