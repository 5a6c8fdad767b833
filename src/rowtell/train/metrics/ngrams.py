"""Counts of runs of words or characters, which every score compares."""

from collections import Counter
from collections.abc import Sequence


def ngrams(items: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(items[start:] for start in range(order)), strict=False))
