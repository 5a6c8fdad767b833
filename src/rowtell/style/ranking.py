"""Choose one sentence from a beam."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from rowtell.train.metrics.ngrams import ngrams
from rowtell.train.row_model import RowText

_ORDERS = range(1, 5)


@dataclass(frozen=True)
class Ranking:
    length_reward: float = 0.3
    """What each word adds to a sentence's log-probability. Without it, the likeliest sentence says too little."""
    consensus: bool = False
    """Whether to take the sentence that agrees best with the others (minimum Bayes risk), and not the likeliest."""


@dataclass(frozen=True)
class Candidates:
    sentences: Sequence[RowText]
    log_probabilities: Sequence[float]
    words: Callable[[str], list[str]] = str.split

    def best(self, ranking: Ranking) -> RowText:
        return self.ranked(ranking)[0]

    def ranked(self, ranking: Ranking) -> list[RowText]:
        scores = [
            log_probability + ranking.length_reward * len(self.words(sentence.text))
            for sentence, log_probability in zip(self.sentences, self.log_probabilities, strict=True)
        ]
        if ranking.consensus:
            weights = [math.exp(score - max(scores)) for score in scores]
            scores = [sum(map(math.prod, zip(weights, own, strict=True))) for own in self._agreement]
        return [self.sentences[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]

    @cached_property
    def _agreement(self) -> list[list[float]]:
        """The smoothed BLEU of each sentence against each other one."""
        split = (self.words(sentence.text.lower()) for sentence in self.sentences)
        grams = [[ngrams(words, order) for order in _ORDERS] for words in split]
        return [[_bleu(own, other) for other in grams] for own in grams]


def _bleu(own: list[Counter[tuple[str, ...]]], other: list[Counter[tuple[str, ...]]]) -> float:
    precision = math.prod(((a & b).total() + 1) / (a.total() + 1) for a, b in zip(own, other, strict=True))
    return precision ** (1 / len(own)) * min(1, math.exp(1 - other[0].total() / max(1, own[0].total())))
