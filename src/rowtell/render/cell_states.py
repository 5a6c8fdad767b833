"""Sort a column's cells into the few states that change the words around them."""

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat

from rowtell.cells import flag_value
from rowtell.english import takes_an
from rowtell.plans.plan import MOMENT_KINDS

# A state is MISSING, UNSAID, or PRESENT with any of the bits above it.
MISSING, UNSAID, PRESENT = 0, 1, 2
MISFIT, ONE, VOWEL, STOP, YES, NO = 4, 8, 16, 32, 64, 128
VARIANT = 256
"""A state's multiple of this picks among the column's phrases."""

States = int | Sequence[int]
"""One state for a whole batch, or one for each row."""

_NUMBER = b"0123456789.,+-eE<>~ '\n"
_MOMENT = b"0123456789.,+-/:TZ \n"
_STOPS = (".", "!", "?", "。")
_SHORTEST_DATE = 5
_CELLS_KEPT, _LONGEST_KEPT = 2048, 40


class CellStates(dict[str, int]):
    """Maps a cell to its state. It finds only the bits in `wanted`, so that most batches have a single state."""

    def __init__(self, kind: str, wanted: int) -> None:
        self._kind, self._wanted = kind, wanted
        self._special = {"": MISSING} | {cell: self._state(cell) for cell in ("1", "-1") if wanted & ONE}

    def __missing__(self, cell: str) -> int:
        state = self._state(cell)
        if len(self) < _CELLS_KEPT and len(cell) <= _LONGEST_KEPT:
            self[cell] = state
        return state

    def of_column(self, cells: Sequence[str]) -> States:
        if self._wanted & (VOWEL | YES) or self._may_be_unusual(joined := "\n".join(cells), cells):
            return uniform(list(map(self.__getitem__, cells)))
        lines = f"\n{joined}\n" if self._wanted & ONE else ""
        if all(cells) and "\n1\n" not in lines and "\n-1\n" not in lines:
            return PRESENT
        return list(map(self._special.get, cells, repeat(PRESENT)))

    def of_shown(self, cells: Sequence[str], shown: Mapping[str, str], mapped: Collection[str]) -> States:
        """The shown text decides agreement, and the cell decides a flag and its fit. A mapped cell always fits."""
        own = MISFIT | YES | NO
        distinct = {
            cell: (self[text] & ~own | self[cell] & own) & ~(MISFIT if cell in mapped else 0)
            for cell, text in shown.items()
        }
        return uniform(list(map(distinct.__getitem__, cells)))

    def _may_be_unusual(self, joined: str, cells: Sequence[str]) -> bool:
        """A quick look at all the cells at once. False means that none is a misfit or ends a sentence."""
        if joined.endswith(_STOPS) or any(stop in joined and f"{stop}\n" in joined for stop in _STOPS):
            return True
        if self._kind == "number":
            return bool(joined.encode().translate(None, _NUMBER))
        if self._kind in MOMENT_KINDS:
            too_short = self._kind == "date" and not set(map(len, cells)).isdisjoint(range(1, _SHORTEST_DATE))
            return too_short or bool(joined.encode().translate(None, _MOMENT))
        return False

    def _state(self, cell: str) -> int:
        if not cell:
            return MISSING
        state = PRESENT | (STOP if cell.endswith(_STOPS) else 0) | (0 if self._fits(cell) else MISFIT)
        if self._wanted & ONE and cell in ("1", "-1"):
            state |= ONE
        if self._wanted & VOWEL and takes_an(cell):
            state |= VOWEL
        if self._wanted & YES and (flag := flag_value(cell)) is not None:
            state |= YES if flag else NO
        return state

    def _fits(self, cell: str) -> bool:
        """Whether a phrase that was made for the column's kind also suits this cell."""
        if self._kind == "number":
            return not cell.replace("−", "-").replace("’", "'").encode().translate(None, _NUMBER)
        if self._kind == "date" and len(cell) < _SHORTEST_DATE:
            return False
        if self._kind in MOMENT_KINDS:
            return any(map(str.isdigit, cell)) or not cell.encode().translate(None, _MOMENT)
        return True


def uniform(states: list[int]) -> States:
    """The one state that all the rows have, if there is one."""
    return states[0] if states[0] == states[-1] and states.count(states[0]) == len(states) else states
