"""From bytes to text: a byte-order mark, then strict UTF-8, then a reported guess."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rowtell.errors import TableError
from rowtell.read.formats.charsets import guess_legacy
from rowtell.read.formats.content import Opener, reading
from rowtell.read.limits import MAX_LINE, line_too_long
from rowtell.read.notes import add_note

# UTF-32 stands before UTF-16, whose mark starts the same way.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]")
_LOOK = 1 << 16


@dataclass(frozen=True)
class Encoding:
    name: str
    mark: int = 0
    """The length of the byte-order mark."""
    mends: bool = False
    """Whether lines that are not UTF-8 get a guess of their own, as files that were joined or appended to need."""

    @property
    def unit(self) -> int:
        return 4 if self.name.startswith("utf-32") else 2 if self.name.startswith("utf-16") else 1

    def text(self, data: bytes, notes: list[str], whole: bool = True) -> str:
        """The text with "\\n" line ends. Of a file's mere start, only the complete lines."""
        try:
            text = codecs.getincrementaldecoder(self.name)("surrogateescape").decode(data[self.mark :], whole)
        except UnicodeError:
            raise self._wrong("The file") from None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return self._checked(text if whole else text[: text.rfind("\n") + 1], 1, notes)

    def chunks(self, opener: Opener, size: int, first_line: int, notes: list[str]) -> Iterator[str]:
        """The text from that line on, in pieces of about `size` characters that each end with "\\n"."""
        with reading(opener) as file:
            file.read(self.mark)
            stream = io.TextIOWrapper(file, self.name, "surrogateescape")
            line = first_line
            try:
                for _ in range(first_line - 1):
                    stream.readline(MAX_LINE)
                while text := stream.read(size):
                    rest = "" if text[-1] == "\n" else stream.readline(MAX_LINE)
                    if len(rest) == MAX_LINE:
                        raise line_too_long(line + text.count("\n"))
                    text += rest
                    yield self._checked(text if text[-1] == "\n" else text + "\n", line, notes)
                    line += text.count("\n")
            except UnicodeError:
                raise self._wrong(f"The text after line {line}") from None

    def _checked(self, text: str, first_line: int, notes: list[str]) -> str:
        if text.isascii():
            return text
        try:
            text.encode()
        except UnicodeEncodeError as error:
            line = first_line + text.count("\n", 0, error.start)
        else:
            return text
        if not self.mends:
            raise self._wrong(f"Line {line}")
        lines = text.split("\n")
        faulty = {at: one.encode(errors="surrogateescape") for at, one in enumerate(lines) if _UNDECODED.search(one)}
        name = guess_legacy(b"\n".join(faulty.values()))
        add_note(notes, f"Some lines are not UTF-8, and were read as {name}. If letters look wrong, use --encoding.")
        return "\n".join(faulty[at].decode(name, "replace") if at in faulty else one for at, one in enumerate(lines))

    def _wrong(self, place: str) -> TableError:
        return TableError(f"{place} is not valid {self.name}. Name the file's encoding with --encoding.")


def find_encoding(start: bytes, named: str | None, notes: list[str]) -> Encoding:
    marked = next((Encoding(name, len(mark)) for mark, name in _MARKS.items() if start.startswith(mark)), None)
    if named:
        name = codecs.lookup(named).name.removesuffix("-sig")
        if marked and marked.name.startswith(name):
            return marked
        return Encoding(name if name not in ("utf-16", "utf-32") else wide_encoding(start) or f"{name}-le")
    if marked:
        return Encoding(marked.name, marked.mark, mends=marked.name == "utf-8")
    if wide := wide_encoding(start):
        return Encoding(wide)
    look = start[:_LOOK]
    if len(_BINARY.findall(look)) > 2 + len(look) // 25:
        raise TableError("The file is neither text nor a known table format. Save the table as CSV or xlsx.")
    if _is_mostly_utf8(start):
        return Encoding("utf-8", mends=True)
    name = guess_legacy(start)
    add_note(notes, f"The file is not UTF-8, and was read as {name}. If letters look wrong, use --encoding.")
    return Encoding(name)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32 with no mark, known by where its zero bytes fall."""
    look = start[:4096]
    if len(look) < 4 or look.count(0) < len(look) / 8:
        return None
    zeros = [look[offset::4].count(0) / len(look[offset::4]) for offset in range(4)]
    if min(zeros[2:]) > 0.9 > zeros[0]:
        return "utf-32-le"
    if min(zeros[:2]) > 0.9 > zeros[3]:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    return "utf-16-le" if odd > 8 * even else "utf-16-be" if even > 8 * odd else None


def _is_mostly_utf8(start: bytes) -> bool:
    try:
        codecs.utf_8_decode(start, "strict", len(start) < _LOOK)
    except UnicodeDecodeError:
        lines = [line.decode(errors="surrogateescape") for line in start.splitlines() if not line.isascii()]
        return 3 * sum(not _UNDECODED.search(line) for line in lines) >= len(lines)
    return True
