"""AlignNet's Algorithm 1: pair a row's columns with those of the support row that fits it best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment


class Alignment(NamedTuple):
    support: int
    score: float
    pairs: list[tuple[int, int]]
    """A column of the row, and its partner in the support row."""


def align(similarities: NDArray[np.floating]) -> tuple[float, list[tuple[int, int]]]:
    """The one-to-one pairing with the greatest sum, less its negative pairs, and the sum of what is left."""
    own, other = linear_sum_assignment(similarities, maximize=True)
    kept = [(i, j) for i, j in zip(own.tolist(), other.tolist(), strict=True) if similarities[i, j] >= 0]
    return float(sum(similarities[pair] for pair in kept)), kept


def best_alignment(similarities: NDArray[np.floating], widths: Sequence[int]) -> Alignment:
    """Choose among K support rows. `similarities` is [K, N, M], with zeros past each support row's width."""
    positive = similarities.clip(min=0)
    bounds = np.minimum(positive.max(2, initial=0).sum(1), positive.max(1, initial=0).sum(1))
    best = Alignment(0, -1.0, [])
    # No pairing beats each column's own best partner, so most support rows need no solving.
    for support in np.argsort(-bounds, kind="stable").tolist():
        if bounds[support] <= best.score:
            break
        score, pairs = align(similarities[support, :, : widths[support]])
        if score > best.score:
            best = Alignment(support, score, pairs)
    return best
