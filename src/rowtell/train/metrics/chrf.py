"""chrF (Popović 2015) with sacreBLEU's defaults, in lower case: up to six characters, no spaces, and β = 2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rowtell.train.datasets.example import Example
from rowtell.train.metrics.ngrams import ngrams

_ORDERS = range(1, 7)
_RECALL_WEIGHT = 2**2


def chrf(predictions: Sequence[str], examples: Sequence[Example]) -> float:
    """Each row counts with its best reference."""
    pairs = zip(predictions, examples, strict=True)
    best = [max((_counts(text, other) for other in example.references), key=_score) for text, example in pairs]
    return _score(np.sum(best, axis=0))


def _counts(prediction: str, reference: str) -> NDArray[np.int64]:
    """[orders, 3]: the n-grams of the prediction, of the reference, and of both."""
    own, other = ("".join(text.lower().split()) for text in (prediction, reference))
    grams = ((ngrams(own, order), ngrams(other, order)) for order in _ORDERS)
    return np.array(
        [[found.total() * bool(wanted), wanted.total(), (found & wanted).total()] for found, wanted in grams]
    )


def _score(counts: NDArray[np.int64]) -> float:
    found, wanted, shared = counts[counts[:, :2].all(1)].T
    if not shared.any():
        return 0.0
    precision, recall = (shared / found).mean(), (shared / wanted).mean()
    return float(100 * (1 + _RECALL_WEIGHT) * precision * recall / (_RECALL_WEIGHT * precision + recall))
