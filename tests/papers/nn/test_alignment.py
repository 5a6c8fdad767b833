from itertools import permutations

import numpy as np
import pytest

from rowtell.papers.nn.alignment import align, best_alignment


def brute_force(similarities):
    rows, columns = similarities.shape
    if rows > columns:
        score, pairs = brute_force(similarities.T)
        return score, sorted((i, j) for j, i in pairs)
    pairings = (list(enumerate(partners)) for partners in permutations(range(columns), rows))
    best = max(pairings, key=lambda pairs: sum(similarities[pair] for pair in pairs))
    kept = [pair for pair in best if similarities[pair] >= 0]
    return sum(similarities[pair] for pair in kept), kept


@pytest.mark.parametrize("seed", range(25))
def test_the_alignment_equals_brute_force(seed):
    generator = np.random.default_rng(seed)
    widths = generator.integers(1, 6, size=8).tolist()
    similarities = generator.uniform(-1, 1, (8, generator.integers(1, 6), 5))
    for matrix, width in zip(similarities, widths, strict=True):
        matrix[:, width:] = 0
    expected = [brute_force(matrix[:, :width]) for matrix, width in zip(similarities, widths, strict=True)]
    found = best_alignment(similarities, widths)
    assert found.score == pytest.approx(max(score for score, _ in expected))
    assert found.pairs == expected[found.support][1]


def test_negative_pairs_are_discarded():
    assert align(np.array([[0.9, -0.8], [0.1, -0.2]])) == (0.9, [(0, 0)])
