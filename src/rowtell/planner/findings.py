"""Run a plan over a table, and find what a person who reads a few rows would miss."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import polars as pl

from rowtell.cell_series import mapped
from rowtell.plans import Plan
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.template import Choice, parse, parse_phrase, reference, walk
from rowtell.render.batch_cells import BatchCells
from rowtell.render.drafts import SEVERAL, Form, Question
from rowtell.render.filling import Filling
from rowtell.render.formats import items_of, suits
from rowtell.render.forms import Chosen
from rowtell.render.groups import whole_groups
from rowtell.render.renderer import Renderer
from rowtell.table import Batch, Table

Kind = Literal["never_said", "always_dropped", "plain", "unmapped", "misfit", "uncomputed", "doubled"]

_SAMPLE_ROWS, _SAMPLE_CELLS, _FORMS_SHOWN, _FORMS_COUNTED = 3, 12, 6, 500
_TOKEN = r"\p{L}+|[$£€¥%]"
_MESSAGES: dict[Kind, str] = {
    "never_said": "{column!r} is never said. Name it in a sentence, or list it under skip.",
    "always_dropped": "Sentence {sentence} is never said. Put what may be blank in [ ].",
    "plain": "{column!r} is said plainly where sentence {sentence} leaves it out. Use [ ], or give it a phrase.",
    "unmapped": "The values of {column!r} lack some cells. Add words for them.",
    "misfit": "Some cells of {column!r} do not fit its kind, format or choice.",
    "uncomputed": "{column!r} cannot be computed in some rows that have all its cells.",
    "doubled": "Sentence {sentence} doubles a word or sign.",
}


@dataclass
class Finding:
    kind: Kind
    message: str
    """It quotes no cell."""
    sentence: int | None
    column: str | None
    count: int = 0
    """The number of rows."""
    rows: list[int] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    """Some of the cells or words at fault."""


@dataclass
class SentenceForm:
    pattern: str
    count: int = 0
    rows: list[int] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    """The sentence in each of `rows`."""


@dataclass
class SentenceReport:
    number: int
    dropped: int
    forms: list[SentenceForm]
    """The commonest first."""


@dataclass
class Report:
    rows: int
    """How many rows, or groups of rows, were described."""
    findings: list[Finding]
    sentences: list[SentenceReport]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def check_plan(plan: Plan, table: Table, batches: Iterable[Batch] | None = None) -> Report:
    """Over `batches`, or else the whole table."""
    checker = _Checker(plan, table)
    for batch in whole_groups(table.source.batches() if batches is None else batches, checker.renderer.group_key):
        checker.read(batch)
    return checker.report()


class _Checker:
    def __init__(self, plan: Plan, table: Table) -> None:
        self.renderer, self._plan, self._table = Renderer(plan, table), plan, table
        self._rows, self._dropped = 0, Counter[int]()
        self._findings: dict[tuple[Kind, int | None, str | None], Finding] = {}
        self._forms: dict[int, dict[str, SentenceForm]] = {number: {} for number, _ in enumerate(plan.sentences, 1)}
        self._filled: set[str] = set()
        self._accounted: set[str] = set()

    def read(self, batch: Batch) -> None:
        filling = self.renderer.fill(batch)
        rows = filling.cells.rows
        self._rows += len(rows)
        self._filled.update(name for name, cells in zip(self._table.columns, batch.frame, strict=True) if cells.count())
        for passage, chosen, holes in zip(self.renderer.passages, filling.chosen, filling.holes, strict=True):
            self._accounted.update(name for form in chosen.forms for name in form.accounts)
            if number := passage.number:
                self._count_forms(number, chosen, filling)
                for name in {
                    name for form in chosen.forms for name in form.plain if not self._plan.column(name).phrase
                }:
                    self._add(
                        "plain",
                        number,
                        name,
                        rows,
                        chosen.each((name in form.plain for form in chosen.forms), pl.Boolean),
                    )
                words = pl.select(pl.coalesce(_doubled(chosen, list(holes.values()), len(rows)))).to_series()
                self._add("doubled", number, None, rows, words.is_not_null(), words)
        cells = BatchCells(self.renderer.binding, batch, filling.cells.groups)
        for kind, name, is_faulty, shown in self._faulty_cells(cells):
            self._add(kind, None, name, cells.rows, is_faulty, shown)

    def report(self) -> Report:
        plan, found = self._plan, []
        for name in self._table.columns:
            column = plan.column(name)
            is_meant = (
                name in (*plan.skip, plan.pronoun) or column.kind == "index" or column.duplicate_of or column.quiet
            )
            if name in self._filled and name not in self._accounted and not is_meant:
                found.append(_finding("never_said", None, name))
        for number in self._forms:
            if self._rows and self._dropped[number] == self._rows:
                found.append(_finding("always_dropped", number, None))
        sentences = [
            SentenceReport(
                number, self._dropped[number], sorted(forms.values(), key=lambda form: -form.count)[:_FORMS_SHOWN]
            )
            for number, forms in self._forms.items()
        ]
        order = list(_MESSAGES)
        found += sorted(
            self._findings.values(), key=lambda one: (order.index(one.kind), one.sentence or 0, one.column or "")
        )
        return Report(self._rows, found, sentences)

    def _count_forms(self, number: int, chosen: Chosen, filling: Filling) -> None:
        size, known = len(filling.cells.rows), self._forms[number]
        index = pl.DataFrame(
            {"form": chosen.index if chosen.index is not None else pl.zeros(size, pl.UInt32, eager=True)}
        )
        places = pl.col("at").head(_SAMPLE_ROWS)
        for which, count, firsts in (
            index.with_row_index("at").group_by("form", maintain_order=True).agg(pl.len(), places).rows()
        ):
            form = chosen.forms[which]
            self._dropped[number] += 0 if form.is_kept else count
            pattern = _filled(form, (reference(mark.column) for mark in form.marks if mark.is_hole))
            if pattern and (pattern in known or len(known) < _FORMS_COUNTED):
                seen = known.setdefault(pattern, SentenceForm(pattern))
                seen.count += count
                for at in firsts[: _SAMPLE_ROWS - len(seen.rows)]:
                    seen.rows.append(filling.cells.rows[at])
                    seen.samples.append(
                        _filled(form, (filling.cells.shown(mark.column)[at] for mark in form.marks if mark.is_hole))
                    )

    def _faulty_cells(self, cells: BatchCells) -> Iterator[tuple[Kind, str, pl.Series, pl.Series | None]]:
        plan, choosers = self._plan, _choosers(self._plan)
        for name in (*self.renderer.binding.named, *plan.computed):
            column, raw = plan.column(name), cells.raw(name)
            if (
                name in plan.computed
                and plan.inputs(name)
                and not re.search(r"(?i)\b(case|nullif|split_part)\b", plan.computed[name])
            ):
                has_all = pl.select(
                    pl.all_horizontal(cells.raw(one).is_not_null() for one in plan.inputs(name))
                ).to_series()
                yield "uncomputed", name, has_all & raw.is_null(), None
            if column.values and not (
                column.number_format or column.date_format or column.kind in ("number", "amount")
            ):
                yield "unmapped", name, (lacking := _unmapped(raw, column.values, column.list)).is_not_null(), lacking
            fits = pl.repeat(True, len(raw), eager=True)
            if column.kind in ("number", *MOMENT_KINDS) and not column.list:
                fits &= cells.meaning(Question(name, "fits"))
            if (column.number_format or column.date_format or column.ordinal or column.pad) and not column.list:
                decimal = self.renderer.binding.decimal(name)
                fits &= mapped(raw, lambda cell: suits(cell, column, decimal), pl.Boolean)  # noqa: B023
            if name in choosers:
                fits &= ~cells.meaning(Question(name, "answer")).is_in([0, SEVERAL] if column.kind == "flag" else [0])
            yield "misfit", name, raw.is_not_null() & ~fits, raw

    def _add(
        self,
        kind: Kind,
        sentence: int | None,
        column: str | None,
        rows: pl.Series,
        where: Any,
        cells: pl.Series | None = None,
    ) -> None:
        if len(faulty := rows if where is True else rows.filter(where)):
            finding = self._findings.setdefault((kind, sentence, column), _finding(kind, sentence, column))
            finding.count += len(faulty)
            finding.rows = sorted({*finding.rows, *faulty.head(_SAMPLE_ROWS)})[:_SAMPLE_ROWS]
            if cells is not None:
                more = cells.filter(where).unique(maintain_order=True).head(_SAMPLE_CELLS).str.head(80)
                finding.cells = list(dict.fromkeys((*finding.cells, *more)))[:_SAMPLE_CELLS]


def _finding(kind: Kind, sentence: int | None, column: str | None) -> Finding:
    return Finding(kind, _MESSAGES[kind].format(sentence=sentence, column=column), sentence, column)


def _filled(form: Form, cells: Iterable[str]) -> str:
    return "".join(map("".join, zip(form.words, (*cells, ""), strict=True))).strip()


def _choosers(plan: Plan) -> set[str | None]:
    """The columns whose yes or no chooses some words."""
    owned = [(None, parse(sentence)) for sentence in plan.sentences if isinstance(sentence, str)]
    owned += [(name, parse_phrase(column.phrase)) for name, column in plan.columns.items() if column.phrase]  # type: ignore[misc]
    return {
        part.column or own
        for own, parts in owned
        for part in walk(parts)
        if isinstance(part, Choice) and part.test == "yes"
    }


def _unmapped(cells: pl.Series, values: Iterable[str], separator: str | None) -> pl.Series:
    def first_lacking(cell: str) -> str | None:
        return next((item for item in (items_of(cell, separator) if separator else [cell]) if item not in values), None)

    return mapped(cells, first_lacking, pl.String)


def _doubled(chosen: Chosen, holes: list[pl.Series], size: int) -> Iterator[pl.Series]:
    """For each place where a cell meets other words, the word that stands on both sides of it."""
    words = [pl.Series([some]) if isinstance(some, str) else some for some in chosen.words_between()]
    inside = [re.search(r"\b([^\W\d]+) \1\b", " \0 ".join(form.words), re.IGNORECASE) for form in chosen.forms]
    if any(inside):
        yield pl.Series([found and found[0] for found in inside], dtype=pl.String).gather(
            chosen.index if chosen.index is not None else [0] * size
        )
    last = pl.repeat(None, size, dtype=pl.String, eager=True)
    for piece in [words[0], *(piece for pair in zip(holes, words[1:], strict=True) for piece in pair)]:
        text = pl.lit(piece).str.strip_chars()
        first = text.str.extract(f"^({_TOKEN})(?:[^-\\p{{L}}]|$)")
        ending = pl.when(text != "").then(text.str.extract(f"(?:^|[^-\\p{{L}}])({_TOKEN})$").fill_null(""))
        is_doubled = (first.str.to_lowercase() == last.str.to_lowercase()) & ~first.str.contains(r"^\p{L}$")
        both = pl.select(doubled=pl.when(is_doubled).then(pl.lit(last) + " " + first), last=pl.coalesce(ending, last))
        last = both["last"]
        yield both["doubled"]
