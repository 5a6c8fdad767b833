"""Describe batches of rows by a plan."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count, repeat
from json.encoder import encode_basestring
from operator import attrgetter
from typing import NamedTuple, TypeVar

from rowtell.description import Description, Omission, Reason, Span, SpanKind
from rowtell.errors import PlanError
from rowtell.plans import Plan
from rowtell.plans.reading import named_columns
from rowtell.render.cell_states import UNSAID, States, uniform
from rowtell.render.columns import Columns, each
from rowtell.render.composer import Composer
from rowtell.render.forms import Form, filled
from rowtell.render.layout import sentences_of
from rowtell.render.passages import NAMED, NOTHING, passages_of
from rowtell.table import Batch, suggest_column

_PROGRESS = attrgetter("progress")

_Read = dict[str, tuple[Sequence[str], States]]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Style:
    """Choices of wording that are made for one run, and not in the plan."""

    brief: bool = False
    vary: int | None = None


class _Chosen(NamedTuple):
    """One passage over one batch: each row's form, and the values of each of its columns."""

    forms: Sequence[Form]
    values: list[Sequence[str]]


class Renderer:
    """A plan bound to a table's columns. Work is done a column at a time, so that its loops run in C."""

    def __init__(self, plan: Plan, headers: Sequence[str], decimal: str = ".", style: Style | None = None) -> None:
        style = style or Style()
        self._arguments = (plan, tuple(headers), decimal, style)
        self._positions = {header: position for position, header in enumerate(headers)}
        named = _checked_columns(plan, self._positions)
        self.unplanned = [header for header in headers if header not in named]
        self._skipped = {*plan.skip, *self.unplanned}
        self._plan = plan
        phrases = {name: _phrases(plan, name, style) for name in named}
        composer = Composer(plan, phrases, not (self._skipped or style.brief))
        self._columns = Columns(plan, headers, phrases, decimal, style.vary)
        self._passages = passages_of(composer, list(composer.with_starts(sentences_of(plan, style.brief))))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Renderer, self._arguments

    def texts(self, batch: Batch) -> Sequence[str]:
        return _texts(self._choose(batch, {}))

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        read: _Read = {}
        chosen = self._choose(batch, read)
        spans = self._spans(batch, chosen, read, Span)
        omitted = self._omissions(batch, chosen, read, Omission)
        rows, fallback = count(batch.first_row), repeat(self._plan.fallback)
        return list(
            map(Description, rows, batch.lines, _texts(chosen), fallback, map(tuple, spans), map(tuple, omitted))
        )

    def json_lines(self, batch: Batch) -> Sequence[str]:
        heads = {name: f'{{"column": {encode_basestring(name)}, ' for name in self._positions}

        def span(column: str, start: int, end: int, kind: SpanKind, source: str) -> str:
            return f'{heads[column]}"start": {start}, "end": {end}, "kind": "{kind}", "source": "{source}"}}'

        read: _Read = {}
        chosen = self._choose(batch, read)
        spans = self._spans(batch, chosen, read, span)
        omitted = self._omissions(batch, chosen, read, lambda column, reason: f'{heads[column]}"reason": "{reason}"}}')
        texts, fallback = map(encode_basestring, _texts(chosen)), json.dumps(self._plan.fallback)
        rows = zip(count(batch.first_row), batch.lines, texts, spans, omitted, strict=False)
        return [
            f'{{"row": {row}, "line": {line or "null"}, "text": {text}, "fallback": {fallback}, '
            f'"spans": [{", ".join(said)}], "omitted": [{", ".join(unsaid)}]}}'
            for row, line, text, said, unsaid in rows
        ]

    def _choose(self, batch: Batch, read: _Read) -> list[_Chosen]:
        chosen, size = [], len(batch)
        progress: States = NOTHING
        for passage in self._passages:
            read |= {name: self._columns.read(name, batch) for name in passage.columns if name not in read}
            states = [progress, *(read[name][1] for name in passage.columns)]
            if all(isinstance(state, int) for state in states):
                form = passage[tuple(states)]  # type: ignore[arg-type]
                forms, progress = [form] * size, form.progress
            else:
                forms = list(map(passage.__getitem__, zip(*map(each, states), strict=False)))
                if passage is not self._passages[-1]:
                    progress = NAMED if progress == NAMED else uniform(list(map(_PROGRESS, forms)))
            chosen.append(_Chosen(forms, [read[name][0] for name in passage.columns]))
        return chosen

    def _spans(
        self, batch: Batch, chosen: list[_Chosen], read: _Read, make: Callable[[str, int, int, SpanKind, str], _Item]
    ) -> list[list[_Item]]:
        cells = {name: batch.cells[self._positions[name]] for name in read}
        formatted = {name: cells[name] for name, (shown, _) in read.items() if shown is not cells[name]}
        rows = []
        for row in range(len(batch)):
            spans, end = [], 0
            for forms, values in chosen:
                marks, last_gap = forms[row].marks
                for gap, column, source, value, length in marks:
                    start = end + gap
                    if value is None:
                        end = start + length
                        spans.append(make(column, start, end, "flag", source))
                    else:
                        text = values[value][row]
                        end = start + len(text)
                        is_changed = column in formatted and text != formatted[column][row]
                        spans.append(make(column, start, end, "formatted" if is_changed else "cell", source))
                end += last_gap
            rows.append(spans)
        return rows

    def _omissions(
        self, batch: Batch, chosen: list[_Chosen], read: _Read, make: Callable[[str, Reason], _Item]
    ) -> list[list[_Item]]:
        rows: list[list[_Item]] = [[] for _ in range(len(batch))]
        distinct = [set(forms) for forms, _ in chosen]
        always_said = {name for forms in distinct for name in frozenset.intersection(*(f.said for f in forms))}
        holders: dict[str, list[Sequence[Form]]] = {}
        for passage, (forms, _) in zip(self._passages, chosen, strict=True):
            for name in passage.columns:
                holders.setdefault(name, []).append(forms)
        for name, position in self._positions.items():
            if name in always_said:
                continue
            unsaid: Sequence[int] = range(len(batch))
            for forms in holders.get(name, ()):
                unsaid = [row for row in unsaid if name not in forms[row].said]
            cells, states = batch.cells[position], read[name][1] if name in read else 0
            if_blank = make(name, "skipped" if name in self._skipped else "missing")
            for row in unsaid:
                rows[row].append(make(name, self._reason(name, states, row)) if cells[row] else if_blank)
        return rows

    def _reason(self, name: str, states: States, row: int) -> Reason:
        """Why a cell that is not blank went unsaid."""
        if name in self._skipped:
            return "skipped"
        if (states if isinstance(states, int) else states[row]) == UNSAID:
            return "index" if self._plan.column(name).kind == "index" else "duplicate"
        return "not_chosen"


def _texts(chosen: list[_Chosen]) -> list[str]:
    streams = [stream for forms, values in chosen for stream in filled(forms, values)]
    return list(streams[0] if len(streams) == 1 else map("".join, zip(*streams, strict=True)))


def _checked_columns(plan: Plan, headers: dict[str, int]) -> dict[str, None]:
    named: dict[str, None] = {}
    for column, place in named_columns(plan):
        if column not in headers:
            cure = suggest_column(column, list(headers))
            raise PlanError(f"The plan names {column!r} in {place}, but the table has no such column. {cure}")
        named[column] = None
    return named


def _phrases(plan: Plan, name: str, style: Style) -> tuple[str, ...]:
    column = plan.column(name)
    if style.vary is None or column.source == "user" or name in plan.subject:
        return (column.phrase,)
    return (column.phrase, *column.runners_up)


def skipping_all_but(plan: Plan, headers: Sequence[str], kept: Sequence[str]) -> Plan:
    """The plan for only these columns and the subject."""
    wanted = {*kept, *(column for column in plan.subject if column not in plan.skip)}
    return replace(plan, skip=tuple(header for header in headers if header not in wanted))
