"""Corpus BLEU-4 from counts kept for each sentence, so that parts and resamples cost almost nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from rowtell.train.datasets.example import Example

_RESAMPLES = 1000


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
    metric = sacrebleu.BLEU(tokenize=tokeniser, lowercase=True, force=True, smooth_method="none", effective_order=True)
    rows = []
    for prediction, example in zip(predictions, examples, strict=True):
        texts = [prediction, *example.references]
        if tokeniser == "none":
            texts = [" ".join(example.words(text)) for text in texts]
        found = metric.sentence_score(texts[0], texts[1:])
        rows.append([found.sys_len, found.ref_len, *found.counts, *found.totals])
    sizes = {len(example.references) for example in examples}
    references = sizes.pop() if len(sizes) == 1 else "var"
    signature = f"nrefs:{references}|case:lc|eff:no|tok:{tokeniser}|smooth:none|version:{sacrebleu.__version__}"
    return BleuCounts(np.array(rows, dtype=np.int64).reshape(-1, 10), signature)


def bleu(predictions: Sequence[str], examples: Sequence[Example]) -> float:
    """BLEU-4 by the papers' protocol."""
    return bleu_counts(predictions, examples).score()


def _score(totals: NDArray[np.number]) -> float:
    length, reference_length, *grams = map(int, totals)
    return sacrebleu.BLEU.compute_bleu(grams[:4], grams[4:], length, reference_length, smooth_method="none").score
