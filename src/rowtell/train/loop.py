"""Train a whole network: seeded, chosen on dev, and able to go on after a kill."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Protocol

import torch
from torch import Tensor

from rowtell.errors import ModelError, OptionError
from rowtell.train.checkpoint import Checkpoint, Weights
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.row_model import Progress

_BATCHES_IN_POOL = 50
_ROWS_KEPT_ENCODED = 100_000


@dataclass(frozen=True)
class LoopSettings:
    optimiser: str = "adam"
    learning_rate: float = 1e-3
    batch_size: int = 64
    clip: float = 5.0
    epochs: int = 20
    halve_after: int = 6
    """Epochs with no better dev BLEU before the learning rate is halved."""
    stop_after: int = 0
    """Epochs with no better dev BLEU before training ends. 0 is never."""
    average: float = 0.0
    """The decay of a moving average of the weights, which is then what is scored and kept. 0 is none."""
    dev_rows: int = 2000


class Learner(Protocol):
    """What the loop asks of a model."""

    @property
    def settings(self) -> LoopSettings: ...

    @property
    def network(self) -> torch.nn.Module: ...

    @property
    def device(self) -> torch.device: ...

    def encode(self, example: Example, position: int | None = None) -> Any:
        """A row with `inputs`, which are arrays by name, and the ids of its `target`."""

    def learn(self, rows: Sequence[Any]) -> Tensor: ...

    def greedy_bleu(self, rows: Sequence[Any]) -> float: ...


@dataclass
class _Position:
    epoch: int = 0
    step: int = 0
    loss: float = 0.0
    best_epoch: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    def __init__(self, model: Learner, dataset: Dataset, seed: int) -> None:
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
        self.checkpoint = Checkpoint(self._run(chosen), self.parameters, self.optimiser)

    def run(self, progress: Progress | None = None) -> None:
        """Leave the model with the weights of its best epoch."""
        self._resume()
        at = self.position
        while at.epoch < self.settings.epochs and not 0 < self.settings.stop_after <= at.epoch - at.best_epoch:
            self.model.network.train()
            total = torch.tensor(at.loss, device=self.model.device)
            for step, rows in enumerate(self._batches(at.epoch)):
                if step < at.step:
                    continue
                total += (loss := self._step(rows))
                if self.checkpoint.is_due:
                    at.loss = total.item()
                    self.checkpoint.store(asdict(at), best=self.best, average=self.average)
                if progress:
                    progress(
                        at.epoch * self.steps_in_epoch + at.step,
                        self.settings.epochs * self.steps_in_epoch,
                        loss.item(),
                    )
            self._end_epoch(total.item() / self.steps_in_epoch)
        self._load(self.best)
        self.checkpoint.delete()

    def _batches(self, epoch: int) -> Iterator[list[Any]]:
        """Shuffled batches of like length. Only one pool of rows need be in memory."""
        shuffler, size = random.Random(f"{self.seed} {epoch}"), self.settings.batch_size
        order = shuffler.sample(range(len(self.dataset.train)), len(self.dataset.train))
        # A pool is a small part of the data, or every epoch would have the same batches.
        pool_size = size * max(1, min(_BATCHES_IN_POOL, self.steps_in_epoch // 4))
        for first in range(0, len(order), pool_size):
            pool = sorted(map(self._row, order[first : first + pool_size]), key=lambda row: len(row.target))
            batches = [pool[start : start + size] for start in range(0, len(pool), size)]
            yield from shuffler.sample(batches, len(batches))

    def _step(self, rows: list[Any]) -> Tensor:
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
            self.checkpoint.delete()
            raise ModelError("Training diverged: its loss is no longer a number. Set a lower learning_rate.")
        at, group, current = self.position, self.optimiser.param_groups[0], self._copy()
        self._load(self.average)
        score = self.model.greedy_bleu(self.dev)
        at.epoch, at.step, at.loss = at.epoch + 1, 0, 0.0
        # A tie goes to the later epoch: a dev set of a few rows often scores 0 for a long time.
        if all(score >= earlier["dev_bleu"] for earlier in at.history):
            self.best, at.best_epoch = self._copy(), at.epoch
        elif self.settings.halve_after and (at.epoch - at.best_epoch) % self.settings.halve_after == 0:
            group["lr"] /= 2
        at.history.append({"epoch": at.epoch, "loss": loss, "dev_bleu": score, "learning_rate": group["lr"]})
        self._load(current)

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

    def _run(self, dev: Sequence[int]) -> Iterator[object]:
        yield self.settings, self.seed, self.model.device.type, len(self.dataset.train)
        yield from (self.dataset.dev[index] for index in dev)
        yield from self.dataset.train[:_ROWS_KEPT_ENCODED]
        yield from (array.tobytes() for array in self._row(0).inputs.values())  # these differ when word vectors do

    def _resume(self) -> None:
        position, weights = self.checkpoint.restore()
        if position:
            self.position, self.best = _Position(**position), weights["best"]
            self.average = {name: weights["average"][name] for name in self.average}
        if self.position.history:
            self.optimiser.param_groups[0]["lr"] = self.position.history[-1]["learning_rate"]
