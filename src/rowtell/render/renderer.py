"""Describe batches of rows by a plan."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from json.encoder import encode_basestring
from operator import attrgetter

from rowtell.description import Description, Omission, Reason, Span, SpanKind
from rowtell.errors import PlanError
from rowtell.plans import Plan
from rowtell.plans.reading import named_columns
from rowtell.render.cell_states import UNSAID, States
from rowtell.render.columns import Columns, each
from rowtell.render.composer import Composer
from rowtell.render.layout import sentences_of
from rowtell.render.passages import NOTHING, Form, Mark, passages_of
from rowtell.table import Batch, suggest_column

_PATTERN, _PROGRESS = attrgetter("pattern"), attrgetter("progress")

_Found = tuple[Mark, int, int, SpanKind]


@dataclass(frozen=True)
class Style:
    """Choices of wording that are made for one run, and not in the plan."""

    brief: bool = False
    vary: int | None = None


@dataclass(frozen=True)
class _Filled:
    """One passage over one batch."""

    forms: Sequence[Form]
    values: list[Sequence[str]]
    texts: list[str]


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
        return _joined(self._fill(batch, {}))

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        return [
            Description(
                batch.first_row + row,
                batch.lines[row],
                text,
                self._plan.fallback,
                tuple(Span(mark.column, start, end, kind, mark.source) for mark, start, end, kind in found),
                tuple(Omission(*omission) for omission in omitted),
            )
            for row, (text, found, omitted) in enumerate(self._records(batch))
        ]

    def json_lines(self, batch: Batch) -> Sequence[str]:
        fallback = json.dumps(self._plan.fallback)
        lines = []
        for row, (text, found, omitted) in enumerate(self._records(batch)):
            spans = [
                f'{m.json_head}{start}, "end": {end}, "kind": "{kind}{m.json_tail}' for m, start, end, kind in found
            ]
            omissions = [f'{{"column": {encode_basestring(name)}, "reason": "{reason}"}}' for name, reason in omitted]
            lines.append(
                f'{{"row": {batch.first_row + row}, "line": {batch.lines[row] or "null"}, '
                f'"text": {encode_basestring(text)}, "fallback": {fallback}, '
                f'"spans": [{", ".join(spans)}], "omitted": [{", ".join(omissions)}]}}'
            )
        return lines

    def _fill(self, batch: Batch, read: dict[str, tuple[Sequence[str], States]]) -> list[_Filled]:
        filled, size = [], len(batch)
        progress: States = NOTHING
        for passage in self._passages:
            read |= {name: self._columns.read(name, batch) for name in passage.columns if name not in read}
            values = [read[name][0] for name in passage.columns]
            states = [progress, *(read[name][1] for name in passage.columns)]
            if all(isinstance(state, int) for state in states):
                form = passage[tuple(states)]  # type: ignore[arg-type]
                forms, patterns, progress = [form] * size, repeat(form.pattern, size), form.progress
            else:
                forms = list(map(passage.__getitem__, zip(*map(each, states), strict=False)))
                patterns = map(_PATTERN, forms)  # type: ignore[assignment]
                if passage is not self._passages[-1]:
                    progress = list(map(_PROGRESS, forms))
                    progress = progress[0] if progress.count(progress[0]) == size else progress
            filled.append(_Filled(forms, values, list(map(str.format, patterns, *values))))
        return filled

    def _records(self, batch: Batch) -> Iterator[tuple[str, list[_Found], list[tuple[str, Reason]]]]:
        read: dict[str, tuple[Sequence[str], States]] = {}
        filled = self._fill(batch, read)
        cells = {name: batch.cells[position] for name, position in self._positions.items()}
        reformatted = {name for name, (shown, _) in read.items() if shown is not cells[name]}
        for row, text in enumerate(_joined(filled)):
            found: list[_Found] = []
            said: frozenset[str] = frozenset()
            offset = 0
            for passage in filled:
                form, values, end = passage.forms[row], passage.values, offset
                for mark in form.marks:
                    start = end + mark.gap
                    if mark.value is None:
                        end = start + mark.length
                        found.append((mark, start, end, "flag"))
                        continue
                    value = values[mark.value][row]
                    end = start + len(value)
                    is_changed = mark.column in reformatted and value != cells[mark.column][row]
                    found.append((mark, start, end, "formatted" if is_changed else "cell"))
                said = said | form.said if said else form.said
                offset += len(passage.texts[row])
            unsaid = [name for name in cells if name not in said] if len(said) < len(cells) else []
            yield text, found, [(name, self._reason(name, cells[name][row], read, row)) for name in unsaid]

    def _reason(self, name: str, cell: str, read: dict[str, tuple[Sequence[str], States]], row: int) -> Reason:
        if name in self._skipped:
            return "skipped"
        if not cell:
            return "missing"
        states = read[name][1] if name in read else None
        if (states[row] if isinstance(states, list) else states) == UNSAID:
            return "index" if self._plan.column(name).kind == "index" else "duplicate"
        return "not_chosen"


def _joined(filled: list[_Filled]) -> list[str]:
    if len(filled) == 1:
        return filled[0].texts
    return list(map("".join, zip(*(passage.texts for passage in filled), strict=True)))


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
