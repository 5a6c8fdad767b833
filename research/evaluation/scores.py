"""Total a judge's verdicts. Only the totals are stored, as the texts hold the tables' cells."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from research.evaluation.packets import key_file

STORED = Path(__file__).with_name("scores.json")
_VERDICT = re.compile(r"^\W*(\d+\.\d+[a-z])\W+(\d+) +([1-5])\b(.*)", re.MULTILINE)

Scores = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Verdict:
    system: str
    table: str
    text: str
    false: int
    grade: int
    reason: str

    @property
    def is_good(self) -> bool:
        return self.grade >= 4 and not self.false


class Judged:
    def __init__(self, folder: Path) -> None:
        self._key = json.loads(key_file(folder).read_bytes())
        self.split: str = self._key["split"]
        answers = "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("verdicts*.txt")))
        given = {id: (int(false), int(grade), why.strip()) for id, false, grade, why in _VERDICT.findall(answers)}
        if missing := [id for id in self._key["texts"] if id not in given]:
            raise SystemExit(f"{len(missing)} texts have no verdict, such as {', '.join(missing[:8])}.")
        self.verdicts = [Verdict(*text.values(), *given[id]) for id, text in self._key["texts"].items()]

    def scores(self) -> Scores:
        scores = {}
        for name, subjects in self._key["subjects"].items():
            own = [verdict for verdict in self.verdicts if verdict.system == name]
            scores[name] = {
                "Tables": self._key["tables"],
                "Rows": len(own),
                "Nothing false %": round(100 * mean(not verdict.false for verdict in own), 1),
                "Mean grade": round(mean(verdict.grade for verdict in own), 2),
                "Good %": round(100 * mean(verdict.is_good for verdict in own), 1),
                "Subject right %": round(100 * mean(subjects), 1) if subjects else "",
            }
        return scores


def store(name: str, scores: Scores) -> None:
    stored = json.loads(STORED.read_bytes()) if STORED.exists() else {}
    stored[name] = stored.get(name, {}) | scores
    STORED.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def markdown(scores: Scores) -> Iterator[str]:
    headers = ["System", *next(iter(scores.values()))]
    for line in (headers, ["---"] * len(headers), *([name, *row.values()] for name, row in scores.items())):
        yield f"| {' | '.join(map(str, line))} |"
