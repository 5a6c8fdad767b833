"""What composing asks, builds and gives."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rowtell.render.grammar import CLOSE, GAP, HOLE, OPEN, SEAM

# What has been written of a row so far.
NOTHING, UNNAMED, NAMED = range(3)
# How far a column is accounted for.
OWED, NOT_CHOSEN, COMPUTED, SAID = range(4)
# A cell's answer to a choice, where 0 is none. SEVERAL is a count other than 0 and 1.
YES, NO, SEVERAL = 1, 2, 3

Place = tuple[int, ...]
"""A part's path in its passage. Places sort in the order of the text."""


class Question(NamedTuple):
    column: str
    test: Literal[
        "present",
        "fits",
        "answer",
        "unsaid",
        "single",
        "one",
        "vowel",
        "stop",
        "pronoun",
        "pick",
        "account",
        "progress",
    ]


class Mark(NamedTuple):
    """A cell, or the words for a yes or no."""

    place: Place
    column: str
    source: str
    is_hole: bool
    has_capital: bool = False


@dataclass(frozen=True)
class Form:
    """A passage's words for one kind of row."""

    words: tuple[str, ...]
    """What stands before each hole, and after the last."""
    marks: dict[Mark, tuple[int, int]]
    """Where each mark starts and ends among the words alone."""
    accounts: dict[str, int]
    progress: int
    is_kept: bool
    """Whether the plan's sentence was said."""
    plain: tuple[str, ...]
    """The columns that were said after it, because it did not say them."""


@dataclass
class Draft:
    """Some words, and all that saying them would settle."""

    text: str = ""
    marks: list[Mark] = field(default_factory=list)
    accounts: dict[str, int] = field(default_factory=dict)
    names_the_row: bool = False
    tells: bool = False
    """Whether it says a cell or a side of a choice, besides the row's name."""

    def worded(self, text: str) -> "Draft":
        return Draft(text, self.marks, self.accounts, self.names_the_row, self.tells)

    def add(self, other: "Draft") -> None:
        self.text += other.text
        self.marks += other.marks
        for column, account in other.accounts.items():
            if account > self.accounts.get(column, OWED):
                self.accounts[column] = account
        self.names_the_row |= other.names_the_row
        self.tells |= other.tells


def form_of(whole: Draft, progress: int, is_kept: bool, plain: tuple[str, ...]) -> Form:
    words, marks, length = [""], {}, 0
    waiting, opened = iter(whole.marks), None
    for piece in re.split(f"([{HOLE}{OPEN}{CLOSE}])", whole.text.replace(GAP, "").replace(SEAM, "")):
        if piece == HOLE:
            marks[next(waiting)] = (length, length)
            words.append("")
        elif piece == OPEN:
            opened = (next(waiting), length)
        elif piece == CLOSE:
            assert opened
            marks[opened[0]] = (opened[1], length)
        else:
            words[-1] += piece
            length += len(piece)
    return Form(tuple(words), marks, whole.accounts, progress, is_kept, plain)
