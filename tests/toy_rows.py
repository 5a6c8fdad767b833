"""A toy task that tiny networks learn in a second: the schema chooses the sentence, and cells must be copied."""

import random

import numpy as np
import torch

from rowtell.row_models.registry import train_model
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.row_model import TrainOptions

# On networks this small, more threads only wait for each other.
torch.set_num_threads(1)

SCHEMAS = [
    (("Name", "Home Town"), "{0} lives in {1}."),
    (("Team", "Year", "Goals"), "In {1}, {0} scored {2} goals."),
]
TINY = {
    "table2seq": {"embedding_size": 16, "hidden_size": 24, "attention_size": 16, "dropout": 0.0},
    "base": {"pair_size": 16, "encoder_size": 12, "token_size": 8, "copy_size": 16},
}
QUICK = {"optimiser": "adam", "learning_rate": 0.02, "batch_size": 8, "min_count": 5, "halve_after": 0}


def toy_examples(count, seed=0):
    chance = random.Random(seed)
    examples = []
    for index in range(count):
        attributes, sentence = SCHEMAS[index % 2]
        cells = tuple(f"{chance.choice(['Mc', 'Van ', 'St. '])}X{chance.randrange(10**6)}" for _ in attributes)
        examples.append(Example(attributes, cells, (sentence.format(*cells),)))
    return examples


def toy_dataset():
    return Dataset("toy", toy_examples(24), toy_examples(4, seed=1), toy_examples(6, seed=2))


def write_vectors(path):
    """Random vectors, in which `club` is almost `team`, `season` almost `year` and `points` almost `goals`."""
    generator = np.random.default_rng(0)
    words = ["name", "home", "town", "team", "year", "goals", "caption", "lives", "in", "scored", ".", ","]
    vectors = {word: generator.normal(size=12) for word in words}
    for new, old in {"club": "team", "season": "year", "points": "goals"}.items():
        vectors[new] = vectors[old] + generator.normal(size=12) / 10
    lines = (" ".join([word, *(f"{value:.4f}" for value in vector)]) for word, vector in vectors.items())
    path.write_text("\n".join(lines) + "\n")
    return path


def toy_options(arch, vectors, epochs, seed=1, **settings):
    family = "base" if arch.startswith(("base", "alignnet")) else "table2seq"
    return TrainOptions(seed, "cpu", epochs, vectors if family == "base" else None, TINY[family] | QUICK | settings)


def toy_model(arch, vectors, epochs, progress=None, **settings):
    return train_model(arch, toy_dataset(), toy_options(arch, vectors, epochs, **settings), progress)
