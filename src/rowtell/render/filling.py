"""One batch, with a form chosen for each row and passage: its texts, and where each part of them came from."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import polars as pl

from rowtell.cell_series import mapped
from rowtell.render.batch_cells import BatchCells, State, uniform
from rowtell.render.binding import Binding
from rowtell.render.drafts import COMPUTED, NOT_CHOSEN, NOTHING, OWED, SAID, Mark, Question
from rowtell.render.formats import capitalised
from rowtell.render.forms import Chosen, FormChooser
from rowtell.render.pieces import Piece, as_items, joined, spread

_NO_TEXT = pl.Series([""])
_SELDOM = 8
_REASONS = {COMPUTED: "computed", NOT_CHOSEN: "not_chosen"}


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
        return pl.select(joined(self.text_pieces(), len(self.cells.rows))).to_series()

    def text_pieces(self) -> Iterator[Piece]:
        for chosen in self.chosen:
            says = chosen.each((form.words != ("",) for form in chosen.forms), pl.Boolean)
            if isinstance(says, pl.Series) and says.sum() * _SELDOM < len(says):
                # So a wide table with few filled cells is not filled with blanks.
                yield spread(joined(self._pieces(chosen.only(says), says), int(says.sum())), says)
            else:
                yield from self._pieces(chosen)

    def _pieces(self, chosen: Chosen, rows: pl.Series | None = None) -> Iterator[Piece]:
        first, *words = chosen.words_between()
        yield first
        for pair in zip(self._holes(chosen, rows).values(), words, strict=True):
            yield from pair

    def characters(self) -> int:
        """The length of all the texts, found without writing them."""
        words = sum(
            _total(chosen.each(map(_length, chosen.forms), pl.Int64), len(self.cells.rows)) for chosen in self.chosen
        )
        return words + sum(
            int(hole.str.len_chars().cast(pl.Int64).sum()) for some in self.holes for hole in some.values()
        )

    def spans(self) -> Sequence[Piece]:
        """Each row's spans, as the items of a JSON list."""
        pieces: list[Piece] = []
        before: Any = 0
        for chosen, holes in zip(self.chosen, self.holes, strict=True):
            for mark in chosen.marks:
                is_there = _has(chosen, mark)
                starts, ends = zip(*(form.marks.get(mark, (0, 0)) for form in chosen.forms), strict=True)
                start = before + chosen.each(starts, pl.UInt32)
                if mark.is_hole:
                    before = before + holes[mark].str.len_chars()
                end = before + chosen.each(ends, pl.UInt32)
                head, tail = f', {{"column": {_json(mark.column)}, "start": ', self._span_tail(mark, holes.get(mark))
                span = [_between(head, start, ', "end": ')]
                span += [_between("", end, tail)] if isinstance(tail, str) else [_between("", end, ""), tail]
                pieces += (_only(is_there, piece) for piece in span)
            before = before + chosen.each(map(_length, chosen.forms), pl.UInt32)
        return as_items(pieces, len(self.cells.rows))

    def omissions(self) -> Sequence[Piece]:
        """Each row's omissions, as the items of a JSON list."""
        return as_items(map(self._omission, self._binding.positions), len(self.cells.rows))

    def _state(self, question: Question) -> State:
        if question.test == "progress":
            return self._progress
        if question.test == "account":
            account = self._account(question.column)
            return uniform(account > OWED) if isinstance(account, pl.Series) else min(account, 1)
        return self.cells.state(question)

    def _account(self, name: str) -> State:
        accounts = [
            chosen.each((form.accounts.get(name, OWED) for form in chosen.forms), pl.UInt8)
            for chosen in self._holders.get(name, ())
        ]
        if len(accounts) < 2 or not any(isinstance(account, pl.Series) for account in accounts):
            return max(accounts, default=OWED)
        return pl.select(pl.max_horizontal(map(pl.lit, accounts)).cast(pl.UInt8)).to_series()

    @cached_property
    def holes(self) -> list[dict[Mark, pl.Series]]:
        """For each passage, what fills each hole, with "" in rows whose form lacks it."""
        return [self._holes(chosen) for chosen in self.chosen]

    def _holes(self, chosen: Chosen, rows: pl.Series | None = None) -> dict[Mark, pl.Series]:
        def filled(mark: Mark) -> pl.Series:
            shown = self.cells.shown(mark.column)
            shown = _only(_has(chosen, mark), shown if rows is None else shown.filter(rows))
            return mapped(shown, capitalised, pl.String) if mark.has_capital else shown

        return {mark: filled(mark) for mark in chosen.marks if mark.is_hole}

    def _span_tail(self, mark: Mark, shown: pl.Series | None) -> str | pl.Series:
        def tail(kind: str, **more: Any) -> str:
            return ", " + _json({"kind": kind, "source": mark.source, **more})[1:]

        if mark.column in self._plan.computed:
            return tail("computed", columns=self._plan.inputs(mark.column))
        if shown is None:
            return tail("flag")
        cells = self.cells.raw(mark.column)
        if not mark.has_capital and self.cells.shown(mark.column) is cells:
            return tail("cell")
        return _picked([tail("formatted"), tail("cell")], uniform(shown.eq_missing(cells)))

    def _omission(self, name: str) -> Piece:
        head = f', {{"column": {_json(name)}, "reason": '
        if name in self._binding.skipped:
            return head + '"skipped"}'
        account, column = self._account(name), self._plan.column(name)
        if isinstance(account, int) and account == SAID:
            return ""
        needless = "index" if column.kind == "index" else "duplicate" if column.duplicate_of else None
        # The reason follows from the account, and from whether the cell is blank (0), filled (1) or needless (2).
        cell = self.cells.state(Question(name, "present"))
        cell = cell * (self.cells.state(Question(name, "unsaid")) + 1) if needless else cell
        records = [
            "" if state == SAID else f'{head}"{_REASONS.get(state, reason) if at else reason}"}}'
            for at, reason in enumerate(("missing", "not_chosen", needless))
            for state in range(SAID + 1)
        ]
        return _picked(records, cell * (SAID + 1) + account)


def _has(chosen: Chosen, mark: Mark) -> Any:
    return chosen.each((mark in form.marks for form in chosen.forms), pl.Boolean)


def _only(where: Any, texts: Any) -> Any:
    """The other rows get ""."""
    return (
        texts if where is True else (pl.Series([texts]) if isinstance(texts, str) else texts).zip_with(where, _NO_TEXT)
    )


def _picked(texts: list[str], state: State) -> str | pl.Series:
    return texts[state] if isinstance(state, int) else pl.Series(texts)[state.cast(pl.UInt32)]


def _between(before: str, numbers: State, after: str) -> str | pl.Series:
    """Offsets are small and repeat, so each is written once."""
    if isinstance(numbers, int):
        return f"{before}{numbers}{after}"
    least, most = cast("tuple[int, int]", (numbers.min(), numbers.max()))
    return pl.select(joined([before, pl.int_range(least, most + 1), after], 0)).to_series()[numbers - least]


def _length(form: Any) -> int:
    return sum(map(len, form.words))


def _total(lengths: State, rows: int) -> int:
    return int(lengths.sum()) if isinstance(lengths, pl.Series) else lengths * rows


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
