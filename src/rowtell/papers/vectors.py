"""Frozen word vectors: from a file in GloVe's text format, or from the word pieces of a small hub model."""

import gzip
import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from rowtell.errors import ModelError
from rowtell.models.base import TOKENIZER, base_named
from rowtell.models.folder import ModelFolder

_MATRIX, _WORDS = "vectors.safetensors", "vectors.json"
_MOST_WORDS = 150_000
"""GloVe lists the commonest words first. At 50 dimensions this many take 15 MB in a model folder."""
_HUB_SIZE = 50
_HUB_SPREAD = 0.7
"""About that of GloVe's values, which the network's sizes and learning rate suit."""


class WordVectors:
    def __init__(self, words: Sequence[str], matrix: NDArray[np.floating]) -> None:
        self.words = list(words)
        # Half precision is what a model folder keeps, so a loaded model equals the one that was trained.
        self.matrix = matrix.astype(np.float16).astype(np.float32)
        self.size: int = matrix.shape[1]
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self.of = lru_cache(maxsize=200_000)(self._mean)

    def _mean(self, token: str) -> NDArray[np.float32]:
        """The mean over a token's words. An unknown word counts as its parts, and zeros stand for nothing known."""
        rows = [row for word in token.split() for row in self._rows_of(word)]
        return self.matrix[rows].mean(0) if rows else np.zeros(self.size, np.float32)

    def _rows_of(self, word: str) -> list[int]:
        if word in self._rows:
            return [self._rows[word]]
        parts = "".join(letter if letter.isalnum() else " " for letter in word).split()
        known = (part if part in self._rows or not part[0].isdigit() else "100" for part in parts)
        return [self._rows[part] for part in known if part in self._rows]

    def save(self, folder: Path) -> None:
        save_file({"vectors": self.matrix.astype(np.float16)}, folder / _MATRIX)
        (folder / _WORDS).write_text(json.dumps(self.words, ensure_ascii=False), encoding="utf-8")


def stored_vectors(folder: ModelFolder) -> WordVectors:
    return WordVectors(json.loads(folder.file(_WORDS).read_bytes()), load_file(folder.file(_MATRIX))["vectors"])


def read_vectors(path: Path) -> WordVectors:
    try:
        return _read_vectors(path, path.stat().st_mtime_ns)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "each line must be a word and the same count of numbers"
        raise ModelError(
            f"Cannot read the word vectors in {path}: {cause}. Name a file in GloVe's text format."
        ) from error


@lru_cache(maxsize=1)
def _read_vectors(path: Path, changed_at: int) -> WordVectors:
    """Cached, since an experiment trains hundreds of models on one file."""
    with path.open("rb") as raw:
        packed = raw.read(2) == b"\x1f\x8b"
    words, rows, size = [], [], 0
    with (gzip.open if packed else open)(path, "rt", encoding="utf-8", newline="\n") as file:
        for line in filter(str.strip, file):
            size = size or line.rstrip().count(" ")
            # A few of GloVe's words hold a space, so the numbers are counted from the right.
            word, *numbers = line.rstrip().rsplit(" ", size)
            words.append(word.lower())
            rows.append(np.array(numbers, np.float32))
            if len(words) == _MOST_WORDS:
                break
    if size < 2 or not np.isfinite(rows).all():
        raise ValueError
    return WordVectors(words, np.stack(rows))


def hub_vectors() -> WordVectors:
    """Flan-T5's input vectors for the pieces that are whole words, cut to their main components."""
    from safetensors import safe_open
    from sentencepiece import SentencePieceProcessor

    folder = base_named("flan-t5-small").fetch()
    pieces = SentencePieceProcessor(model_file=str(folder / TOKENIZER))
    rows: dict[str, int] = {}
    for row in range(pieces.vocab_size()):
        piece = pieces.id_to_piece(row)
        if piece.startswith("▁") and len(piece) > 1:
            rows.setdefault(piece[1:].lower(), row)
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        matrix = weights.get_tensor("shared.weight")[list(rows.values())]
    matrix = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    matrix -= matrix.mean(0)
    matrix = matrix @ np.linalg.eigh(matrix.T @ matrix)[1][:, -_HUB_SIZE:]
    return WordVectors(list(rows), matrix * _HUB_SPREAD / matrix.std())
