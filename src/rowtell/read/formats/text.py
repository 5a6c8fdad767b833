"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import IO, Any

from rowtell.errors import TableError
from rowtell.read.formats.content import Content, foreign, reading, reporting
from rowtell.read.limits import MAX_LINE, megabytes

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
_UNICODE = (*_CERTAIN, "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_EAST_ASIAN = ("cp932", "euc_jp", "cp949", "gb18030", "big5")
_GUESSED = (*(f"cp125{last}" for last in range(8)), "cp874", "koi8_r", "mac-roman", *_EAST_ASIAN)
# A table has too few words to show its language. With no letter but these, chardet would often make Ł25 of £25.
_WESTERN = "£¥€¢µ°²½¼¾×±·®©™«»‘’“”–—…•\xa0ÄÅÉÖØÜßàáâãäåçèéêëíîïñòóôöøúü".encode("cp1252")
_LINES_A_CELL = 2000


@dataclass(frozen=True)
class Text:
    content: Content
    encoding: str
    notes: list[str]

    @cached_property
    def start(self) -> str:
        """The complete lines among the first bytes."""
        return self._decoded(self.content.start, self.content.is_whole)

    def whole(self) -> str:
        return self._decoded(self.content.whole(), True)

    def chunks(self, size: int, first_line: int = 1, quote: str | None = None) -> Iterator[bytes]:
        """The text from that line on, as `in_chunks` gives it. The caller counts the lines, and has them `checked`."""
        is_ready = self.encoding.startswith("utf-8") and not re.search(b"\r(?!\n)", self.content.start)
        with reading(self.content.open) as file, reporting(self._wrong("The file"), UnicodeError):
            stream: IO[Any] = file if is_ready else io.TextIOWrapper(file, self.encoding, "surrogateescape")
            for _ in range(first_line - 1):
                stream.readline(MAX_LINE)
            yield from in_chunks(stream, size, quote.encode() if quote and is_ready else quote)

    def checked(self, data: bytes, first_line: int = 1) -> str:
        try:
            return data.decode().removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise TableError(self._wrong("Line " + str(first_line + data.count(b"\n", 0, error.start)))) from None

    def _decoded(self, data: bytes, is_whole: bool) -> str:
        with reporting(self._wrong("The file"), UnicodeError):
            data = _plain(codecs.getincrementaldecoder(self.encoding)("surrogateescape").decode(data, is_whole))
        return self.checked(data if is_whole else data[: data.rfind(b"\n") + 1])

    def _wrong(self, place: str) -> str:
        return f"{place} is not valid {self.encoding}. Name the file's encoding with --encoding."


def as_text(content: Content, encoding: str | None) -> Text:
    if encoding:
        return Text(content, codecs.lookup(encoding).name, [])
    import chardet

    high = content.start.translate(None, bytes(range(128)))
    among = _UNICODE + (_GUESSED if high.strip(_WESTERN) else ("cp1252",) if high else ())
    found = chardet.detect(
        content.start, max_bytes=MAX_LINE, include_encodings=among, no_match_encoding="utf-8", compat_names=False
    )
    if found["mime_type"] == "application/pdf":
        raise foreign("a PDF")
    if not found["encoding"] and (high or found["mime_type"] != "application/octet-stream"):  # ASCII may hold controls
        raise TableError("The file is neither text nor a known table format. Save it as CSV, or use --encoding.")
    name = "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])
    guess = f"The file is not UTF-8, and was read as {name}. If letters look wrong, use --encoding."
    return Text(content, name, [] if name in _CERTAIN else [guess])


def in_chunks(file: IO[Any], size: int, quote: str | bytes | None) -> Iterator[bytes]:
    """Whole lines of UTF-8 that, as far as counting quotes can tell, are whole rows."""
    while data := file.read(size):
        parts, count = [data], data.count(quote) if quote and quote in data else 0
        for line in islice(iter(lambda: file.readline(MAX_LINE), data[:0]), _LINES_A_CELL):
            if len(line) == MAX_LINE:
                raise TableError(f"A line is over {megabytes(MAX_LINE)}, which is the limit. Check the format.")
            parts.append(line)
            if not quote or (count := count + line.count(quote)) % 2 == 0:
                break
        yield chunk if (chunk := _plain(data[:0].join(parts))).endswith(b"\n") else chunk + b"\n"


def _plain(text: str | bytes) -> bytes:
    """UTF-8 with "\\n" line ends. What could not be decoded stays invalid."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return re.sub(b"\r(?!\n)", b"\n", data).replace(b"\r", b"") if b"\r" in data else data
