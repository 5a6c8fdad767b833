"""Ask the phrase model about a table and its columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rowtell.models.engine import Generator, Search
from rowtell.planner.column import Column
from rowtell.planner.prompts import NO_SUBJECT, phrase_from, phrase_prompt, subject_name, table_prompt

ARCH = "phrases"
SHIPPED = Path(__file__).with_name("phrase_model")

_PHRASE_SEARCH = Search(beam=4, max_tokens=48)
_TABLE_SEARCH = Search(beam=5, max_tokens=24)


@dataclass(frozen=True)
class Candidate:
    phrase: str
    probability: float


@dataclass(frozen=True)
class Guess:
    """What one row may be, and the columns that may name it."""

    noun: str
    subject: tuple[Column, ...] | None
    """None where the model named a column that the table lacks."""
    probability: float


@dataclass(frozen=True)
class PhraseModel:
    generator: Generator

    def candidates(self, noun: str, columns: Sequence[Column]) -> list[list[Candidate]]:
        prompts = [phrase_prompt(noun, column) for column in columns]
        beams = self.generator.generate(prompts, _PHRASE_SEARCH) if prompts else []
        return [
            [Candidate(phrase_from(output.text, column), math.exp(output.score)) for output in beam]
            for column, beam in zip(columns, beams, strict=True)
        ]

    def guesses(self, caption: str | None, columns: Sequence[Column]) -> list[Guess]:
        by_name = {subject_name(column).lower(): column for column in reversed(columns)}
        guesses = []
        for output in self.generator.generate([table_prompt(caption, columns)], _TABLE_SEARCH)[0]:
            noun, _, named = (part.strip() for part in output.text.partition("|"))
            names = [] if named == NO_SUBJECT else named.lower().split(" + ")
            subject = tuple(by_name[name] for name in dict.fromkeys(names)) if by_name.keys() >= set(names) else None
            guesses.append(Guess(noun, subject, math.exp(output.score)))
        return guesses
