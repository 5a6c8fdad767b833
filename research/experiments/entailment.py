"""How often a natural language inference model finds that a row supports the text written about it."""

import random
from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging as transformers_logging

from rowtell.errors import ModelError

MODEL = "cross-encoder/nli-deberta-v3-small"
REVISION = "fa2804872c3b4bd748f38c0185cc85775361e735"
_BATCH = 16


def premise(pairs: Sequence[tuple[str, str]]) -> str:
    """A row as plain statements, from each header and its cell."""
    return " ".join(f"The {header.strip('<>').replace('_', ' ')} is {cell}." for header, cell in pairs if cell)


def fixed_sample(size: int, rows: int) -> list[int]:
    """The same `rows` positions of `size` for every system, since the judge is slow on a CPU."""
    return sorted(random.Random(0).sample(range(size), min(size, rows)))


class Judge:
    def __init__(self, device: str = "cpu") -> None:
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
            network = AutoModelForSequenceClassification.from_pretrained(MODEL, revision=REVISION, use_safetensors=True)
        except OSError as error:
            raise ModelError(
                f"Cannot download {MODEL}, which judges entailment. Connect to the network once."
            ) from error
        self._network = network.to(device).eval()

    @torch.inference_mode()
    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        """For each premise and text: "entailment", "neutral" or "contradiction"."""
        order = sorted(range(len(pairs)), key=lambda index: sum(map(len, pairs[index])))
        found: dict[int, str] = {}
        for start in range(0, len(order), _BATCH):
            chosen = order[start : start + _BATCH]
            premises, texts = ([pairs[index][side] for index in chosen] for side in (0, 1))
            inputs = self._tokenizer(
                premises, texts, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            labels = self._network(**inputs.to(self._network.device)).logits.argmax(-1).tolist()
            found |= {index: self._network.config.id2label[label] for index, label in zip(chosen, labels, strict=True)}
        return [found[index] for index in range(len(pairs))]

    def entailed(self, pairs: Sequence[tuple[str, str]]) -> float:
        """The percentage of texts that their premises entail."""
        return 100 * self.verdicts(pairs).count("entailment") / len(pairs)
