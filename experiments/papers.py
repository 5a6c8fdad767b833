"""Every run behind docs/papers.md, seed by seed: `python -m experiments.papers --data FOLDER [PATTERN]`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from experiments.runner import Run, main
from rowtell.datasets.loading import Draw

TABLE2SEQ_SEEDS = range(1, 4)
ALIGNNET_SEEDS = range(1, 11)
SIZES = (50, 100, 200, 500)

Variant = tuple[str, dict[str, Any]]
"""An architecture, and the changes to its settings."""

ABLATIONS: dict[str, Variant] = {
    "table2seq": ("table2seq", {}),
    "no-copying": ("table2seq", {"copying": False}),
    "no-global": ("table2seq", {"use_global": False}),
    "no-local": ("table2seq", {"use_local": False}),
}
PAPER_TRAINING = {"optimiser": "adadelta", "learning_rate": 1.0, "halve_after": 6, "average": 0.0, "epochs": 24}
FEW_SHOT: dict[str, Variant] = {
    "base": ("base", {}),
    "alignnet": ("alignnet", {}),
    "targ-copy": ("base+targ-copy", {}),
    "maml": ("base+maml", {}),
    "lambda-0": ("alignnet", {"alignment_weight": 0.0}),
}
FEW_SHOT_DRAWS = {
    "unseen": ("base", "alignnet", "targ-copy", "maml", "lambda-0"),
    "random": ("base", "alignnet", "targ-copy", "maml"),
    "unseen-no-caption": ("base", "alignnet"),
}
TABLE2SEQ_CHOICES: dict[str, dict[str, Any]] = {
    "no-average": {"average": 0.0},
    "batch-64": {"batch_size": 64, "learning_rate": 1e-3},
    "dropout-0.15": {"dropout": 0.15},
    "dropout-0.45": {"dropout": 0.45},
    "min-count-8": {"min_count": 8},
}
FEW_SHOT_CHOICES: dict[str, Variant] = {
    "keep-seen": ("alignnet", {"replace_seen": False}),
    "inner-rate-0.005": ("base+maml", {"inner_rate": 0.005}),
    "inner-rate-0.06": ("base+maml", {"inner_rate": 0.06}),
}


def table2seq_runs(seed: int) -> Iterator[Run]:
    whole, by_table = Draw(seed=seed), Draw(by_table=True, seed=seed)
    yield Run("wikitabletext", "table2seq++", "table2seq++", draw=whole)
    for label, (arch, settings) in ABLATIONS.items():
        yield Run("wikitabletext", label, arch, draw=whole, settings=settings)
    yield Run("wikitabletext", "no-caption", "table2seq", draw=replace(whole, caption=False))
    yield Run("wikitabletext", "adadelta", "table2seq", draw=whole, settings=PAPER_TRAINING)
    for arch in ("tc-nlm", "random-copying"):
        yield Run("wikitabletext", arch, arch, draw=whole)
    for arch in ("table2seq", "table2seq++"):
        yield Run("by-table", arch, arch, draw=by_table)
    for dataset in ("simplequestions", "wikibio"):
        for label, (arch, settings) in ABLATIONS.items():
            yield Run(dataset, label, arch, dataset, whole, settings)


def few_shot_draw(experiment: str, size: int, seed: int) -> Draw:
    if experiment == "random":
        return Draw(rows=size, seed=seed)
    return Draw(unseen=size, caption=experiment != "unseen-no-caption", seed=seed)


def few_shot_runs(seed: int) -> Iterator[Run]:
    for experiment, labels in FEW_SHOT_DRAWS.items():
        for size in SIZES:
            draw = few_shot_draw(experiment, size, seed)
            for label in labels:
                arch, settings = FEW_SHOT[label]
                yield Run(experiment, f"{label}-{size}", arch, draw=draw, settings=settings, vectors=True)
            yield Run(experiment, f"template-{size}", "template", draw=draw)


def runs_without_chance() -> Iterator[Run]:
    for arch in ("template", "copy-every-cell"):
        for dataset in ("wikitabletext", "simplequestions", "wikibio"):
            yield Run(dataset, arch, arch, dataset)
        yield Run("by-table", arch, arch, draw=Draw(by_table=True))
    yield Run("wikitabletext", "copy-every-cell-no-caption", "copy-every-cell", draw=Draw(caption=False))


def choices() -> Iterator[Run]:
    """Settings that were tried against the defaults, on dev alone."""
    for label, settings in TABLE2SEQ_CHOICES.items():
        yield Run("choices", f"table2seq-{label}", "table2seq", settings=settings, on_test=False)
    for label, (arch, settings) in FEW_SHOT_CHOICES.items():
        for seed in (1, 2, 3):
            for size in (50, 200):
                draw = Draw(unseen=size, seed=seed)
                yield Run("choices", f"{label}-{size}", arch, draw=draw, settings=settings, vectors=True, on_test=False)


def _urgency(run: Run) -> float:
    """The headline runs, then seed by seed, so that a grid which is cut short is still of use."""
    if run.experiment == "wikitabletext" and run.label.startswith("table2seq"):
        return 0
    return 3.5 if run.experiment == "choices" else run.draw.seed


RUNS = sorted(
    [
        *runs_without_chance(),
        *choices(),
        *(run for seed in TABLE2SEQ_SEEDS for run in table2seq_runs(seed)),
        *(run for seed in ALIGNNET_SEEDS for run in few_shot_runs(seed)),
    ],
    key=_urgency,
)

if __name__ == "__main__":
    raise SystemExit(main(RUNS))
