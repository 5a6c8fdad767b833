"""Zip files: workbooks, whose parts are XML, and plain archives that hold one table."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from zipfile import BadZipFile, ZipFile

from lxml.etree import LxmlError, XMLPullParser
from lxml.etree import _Element as Element

from rowtell.errors import TableError
from rowtell.read.formats.content import DAMAGE, Content, foreign, from_opener, reporting
from rowtell.read.limits import MAX_UNPACKED, megabytes
from rowtell.read.notes import listed
from rowtell.references import part_name

_LONGEST_ELEMENT = 16 << 20
_DAMAGE = (*DAMAGE, BadZipFile, LxmlError, RuntimeError, ArithmeticError, LookupError, ValueError)
_FOREIGN = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary workbook (xlsb)",
    "index/document.iwa": "a Numbers, Pages or Keynote file",
    "opendocument.text": "an OpenDocument text",
    "opendocument.presentation": "an OpenDocument presentation",
}


def unzipped(content: Content) -> tuple[Content, str | None]:
    """A workbook and its format, or else the one file in the archive."""
    with opened(content) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        parts = set(map(part_name, names))
        kind = archive.open("mimetype").read(99).decode() if "mimetype" in parts else ""
        if what := next((what for sign, what in _FOREIGN.items() if sign in parts or sign in kind), None):
            raise foreign(what)
        if parts & {"content.xml", "[content_types].xml", "xl/workbook.xml"}:
            return content, "ods" if "content.xml" in parts else "xlsx"
        if len(names) != 1:
            raise TableError(f"The zip file holds {listed(names, 5) or 'nothing'}. Unpack it and name one table.")
        return from_opener(lambda: ZipFile(content.open()).open(names[0]), names[0]), None


@contextmanager
def opened(content: Content) -> Iterator[ZipFile]:
    """The archive, whose members also open by `part_name`. Whatever goes wrong in reading it is put down to damage."""
    damaged = reporting("The workbook or zip file is damaged or cut short. Open it and save it again.", *_DAMAGE)
    with damaged, content.open() as file, ZipFile(file) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise locked()
        # zipfile stops at the size that a member declares, so the sum can be trusted.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise TableError(f"The file unpacks to over {megabytes(MAX_UNPACKED)}, which is the limit. Save it as CSV.")
        archive.NameToInfo |= {part_name(member.filename): member for member in archive.infolist()}
        yield archive


def locked() -> TableError:
    return TableError("The file is protected by a password. Save a copy without one.")


def elements(archive: ZipFile, part: str, *names: str) -> Iterator[tuple[str, Element]]:
    """Each element with one of these names, whole. The next step empties it, so that no part is held in memory."""
    tags, held = [f"{{*}}{name}" for name in names], 0
    parser = XMLPullParser(tag=tags, resolve_entities=False, remove_pis=True, remove_comments=True)
    with archive.open(part) as file:
        while piece := file.read(1 << 16):
            parser.feed(piece)
            held += len(piece)
            for _, element in parser.read_events():
                yield local(element.tag), element
                element.clear()
                held = 0
                while element.getprevious() is not None:
                    del element.getparent()[0]
            if held > _LONGEST_ELEMENT or b"<!ENTITY" in piece:
                raise ValueError("no spreadsheet is written so")
    parser.close()


@lru_cache(maxsize=1024)
def local(name: object) -> str:
    return str(name).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """By their names without a namespace."""
    return {local(name): value for name, value in element.items()}
