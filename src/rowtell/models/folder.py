"""A model folder: safetensors files beside a versioned manifest that lists their hashes."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowtell.errors import ModelError
from rowtell.files import whole_folder

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
PLANNER_ARCH = "phrases"
"""A folder of this architecture stands for the built-in planner, which reads none of its files."""


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    arch: str
    config: dict[str, Any]
    files: dict[str, str]
    """The SHA-256 of each file that the model needs."""

    @property
    def writes_rows(self) -> bool:
        return self.arch != PLANNER_ARCH

    @property
    def trained_on(self) -> dict[str, Any]:
        """What a row model's training data was, and how its rows were drawn."""
        return self.config.get("data", {})

    def file(self, name: str) -> Path:
        """The path of one of the model's files, once its hash is checked."""
        path = self.path / name
        if not path.is_file() or sha256(path) != self.files.get(name):
            raise ModelError(
                f"The model in {self.path} is damaged: {name} is missing or changed. Copy or train it again."
            )
        return path


def open_folder(path: Path) -> ModelFolder:
    if not (path / MANIFEST).is_file():
        raise ModelError(f"{path} is not a model folder: it has no {MANIFEST}. Name one that `rowtell train` wrote.")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["version"] > FORMAT_VERSION:
            raise ModelError(
                f"The model in {path} has format version {manifest['version']}. Upgrade Rowtell to use it."
            )
        return ModelFolder(path, str(manifest["arch"]), dict(manifest["config"]), dict(manifest["files"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The model in {path} is damaged: {MANIFEST} cannot be read. Copy or train it again."
        ) from error


def check_replaceable(path: Path) -> None:
    """Saving replaces the whole folder, so refuse one that holds anything but a model."""
    if not path.exists():
        return
    if path.is_dir():
        own = {MANIFEST, *open_folder(path).files} if (path / MANIFEST).is_file() else set()
        if all(file.relative_to(path).as_posix() in own for file in path.rglob("*") if file.is_file()):
            return
    raise ModelError(f"{path} holds files that are no part of a model. Name a new or empty folder.")


@contextmanager
def new_folder(path: Path, arch: str, config: Mapping[str, Any]) -> Iterator[Path]:
    """Give a folder to fill with a model's files. It appears at `path`, with its manifest, only when whole."""
    check_replaceable(path)
    with whole_folder(path) as draft:
        yield draft
        files = {
            file.relative_to(draft).as_posix(): sha256(file) for file in sorted(draft.rglob("*")) if file.is_file()
        }
        manifest = {"version": FORMAT_VERSION, "arch": arch, "config": dict(config), "files": files}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
