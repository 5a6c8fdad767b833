"""Train a LoRA adapter on pairs of texts."""

import copy
import math
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration
from transformers.utils import logging as transformers_logging

from rowtell.models.base import base_named
from rowtell.models.engine import Engine, Generator, Hypothesis, Search, Tokenizer
from rowtell.models.prepare import ADAPTER
from rowtell.train.checkpoint import Checkpoint
from rowtell.train.devices import usable_device
from rowtell.train.packed_t5 import packed_loss
from rowtell.train.row_model import Progress

Pair = tuple[str, str]

_LAYERS = ["q", "k", "v", "o", "wi_0", "wi_1", "wo"]
_STORED_AS = {".lora_A.default.weight": ".down", ".lora_B.default.weight": ".up"}


@dataclass(frozen=True)
class AdapterSettings:
    base: str = "flan-t5-small"
    rank: int = 32
    learning_rate: float = 1.5e-3
    batch_size: int = 32
    dropout: float = 0.1
    seed: int = 1
    device: str = "cpu"


class AdaptedT5:
    """A frozen Flan-T5 with a trainable adapter on every linear layer."""

    def __init__(self, settings: AdapterSettings) -> None:
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
        self.settings = settings
        usable_device(settings.device)
        base = base_named(settings.base).fetch()
        self.tokenizer = Tokenizer(base)
        torch.manual_seed(settings.seed)
        network = T5ForConditionalGeneration.from_pretrained(base, dtype=torch.float32)
        # With alpha equal to the rank the adapter takes no scale, so merging it is one product.
        lora = LoraConfig(r=settings.rank, lora_alpha=settings.rank, target_modules=_LAYERS)
        self.network: Any = inject_adapter_in_model(lora, network).to(settings.device)
        self._trainable = {
            name.replace(suffix, stored): parameter
            for name, parameter in self.network.named_parameters()
            for suffix, stored in _STORED_AS.items()
            if name.endswith(suffix)
        }

    @property
    def config(self) -> dict[str, Any]:
        """What a model folder's config must hold for its adapter to be prepared."""
        return {"base": asdict(base_named(self.settings.base)), "rank": self.settings.rank}

    def weights(self) -> dict[str, Tensor]:
        return {name: parameter.detach().cpu().clone() for name, parameter in self._trainable.items()}

    def set_weights(self, weights: dict[str, Tensor]) -> None:
        for name, parameter in self._trainable.items():
            parameter.data.copy_(weights[name])
        vars(self).pop("_merged", None)

    def save(self, folder: Path) -> None:
        save_file({name: tensor.half() for name, tensor in self.weights().items()}, folder / ADAPTER)

    def fastest(self) -> Generator:
        """What to write with once training is over. On a CPU that is the int8 engine, which `describe` will use too."""
        if self.settings.device != "cpu":
            return self
        from rowtell.models.convert import convert

        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.save(folder)
            convert(base_named(self.settings.base).fetch(), folder / ADAPTER, folder)
            return Engine(folder)

    def fit(self, epochs: Sequence[Sequence[Pair]], progress: Progress | None = None) -> Checkpoint:
        """Train on each epoch's pairs in turn. A run that was killed goes on from its last checkpoint.

        The caller deletes the checkpoint once its own slow work is done, so that a kill then loses no training.
        """
        batches = list(self._batches(epochs))
        optimizer = torch.optim.AdamW(self._trainable.values(), weight_decay=0.01, fused=True)
        checkpoint = Checkpoint((self.settings, epochs), self._trainable, optimizer)
        first = checkpoint.restore()[0].get("step", 0)
        warm_up = math.ceil(len(batches) * 0.05)
        for step in range(first, len(batches)):
            torch.manual_seed(self.settings.seed * 1_000_003 + step)
            share = min((step + 1) / warm_up, (len(batches) - step) / max(1, len(batches) - warm_up))
            optimizer.param_groups[0]["lr"] = self.settings.learning_rate * share
            loss = self._loss(batches[step])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._trainable.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            vars(self).pop("_merged", None)
            if checkpoint.is_due:
                checkpoint.store({"step": step + 1})
            if progress:
                progress(step + 1, len(batches), loss.item())
        return checkpoint

    @torch.inference_mode()
    def generate(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        # Transformers has no patience, so a wider beam stands in for it.
        search = replace(search, beam=search.hypotheses, patience=1)
        batch_size = max(1, (320 if self.settings.device == "cpu" else 1024) // search.beam)
        # As in CTranslate2: with no length penalty, the search goes on until the best hypothesis has ended.
        beam_options = {"length_penalty": search.length_penalty, "early_stopping": search.length_penalty != 0}
        order = sorted(range(len(sources)), key=lambda index: len(sources[index]))
        beams: list[list[Hypothesis]] = [[] for _ in sources]
        for start in range(0, len(order), batch_size):
            chosen = order[start : start + batch_size]
            ids = self._padded([self.tokenizer.ids(sources[index]) for index in chosen])
            output = self._merged.generate(
                input_ids=ids,
                attention_mask=ids != 0,
                num_beams=search.beam,
                num_return_sequences=search.beam,
                max_new_tokens=search.max_tokens,
                return_dict_in_generate=True,
                output_scores=search.beam > 1,
                **(beam_options if search.beam > 1 else {}),
            )
            scores = output.sequences_scores.tolist() if search.beam > 1 else [0.0] * len(chosen)
            for position, (tokens, score) in enumerate(zip(output.sequences.tolist(), scores, strict=True)):
                beams[chosen[position // search.beam]].append(Hypothesis(self.tokenizer.text(tokens), score))
        return beams

    @cached_property
    def _merged(self) -> Any:
        """A copy with the adapter folded into its weights, which makes a third of the calls."""
        network = copy.deepcopy(self.network).eval()
        for module in network.modules():
            for name, child in module.named_children():
                if isinstance(child, LoraLayer):
                    child.merge()
                    setattr(module, name, child.get_base_layer())
        return network

    def _batches(self, epochs: Sequence[Sequence[Pair]]) -> Iterator[list[tuple[list[int], list[int]]]]:
        """Shuffled batches of like length, which waste little on padding."""
        shuffler, size = random.Random(self.settings.seed), self.settings.batch_size
        for pairs in epochs:
            encoded = [(self.tokenizer.ids(source), self.tokenizer.ids(target)) for source, target in pairs]
            encoded.sort(key=lambda pair: (len(pair[1]) // 3, len(pair[0]) * shuffler.uniform(0.85, 1.15)))
            batches = [encoded[start : start + size] for start in range(0, len(encoded), size)]
            shuffler.shuffle(batches)
            yield from batches

    def _loss(self, batch: list[tuple[list[int], list[int]]]) -> Tensor:
        with self._precision():
            return packed_loss(self.network, batch, self.settings.dropout)

    def _padded(self, sequences: list[list[int]]) -> Tensor:
        return pad_sequence([torch.tensor(sequence) for sequence in sequences], batch_first=True).to(
            self.settings.device
        )

    def _precision(self) -> torch.autocast:
        """Bfloat16 where the hardware multiplies it itself. Emulated, it is slower than float32."""
        if self.settings.device.startswith("cuda"):
            return torch.autocast("cuda", torch.bfloat16)
        return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu.get_capabilities().get("avx512_bf16", False))
