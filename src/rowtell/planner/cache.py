"""Keep plans by all that shapes them, so that a table seen before skips the model. A plan holds no cells."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from rowtell.errors import OutputError, PlanError
from rowtell.files import cache_folder
from rowtell.models.folder import ModelFolder
from rowtell.planner.options import PlanOptions
from rowtell.plans import Plan
from rowtell.table import Table

_MOST_PLANS = 500


def cached_plan(table: Table, options: PlanOptions, model: ModelFolder | None, make: Callable[[], Plan]) -> Plan:
    shapers = (
        table.columns,
        table.caption,
        table.sample,
        options,
        model and (model.files, model.config),
        _planner_version(),
    )
    path = cache_folder() / "plans" / f"{hashlib.sha256(ascii(shapers).encode()).hexdigest()[:32]}.toml"
    with contextlib.suppress(PlanError):
        return Plan.load(path)
    plan = make()
    if not plan.fallback:
        with contextlib.suppress(OSError, OutputError):  # a cache that cannot be written costs only time
            path.parent.mkdir(parents=True, exist_ok=True)
            plan.save(path)
            for old in sorted(path.parent.glob("*.toml"), key=os.path.getmtime)[:-_MOST_PLANS]:
                old.unlink()
    return plan


def _planner_version() -> list[tuple[str, int, int]]:
    """Changes with each install and each edit, as a version number would not."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("data/*"), *here.parent.glob("english.*")])
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
