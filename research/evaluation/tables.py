"""The real tables that wording is judged on, each with what its rows and columns mean."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import rowtell

SPLITS = ("tune", "report")


@dataclass(frozen=True)
class Case:
    """A planner gets `table` alone. The rest is for the judge and the score."""

    path: Path
    row: str
    subjects: list[set[str]]
    meanings: dict[str, str]

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def table(self) -> rowtell.Table:
        return rowtell.read_table(self.path)

    @cached_property
    def judged_rows(self) -> dict[int, tuple[str | None, ...]]:
        """The third row and the last, by their place from 0."""
        rows = list(self.table)
        return {at: rows[at] for at in (min(2, len(rows) - 1), len(rows) - 1)}


def cases(folder: Path, split: str, only: Collection[str] = ()) -> list[Case]:
    found = [
        Case(
            folder / record["file"],
            record["row"],
            [{_as_read(column) for column in subject} for subject in record["subjects"]],
            {_as_read(column): meaning for column, meaning in record["meanings"].items()},
        )
        for record in map(json.loads, (folder / "tables.jsonl").read_bytes().splitlines())
        if record["split"] == split and (not only or record["file"] in only)
    ]
    if missing := set(only) - {case.name for case in found}:
        raise SystemExit(f"The {split} tables do not include {', '.join(sorted(missing))}.")
    return found


def _as_read(header: str) -> str:
    return " ".join(header.split())
