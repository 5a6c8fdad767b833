"""What the wording asks of a cell, answered by column. A blank cell gives 0 or false."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Any

import polars as pl

from rowtell.cell_series import all_bytes, answers, by_distinct, mapped, numerals
from rowtell.english import takes_an
from rowtell.language import ANSWERS
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.reading import PRONOUNS
from rowtell.render.drafts import NO, SEVERAL, YES
from rowtell.render.grammar import STOPS

Test = Callable[..., pl.Series]

_SHORTEST_DATE = 5
_FEW_CELLS = 200
_ZERO = pl.Series([0], dtype=pl.UInt8)


class Tester:
    """A call to Polars costs as much as thousands of cells, so a frame's nearly blank columns are tested as one."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame, self.columns = frame, frame.get_columns()
        self._tested: dict[tuple[Any, ...], pl.Series] = {}

    def filled(self, cells: pl.Series) -> pl.Series:
        return self._filled[id(cells)] if id(cells) in self._filled else cells.is_not_null()

    def results(self, cells: pl.Series, test: Test, *settings: Any) -> pl.Series:
        """The test sees only the filled cells."""

        def tested(some: pl.Series) -> pl.Series:
            return found.fill_null(strategy="zero") if (found := test(some, *settings)).has_nulls() else found

        stack, starts = self._stack
        if id(cells) in starts:
            if (test, settings) not in self._tested:
                self._tested[test, settings] = tested(stack)
            found = self._tested[test, settings].slice(starts[id(cells)], len(cells) - cells.null_count())
        else:
            found = tested(cells.filter(self.filled(cells)) if cells.has_nulls() else cells)
        if len(found) == len(cells):
            return found
        results = _zeros(cells, found.dtype)
        return results.scatter(self._rows[: len(cells)].filter(self.filled(cells)), found) if found.max() else results

    @cached_property
    def _rows(self) -> pl.Series:
        return pl.int_range(self._frame.height, dtype=pl.UInt32, eager=True)

    @cached_property
    def _filled(self) -> dict[int, pl.Series]:
        return dict(zip(map(id, self.columns), self._frame.select_seq(pl.all().is_not_null()), strict=True))

    @cached_property
    def _stack(self) -> tuple[pl.Series, dict[int, int]]:
        """Their filled cells, and where those of each column start."""
        few = {
            id(one): one.filter(self.filled(one)) for one in self.columns if len(one) - one.null_count() <= _FEW_CELLS
        }
        starts = dict(zip(few, accumulate(map(len, few.values()), initial=0), strict=False))
        return pl.concat([pl.Series(dtype=pl.String), *few.values()], rechunk=True), starts


def choices(cells: pl.Series, decimal: str) -> pl.Series:
    def chosen(some: pl.Series) -> pl.Series:
        said = answers(some, ANSWERS)
        count, yes = pl.lit(_amounts(some, decimal) if said.has_nulls() else 0), pl.lit(said)
        answer = pl.when(yes).then(YES).when(~yes | (count == 0)).then(NO).when(count > 0).then(SEVERAL)
        return pl.select(answer.cast(pl.UInt8)).to_series()

    return by_distinct(cells, chosen)


def singles(cells: pl.Series, decimal: str) -> pl.Series:
    return by_distinct(cells, lambda some: _amounts(some, decimal) == 1)


def misfits(cells: pl.Series, kind: str) -> pl.Series:
    """Whether words that were made for the column's kind would not suit each cell."""
    if kind in MOMENT_KINDS:
        is_short = cells.str.len_bytes() < (_SHORTEST_DATE if kind == "date" else 1)
        return is_short if _are_within(_bytes_at(cells, 0), b"09") else is_short | ~cells.str.contains("[0-9]")
    text = all_bytes(cells)
    if _are_within(text, b"+9") and not (text == ord("/")).any():
        return _zeros(cells)
    return cells.str.contains("[^-0-9.,+eE<>~ '−’]")


def _amounts(cells: pl.Series, decimal: str) -> pl.Series:
    return numerals(cells, decimal).cast(pl.Float64, strict=False)


def _ends_in_a_stop(cells: pl.Series) -> pl.Series:
    last = _bytes_at(cells, -1)
    may = any((last == stop.encode()[-1]).any() for stop in STOPS)
    return cells.str.contains(f"[{''.join(STOPS)}]$") if may else _zeros(cells)


def _bytes_at(cells: pl.Series, at: int) -> pl.Series:
    """Comparing bytes is four times as quick as a pattern, and often shows that no cell can match it."""
    return cells.cast(pl.Binary).bin.get(at, null_on_oob=True)


def _are_within(codes: pl.Series, ends: bytes) -> bool:
    return not ((codes < ends[0]) | (codes > ends[1])).any()


def _zeros(like: pl.Series, dtype: Any = pl.Boolean) -> pl.Series:
    return _ZERO.cast(dtype).new_from_index(0, len(like))


def _start_with_vowels(cells: pl.Series) -> pl.Series:
    return mapped(cells.str.head(24).str.extract(r"([0-9][0-9,]*|\p{L}+)"), takes_an, pl.Boolean)


OF_SHOWN: dict[str, Test] = {
    "one": lambda cells: (cells == "1") | (cells == "-1") | (cells == "one"),
    "stop": _ends_in_a_stop,
    "vowel": lambda cells: by_distinct(cells, _start_with_vowels),
    "pronoun": lambda cells: cells.str.to_lowercase().replace_strict(PRONOUNS, range(1, len(PRONOUNS) + 1), default=0),
}
