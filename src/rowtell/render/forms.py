"""Choose a passage's form for each row of a batch. Each kind of row is composed once, however many rows are of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import polars as pl

from rowtell.render.batch_cells import State
from rowtell.render.composer import composed
from rowtell.render.drafts import Form, Mark, Question
from rowtell.render.passages import Passage
from rowtell.render.speaker import Wording

_LARGEST_LOOKUP = 1 << 16


@dataclass(frozen=True)
class Chosen:
    forms: Sequence[Form]
    index: pl.Series | None
    """Each row's place in `forms`, or None if there is only one."""

    def each(self, values: Iterable[Any], dtype: Any) -> Any:
        """From a value for each form to a Series with one for each row, or to the one value that all share."""
        values = list(values)
        if self.index is None or values.count(values[0]) == len(values):
            return values[0]
        return pl.Series(values, dtype=dtype)[self.index]

    def only(self, rows: pl.Series) -> "Chosen":
        return self if self.index is None else Chosen(self.forms, self.index.filter(rows))

    @cached_property
    def marks(self) -> list[Mark]:
        """Those of every form, in the order of the text."""
        return sorted(set().union(*(form.marks for form in self.forms)))

    def words_between(self) -> list[Any]:
        """What stands before each hole of `marks`, and after the last."""
        slots = {mark: at for at, mark in enumerate((mark for mark in self.marks if mark.is_hole), 1)}
        columns = [[""] * len(self.forms) for _ in range(len(slots) + 1)]
        for number, form in enumerate(self.forms):
            own = (slots[mark] for mark in form.marks if mark.is_hole)
            for slot, words in zip((0, *own), form.words, strict=True):
                columns[slot][number] = words
        return [self.each(column, pl.String) for column in columns]


class _Fork(NamedTuple):
    """A question that the composer asked, and what came of each answer."""

    question: Question
    ways: "dict[int, _Fork | Form]"


class FormChooser:
    """Learns which questions its passage asks, so that a batch answers no others. It keeps `capacity` answers."""

    def __init__(self, wording: Wording, passage: Passage, capacity: int) -> None:
        self._wording, self._passage, self._capacity = wording, passage, capacity
        self._questions: dict[Question, None] = {}
        self._root: dict[int, _Fork | Form] = {}
        self._size = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """The forks can be too deep to pickle, and are soon learnt again."""
        return FormChooser, (self._wording, self._passage, self._capacity)

    def choose(self, state: Callable[[Question], State]) -> Chosen:
        """A form can bring new questions. If their answers vary, the rows are told apart again."""
        varying = self._varying(state)
        while True:
            firsts, index = _kinds(varying)
            forms, known = self._forms(state, firsts), len(varying)
            if len(varying := self._varying(state)) == known:
                return Chosen(forms, index)

    def _varying(self, state: Callable[[Question], State]) -> list[pl.Series]:
        return [one for one in map(state, self._questions) if isinstance(one, pl.Series)]

    def _forms(self, state: Callable[[Question], State], rows: pl.Series) -> list[Form]:
        @cache
        def answers(question: Question) -> list[int]:
            return found[rows].to_list() if isinstance(found := state(question), pl.Series) else [found] * len(rows)

        forms = []
        for at in range(len(rows)):
            known = self._root.get(0)
            while isinstance(known, _Fork):
                known = known.ways.get(answers(known.question)[at])
            forms.append(known or self._composed(answers, at))
        return forms

    def _composed(self, answers: Callable[[Question], list[int]], at: int) -> Form:
        asked: dict[Question, int] = {}
        form = composed(self._wording, self._passage, lambda one: asked.setdefault(one, answers(one)[at]))
        self._questions.update(dict.fromkeys(asked))
        self._size += len(asked)
        if self._size > self._capacity:
            self._root, self._size = {}, len(asked)
        ways, last = self._root, 0
        for question, answer in asked.items():
            fork = ways.setdefault(last, _Fork(question, {}))
            assert isinstance(fork, _Fork)
            ways, last = fork.ways, answer
        ways[last] = form
        return form


def _kinds(states: Sequence[pl.Series]) -> tuple[pl.Series, pl.Series | None]:
    """The first row of each kind that these states tell apart, and each row's kind."""
    if not states:
        return pl.Series([0], dtype=pl.UInt32), None
    # Each row's states are the digits of one number. Before that overflows, it is replaced by its rank.
    code, size = pl.Series([0], dtype=pl.UInt32), 1
    for state in states:
        radix = int(state.max()) + 1  # type: ignore[arg-type]
        if size * radix > 2**32:
            code, size = code.rank("dense").cast(pl.UInt32), len(code) + 1
        code += state.cast(pl.UInt32) * size
        size *= radix
    firsts = code.arg_unique()
    places = pl.Series(range(len(firsts)), dtype=pl.UInt32)
    if size > _LARGEST_LOOKUP:
        return firsts, code.replace_strict(code[firsts], places)
    return firsts, places.new_from_index(0, size).scatter(code[firsts], places)[code]
