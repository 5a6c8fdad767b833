"""Choose a passage's form for each row of a batch. Each kind of row is composed once, however many rows are of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from rowtell.render.batch_cells import State
from rowtell.render.composer import composed
from rowtell.render.drafts import Form, Mark, Question
from rowtell.render.passages import Passage
from rowtell.render.speaker import Wording

_LIKELY_YES = ("present", "fits", "answer")
_LARGEST_LOOKUP = 1 << 16


@dataclass(frozen=True)
class Chosen:
    forms: Sequence[Form]
    index: pl.Series | None
    """Each row's place in `forms`, or None if there is only one."""

    def each(self, values: Iterable[Any], dtype: Any) -> Any:
        """From a value for each form to a Series with one for each row, or to the one value that all share."""
        first, *others = values = list(values)
        if all(other == first for other in others):
            return first
        return pl.Series(values, dtype=dtype).gather(self.index)  # type: ignore[arg-type]

    @cached_property
    def marks(self) -> list[Mark]:
        """Those of every form, in the order of the text."""
        return sorted({mark for form in self.forms for mark in form.marks})

    def words_between(self) -> list[Any]:
        """What stands before each hole of `marks`, and after the last."""
        slots = {mark: at for at, mark in enumerate((mark for mark in self.marks if mark.is_hole), 1)}
        columns = [[""] * len(self.forms) for _ in range(len(slots) + 1)]
        for number, form in enumerate(self.forms):
            own = (slots[mark] for mark in form.marks if mark.is_hole)
            for slot, words in zip((0, *own), form.words, strict=True):
                columns[slot][number] = words
        return [self.each(column, pl.String) for column in columns]


class FormChooser:
    """Learns which questions its passage asks, so that a batch answers no others."""

    def __init__(self, wording: Wording, passage: Passage, capacity: int) -> None:
        self.passage = passage
        self._wording, self._capacity = wording, capacity
        self._questions: dict[Question, int] = {}
        self._forms: dict[tuple[int, ...], Form] = {}

    def choose(self, state: Callable[[Question], State]) -> Chosen:
        while True:
            states = [state(question) for question in self._questions]
            keys, index = _distinct(states)
            forms = []
            for key in keys:
                forms.append(self._forms.get(key) or self._composed(key))
                if len(self._questions) > len(states):
                    self._forms.clear()
                    break
            else:
                return Chosen(forms, index)

    def _composed(self, key: tuple[int, ...]) -> Form:
        def ask(question: Question) -> int:
            # A new question gets a guess, and the form is then thrown away.
            at = self._questions.setdefault(question, len(self._questions))
            return key[at] if at < len(key) else question.test in _LIKELY_YES

        if len(self._forms) >= self._capacity:
            self._forms.clear()
        form = self._forms[key] = composed(self._wording, self.passage, ask)
        return form


def _distinct(states: Sequence[State]) -> tuple[list[tuple[int, ...]], pl.Series | None]:
    """The different rows of these states, and each row's place among them."""
    varying = pl.DataFrame({str(at): state for at, state in enumerate(states) if isinstance(state, pl.Series)})
    if varying.is_empty():
        return [tuple(states)], None  # type: ignore[arg-type]
    # Each row's states are the digits of one number. Before that overflows, it is replaced by its rank.
    digits, size = pl.lit(0, pl.UInt64), 1
    for state in varying:
        if size > 2**55:
            digits, size = digits.rank("dense").cast(pl.UInt64), varying.height + 1
        radix = int(state.max()) + 1  # type: ignore[arg-type]
        digits, size = digits * radix + pl.col(state.name), size * radix
    code = varying.select(digits).to_series()
    firsts = code.arg_unique()
    places = pl.Series(range(len(firsts)), dtype=pl.UInt32)
    if size <= _LARGEST_LOOKUP:
        index = pl.zeros(size, pl.UInt32, eager=True).scatter(code.gather(firsts), places).gather(code)
    else:
        index = code.replace_strict(code.gather(firsts), places)
    found = varying[firsts].to_dict(as_series=False)
    return list(
        zip(*(found.get(str(at)) or [state] * len(firsts) for at, state in enumerate(states)), strict=True)
    ), index
