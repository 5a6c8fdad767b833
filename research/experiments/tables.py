"""The tables of docs/papers.md."""

import tomllib
from pathlib import Path
from statistics import mean, median

from research.experiments.papers import FEW_SHOT_DRAWS, RUNS, SIZES
from research.experiments.records import by_seed, markdown, spread, values
from research.experiments.runner import stored

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text())
NAMES = {
    "copy-every-cell": "Copy every cell",
    "copy-every-cell-no-caption": "Copy every cell, no caption",
    "tc-nlm": "TC-NLM",
    "random-copying": "Random-Copying",
    "template": "Template",
    "table2seq": "Table2Seq",
    "adadelta": "Table2Seq, trained with Adadelta",
    "no-caption": "Table2Seq, no caption",
    "no-copying": "Table2Seq, no copying",
    "no-global": "Table2Seq, no global",
    "no-local": "Table2Seq, no local",
    "table2seq++": "Table2Seq++",
    "base": "Base",
    "targ-copy": "Base+targ-copy",
    "maml": "Base+MAML",
    "alignnet": "AlignNet",
    "lambda-0": "AlignNet, λ = 0",
}


def full_data(experiment: str, paper: str | None) -> str:
    """`paper` heads the column of published scores, if there is to be one."""
    rows = []
    for label, name in NAMES.items():
        if any((run.experiment, run.label) == (experiment, label) for run in RUNS):
            test, published = values(experiment, label), PUBLISHED.get(experiment, {}).get(label)
            others = [
                values(experiment, label, "dev"),
                *(values(experiment, label, "test", s) for s in ("chrf", "parent")),
            ]
            row = [name, len(test), spread(test), *(_mean(found, ".1f") for found in others)]
            rows.append(row[:3] + [f"{published:.2f}" if published else ""] * bool(paper) + row[3:])
    return markdown(
        ["Model", "Runs", "Test BLEU-4", *[paper or ""] * bool(paper), "Dev BLEU-4", "chrF", "PARENT"], rows
    )


def few_shot(experiment: str) -> str:
    rows = []
    for label in ("template", *sorted(FEW_SHOT_DRAWS[experiment], key=list(NAMES).index)):
        scores = [values(experiment, f"{label}-{size}") for size in SIZES]
        counts = sorted({len(found) for found in scores})
        seeds = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        published = ", ".join(map(str, PUBLISHED.get(experiment, {}).get(label, [])))
        parents = [score for size in SIZES for score in values(experiment, f"{label}-{size}", "test", "parent")]
        rows.append([NAMES[label], seeds, *(spread(found, 1) for found in scores), published, _mean(parents, ".1f")])
    copied = "copy-every-cell-no-caption" if experiment.endswith("no-caption") else "copy-every-cell"
    bleu, parent = (spread(values("wikitabletext", copied, "test", score), 1) for score in ("bleu", "parent"))
    rows.insert(0, [NAMES[copied], "", *[bleu] * len(SIZES), "", parent])
    shares = ([record["unseen_share"] for record in by_seed(experiment, f"template-{size}").values()] for size in SIZES)
    rows.append(["*Attributes unseen*", "", *(_mean(found, ".0%") for found in shares), "", ""])
    return markdown(["Model", "Seeds", *(f"{size} rows" for size in SIZES), "The paper", "PARENT"], rows)


def _mean(numbers: list[float], form: str) -> str:
    return format(mean(numbers), form) if numbers else ""


def hardware() -> str:
    seconds: dict[tuple[str, str], list[float]] = {}
    for run in RUNS:
        if (record := stored(run)) and record["history"]:
            key = (f"{record['machine']['device']}, PyTorch {record['machine']['torch']}", run.arch)
            seconds.setdefault(key, []).append(sum(record["seconds"].values()))
    rows = []
    for machine in sorted({machine for machine, _ in seconds}):
        own = {arch: found for (where, arch), found in sorted(seconds.items()) if where == machine}
        counts = ", ".join(f"{len(found)} `{arch}`" for arch, found in own.items())
        rows.append([machine, counts, f"{median(value for found in own.values() for value in found):.0f} s"])
    return markdown(["Hardware", "Runs", "Median run"], rows)
