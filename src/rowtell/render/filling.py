"""One batch, with a form chosen for each row and passage: its texts, and where each part of them came from."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import polars as pl

from rowtell.cell_series import mapped, only_where
from rowtell.render.batch_cells import BatchCells, State, uniform
from rowtell.render.binding import Binding
from rowtell.render.drafts import COMPUTED, NOT_CHOSEN, NOTHING, OWED, SAID, Mark, Question
from rowtell.render.formats import capitalised
from rowtell.render.forms import Chosen, FormChooser


class Filling:
    def __init__(self, binding: Binding, cells: BatchCells, choosers: Sequence[FormChooser]) -> None:
        self.cells, self._binding, self._plan = cells, binding, binding.plan
        self.chosen: list[Chosen] = []
        self._progress: State = NOTHING
        self._holders: dict[str, list[Chosen]] = {}
        for chooser in choosers:
            chosen = chooser.choose(self._state)
            self.chosen.append(chosen)
            self._progress = chosen.each((form.progress for form in chosen.forms), pl.UInt8)
            for name in {name for form in chosen.forms for name in form.accounts}:
                self._holders.setdefault(name, []).append(chosen)

    def texts(self) -> pl.Series:
        pieces = []
        for chosen, holes in zip(self.chosen, self.holes, strict=True):
            first, *words = chosen.words_between()
            pieces += [first, *(piece for pair in zip(holes.values(), words, strict=True) for piece in pair)]
        return self._joined(pieces)

    def characters(self) -> int:
        """The length of all the texts, found without writing them."""
        words = sum(
            _total(chosen.each(map(_length, chosen.forms), pl.Int64), len(self.cells.rows)) for chosen in self.chosen
        )
        return words + sum(
            int(hole.str.len_chars().cast(pl.Int64).sum()) for some in self.holes for hole in some.values()
        )

    def spans(self) -> pl.Series:
        """Each row's spans, as the items of a JSON list."""
        pieces: list[Any] = []
        before: Any = 0
        for chosen, holes in zip(self.chosen, self.holes, strict=True):
            for mark in chosen.marks:
                places = [form.marks.get(mark, (None, None)) for form in chosen.forms]
                start = before + chosen.each((start for start, _ in places), pl.Int64)
                if mark.is_hole:
                    before = before + holes[mark].str.len_chars().fill_null(0).cast(pl.Int64)
                end = before + chosen.each((end for _, end in places), pl.Int64)
                head, tail = self._span_ends(mark, holes.get(mark))
                pieces += [_between(head, start, ', "end": '), _between("", end, tail if isinstance(tail, str) else "")]
                pieces += [] if isinstance(tail, str) else [tail]
            before = before + chosen.each(map(_length, chosen.forms), pl.Int64)
        return self._joined(pieces).str.strip_prefix(", ")

    def omissions(self) -> pl.Series:
        """Each row's omissions, as the items of a JSON list."""
        return self._joined(list(map(self._omission, self._binding.positions))).str.strip_prefix(", ")

    def _state(self, question: Question) -> State:
        if question.test == "progress":
            return self._progress
        if question.test == "account":
            account = self._account(question.column)
            return uniform(account.clip(0, 1)) if isinstance(account, pl.Series) else min(account, 1)
        return self.cells.state(question)

    def _account(self, name: str) -> State:
        accounts = [
            chosen.each((form.accounts.get(name, OWED) for form in chosen.forms), pl.UInt8)
            for chosen in self._holders.get(name, ())
        ]
        if not any(isinstance(account, pl.Series) for account in accounts):
            return max(accounts, default=OWED)
        return pl.select(pl.max_horizontal(map(pl.lit, accounts)).cast(pl.UInt8)).to_series()

    @cached_property
    def holes(self) -> list[dict[Mark, pl.Series]]:
        """For each passage, what fills each hole, with null in rows whose form lacks it."""

        def filled(chosen: Chosen, mark: Mark) -> pl.Series:
            shown, is_there = (
                self.cells.shown(mark.column),
                chosen.each((mark in form.marks for form in chosen.forms), pl.Boolean),
            )
            if is_there is not True and is_there.sum() < shown.count():
                shown = only_where(is_there, shown)
            return mapped(shown, capitalised, pl.String) if mark.has_capital else shown

        return [{mark: filled(chosen, mark) for mark in chosen.marks if mark.is_hole} for chosen in self.chosen]

    def _span_ends(self, mark: Mark, shown: pl.Series | None) -> tuple[str, Any]:
        def tail(kind: str, **more: Any) -> str:
            return ", " + _json({"kind": kind, "source": mark.source, **more})[1:]

        head = f', {{"column": {_json(mark.column)}, "start": '
        if mark.column in self._plan.computed:
            return head, tail("computed", columns=self._plan.inputs(mark.column))
        if shown is None:
            return head, tail("flag")
        cells = self.cells.raw(mark.column)
        if shown is cells or (is_exact := shown == cells).all():
            return head, tail("cell")
        return head, pl.Series([tail("formatted"), tail("cell")]).gather(
            only_where(shown.is_not_null(), is_exact).cast(pl.UInt32)
        )

    def _omission(self, name: str) -> Any:
        def record(reason: str) -> str:
            return ", " + _json({"column": name, "reason": reason})

        if name in self._binding.skipped:
            return record("skipped")
        account, column = self._account(name), self._plan.column(name)
        if isinstance(account, int) and account == SAID:
            return ""
        reasons: Any = pl.when(pl.lit(account) == SAID).then(pl.lit(""))
        tests = [
            (pl.lit(self.cells.shown(name)).is_null(), "missing"),
            (pl.lit(account) == COMPUTED, "computed"),
            (pl.lit(account) == NOT_CHOSEN, "not_chosen"),
        ]
        if column.kind == "index" or column.duplicate_of:
            is_needless = pl.lit(self.cells.state(Question(name, "unsaid"))) == 1
            tests.append((is_needless, "index" if column.kind == "index" else "duplicate"))
        for test, reason in tests:
            reasons = reasons.when(test).then(pl.lit(record(reason)))
        return reasons.otherwise(pl.lit(record("not_chosen")))

    def _joined(self, pieces: Sequence[Any]) -> pl.Series:
        parts = [piece if isinstance(piece, pl.Expr) else pl.lit(piece) for piece in _merged(pieces)]
        joined = pl.select(pl.concat_str(parts, ignore_nulls=True)).to_series()
        return joined if len(joined) == len(self.cells.rows) else joined.new_from_index(0, len(self.cells.rows))


def _merged(pieces: Sequence[Any]) -> Iterator[Any]:
    """The same pieces, with neighbouring constants made one."""
    words = ""
    for piece in pieces:
        if isinstance(piece, str | int):
            words += str(piece)
        else:
            yield from (words, piece) if words else (piece,)
            words = ""
    yield words


def _between(before: str, numbers: Any, after: str) -> Any:
    """Offsets are small and repeat, so each is written once. Null stays null."""
    if isinstance(numbers, int):
        return f"{before}{numbers}{after}"
    least = numbers.min()
    written = before + pl.int_range(least, numbers.max() + 1, eager=True).cast(pl.String) + after
    return written.gather(numbers - least)


def _length(form: Any) -> int:
    return sum(map(len, form.words))


def _total(lengths: State, rows: int) -> int:
    return int(lengths.sum()) if isinstance(lengths, pl.Series) else lengths * rows


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
