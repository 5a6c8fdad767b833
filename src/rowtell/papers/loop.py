"""Train a network: seeded, chosen on dev, and able to go on after a kill."""

import hashlib
import json
import math
import random
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from rowtell.errors import ModelError, OptionError
from rowtell.files import cache_folder, whole_file
from rowtell.papers.network_model import Encoded, NetworkModel
from rowtell.papers.nn.search import Beam
from rowtell.train.architectures import Progress
from rowtell.train.datasets.example import Dataset
from rowtell.train.metrics.bleu import bleu

CHECKPOINT_SECONDS = 60.0
_BATCHES_IN_POOL = 50
_LENGTH_PENALTIES = ((1.5, 2.0, 2.5, 3.0), (0.5, 0.0))
_ROWS_TO_CHOOSE_PENALTY = 100
_ROWS_KEPT_ENCODED = 100_000

Weights = dict[str, Tensor]


@dataclass
class _Position:
    epoch: int = 0
    step: int = 0
    loss: float = 0.0
    best_epoch: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    def __init__(self, model: NetworkModel, dataset: Dataset, seed: int) -> None:
        self.model, self.dataset, self.seed, self.settings = model, dataset, seed, model.settings
        self.parameters = dict(model.network.named_parameters())
        self.optimiser = self._optimiser()
        self.position = _Position()
        self.best = self._copy()
        self.average = self._copy() if self.settings.average else {}
        self.steps_in_epoch = math.ceil(len(dataset.train) / self.settings.batch_size)
        chosen = random.Random(0).sample(range(len(dataset.dev)), min(len(dataset.dev), self.settings.dev_rows))
        self.dev = [model.encode(dataset.dev[index]) for index in chosen]
        self._row = lru_cache(_ROWS_KEPT_ENCODED)(lambda index: model.encode(dataset.train[index], index))
        self.checkpoint = cache_folder() / "checkpoints" / f"{self._fingerprint()}.safetensors"

    def run(self, progress: Progress | None = None) -> None:
        """Leave the model with the weights of its best epoch."""
        if self.checkpoint.exists():
            self._restore()
        at, saved_at = self.position, time.monotonic()
        while at.epoch < self.settings.epochs and not 0 < self.settings.stop_after <= at.epoch - at.best_epoch:
            self.model.network.train()
            total = torch.tensor(at.loss, device=self.model.device)
            for step, rows in enumerate(self._batches(at.epoch)):
                if step < at.step:
                    continue
                total += (loss := self._step(rows))
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    at.loss = total.item()
                    self._store()
                    saved_at = time.monotonic()
                if progress:
                    progress(
                        at.epoch * self.steps_in_epoch + at.step,
                        self.settings.epochs * self.steps_in_epoch,
                        loss.item(),
                    )
            self._end_epoch(total.item() / self.steps_in_epoch)
        self._load(self.best)
        self._choose_length_penalty()
        self.model.history = at.history
        self.checkpoint.unlink(missing_ok=True)

    def _batches(self, epoch: int) -> Iterator[list[Encoded]]:
        """Shuffled batches of like length. Only one pool of rows need be in memory."""
        shuffler, size = random.Random(f"{self.seed} {epoch}"), self.settings.batch_size
        order = shuffler.sample(range(len(self.dataset.train)), len(self.dataset.train))
        # A pool is a small part of the data, or every epoch would have the same batches.
        pool_size = size * max(1, min(_BATCHES_IN_POOL, self.steps_in_epoch // 4))
        for first in range(0, len(order), pool_size):
            pool = sorted(map(self._row, order[first : first + pool_size]), key=lambda row: len(row.target))
            batches = [pool[start : start + size] for start in range(0, len(pool), size)]
            yield from shuffler.sample(batches, len(batches))

    def _step(self, rows: list[Encoded]) -> Tensor:
        self.optimiser.zero_grad()
        loss = self.model.learn(rows)
        torch.nn.utils.clip_grad_norm_(self.parameters.values(), self.settings.clip)
        self.optimiser.step()
        self.position.step += 1
        if self.average:
            done = self.position.epoch * self.steps_in_epoch + self.position.step
            # Early on the average follows closely, or a short run would end near its random start.
            share = max(1 - self.settings.average, 9 / (10 + done))
            torch._foreach_lerp_(list(self.average.values()), [p.data for p in self.parameters.values()], share)
        return loss

    def _end_epoch(self, loss: float) -> None:
        if not math.isfinite(loss):
            self.checkpoint.unlink(missing_ok=True)
            raise ModelError("Training diverged: its loss is no longer a number. Set a lower learning_rate.")
        at, group, current = self.position, self.optimiser.param_groups[0], self._copy()
        self._load(self.average)
        score = self._dev_bleu(self.model.beams(self.dev, replace(self.model.search, beam=1)), 0.0)
        at.epoch, at.step, at.loss = at.epoch + 1, 0, 0.0
        # A tie goes to the later epoch: a dev set of a few rows often scores 0 for a long time.
        if all(score >= earlier["dev_bleu"] for earlier in at.history):
            self.best, at.best_epoch = self._copy(), at.epoch
        elif self.settings.halve_after and (at.epoch - at.best_epoch) % self.settings.halve_after == 0:
            group["lr"] /= 2
        at.history.append({"epoch": at.epoch, "loss": loss, "dev_bleu": score, "learning_rate": group["lr"]})
        self._load(current)

    def _choose_length_penalty(self) -> None:
        """From 1, go up in halves while dev BLEU rises, or else down."""
        if len(self.dev) < _ROWS_TO_CHOOSE_PENALTY or self.settings.beam == 1:
            return
        beams = self.model.beams(self.dev, self.model.search)
        chosen = start = self.model.search.length_penalty
        best = self._dev_bleu(beams, start)
        for penalties in _LENGTH_PENALTIES:
            for penalty in penalties:
                if (score := self._dev_bleu(beams, penalty)) <= best:
                    break
                best, chosen = score, penalty
            if chosen != start:
                break
        self.model.search = replace(self.model.search, length_penalty=chosen)
        self.model.learned["length_penalty"] = chosen

    def _dev_bleu(self, beams: list[Beam], length_penalty: float) -> float:
        return bleu(self.model.texts(self.dev, beams, length_penalty), [row.example for row in self.dev])

    def _optimiser(self) -> torch.optim.Optimizer:
        if self.settings.optimiser == "adam":
            return torch.optim.Adam(self.parameters.values(), self.settings.learning_rate, fused=True)
        if self.settings.optimiser == "adadelta":
            return torch.optim.Adadelta(self.parameters.values(), self.settings.learning_rate, rho=0.95)
        raise OptionError(f"There is no optimiser {self.settings.optimiser!r}. Choose adam or adadelta.")

    def _copy(self) -> Weights:
        return {name: parameter.detach().clone() for name, parameter in self.parameters.items()}

    def _load(self, weights: Weights) -> None:
        for name, tensor in weights.items():
            self.parameters[name].data.copy_(tensor)

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.settings, self.seed, self.model.device.type)).encode())
        for example in (*(row.example for row in self.dev), *self.dataset.train[:_ROWS_KEPT_ENCODED]):
            digest.update(repr(example).encode())
        for array in self._row(0).inputs.values():  # these differ when the word vectors do
            digest.update(array.tobytes())
        return f"{digest.hexdigest()[:16]}-{len(self.dataset.train)}"

    def _store(self) -> None:
        tensors = {"random/cpu": torch.get_rng_state()}
        if self.model.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state(self.model.device)
        for kind, weights in (("current", self._copy()), ("best", self.best), ("average", self.average)):
            tensors |= {f"{kind}/{name}": tensor for name, tensor in weights.items()}
        for name, parameter in self.parameters.items():
            tensors |= {f"optimiser {name}/{key}": value for key, value in self.optimiser.state[parameter].items()}
        self.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(self.checkpoint) as draft:
            save_file(tensors, draft, {"position": json.dumps(asdict(self.position))})

    def _restore(self) -> None:
        stored, self.position = _read_checkpoint(self.checkpoint, self.model.device)
        self._load(stored["current"])
        self.best = stored["best"]
        self.average = {name: stored["average"][name] for name in self.average}
        state = {index: stored.get(f"optimiser {name}", {}) for index, name in enumerate(self.parameters)}
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": state})
        if self.position.history:
            self.optimiser.param_groups[0]["lr"] = self.position.history[-1]["learning_rate"]
        torch.set_rng_state(stored["random"]["cpu"].cpu())
        if "cuda" in stored["random"]:
            torch.cuda.set_rng_state(stored["random"]["cuda"].cpu(), self.model.device)


def _read_checkpoint(path: Path, device: torch.device) -> tuple[dict[str, Weights], _Position]:
    stored: dict[str, Weights] = {}
    with safe_open(path, "pt") as file:
        for key in file.keys():  # noqa: SIM118 (the file is not a mapping)
            kind, _, name = key.partition("/")
            stored.setdefault(kind, {})[name] = file.get_tensor(key).to(device, copy=True)
        return stored, _Position(**json.loads(file.metadata()["position"]))
