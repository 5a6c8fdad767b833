"""Corpus BLEU-4 from counts kept for each sentence, so that parts and resamples cost almost nothing.

Tests hold it, and chrF, equal to sacreBLEU's, which the base install does without.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from rowtell.train.datasets.example import Example
from rowtell.train.metrics.ngrams import ngrams

_RESAMPLES = 1000
_ORDERS = range(1, 5)
_RULES_13A = (
    ("<skipped>|-\n", ""),
    *(("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")),
    (r"""[]!"#$%&()*+/:;<=>?@[\\^_`{|}~]""", r" \g<0> "),
    ("([^0-9])([.,])", r"\1 \2 "),
    ("([.,])([^0-9])", r" \1 \2"),
    ("([0-9])-", r"\1 - "),
)
"""The tokeniser of NIST's mteval-v13a, in order."""


@dataclass(frozen=True)
class BleuCounts:
    counts: NDArray[np.int64]
    """[sentences, 10]: the lengths of prediction and reference, the matched 1- to 4-grams, and all of them."""
    signature: str

    def score(self, rows: Sequence[int] | None = None) -> float:
        return _score(self.counts.sum(0) if rows is None else self.counts[list(rows)].sum(0))

    def interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval over sentences."""
        generator, size = np.random.default_rng(0), len(self.counts)
        weights = (np.bincount(generator.integers(size, size=size), minlength=size) for _ in range(_RESAMPLES))
        counts = self.counts.astype(float)
        low, high = np.percentile([_score(weight @ counts) for weight in weights], [2.5, 97.5])
        return float(low), float(high)


def bleu_counts(predictions: Sequence[str], examples: Sequence[Example], tokeniser: str = "none") -> BleuCounts:
    """By default the papers' protocol: lower-case words, split no further. "13a" is sacreBLEU's usual tokeniser."""
    rows = []
    for prediction, example in zip(predictions, examples, strict=True):
        split = example.words if tokeniser == "none" else _words_13a
        own, *others = (split(text) for text in (prediction, *example.references))
        nearest = min(map(len, others), key=lambda length: (abs(length - len(own)), length))
        found = [ngrams(own, order) for order in _ORDERS]
        allowed = (reduce(or_, (ngrams(other, order) for other in others)) for order in _ORDERS)
        matched = [(grams & most).total() for grams, most in zip(found, allowed, strict=True)]
        rows.append([len(own), nearest, *matched, *(grams.total() for grams in found)])
    sizes = {len(example.references) for example in examples}
    references = sizes.pop() if len(sizes) == 1 else "var"
    signature = f"nrefs:{references}|case:lc|eff:no|tok:{tokeniser}|smooth:none"
    return BleuCounts(np.array(rows, dtype=np.int64).reshape(-1, 10), signature)


def bleu(predictions: Sequence[str], examples: Sequence[Example]) -> float:
    """BLEU-4 by the papers' protocol."""
    return bleu_counts(predictions, examples).score()


def _score(totals: NDArray[np.number]) -> float:
    length, reference_length, *grams = map(int, totals)
    if not all(grams):
        return 0.0
    precision = math.prod(matched / found for matched, found in zip(grams[:4], grams[4:], strict=True)) ** (1 / 4)
    return 100 * precision * math.exp(min(0, 1 - reference_length / length))


def _words_13a(text: str) -> list[str]:
    text = f" {text.lower()} "
    for pattern, replacement in _RULES_13A:
        text = re.sub(pattern, replacement, text)
    return text.split()
