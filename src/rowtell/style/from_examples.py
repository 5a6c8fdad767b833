"""Learn a plan from example sentences, with no training: find the cells in them, and keep the wording around them."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import mean

from rowtell.errors import RowtellWarning, TableError
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.plan import Sentence
from rowtell.plans.template import Choice, Items, Parts, Phrase, Word, escape, references, written
from rowtell.style.claims import Claims
from rowtell.style.clauses import Condition, cells_in, clauses_of, predicate, sides_in
from rowtell.style.column_formats import formatted
from rowtell.style.columns import NEVER_MENTIONED, written_about
from rowtell.style.example_sentences import Pattern, Templater
from rowtell.style.row import Row, short_name
from rowtell.style.twins import Settled, settled
from rowtell.style.words import is_quantity
from rowtell.style.writing_style import column_forms
from rowtell.table import Table

_MOST_EXAMPLES = 200


def learn_plan(table: Table, target: str, default: Plan) -> Plan:
    """A plan in the words of the column `target`. What those words do not suit, the phrases of `default` say."""
    examples = _examples(table, target)
    headers = examples[0].row.headers
    positions = [table.position(name) for name in headers]
    sample = [Row(headers, tuple(row[at] for at in positions)) for row in table.sample] + [e.row for e in examples]
    flags = [column for column, name in enumerate(headers) if default.column(name).kind == "flag"]
    claims = Claims(examples, sample, flags, default.person)
    templater = Templater(claims.sentences(), sample, default.person)
    found = templater.patterns()
    chosen = _chosen(found, len(examples))

    conditions = _Conditions(table.columns, headers)
    templates = [written(templater.template(pattern, conditions.name)) for pattern in chosen]
    _warn_of_claims(chosen, templates, len(examples))
    said = {headers[column] for pattern in chosen for column in pattern.columns}
    opening = [headers[column] for column in chosen[0].columns] if chosen and chosen[0].is_opening else None
    subject = _subject(default, opening)
    left = [name for column, name in enumerate(headers) if column in claims.stated and name not in {*said, *subject}]
    sentences: list[Sentence] = []
    for pattern, template in zip(chosen, templates, strict=True):
        needs_stop = not clauses_of(pattern.pieces)[-1] and (len(chosen) > 1 or bool(left))
        sentences += [template + "." * needs_stop, *map(written, _otherwise(pattern, chosen, subject, conditions))]
    if left:
        sentences.insert(bool(opening), tuple(left))

    used = {*said, *left, *subject}
    columns = {name: _alone(default.column(name), used) for name in table.columns if name in used}
    for column, form in enumerate(column_forms(examples)):
        mentions = [m for example in examples for m in example.mentions if m.slot.column == column]
        if mentions:
            could_shorten = sum(short_name(example.row.cells[column]) is not None for example in examples)
            shorten = 2 * sum(mention.slot.end is not None for mention in mentions) > could_shorten
            cells = {row.cells[column] for row in sample} - {""}
            columns[headers[column]] = formatted(columns[headers[column]], form, shorten, cells)
    for column, phrase in _phrases(found, [headers.index(name) for name in subject if name in headers]).items():
        if (name := headers[column]) in columns:
            columns[name] = replace(columns[name], phrase=phrase, source="user", runners_up=(), review=False)
    keeps_opening = subject == default.subject and used.issuperset(references(default.opening or ""))
    return Plan(
        columns=columns,
        noun=default.noun,
        nouns=default.nouns,
        person=default.person,
        subject=subject,
        opening=default.opening if keeps_opening else None,
        sentences=tuple(sentences),
        skip=tuple(name for name in table.columns if name not in used),
        computed=conditions.computed,
    )


def _examples(table: Table, target: str) -> list[Settled]:
    position = table.position(target)
    headers = table.columns[:position] + table.columns[position + 1 :]
    examples = [
        (Row(headers, tuple(cell or "" for cell in row[:position] + row[position + 1 :])), str(row[position]))
        for row in islice((row for row in table if row[position]), _MOST_EXAMPLES)
    ]
    if not examples:
        raise TableError(f"The column {target!r} is empty. Write a sentence in it for some rows, or name another.")
    if not (found := written_about(examples)):
        raise TableError(NEVER_MENTIONED)
    sample = [Row(headers, row[:position] + row[position + 1 :]) for row in table.sample]
    return settled(found, [row for row, _ in examples], sample)


class _Conditions:
    """The column that answers each condition: a yes/no column, or one that is computed for it."""

    def __init__(self, taken: Sequence[str], headers: Sequence[str]) -> None:
        self._taken, self.headers = taken, headers
        self.computed: dict[str, str] = {}

    def name(self, condition: Condition) -> str:
        names = [self.headers[column] for column in condition.columns]
        if condition.test == "yes":
            return names[0]
        quoted = ['"{}"'.format(name.replace('"', '""')) for name in names]
        name, sql = f"has {names[0]}", f"{quoted[0]} IS NOT NULL"
        if condition.test == "less":
            name, sql = " under ".join(names), f"coalesce({' < '.join(quoted)}, false)"
        while name in self._taken:
            name += " (computed)"
        self.computed[name] = sql
        return name


def _chosen(found: Sequence[Pattern], examples: int) -> list[Pattern]:
    """One opening, and then sentences that each add something: those that say the most, and then the commonest."""
    ranked = sorted(
        (pattern for pattern in found if pattern.columns or len(pattern.places) == examples),
        key=lambda pattern: (len(pattern.columns), len(pattern.sides), len(pattern.places)),
        reverse=True,
    )
    chosen = [pattern for pattern in ranked if pattern.is_opening][:1]
    for pattern in ranked:
        if not pattern.is_opening and not any(_clash(pattern, other) for other in chosen):
            chosen.append(pattern)
    return sorted(chosen, key=lambda pattern: (not pattern.is_opening, mean(pattern.places.values())))


def _clash(one: Pattern, other: Pattern) -> bool:
    """Two sentences may say the same cell, such as the name, only if one example has them both."""
    is_shared = set(cells_in(one.pieces)) & set(cells_in(other.pieces)) or one.sides & other.sides
    return bool(is_shared) and all(one.places.get(example, place) == place for example, place in other.places.items())


def _otherwise(
    pattern: Pattern, chosen: Sequence[Pattern], subject: Sequence[str], conditions: _Conditions
) -> Iterator[Parts]:
    """For a side that the examples have no words for, a sentence that says its cells by their phrases."""
    for fork in pattern.choices:
        condition, answer = fork.side
        is_worded = any((condition, not answer) in other.sides for other in chosen)
        columns = [*cells_in(pattern.pieces[fork.start : fork.stop])] if not fork.is_taught else []
        columns += condition.columns if condition.test == "yes" and not (is_worded or fork.is_passed_over) else ()
        if names := [conditions.headers[column] for column in columns if conditions.headers[column] not in subject]:
            phrases = tuple((Phrase(name),) for name in names)
            said: Parts = (Items("and", phrases),) if len(phrases) > 1 else phrases[0]
            yield Word("it"), " ", Choice(conditions.name(condition), *(((), said) if answer else (said, ()))), "."


def _warn_of_claims(chosen: Sequence[Pattern], templates: Sequence[str], examples: int) -> None:
    """With so few examples, a fact about one row cannot be told from the wording for all."""
    for pattern, template in zip(chosen, templates, strict=True) if examples < 3 else ():
        words = [piece for piece in pattern.pieces[1:] if piece.is_word]
        if not pattern.columns or any(is_quantity(word.key) or not word.text.islower() for word in words):
            message = (
                f"Every row will get {template!r}, which says more than the cells do. Edit the plan if it is untrue."
            )
            warnings.warn(message, RowtellWarning, stacklevel=3)
            break
    if not chosen:
        message = "No example sentence suits every row, so the plan words their columns in its own way."
        warnings.warn(message, RowtellWarning, stacklevel=3)


def _subject(default: Plan, opening: list[str] | None) -> tuple[str, ...]:
    if opening is None or (default.subject and set(default.subject) <= set(opening)):
        return default.subject
    return tuple(name for name in opening if default.column(name).kind in ("name", "id"))[:1]


def _alone(column: ColumnPlan, used: set[str]) -> ColumnPlan:
    """The column's plan, with no phrase that leans on a column which the examples leave out."""
    phrase, *others = (
        text if text and used.issuperset(references(text)) else None for text in (column.phrase, *column.runners_up)
    )
    return replace(column, phrase=phrase, runners_up=tuple(filter(None, others)), duplicate_of=None, quiet=False)


def _phrases(found: Sequence[Pattern], subject: Sequence[int]) -> dict[int, str]:
    """A column's own phrase, where a clause gives one: "that holds {Size} ml" gives "holds {} ml"."""
    counts: Counter[tuple[int, str]] = Counter()
    for pattern in found:
        for clause in clauses_of(pattern.pieces)[:-1]:
            words = predicate(clause[clause[0].column in subject :])
            if sum(piece.column is not None for piece in words) == 1 and not sides_in(words):
                text = "".join(piece.space + (escape(piece.text) or "{}") for piece in words)
                counts[cells_in(words)[0], text.strip()] += len(pattern.places)
    return {column: phrase for (column, phrase), _ in reversed(counts.most_common())}
