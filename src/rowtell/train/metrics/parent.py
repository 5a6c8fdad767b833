"""PARENT (Dhingra et al. 2019), by word overlap: an n-gram counts if the reference or the row supports it."""

import math
from collections.abc import Sequence

from rowtell.train.datasets.example import Example
from rowtell.train.metrics.ngrams import ngrams

_ORDERS = range(1, 5)
_SMOOTHING = 1e-5
_TABLE_WEIGHT = 0.5

Words = Sequence[str]


def parent(predictions: Sequence[str], examples: Sequence[Example]) -> tuple[float, float, float]:
    """The mean precision, recall and F-score, from 0 to 100. Each row counts with its best reference."""
    best = []
    for prediction, example in zip(predictions, examples, strict=True):
        cells = [example.words(cell) for _, cell in example.pairs]
        scores = (_sentence(example.words(prediction), example.words(text), cells) for text in example.references)
        best.append(max(scores, key=lambda score: score[2]))
    precision, recall, f_score = (100 * sum(column) / len(best) for column in zip(*best, strict=True))
    return precision, recall, f_score


def _sentence(prediction: Words, reference: Words, cells: Sequence[Words]) -> tuple[float, float, float]:
    in_row = {word for cell in cells for word in cell}
    precisions, recalls = [], []
    for order in _ORDERS:
        predicted, wanted = ngrams(prediction, order), ngrams(reference, order)
        entailed = {gram: sum(word in in_row for word in gram) / order for gram in (*predicted, *wanted)}
        shared = predicted & wanted
        right = sum(shared[gram] + (count - shared[gram]) * entailed[gram] for gram, count in predicted.items())
        precisions.append(right / predicted.total() if predicted else 0.0)
        supported = sum(count * entailed[gram] for gram, count in wanted.items())
        recalls.append(sum(count * entailed[gram] for gram, count in shared.items()) / supported if supported else 1.0)
    mentioned = sum(_common_length(cell, prediction) / len(cell) for cell in cells) / len(cells) if cells else 1.0
    precision = _geometric_mean(precisions)
    recall = (
        max(_geometric_mean(recalls), _SMOOTHING) ** (1 - _TABLE_WEIGHT) * max(mentioned, _SMOOTHING) ** _TABLE_WEIGHT
    )
    return precision, recall, 2 * precision * recall / (precision + recall)


def _geometric_mean(by_order: Sequence[float]) -> float:
    """Orders above the first are smoothed, so that one missing 4-gram does not make the whole score zero."""
    return math.prod([by_order[0], *(max(value, _SMOOTHING) for value in by_order[1:])]) ** (1 / len(by_order))


def _common_length(first: Words, second: Words) -> int:
    """The length of the longest common subsequence."""
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for index, other in enumerate(second):
            row.append(above[index] + 1 if word == other else max(above[index + 1], row[-1]))
        above = row
    return above[-1]
