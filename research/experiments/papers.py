"""Every run behind docs/papers.md, seed by seed: `python -m research.experiments.papers --data FOLDER [PATTERN]`."""

from collections.abc import Iterator
from typing import Any

from research.experiments.runner import Run, main
from rowtell.train.datasets.loading import Draw

TABLE2SEQ_SEEDS = range(1, 4)
ALIGNNET_SEEDS = range(1, 11)
SIZES = (50, 100, 200, 500)

Variant = tuple[str, dict[str, Any]]
"""An architecture, and the changes to its settings."""

ABLATIONS = {"no-copying": {"copying": False}, "no-global": {"use_global": False}, "no-local": {"use_local": False}}
PAPER_TRAINING = {"optimiser": "adadelta", "learning_rate": 1.0, "halve_after": 6, "average": 0.0}
EPOCHS = {"simplequestions": 4, "wikibio": 10}
"""About as many steps as WikiTableText gets."""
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


def table2seq_runs() -> Iterator[Run]:
    for seed in TABLE2SEQ_SEEDS:
        for arch in ("table2seq", "table2seq++"):
            yield Run("wikitabletext", arch, arch, draw=Draw(seed=seed))
    for label, settings in ABLATIONS.items():
        yield Run("wikitabletext", label, "table2seq", settings=settings)
    yield Run("wikitabletext", "no-caption", "table2seq", draw=Draw(caption=False))
    yield Run("wikitabletext", "adadelta", "table2seq", settings=PAPER_TRAINING)
    for arch in ("tc-nlm", "random-copying"):
        yield Run("wikitabletext", arch, arch)
    yield Run("by-table", "table2seq", "table2seq", draw=Draw(by_table=True))
    for dataset, epochs in EPOCHS.items():
        for label, settings in {"table2seq": {}, **ABLATIONS}.items():
            yield Run(dataset, label, "table2seq", dataset, settings={**settings, "epochs": epochs})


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
                yield Run(experiment, f"{label}-{size}", arch, draw=draw, settings=settings, vectors=True, on_dev=False)
            yield Run(experiment, f"template-{size}", "template", draw=draw, on_dev=False)


def longer_runs() -> Iterator[Run]:
    for seed in ALIGNNET_SEEDS:
        for arch in ("alignnet", "base"):
            draw, settings = few_shot_draw("unseen", SIZES[0], seed), {"epochs": 50}
            yield Run("50-epochs", f"{arch}-{SIZES[0]}", arch, draw=draw, settings=settings, vectors=True, on_dev=False)


def runs_without_chance() -> Iterator[Run]:
    for arch in ("template", "copy-every-cell"):
        for dataset in ("wikitabletext", "simplequestions", "wikibio"):
            yield Run(dataset, arch, arch, dataset)
        yield Run("by-table", arch, arch, draw=Draw(by_table=True))
    yield Run("wikitabletext", "copy-every-cell-no-caption", "copy-every-cell", draw=Draw(caption=False))


# Seed by seed, so that a grid which is cut short is still of use.
RUNS = [
    *runs_without_chance(),
    *table2seq_runs(),
    *(run for seed in ALIGNNET_SEEDS for run in few_shot_runs(seed)),
    *longer_runs(),
]

if __name__ == "__main__":
    raise SystemExit(main(RUNS))
