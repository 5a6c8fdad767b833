"""Turn an adapter's folder into a prepared one, which holds the whole int8 model and needs no network."""

import hashlib
import shutil
from pathlib import Path

from rowtell.errors import ModelError, OutputError
from rowtell.files import cache_folder
from rowtell.models.base import BASE_FILES, BASE_WEIGHTS, PretrainedBase, base_of
from rowtell.models.folder import MANIFEST, ModelFolder, new_folder, open_folder

ADAPTER = "adapter.safetensors"
WEIGHTS = "model.bin"
CONVERTER_VERSION = 1
"""Raise this when `convert` writes something else, so that no model of the old kind is taken from the cache."""


def prepared(folder: ModelFolder) -> ModelFolder:
    """The folder itself if it is prepared, or else its prepared copy in the cache, which is made on first use."""
    if WEIGHTS in folder.files:
        return _verified(folder)
    adapter = folder.file(ADAPTER)
    try:
        base = base_of(folder.config)
    except (KeyError, TypeError) as error:
        raise ModelError(f"The model in {folder.path} is damaged: it names no base. Copy or train it again.") from error
    key = hashlib.sha256(repr((CONVERTER_VERSION, folder.files, folder.config)).encode()).hexdigest()[:16]
    path = cache_folder() / "models" / f"{folder.arch}-{key}"
    if not path.exists():
        _prepare(folder, adapter, base, path)
    try:
        cached = open_folder(path)
        return cached if _is_untouched(cached) else _verified(cached)
    except ModelError as error:
        raise ModelError(f"The cached model in {path} is damaged. Delete that folder to have it made again.") from error


def _is_untouched(folder: ModelFolder) -> bool:
    """Whether no file has changed since the manifest was written. Hashing them all would slow every start."""
    try:
        written = (folder.path / MANIFEST).stat().st_mtime_ns
        times = [(folder.path / name).stat() for name in folder.files]
    except OSError:
        return False
    return all(max(time.st_mtime_ns, time.st_ctime_ns) <= written for time in times)


def _verified(folder: ModelFolder) -> ModelFolder:
    for name in folder.files:
        folder.file(name)
    return folder


def _prepare(folder: ModelFolder, adapter: Path, base: PretrainedBase, path: Path) -> None:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The system frees this lock when its holder dies, so a killed process blocks nobody.
        with FileLock(path.with_name(f".{path.name}.lock")):
            if path.exists():
                return
            for abandoned in path.parent.glob(f".{path.name}.*.part"):
                shutil.rmtree(abandoned)
            source = base.fetch()
            with new_folder(path, folder.arch, folder.config) as draft:
                for name in folder.files.keys() - {ADAPTER}:
                    shutil.copyfile(folder.file(name), draft / name)
                _convert(source, adapter, draft)
    except (OSError, OutputError) as error:
        raise ModelError(
            f"Cannot write the model cache in {path.parent}. Set ROWTELL_CACHE to a folder with room."
        ) from error


def _convert(source: Path, adapter: Path, draft: Path) -> None:
    from safetensors import SafetensorError

    from rowtell.models.convert import convert

    try:
        convert(source, adapter, draft)
    except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
        # The folder holds only links. The hub client would make them again, to the same damaged files.
        suspects = [BASE_WEIGHTS] if isinstance(error, SafetensorError) else BASE_FILES
        files = " and ".join(str((source / name).resolve()) for name in suspects)
        raise ModelError(f"The base model is damaged or does not fit. To fetch it again, delete {files}") from error
