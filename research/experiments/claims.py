"""Test the AlignNet paper's claims on the stored runs. A seed is one observation, and both models share its draws."""

from collections.abc import Callable, Sequence
from statistics import mean

from research.experiments.papers import ALIGNNET_SEEDS, FEW_SHOT_DRAWS, SIZES
from research.experiments.records import Record, by_seed, difference, interval, markdown, paired, spread

BANDS = {"low": (0.0, 0.4), "middle": (0.4, 0.7), "high": (0.7, 1.1)}
EARLY_EPOCHS = 10
DRAW_NAMES = {"unseen": "Unseen", "random": "Random", "unseen-no-caption": "Unseen, no caption"}

Measure = Callable[[Record], float]


def gains(experiment: str, measure: Measure, sizes: Sequence[int] = SIZES, other: str = "base") -> list[float]:
    """AlignNet less another model, averaged over the sizes, for each seed that has them all."""
    pairs = [paired(experiment, size, "alignnet", other) for size in sizes]
    seeds = (seed for seed in ALIGNNET_SEEDS if all(seed in found for found in pairs))
    return [mean(measure(found[seed][0]) - measure(found[seed][1]) for found in pairs) for seed in seeds]


def bleu(record: Record) -> float:
    return record["test"]["bleu"]


def band(record: Record, name: str) -> float:
    """The mean BLEU of the tenths in a band of unseen shares, weighted by their rows."""
    low, high = BANDS[name]
    parts = [part for share, part in record["test"]["by_unseen_share"].items() if low <= float(share) < high]
    return sum(part["rows"] * part["bleu"] for part in parts) / sum(part["rows"] for part in parts)


def early_bleu(record: Record) -> float:
    return mean(record["history"]["dev_bleu"][:EARLY_EPOCHS])


def epochs_to_converge(record: Record) -> float:
    scores = record["history"]["dev_bleu"]
    return next(epoch for epoch, score in enumerate(scores, 1) if score >= 0.9 * max(scores))


def gains_by_size() -> str:
    rows = [
        [DRAW_NAMES[experiment], *(difference(gains(experiment, bleu, [size])) for size in SIZES)]
        for experiment in FEW_SHOT_DRAWS
    ]
    return markdown(["Draw", *(f"{size} rows" for size in SIZES)], rows)


def longer_training() -> str:
    rows, size = [], SIZES[0]
    for name, label in {"Base": f"base-{size}", "AlignNet": f"alignnet-{size}"}.items():
        short, long = by_seed("unseen", label), by_seed("50-epochs", label)
        curves = [record["history"]["dev_bleu"] for record in long.values()]
        late = sum(max(curve[20:]) >= max(curve[:20]) for curve in curves)
        change = difference([bleu(long[seed]) - bleu(short[seed]) for seed in long])
        scores = (spread(list(map(bleu, runs.values())), 1) for runs in (short, long))
        rows.append([name, *scores, change, f"{late} of {len(long)}"])
    rows.append(["AlignNet's gain", *(difference(gains(e, bleu, [size])) for e in ("unseen", "50-epochs")), "", ""])
    return markdown(["Test BLEU-4", "20 epochs", "50 epochs", "Change", "Best after epoch 20"], rows)


def claims() -> str:
    def middle_over(other: str) -> list[float]:
        return gains("unseen", lambda record: band(record, "middle") - band(record, other))

    measured = [
        *(("It beats Base", f"Test BLEU-4: {DRAW_NAMES[e].lower()}", gains(e, bleu)) for e in FEW_SHOT_DRAWS),
        ("It helps most at 40% to 70% unseen", "The gain there, less the gain under 40%", middle_over("low")),
        ("It helps most at 40% to 70% unseen", "The gain there, less the gain from 70% up", middle_over("high")),
        ("It converges faster", f"Mean dev BLEU-4 in the first {EARLY_EPOCHS} epochs", gains("unseen", early_bleu)),
        (
            "It converges faster",
            "Epochs saved in reaching 90% of its own best",
            gains("unseen", lambda record: -epochs_to_converge(record)),
        ),
        ("The λ term helps", "Test BLEU-4, against λ = 0", gains("unseen", bleu, other="lambda-0")),
    ]
    rows = [[claim, measure, len(found), difference(found), _verdict(found)] for claim, measure, found in measured]
    return markdown(["Claim", "Measure", "Seeds", "AlignNet's gain", "Here"], rows)


def _verdict(found: Sequence[float]) -> str:
    if len(found) < 2:
        return ""
    low, high = interval(found)
    return "holds" if low > 0 else "the opposite holds" if high < 0 else "not shown"
