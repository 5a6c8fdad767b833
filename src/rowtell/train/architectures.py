"""What `train`, `evaluate` and the experiments ask of a row model, and which module answers for each name.

An architecture's module has two functions:

    train(arch: str, dataset: Dataset, options: TrainOptions, progress: Progress | None) -> Trained
    load(folder: ModelFolder) -> RowModel

It imports torch only where it needs it, so that a model which runs without torch can be scored without it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, TypeVar

from rowtell.errors import ModelError, OptionError
from rowtell.extras import require
from rowtell.models.folder import ModelFolder, new_folder
from rowtell.train.datasets.draws import seen_attributes
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.loading import Draw, is_public, load_dataset

MODULES = {
    "t5": "rowtell.style.t5",
    "table2seq": "rowtell.papers.models",
    "table2seq++": "rowtell.papers.models",
    "tc-nlm": "rowtell.papers.models",
    "random-copying": "rowtell.papers.models",
    "alignnet": "rowtell.papers.models",
    "base": "rowtell.papers.models",
    "base+targ-copy": "rowtell.papers.models",
    "base+maml": "rowtell.papers.models",
    "template": "rowtell.papers.templates",
    "copy-every-cell": "rowtell.papers.templates",
}

_SET_BY_ARCHITECTURE = ("attention", "copy_attributes", "fill_unknown", "copy_retrieved")

Progress = Callable[[int, int, float], None]
"""Called after each step with the steps done, the steps in all, and the loss."""

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class TrainOptions:
    seed: int = 1
    device: str = "cpu"
    epochs: int | None = None
    vectors: Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the architecture's own settings, by name. From `--set`, each value is still text."""


class RowModel(Protocol):
    def predict(self, examples: Sequence[Example]) -> list[str]:
        """One sentence for each example, in order."""


class Trained(RowModel, Protocol):
    """A model as training leaves it: it predicts on the training device, and can be saved."""

    @property
    def config(self) -> dict[str, Any]:
        """The settings, for the manifest and for a stored run."""

    @property
    def history(self) -> list[dict[str, float]]:
        """What was measured on the way, such as each epoch's loss and dev BLEU. It may be empty."""

    def save(self, folder: Path) -> None:
        """Write the model's files into an empty folder."""


def train_model(arch: str, dataset: Dataset, options: TrainOptions, progress: Progress | None = None) -> Trained:
    if arch not in MODULES:
        raise OptionError(f"There is no architecture {arch!r}. Choose one of {', '.join(MODULES)} or phrases.")
    if not dataset.train or not dataset.dev:
        raise ModelError("There are too few examples to train on some and hold out others. Give at least two.")
    return _module(arch).train(arch, dataset, options, progress)


def save_model(model: Trained, arch: str, dataset: Dataset, data: Mapping[str, Any], path: Path) -> None:
    """Write a model folder. `data` says how the rows were drawn, so that `evaluate` can split them alike."""
    record = {**data, "name": dataset.name, "attributes": sorted(seen_attributes(dataset.train))}
    with new_folder(path, arch, {**model.config, "history": model.history, "data": record}) as draft:
        model.save(draft)


def load_model(folder: ModelFolder) -> Any:
    """The RowModel in a folder."""
    if folder.arch not in MODULES:
        raise ModelError(
            f"{folder.path} holds a {folder.arch} model, which writes no whole sentences. Name a row model."
        )
    return _module(folder.arch).load(folder)


def examples_for(
    folder: ModelFolder, data: str, split: str, target: str | None = None, caption: str | None = None
) -> Sequence[Example]:
    """One split of some data, dealt as it was when the model trained, and without captions if it saw none."""
    trained_on = folder.config.get("data", {})
    draw = Draw(**trained_on.get("draw", {}))
    dataset = load_dataset(data, target if is_public(data) else target or trained_on.get("target"), draw.seed, caption)
    if dataset.name != trained_on.get("name"):
        draw = Draw(caption=draw.caption)
    elif split != "train":
        draw = replace(draw, unseen=None, rows=None)
    if not (examples := draw(dataset).split(split)):
        raise OptionError(f"The {split} split of {data} has no rows. Choose another with --split.")
    return examples


def _module(arch: str) -> Any:
    if MODULES[arch] == MODULES["table2seq"]:
        require("train", "torch")
    return import_module(MODULES[arch])


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """A copy of a frozen dataclass with some fields changed. Text is read as the type of the field's value."""
    frozen: Any = settings
    names = [item.name for item in fields(frozen) if item.name not in _SET_BY_ARCHITECTURE]
    typed = {}
    for name, value in changes.items():
        if name not in names:
            raise OptionError(f"This architecture has no setting {name!r}. It has {', '.join(names)}.")
        kind = type(getattr(frozen, name))
        try:
            typed[name] = {"true": True, "false": False}[str(value).lower()] if kind is bool else kind(value)
        except (KeyError, ValueError) as error:
            raise OptionError(f"{name} cannot be {value!r}. Give a value like {getattr(frozen, name)}.") from error
    return replace(frozen, **typed)
