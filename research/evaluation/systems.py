"""What each system writes for the rows that are judged."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import rowtell
from research.evaluation.tables import Case


@dataclass(frozen=True)
class Wording:
    texts: list[str]
    """One for each of a table's judged rows."""
    subject: tuple[str, ...] | None = None


System = Callable[[Case], Wording]


def key_value(case: Case) -> Wording:
    pairs = [zip(case.table.columns, row, strict=True) for row in case.judged_rows.values()]
    return Wording([", ".join(f"{header}: {cell}" for header, cell in row if cell) for row in pairs])


def system(source: str) -> System:
    """`built-in`; a folder with a plan, TABLE.toml, for each table; or a JSON file of ready texts."""
    path = Path(source)
    if source == "built-in":
        return lambda case: _by_plan(case, rowtell.plan(case.table))
    if path.is_dir():
        return lambda case: _by_plan(case, rowtell.Plan.load(path / f"{case.name}.toml"))
    ready = json.loads(path.read_bytes())
    return lambda case: Wording(ready[case.name]["texts"], ready[case.name].get("subject"))


def _by_plan(case: Case, plan: rowtell.Plan) -> Wording:
    texts = list(rowtell.describe(case.table, plan=plan).texts())
    # A group's text stands at its first row.
    return Wording([next(filter(None, texts[at::-1]), "") for at in case.judged_rows], plan.subject)
