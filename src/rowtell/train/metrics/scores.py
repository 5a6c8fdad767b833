"""Every score of one set of predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowtell.train.datasets.draws import unseen_count
from rowtell.train.datasets.example import Example
from rowtell.train.metrics.bleu import BleuCounts, bleu_counts
from rowtell.train.metrics.chrf import chrf
from rowtell.train.metrics.parent import parent


@dataclass(frozen=True)
class Part:
    rows: int
    bleu: float


@dataclass(frozen=True)
class Scores:
    rows: int
    bleu: float
    bleu_interval: tuple[float, float]
    signature: str
    bleu_13a: float
    chrf: float
    parent_precision: float
    parent_recall: float
    parent: float
    copy_every_cell: float
    """The BLEU of the row's cells in order, with no model."""
    by_unseen_count: dict[str, Part]
    """Rows by how many of their attributes training never saw: "0", "1", "2" and "3+"."""
    by_unseen_share: dict[str, Part]
    """Rows by the share of such attributes, rounded down to tenths: "0.0" to "1.0"."""


def as_scored(prediction: str, example: Example) -> str:
    return " ".join(example.words(prediction))


def copy_every_cell(example: Example) -> str:
    return " ".join(cell for _, cell in example.pairs)


def score(predictions: Sequence[str], examples: Sequence[Example], seen: set[str] | None = None) -> Scores:
    """Score one prediction for each example. `seen` holds the lower-case attributes of the training rows."""
    examples = list(examples)
    counts = bleu_counts(predictions, examples)
    unseen = [] if seen is None else [(unseen_count(e, seen), max(1, len(e.attributes))) for e in examples]
    precision, recall, f_score = parent(predictions, examples)
    return Scores(
        rows=len(examples),
        bleu=counts.score(),
        bleu_interval=counts.interval(),
        signature=counts.signature,
        bleu_13a=bleu_counts(predictions, examples, "13a").score(),
        chrf=chrf(predictions, examples),
        parent_precision=precision,
        parent_recall=recall,
        parent=f_score,
        copy_every_cell=bleu_counts([copy_every_cell(example) for example in examples], examples).score(),
        by_unseen_count=_parts(counts, [str(count) if count < 3 else "3+" for count, _ in unseen]),
        by_unseen_share=_parts(counts, [f"{10 * count // total / 10:.1f}" for count, total in unseen]),
    )


def _parts(counts: BleuCounts, labels: Sequence[str]) -> dict[str, Part]:
    rows: dict[str, list[int]] = {label: [] for label in sorted(set(labels))}
    for row, label in enumerate(labels):
        rows[label].append(row)
    return {label: Part(len(chosen), counts.score(chosen)) for label, chosen in rows.items()}
