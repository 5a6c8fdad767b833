"""From bytes to text."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass

from rowtell.errors import TableError
from rowtell.read.formats.content import Opener, reading
from rowtell.read.limits import MAX_LINE, megabytes
from rowtell.read.notes import add_note

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A table has few words to go on, so each rare encoding that is added takes files away from the usual ones.
_GUESSED = (
    *("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255"),
    *("cp1256", "cp1257", "cp874", "cp932", "cp949", "gb18030", "big5", "euc_jp", "koi8_r", "mac-roman"),
)


@dataclass(frozen=True)
class Encoding:
    name: str

    def text(self, data: bytes, whole: bool = True) -> str:
        """The text with "\\n" line ends. Of a file's mere start, only the complete lines."""
        try:
            text = codecs.getincrementaldecoder(self.name)("surrogateescape").decode(data, whole)
        except UnicodeError:
            raise self._wrong("The file") from None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return self.checked(text if whole else text[: text.rfind("\n") + 1], 1)

    def chunks(self, opener: Opener, size: int, first_line: int) -> Iterator[str]:
        """The text from that line on, in whole lines. The caller, who counts the lines, has each piece `checked`."""
        with reading(opener) as file:
            stream = io.TextIOWrapper(file, self.name, "surrogateescape")
            try:
                for _ in range(first_line - 1):
                    stream.readline(MAX_LINE)
                while text := stream.read(size):
                    if len(rest := "" if text[-1] == "\n" else stream.readline(MAX_LINE)) == MAX_LINE:
                        raise TableError(f"A line is over {megabytes(MAX_LINE)}, which is the limit. Check the format.")
                    text += rest
                    yield text if text[-1] == "\n" else text + "\n"
            except UnicodeError:
                raise self._wrong("The file") from None

    def checked(self, text: str, first_line: int) -> str:
        try:
            text.isascii() or text.encode()
        except UnicodeEncodeError as error:
            raise self._wrong("Line " + str(first_line + text.count("\n", 0, error.start))) from None
        return text.removeprefix("\ufeff")

    def _wrong(self, place: str) -> TableError:
        return TableError(f"{place} is not valid {self.name}. Name the file's encoding with --encoding.")


def find_encoding(start: bytes, named: str | None, notes: list[str]) -> Encoding:
    if named:
        return Encoding(codecs.lookup(named).name)
    import chardet

    among = _CERTAIN + _GUESSED
    name = chardet.detect(start, max_bytes=len(start) + 1, include_encodings=among, compat_names=False)["encoding"]
    if name is None:
        raise TableError("The file is neither text nor a known table format. Save it as CSV, or use --encoding.")
    if name not in _CERTAIN:
        add_note(notes, f"The file is not UTF-8, and was read as {name}. If letters look wrong, use --encoding.")
    return Encoding("utf-8" if name == "ascii" else name)
