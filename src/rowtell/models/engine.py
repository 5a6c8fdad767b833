"""Text in, text out: beam search on a prepared Flan-T5."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from rowtell.errors import ModelError
from rowtell.models.base import TOKENIZER
from rowtell.models.folder import ModelFolder
from rowtell.models.prepare import prepared

MAX_SOURCE_TOKENS = 512


@dataclass(frozen=True)
class Search:
    beam: int = 5
    max_tokens: int = 64
    length_penalty: float = 0.0
    """A hypothesis scores its log-probability divided by its length to this power."""
    patience: int = 1
    """The search goes on until so many times `beam` hypotheses have ended. The later ones are longer."""

    @property
    def hypotheses(self) -> int:
        return self.beam * self.patience


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float


class Generator(Protocol):
    def generate(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """Each source's beam, best first."""


class Tokenizer:
    """Training and inference both use this, so that they split text alike."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(folder / TOKENIZER))

    def ids(self, text: str) -> list[int]:
        return [*self._pieces.encode(text)[: MAX_SOURCE_TOKENS - 1], self._pieces.eos_id()]

    def pieces(self, text: str) -> list[str]:
        return self._pieces.id_to_piece(self.ids(text))

    def text(self, tokens: Sequence[int] | Sequence[str]) -> str:
        size = self._pieces.get_piece_size()
        known: list[Any] = [token for token in tokens if isinstance(token, str) or token < size]
        return self._pieces.decode(known) or ""


class Engine:
    def __init__(self, path: Path) -> None:
        import ctranslate2

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        try:
            self._tokenizer = Tokenizer(path)
            # Small batches on a core each beat one batch on all cores, and stay fast on a busy machine.
            self._translator = ctranslate2.Translator(str(path), inter_threads=min(cores, 8), intra_threads=1)
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(f"The model in {path} cannot be loaded. Copy or train it again.") from error

    def generate(self, sources: Sequence[str], search: Search, batch_size: int = 6) -> list[list[Hypothesis]]:
        results = self._translator.translate_batch(
            [self._tokenizer.pieces(source) for source in sources],
            max_batch_size=batch_size,
            beam_size=search.beam,
            patience=search.patience,
            num_hypotheses=search.hypotheses,
            length_penalty=search.length_penalty,
            max_decoding_length=search.max_tokens,
            return_scores=True,
        )
        return [
            [
                Hypothesis(self._tokenizer.text(pieces), score)
                for pieces, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result in results
        ]


def load_engine(folder: ModelFolder) -> Engine:
    return Engine(prepared(folder).path)
