"""Every run behind docs/t5.md, the cheapest first: `python -m research.experiments.t5 --data FOLDER [PATTERN]`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from research.experiments.papers import SIZES, few_shot_draw
from research.experiments.runner import Run, main
from rowtell.style.t5 import T5Model
from rowtell.train.datasets.example import Example
from rowtell.train.datasets.loading import Draw

SEEDS = range(1, 4)
DEV_ROWS = 300
QUICK, PATIENT = {"patience": 1}, {"patience": 2}
LARGER = {"base": "flan-t5-base"}
LARGER_SIZES = (50, 200)


def few_shot(experiment: str, size: int, seed: int) -> Run:
    draw = few_shot_draw(experiment, size, seed)
    return Run("t5", f"{experiment}-{size}", "t5", draw=draw, settings=QUICK, dev_rows=DEV_ROWS)


def small_runs(seed: int) -> Iterator[Run]:
    for size in SIZES:
        yield few_shot("unseen", size, seed)
        if size == SIZES[0]:
            yield Run("t5", "e2e", "t5", "e2e", Draw(rows=50, seed=seed), QUICK, dev_rows=20)
        yield few_shot("unseen-no-caption", size, seed)
    yield replace(few_shot("unseen", SIZES[-1], seed), label=f"unseen-{SIZES[-1]}-patient", settings=PATIENT)


def choose_patience(model: T5Model, dev: Sequence[Example]) -> dict[str, Any]:
    """Leave the model with the patience, and the ranking for it, that score best on dev."""
    scores, writers = {}, {}
    for patience in (1, 2):
        model.writer = replace(model.writer, search=replace(model.writer.search, patience=patience))
        scores[patience] = max(ranking["dev_bleu"] for ranking in model.tune(dev))
        writers[patience] = model.writer
    best = max(scores, key=scores.__getitem__)
    model.writer = writers[best]
    return {"patience": best, "dev_bleu": list(scores.values())}


def larger(run: Run) -> Run:
    return replace(run, label=f"base-{run.label}", settings={**run.settings, **LARGER}, choose=choose_patience)


RUNS = [
    *small_runs(1),
    Run("t5", "wikitabletext", "t5", settings=QUICK),
    Run("t5", "wikitabletext-patient", "t5", settings=PATIENT),
    Run("t5", "by-table", "t5", draw=Draw(by_table=True), settings=QUICK | {"epochs": 1}, dev_rows=DEV_ROWS),
    Run("t5", "simplequestions-patient", "t5", "simplequestions", settings=PATIENT),
    Run("t5", "wikibio", "t5", "wikibio", settings=QUICK),
    *(run for seed in SEEDS[1:] for run in small_runs(seed)),
    *(larger(few_shot("unseen", size, seed)) for seed in SEEDS for size in LARGER_SIZES),
    larger(Run("t5", "wikitabletext", "t5", settings=QUICK | {"epochs": 2}, dev_rows=500)),
]

if __name__ == "__main__":
    raise SystemExit(main(RUNS))
