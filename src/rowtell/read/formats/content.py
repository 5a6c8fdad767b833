"""The bytes of a file, an upload or a pipe, with any compression taken off."""

import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from rowtell.errors import TableError
from rowtell.read.limits import MAX_DOCUMENT, megabytes

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
_START = (2 << 20) + 8
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", **{b"BZh%d1AY&SY" % n: "bz2" for n in range(1, 10)}}


@dataclass(frozen=True)
class Content:
    open: Callable[[], IO[bytes]]
    start: bytes
    """The first bytes, to look at without using up a stream."""
    name: str
    size: int | None = None
    """Known only where `open` gives a file that can seek cheaply."""
    path: Path | None = None
    """Set only where that file holds these very bytes."""
    once: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether `start` is all there is."""
        return self.size == len(self.start)

    @property
    def suffix(self) -> str:
        return Path(re.sub(r"\.(?:gz|gzip|bz2|xz)$", "", self.name.lower())).suffix

    def whole(self) -> bytes:
        if (self.size or 0) > MAX_DOCUMENT or len(data := _first_bytes(self.open, MAX_DOCUMENT + 1)) > MAX_DOCUMENT:
            limit = f"{megabytes(MAX_DOCUMENT)}, which is the limit for its format"
            raise TableError(f"The input is over {limit}. Save it as CSV, JSON Lines or Parquet.")
        return data

    def seekable(self) -> "Content":
        return self if self.size is not None else from_bytes(self.whole(), self.name)


def from_path(path: Path) -> Content:
    try:
        if path.is_dir():
            raise TableError(f"{path} is a folder. Name a file in it.")
        if not path.is_file():
            return from_file(path.open("rb"), hold=False)
        with (real := path.resolve()).open("rb") as file:
            return _unpacked(Content(lambda: real.open("rb"), file.read(_START), path.name, real.stat().st_size, real))
    except FileNotFoundError:
        raise TableError(f"There is no file {str(path)[:300]!r}. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableError(f"Cannot read {str(path)[:300]!r}: {reason}. Check its name and permissions.") from error


def from_bytes(data: bytes, name: str = "") -> Content:
    return Content(partial(io.BytesIO, data), data[:_START], name, len(data))


def from_file(file: IO[bytes], hold: bool) -> Content:
    """With `hold`, a file within the limit is copied into memory, so that its owner may close it."""
    name = getattr(file, "name", None) or getattr(file, "filename", None)
    return _unpacked(from_opener(lambda: file, name if isinstance(name, str) else "", True, hold))


def from_opener(opener: Callable[[], IO[bytes]], name: str, once: bool = False, hold: bool = False) -> Content:
    """Bytes that cannot be read from the middle. Unless `once`, they can be read again from their start."""
    stream, most = opener(), MAX_DOCUMENT if hold else _START
    if len(data := _first_bytes(lambda: nullcontext(stream) if once else stream, most)) < most:
        return from_bytes(data, name)
    again = only_once(io.BufferedReader(_Resumed(data, stream))) if once else opener
    return Content(again, data[:_START], name, once=once)


def foreign(what: str) -> TableError:
    return TableError(f"The file is {what}, which Rowtell cannot read. Save the table as CSV or xlsx.")


@contextmanager
def reporting(message: str, *faults: type[BaseException]) -> Iterator[None]:
    """Turns a library's errors into ours. A {} in the message takes the first line of the reason."""
    try:
        yield
    except faults as error:
        reason = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(error).partition("\n")[0])
        raise TableError(message.format(reason[:200].rstrip(". "))) from error


@contextmanager
def reading(opener: Callable[[], Any]) -> Iterator[IO[bytes]]:
    with reporting("The input cannot be read to its end: {}. Get a whole copy of it.", *DAMAGE), opener() as file:
        yield file


def only_once(stream: Any) -> Callable[[], Any]:
    message = "This table comes from a stream, which was already read. Save it to a file or a list first."
    return reporting(message, IndexError)([stream].pop)


def _unpacked(content: Content) -> Content:
    module = next((module for magic, module in _COMPRESSIONS.items() if content.start.startswith(magic)), None)
    if module is None:
        return content
    return from_opener(lambda: import_module(module).open(content.path or content.open()), content.name, content.once)


def _first_bytes(opener: Callable[[], Any], size: int) -> bytes:
    data = io.BytesIO()
    with reading(opener) as file:
        while data.tell() < size and (piece := file.read(min(size - data.tell(), _START))):
            data.write(piece)
    return data.getvalue()


class _Resumed(io.RawIOBase):
    """A stream with the bytes that were taken from it put back in front. It leaves the stream open."""

    def __init__(self, taken: bytes, rest: IO[bytes]) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._taken.readinto(buffer) or io.BytesIO(self._rest.read(len(buffer))).readinto(buffer)
