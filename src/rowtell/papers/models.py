"""Train and load the networks of the two papers, by name."""

import json
from dataclasses import asdict, replace
from typing import Any

import torch
from safetensors.torch import load_file

from rowtell.errors import OptionError
from rowtell.models.folder import ModelFolder
from rowtell.papers.alignnet import AlignNetModel, AlignNetSettings
from rowtell.papers.base_model import BaseModel, BaseSettings
from rowtell.papers.loop import Trainer
from rowtell.papers.maml import MamlModel, MamlSettings
from rowtell.papers.network_model import LEARNED, WEIGHTS, NetworkModel, Settings
from rowtell.papers.table2seq import Table2SeqModel, Table2SeqSettings
from rowtell.papers.vectors import hub_vectors, read_vectors, stored_vectors
from rowtell.train.architectures import Progress, TrainOptions, changed
from rowtell.train.datasets.example import Dataset
from rowtell.train.devices import usable_device

ARCHITECTURES: dict[str, tuple[Any, Any]] = {
    "table2seq": (Table2SeqModel, Table2SeqSettings()),
    "table2seq++": (Table2SeqModel, Table2SeqSettings(copy_attributes=True)),
    "tc-nlm": (Table2SeqModel, Table2SeqSettings(attention=False, copying=False)),
    "random-copying": (Table2SeqModel, Table2SeqSettings(copying=False, fill_unknown=True)),
    "alignnet": (AlignNetModel, AlignNetSettings()),
    "base": (BaseModel, BaseSettings()),
    "base+targ-copy": (BaseModel, BaseSettings(copy_retrieved=True)),
    "base+maml": (MamlModel, MamlSettings()),
}
_MAY_BE_ZERO = {"halve_after", "stop_after", "average", "dropout", "alignment_weight", "inner_rate"}


def train(arch: str, dataset: Dataset, options: TrainOptions, progress: Progress | None) -> NetworkModel:
    kind, settings = ARCHITECTURES[arch][0], settings_for(arch, len(dataset.train), options)
    device = usable_device(options.device)
    if options.vectors and not issubclass(kind, BaseModel):
        raise OptionError(f"{arch} learns its own word vectors. Leave out --vectors.")
    vectors = (
        [read_vectors(options.vectors) if options.vectors else hub_vectors()] if issubclass(kind, BaseModel) else []
    )
    torch.manual_seed(options.seed)
    model = kind.untrained(settings, dataset, *vectors)
    model.network.to(device)
    Trainer(model, dataset, options.seed).run(progress)
    return model


def settings_for(arch: str, rows: int, options: TrainOptions) -> Settings:
    epochs = {} if options.epochs is None else {"epochs": options.epochs}
    settings = changed(ARCHITECTURES[arch][1].suited_to(rows), {**options.settings, **epochs})
    _check_ranges(asdict(settings))
    return settings


def load(folder: ModelFolder) -> NetworkModel:
    kind, defaults = ARCHITECTURES[folder.arch]
    vectors = [stored_vectors(folder)] if issubclass(kind, BaseModel) else []
    model = kind(
        replace(defaults, **folder.config["settings"]), json.loads(folder.file(LEARNED).read_bytes()), *vectors
    )
    model.network.load_state_dict(load_file(folder.file(WEIGHTS)))
    return model


def _check_ranges(settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if type(value) in (int, float) and not (value > 0 or (value == 0 and name in _MAY_BE_ZERO)):
            raise OptionError(f"{name} cannot be {value}. Give a number above 0.")
        if name in ("dropout", "average") and value >= 1:
            raise OptionError(f"{name} cannot be {value}. Give a number below 1.")
