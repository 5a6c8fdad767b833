"""Zip files: workbooks, whose parts are XML, and plain archives that hold one table."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, NamedTuple
from xml.parsers import expat

from rowtell.errors import TableError
from rowtell.read.formats.content import Content, Opener, from_opener, reading
from rowtell.read.limits import MAX_CELL, MAX_LINE, MAX_UNPACKED, cell_too_long, megabytes
from rowtell.read.notes import listed

Attributes = dict[str, str]

_PIECE = 1 << 16
_MOST_ELEMENTS = 1_000_000
_DEEPEST = 200
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    expat.ExpatError,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


class Element(NamedTuple):
    name: str
    parent: str
    attributes: Attributes


class Text:
    """Gathers one cell's text, within the limit."""

    def __init__(self) -> None:
        self.value = ""
        self.wanted = False

    def add(self, text: str) -> None:
        if self.wanted:
            self.value += text
            if len(self.value) > MAX_CELL:
                raise cell_too_long("The workbook")


def unzipped(content: Content) -> tuple[Content, str | None]:
    """A workbook and its format, or else the one file in the archive."""
    with opened(content) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if "content.xml" in names:
            return content, "ods"
        if "xl/workbook.bin" in names:
            raise TableError("The file is a binary workbook (xlsb), which Rowtell cannot read. Save it as xlsx.")
        if "[Content_Types].xml" in names or "xl/workbook.xml" in names:
            return content, "xlsx"
        if len(names) != 1:
            raise TableError(f"The zip file holds {listed(names, 5) or 'nothing'}. Unpack it and name one table.")
        inner = from_opener(partial(_member, content.open, names[0]), names[0])
    return inner, None


def _member(opener: Opener, name: str) -> IO[bytes]:
    return zipfile.ZipFile(opener()).open(name)


@contextmanager
def opened(content: Content) -> Iterator[zipfile.ZipFile]:
    """The archive. Whatever goes wrong while its parts are read is put down to damage."""
    with reading(content.open) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if any(member.flag_bits & 1 for member in archive.infolist()):
                    raise TableError("The file is protected by a password. Save a copy without one.")
                # zipfile stops at the size that a member declares, so the sum can be trusted.
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                    raise TableError(
                        f"The file unpacks to over {megabytes(MAX_UNPACKED)}, which is the limit. Save it as CSV."
                    )
                yield archive
        except _DAMAGE as error:
            raise TableError("The workbook or zip file is damaged or cut short. Open it and save it again.") from error


def walk(
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, Attributes], None],
    end: Callable[[str], None],
    text: Callable[[str], None] | None = None,
) -> None:
    """Stream an XML part through the handlers. Element names come without their prefixes."""
    depth = 0

    def on_start(name: str, attributes: Attributes) -> None:
        nonlocal depth
        depth += 1
        if depth > _DEEPEST:
            raise ValueError("nested too deeply")
        start(name.rpartition(":")[2] if ":" in name else name, attributes)

    def on_end(name: str) -> None:
        nonlocal depth
        depth -= 1
        end(name.rpartition(":")[2] if ":" in name else name)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = on_start, on_end, text
    parser.EntityDeclHandler = _refuse_entity
    with archive.open(part) as file:
        fed = 0
        while piece := file.read(_PIECE):
            parser.Parse(piece)
            fed += len(piece)
            if fed - parser.CurrentByteIndex > MAX_LINE:
                raise ValueError("an endless tag")
        parser.Parse(b"", True)


def elements(archive: zipfile.ZipFile, part: str) -> list[Element]:
    """Every element of a small part."""
    found: list[Element] = []
    path = [""]

    def start(name: str, attributes: Attributes) -> None:
        if len(found) == _MOST_ELEMENTS:
            raise ValueError("too many elements")
        found.append(Element(name, path[-1], unprefixed(attributes)))
        path.append(name)

    walk(archive, part, start, lambda _: path.__delitem__(-1))
    return found


def unprefixed(attributes: Attributes) -> Attributes:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}


def _refuse_entity(*_: object) -> None:
    raise ValueError("no spreadsheet declares entities")
