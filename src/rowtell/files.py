"""Files and folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rowtell.errors import OutputError


def cache_folder() -> Path:
    from platformdirs.unix import Unix  # the same place on every system

    return Path(os.environ.get("ROWTELL_CACHE") or Unix("rowtell").user_cache_dir)


def refuse_input(output: Path, *inputs: Path | os.stat_result | None) -> None:
    """Stop if the output is one of these files, by whatever name, link or open file it was read."""
    for one in filter(None, inputs):
        with suppress(OSError):
            if output.is_file() and os.path.samestat(output.stat(), one.stat() if isinstance(one, Path) else one):
                raise OutputError(f"{output} is the input, which Rowtell never writes over. Name another file.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a path to write to, which becomes `path` only if the block ends well."""
    with _reporting(path):
        if path.is_dir():
            raise OutputError(f"{path} is a folder. Name a file.")
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            yield path
            return
        target = path.resolve()
        draft = _draft_beside(target)
        try:
            draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
            yield draft
            _take_access(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Give an empty folder to fill, which replaces `path` only if the block ends well."""
    with _reporting(path):
        target = path.resolve()
        draft, old = _draft_beside(target), _draft_beside(target)
        draft.mkdir(0o700 if target.exists() else 0o777, parents=True)
        try:
            yield draft
            _take_access(target, draft)
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)


def _take_access(target: Path, draft: Path) -> None:
    """Those who could read the target, and no others, can read what replaces it."""
    if target.exists():
        old = target.stat()
        with suppress(OSError, AttributeError):
            os.chown(draft, -1, old.st_gid)
        draft.chmod(old.st_mode & (0o7777 if draft.stat().st_gid == old.st_gid else 0o707))


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}. Check its folder and disk.") from error
