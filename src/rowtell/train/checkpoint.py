"""What a run keeps on disk, so that it can go on after a kill."""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from rowtell.files import cache_folder, whole_file

CHECKPOINT_SECONDS = 60.0

Weights = dict[str, Tensor]


class Checkpoint:
    def __init__(self, run: Iterable[object], parameters: Mapping[str, Any], optimiser: torch.optim.Optimizer) -> None:
        """`run` is all that decides the result, so that only the same run finds this checkpoint."""
        digest = hashlib.sha256()
        for part in run:
            digest.update(repr(part).encode())
        self._path = cache_folder() / "checkpoints" / f"{digest.hexdigest()[:24]}.safetensors"
        self._parameters, self._optimiser = parameters, optimiser
        self._device = next(iter(parameters.values())).device
        self._stored_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._stored_at >= CHECKPOINT_SECONDS

    def store(self, position: Mapping[str, Any], **more: Weights) -> None:
        """Keep the parameters, the optimiser's state and the random state, with any other sets of weights."""
        groups = {**more, "current": dict(self._parameters), "random": {"cpu": torch.get_rng_state()}}
        if self._device.type == "cuda":
            groups["random"]["cuda"] = torch.cuda.get_rng_state(self._device)
        groups |= {f"optimiser {name}": self._optimiser.state[own] for name, own in self._parameters.items()}
        tensors = {f"{kind}/{name}": own.detach() for kind, group in groups.items() for name, own in group.items()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(self._path) as draft:
            save_file(tensors, draft, {"position": json.dumps(position)})
        self._stored_at = time.monotonic()

    def restore(self) -> tuple[dict[str, Any], dict[str, Weights]]:
        """Put back what was stored, and return the position and the sets of weights. Both are empty for a new run."""
        if not self._path.exists():
            return {}, {}
        groups: dict[str, Weights] = defaultdict(dict)
        with safe_open(self._path, "pt") as file:
            position = json.loads(file.metadata()["position"])
            for key in file.keys():  # noqa: SIM118 (the file is not a mapping)
                kind, _, name = key.partition("/")
                groups[kind][name] = file.get_tensor(key).to(self._device, copy=True)
        for name, parameter in self._parameters.items():
            parameter.data.copy_(groups["current"][name])
        state = {index: groups[f"optimiser {name}"] for index, name in enumerate(self._parameters)}
        self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": state})
        torch.set_rng_state(groups["random"]["cpu"].cpu())
        if "cuda" in groups["random"]:
            torch.cuda.set_rng_state(groups["random"]["cuda"].cpu(), self._device)
        return position, groups

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
