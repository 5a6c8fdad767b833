"""Write the tables of docs/t5.md from the stored runs: `python -m research.experiments.t5_report`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean

from research.experiments.papers import SIZES
from research.experiments.records import Record, markdown, spread, values, with_tables
from research.experiments.runner import stored
from research.experiments.t5 import LARGER_SIZES, RUNS
from research.experiments.t5_checks import stored_checks

PAGE = Path(__file__).parents[2] / "docs" / "t5.md"
WHOLE = {
    "wikitabletext": "WikiTableText",
    "wikitabletext-patient": "WikiTableText, patience 2",
    "by-table": "WikiTableText, split by table",
    "simplequestions-patient": "SimpleQuestions, part, patience 2",
    "wikibio": "WikiBio, part",
}
SCORES = ["Runs", "BLEU-4", "BLEU, 13a", "Entailed, %", "Passing, %", "Copy every cell"]


def records(label: str) -> dict[str, Record]:
    return {run.name: record for run in RUNS if run.label == label and (record := stored(run))}


def _mean(numbers: list[float], digits: int = 1) -> str:
    return f"{mean(numbers):.{digits}f}" if numbers else ""


def _checked(label: str, key: str) -> list[float]:
    return [check[key] for name in records(label) if (check := stored_checks().get(name))]


def _scores(label: str) -> list[object]:
    """A row under SCORES."""
    found = list(records(label).values())
    return [
        len(found),
        spread([record["test"]["bleu"] for record in found], 1),
        _mean([record["test"]["bleu_13a"] for record in found]),
        _mean(_checked(label, "entailed"), 0),
        _mean([100 * record["history"]["dev_passing"][0] for record in found], 0),
        _mean([record["test"]["copy_every_cell"] for record in found]),
    ]


def whole() -> str:
    rows = []
    for label, name in WHOLE.items():
        experiment = label.removesuffix("-patient")
        rows.append([name, *_scores(label), _mean(values(experiment, "table2seq")), _people(experiment)])
    return markdown(["Test set", *SCORES, "Our Table2Seq", "References entailed, %"], rows)


def _people(label: str) -> str:
    share = stored_checks().get("people/wikitabletext-by-table" if label == "by-table" else f"people/{label}")
    return "" if share is None else f"{share:.0f}"


def unseen() -> str:
    rows = [
        [size, caption, *_scores(f"{experiment}-{size}"), _mean(values(experiment, f"alignnet-{size}"))]
        for experiment, caption in {"unseen": "with", "unseen-no-caption": "without"}.items()
        for size in SIZES
    ]
    size = SIZES[-1]
    patient = [*_scores(f"unseen-{size}-patient"), _mean(values("unseen", f"alignnet-{size}"))]
    rows.insert(len(SIZES), [f"{size}, patience 2", "with", *patient])
    return markdown(["Rows", "Caption", *SCORES, "Our AlignNet"], rows)


def larger() -> str:
    rows = []
    for label in (*(f"unseen-{size}" for size in LARGER_SIZES), "wikitabletext"):
        choices = [record["choice"] for record in records(f"base-{label}").values()]
        on_dev = [_mean([choice["dev_bleu"][at] for choice in choices]) for at in (0, 1)]
        runs, bleu, _, entailed, *_ = _scores(f"base-{label}")
        twins = [name.replace("base-", "") for name in records(f"base-{label}")]
        small = spread([records(label)[name]["test"]["bleu"] for name in twins], 1)
        checked = _mean([stored_checks()[name]["entailed"] for name in twins], 0)
        rows.append([label, runs, *on_dev, bleu, entailed, small, checked])
    header = ["Run", "Runs", "Dev, patience 1", "Dev, patience 2", "Test BLEU-4", "Entailed, %"]
    return markdown([*header, "Small, BLEU-4", "Small, entailed, %"], rows)


def e2e() -> str:
    tests, plan = [record["test"] for record in records("e2e").values()], stored_checks().get("default-plan/e2e")
    checked = [_mean(_checked("e2e", key), 0) for key in ("entailed", "outside_values", "fallbacks")]
    rows: list[list[object]] = [
        ["T5, from 50 examples", len(tests), spread([test["bleu"] for test in tests], 1), *checked]
    ]
    if plan:
        rows.append(
            ["The planner of 0.1.0", "", f"{plan['bleu']:.1f}", f"{plan['entailed']:.0f}", plan["outside_values"], ""]
        )
    rows.append(["Copy every cell", "", _mean([test["copy_every_cell"] for test in tests]), "", "", ""])
    rows.append(["The first reference", "", "", _people("e2e"), "", ""])
    return markdown(["System", "Runs", "BLEU-4", "Entailed, %", "Rows with an outside value", "Fallbacks"], rows)


def choices() -> str:
    rows = []
    for run in RUNS:
        if run.draw.seed == 1 and (record := stored(run)) and (history := record["history"]):
            grid = list(zip(history["consensus"], history["dev_bleu"], strict=True))
            best = [max(score for used, score in grid if used == consensus) for consensus in (False, True)]
            twin = stored(replace(run, label=f"{run.label}-aligned"))
            aligned = f"{max(twin['history']['dev_bleu']):.1f}" if twin else ""
            rows.append([run.label, *(f"{score:.1f}" for score in (grid[0][1], *best)), aligned])
    return markdown(
        ["Run", "Likeliest passing", "With a length reward", "And consensus", "Best with an aligned example"], rows
    )


def engines() -> str:
    if not (found := stored_checks().get("engines")):
        return "Not run."
    row = [found["model"], found["rows"], f"{found['torch']:.2f}", f"{found['int8']:.2f}", found["same"]]
    return markdown(["Model", "Dev rows", "BLEU-4, torch", "BLEU-4, int8", "Equal sentences"], [row])


def hardware() -> str:
    machines = Counter(record["machine"]["device"] for run in RUNS if (record := stored(run)))
    return markdown(["Hardware", "Runs"], list(machines.items()))


TABLES = {table.__name__: table for table in (whole, unseen, larger, e2e, choices, engines, hardware)}

if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), TABLES), encoding="utf-8")
