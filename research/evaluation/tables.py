"""The tables that wording is judged on, each with the subjects and nouns that would be right."""

import json
from dataclasses import dataclass
from pathlib import Path

import rowtell

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    name: str
    table: rowtell.Table
    subjects: list[set[str]]
    nouns: list[str]
    meanings: dict[str, str]
    """What the table's author says that each column means. Only judges see it."""


def cases(set_name: str, data: Path) -> list[Case]:
    folder = data / "tables" if set_name == "dev" else HERE / set_name
    answers = HERE / "dev_answers.json" if set_name == "dev" else folder / "answers.json"
    return [
        Case(
            name,
            rowtell.read_table(folder / name),
            [{_as_read(column) for column in subject} for subject in answer["subjects"]],
            answer["nouns"],
            {_as_read(column): meaning for column, meaning in answer.get("meanings", {}).items()},
        )
        for name, answer in sorted(json.loads(answers.read_bytes()).items())
    ]


def _as_read(header: str) -> str:
    return " ".join(header.split())
