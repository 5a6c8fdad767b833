"""Fetch a public dataset. A file gets its name only once its hash is right."""

import hashlib
import shutil
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import urlsplit
from urllib.request import urlopen

from rowtell.errors import OutputError, TableError
from rowtell.files import whole_file
from rowtell.models.folder import sha256

BytesProgress = Callable[[int, int | None], None]
"""Called with the bytes of the current file so far, and its size if that is known."""


@dataclass(frozen=True)
class RemoteFile:
    url: str
    sha256: str
    keep: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).name


@dataclass(frozen=True)
class Download:
    credit: str
    files: tuple[RemoteFile, ...]


def downloads() -> dict[str, Download]:
    listed = tomllib.loads(files(__package__).joinpath("downloads.toml").read_text(encoding="utf-8"))
    return {
        name: Download(
            entry["credit"],
            tuple(RemoteFile(file["url"], file["sha256"], tuple(file.get("keep", ()))) for file in entry["files"]),
        )
        for name, entry in listed.items()
    }


def fetch(download: Download, folder: Path, progress: BytesProgress | None = None) -> None:
    """Fill the folder, skipping the files that it already holds."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file in download.files:
            if not _present(file, folder):
                with tempfile.TemporaryFile(dir=folder) as received:
                    _receive(file, received, progress)
                    _unpack(file, received, folder)
    except OSError as error:
        raise OutputError(f"Cannot write in {folder}: {error.strerror or error}. Check the folder and disk.") from error


def _present(file: RemoteFile, folder: Path) -> bool:
    if file.keep:
        return all((folder / name).is_file() for name in file.keep)
    return (folder / file.name).is_file() and sha256(folder / file.name) == file.sha256


def _receive(file: RemoteFile, received: IO[bytes], progress: BytesProgress | None) -> None:
    digest = hashlib.sha256()
    for block, size in _blocks(file.url):
        digest.update(block)
        received.write(block)
        if progress:
            progress(received.tell(), size)
    if digest.hexdigest() != file.sha256:
        raise TableError(
            f"{file.url} did not give the expected file: its hash differs. Try again, or fetch it by hand."
        )
    received.seek(0)


def _blocks(url: str) -> Iterator[tuple[bytes, int | None]]:
    try:
        with urlopen(url, timeout=60) as response:
            size = response.length
            while block := response.read(1 << 20):
                yield block, size
    except (OSError, HTTPException) as error:
        raise TableError(f"Cannot download {url}: {getattr(error, 'reason', error)}. Check the network.") from error


def _unpack(file: RemoteFile, received: IO[bytes], folder: Path) -> None:
    """Only a member's last name is used, so an archive cannot write outside the folder."""
    wanted = set(file.keep or [file.name])
    for name, member in _members(file, received):
        if name in wanted:
            wanted.remove(name)
            with whole_file(folder / name) as draft, draft.open("wb") as output:
                shutil.copyfileobj(member, output)
    if wanted:
        raise TableError(f"{file.name} has no {min(wanted)}. Fetch the data by hand.")


def _members(file: RemoteFile, received: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if not file.keep:
        yield file.name, received
    elif file.name.endswith(".zip"):
        with zipfile.ZipFile(received) as zipped:
            for name in zipped.namelist():
                with zipped.open(name) as member:
                    yield PurePosixPath(name).name, member
    else:
        with tarfile.open(fileobj=received) as tarred:
            for entry in tarred:
                if entry.isfile() and (content := tarred.extractfile(entry)):
                    yield PurePosixPath(entry.name).name, content
