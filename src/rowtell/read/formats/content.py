"""The bytes of a file, an upload or a pipe, with any compression taken off."""

import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from rowtell.errors import TableError
from rowtell.read.limits import MAX_DOCUMENT, megabytes

Opener = Callable[[], IO[bytes]]

_START = (2 << 20) + 8
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", **{b"BZh%d1AY&SY" % n: "bz2" for n in range(1, 10)}}
_PACKED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz")


@dataclass(frozen=True)
class Content:
    open: Opener
    start: bytes
    """The first bytes, to look at without using up a stream."""
    suffix: str
    size: int | None
    """Known only where `open` gives a file that can seek cheaply."""
    path: Path | None = None
    """Set only where that file holds these very bytes."""
    once: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether `start` is all there is."""
        return self.size == len(self.start)

    def whole(self) -> bytes:
        if self.is_whole:
            return self.start
        if (self.size or 0) <= MAX_DOCUMENT:
            with reading(self.open) as file:
                data = _read_up_to(file, MAX_DOCUMENT + 1)
            if len(data) <= MAX_DOCUMENT:
                return data
        raise TableError(
            f"The input is over {megabytes(MAX_DOCUMENT)}, which is the limit for its format. "
            "Save it as CSV, JSON Lines or Parquet."
        )

    def seekable(self) -> "Content":
        return self if self.size is not None else from_bytes(self.whole(), self.suffix)


def from_path(path: Path) -> Content:
    try:
        if path.is_dir():
            raise TableError(f"{path} is a folder. Name a file in it.")
        if not path.is_file():
            return _unpacked(_from_stream(path.open("rb"), path.name), path.name)
        real = path.resolve()
        with real.open("rb") as file:
            start = file.read(_START)
        size = len(start) if len(start) < _START else path.stat().st_size
    except FileNotFoundError:
        raise TableError(f"There is no file {str(path)[:300]!r}. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableError(f"Cannot read {str(path)[:300]!r}: {reason}. Check its name and permissions.") from error
    return _unpacked(Content(lambda: real.open("rb"), start, _suffix(path.name), size, real), path.name)


def from_bytes(data: bytes, suffix: str) -> Content:
    return Content(partial(io.BytesIO, data), data[:_START], suffix, len(data))


def from_file(file: IO[bytes], hold: bool) -> Content:
    """With `hold`, a file within the limit is copied into memory, so that its owner may close it."""
    name = getattr(file, "name", None) or getattr(file, "filename", None)
    name = name if isinstance(name, str) else ""
    return _unpacked(_from_stream(file, name, MAX_DOCUMENT if hold else _START), name)


def from_opener(opener: Opener, name: str) -> Content:
    """Bytes that can be read again from their start, but not from the middle."""
    with reading(opener) as file:
        start = _read_up_to(file, _START)
    return from_bytes(start, _suffix(name)) if len(start) < _START else Content(opener, start, _suffix(name), None)


@contextmanager
def reading(opener: Opener) -> Iterator[IO[bytes]]:
    with _reporting(), opener() as file:
        yield file


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise TableError(f"The input cannot be read to its end: {error}. Get a whole copy of it.") from error


def read_twice() -> TableError:
    return TableError("This table comes from a stream, which was already read. Save it to a file or a list first.")


def _from_stream(stream: IO[bytes], name: str, most: int = _START) -> Content:
    with _reporting():
        data = _read_up_to(stream, most)
    if len(data) < most:
        return from_bytes(data, _suffix(name))
    return Content(_Resumed(data, stream).open, data[:_START], _suffix(name), None, once=True)


def _unpacked(content: Content, name: str) -> Content:
    module = next((module for magic, module in _COMPRESSIONS.items() if content.start.startswith(magic)), None)
    if module is None:
        return content
    unpack = import_module(module).open
    if content.once:
        return _from_stream(unpack(content.open()), name)
    return from_opener(lambda: unpack(content.path or content.open()), name)


def _suffix(name: str) -> str:
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in _PACKED_SUFFIXES else path.suffix


def _read_up_to(file: IO[bytes], size: int) -> bytes:
    data = io.BytesIO()
    while data.tell() < size and (piece := file.read(min(size - data.tell(), _START))):
        data.write(piece)
    return data.getvalue()


class _Resumed(io.RawIOBase):
    """A stream with the bytes that were taken from it put back in front. It leaves the stream open."""

    def __init__(self, taken: bytes, rest: IO[bytes]) -> None:
        self._taken, self._rest, self._opened = io.BytesIO(taken), rest, False

    def open(self) -> IO[bytes]:
        if self._opened:
            raise read_twice()
        self._opened = True
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
