"""The architectures by name: train one, save it, and load it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from rowtell.errors import ModelError, OptionError
from rowtell.extras import require
from rowtell.models.folder import ModelFolder, new_folder
from rowtell.train.datasets.draws import seen_attributes
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.loading import Draw, is_public, load_dataset
from rowtell.train.row_model import ModelClass, Progress, RowModel, Trained, TrainOptions


@dataclass(frozen=True)
class Architecture:
    class_name: str
    """It is imported on use, since most classes need torch."""
    variant: Mapping[str, Any] = field(default_factory=dict)
    runs_on: tuple[str, ...] = ("torch",)
    """The modules of the train extra that it needs."""
    trains_on: tuple[str, ...] = ()
    """Those that only its training needs."""

    def model_class(self) -> ModelClass:
        require("train", *self.runs_on)
        return resolve_name(self.class_name)


_TABLE2SEQ = "rowtell.papers.table2seq:Table2SeqModel"
_BASE = "rowtell.papers.base_model:BaseModel"
_TEMPLATES = "rowtell.papers.templates:Templates"
ARCHITECTURES = {
    "t5": Architecture("rowtell.style.t5:T5Model", runs_on=(), trains_on=("torch", "transformers", "peft")),
    "table2seq": Architecture(_TABLE2SEQ),
    "table2seq++": Architecture(_TABLE2SEQ, {"copy_attributes": True}),
    "tc-nlm": Architecture(_TABLE2SEQ, {"attention": False, "copying": False}),
    "random-copying": Architecture(_TABLE2SEQ, {"copying": False, "fill_unknown": True}),
    "alignnet": Architecture("rowtell.papers.alignnet:AlignNetModel", runs_on=("torch", "scipy")),
    "base": Architecture(_BASE),
    "base+targ-copy": Architecture(_BASE, {"copy_retrieved": True}),
    "base+maml": Architecture("rowtell.papers.maml:MamlModel"),
    "template": Architecture(_TEMPLATES, runs_on=()),
    "copy-every-cell": Architecture(_TEMPLATES, {"learns": False}, runs_on=()),
}


def trainable(arch: str) -> Architecture:
    """The architecture of this name, if this install can train it."""
    if arch not in ARCHITECTURES:
        raise OptionError(f"There is no architecture {arch!r}. Choose one of {', '.join(ARCHITECTURES)}.")
    require("train", *ARCHITECTURES[arch].runs_on, *ARCHITECTURES[arch].trains_on)
    return ARCHITECTURES[arch]


def train_model(arch: str, dataset: Dataset, options: TrainOptions, progress: Progress | None = None) -> Trained:
    architecture = trainable(arch)
    if not dataset.train and dataset.dev and dataset.name != "table":
        raise ModelError(f"The {dataset.name} folder has no train split. Add it, or use the data with `evaluate`.")
    if not dataset.train or not dataset.dev:
        raise ModelError("There are too few examples to train on some and hold out others. Give at least two.")
    return architecture.model_class().trained(dataset, options, progress, **architecture.variant)


def save_model(model: Trained, arch: str, dataset: Dataset, data: Mapping[str, Any], path: Path) -> None:
    """Write a model folder. `data` says how the rows were drawn, so that `evaluate` can split them alike."""
    record = {**data, "name": dataset.name, "attributes": sorted(seen_attributes(dataset.train))}
    with new_folder(path, arch, {**model.config, "history": model.history, "data": record}) as draft:
        model.save(draft)


def load_model(folder: ModelFolder) -> RowModel:
    if folder.arch not in ARCHITECTURES:
        raise ModelError(f"{folder.path} holds no row model that this Rowtell knows. Name one that `train` wrote.")
    return ARCHITECTURES[folder.arch].model_class().loaded(folder)


def examples_for(
    trained_on: Mapping[str, Any], data: str, split: str, target: str | None = None, caption: str | None = None
) -> Sequence[Example]:
    """One split of some data, dealt as it was when a model trained, and without captions if it saw none."""
    draw = Draw(**trained_on.get("draw", {}))
    dataset = load_dataset(data, target if is_public(data) else target or trained_on.get("target"), draw.seed, caption)
    if dataset.name != trained_on.get("name"):
        draw = Draw(caption=draw.caption)
    elif split != "train":
        draw = replace(draw, unseen=None, rows=None)
    if not (examples := draw(dataset).split(split)):
        raise OptionError(f"The {split} split of {data} has no rows with sentences. Choose another with --split.")
    return examples
