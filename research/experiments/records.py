"""Read the stored runs of the papers' experiments, and sum them up over seeds."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from statistics import mean, stdev
from typing import Any

from scipy.stats import t

from research.experiments.papers import RUNS
from research.experiments.runner import stored

Record = dict[str, Any]


@cache
def by_seed(experiment: str, label: str) -> dict[int, Record]:
    runs = (run for run in RUNS if (run.experiment, run.label) == (experiment, label))
    return {run.draw.seed: record for run in runs if (record := stored(run))}


def values(experiment: str, label: str, split: str = "test", score: str = "bleu") -> list[float]:
    return [record[split][score] for record in by_seed(experiment, label).values()]


def paired(experiment: str, size: int, first: str, second: str) -> dict[int, tuple[Record, Record]]:
    """The runs of two models on the same draw, by seed."""
    one, other = (by_seed(experiment, f"{label}-{size}") for label in (first, second))
    return {seed: (one[seed], other[seed]) for seed in one if seed in other}


def spread(numbers: Sequence[float], digits: int = 2) -> str:
    """The mean and the standard deviation."""
    if not numbers:
        return "not run"
    return f"{mean(numbers):.{digits}f}" + (f" ± {stdev(numbers):.{digits}f}" if len(numbers) > 1 else "")


def interval(numbers: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the mean, by Student's t."""
    half = t.ppf(0.975, len(numbers) - 1) * stdev(numbers) / len(numbers) ** 0.5
    return mean(numbers) - half, mean(numbers) + half


def difference(numbers: Sequence[float]) -> str:
    if len(numbers) < 2:
        return "not run"
    low, high = interval(numbers)
    return f"{mean(numbers):+.1f} ({low:+.1f} to {high:+.1f})"


def markdown(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def with_tables(page: str, tables: Mapping[str, Callable[[], str]]) -> str:
    """The page with each block from `<!-- NAME -->` to `<!-- end -->` made again."""
    block = re.compile(r"<!-- ([\w-]+) -->\n.*?<!-- end -->", re.DOTALL)
    return block.sub(lambda found: f"<!-- {found[1]} -->\n{tables[found[1]]()}\n<!-- end -->", page)
