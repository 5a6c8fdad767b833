"""What every row model gives, and what its training is given. `row_models/registry.py` lists the architectures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from rowtell.description import Span
from rowtell.errors import OptionError, TableError
from rowtell.models.folder import ModelFolder
from rowtell.table import suggest_column
from rowtell.train.datasets.example import Dataset, Example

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


@dataclass(frozen=True)
class RowText:
    """What a row model wrote of one row."""

    text: str
    spans: tuple[Span, ...] = ()


class RowModel(Protocol):
    @property
    def needed_columns(self) -> tuple[str, ...]:
        """The columns that a table must have. A model for any table needs none."""
        return ()

    def check_columns(self, columns: Sequence[str]) -> None:
        for column in self.needed_columns:
            if column not in columns:
                cure = suggest_column(column, columns)
                raise TableError(f"The model needs a column {column!r}, as in the table that it learned from. {cure}")

    def predict(self, examples: Sequence[Example]) -> list[str]:
        """One text for each example, in order, to be scored."""

    def candidates(self, examples: Sequence[Example]) -> list[list[RowText]]:
        """For each row of a user's table, the texts that the model stands by, the best first. There may be none."""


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


class ModelClass(Protocol):
    def trained(self, dataset: Dataset, options: TrainOptions, progress: Progress | None, **variant: Any) -> Trained:
        """`variant` holds the settings that make one architecture of those that the class serves."""

    def loaded(self, folder: ModelFolder) -> RowModel: ...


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
