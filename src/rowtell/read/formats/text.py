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
from rowtell.read.formats.content import Content, reading
from rowtell.read.limits import MAX_LINE, megabytes

_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A table has few words to go on, so each rare encoding that is added takes files away from the usual ones.
# cp949 would take "5 µg" for Korean.
_GUESSED = (
    *("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255"),
    *("cp1256", "cp1257", "cp874", "cp932", "euc_kr", "gb18030", "big5", "euc_jp", "koi8_r", "mac-roman"),
)
# chardet knows prose: words between spaces, few digits and no control codes. Where a small file has too few words to
# show its language, some English ones tip the scale to the commonest code page, in which £25 is not Ł25.
_AS_PROSE = bytes.maketrans(b",;\t\x1a\x1b0123456789", b" " * 5 + b"1" * 10)
_ENGLISH, _LINE_END = b"\n of the and in  ", re.compile(b"(?<!\0)\n(?!\0)")  # not in UTF-16 or UTF-32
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
        with reading(self.content.open) as file:
            stream: IO[Any] = file if is_ready else io.TextIOWrapper(file, self.encoding, "surrogateescape")
            try:
                for _ in range(first_line - 1):
                    stream.readline(MAX_LINE)
                yield from in_chunks(stream, size, quote)
            except UnicodeError:
                raise self._wrong("The file") from None

    def checked(self, data: bytes, first_line: int = 1) -> str:
        try:
            return data.decode().removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise self._wrong("Line " + str(first_line + data.count(b"\n", 0, error.start))) from None

    def _decoded(self, data: bytes, is_whole: bool) -> str:
        try:
            data = _plain(codecs.getincrementaldecoder(self.encoding)("surrogateescape").decode(data, is_whole))
        except UnicodeError:
            raise self._wrong("The file") from None
        return self.checked(data if is_whole else data[: data.rfind(b"\n") + 1])

    def _wrong(self, place: str) -> TableError:
        return TableError(f"{place} is not valid {self.encoding}. Name the file's encoding with --encoding.")


def as_text(content: Content, encoding: str | None) -> Text:
    if encoding:
        return Text(content, codecs.lookup(encoding).name, [])
    import chardet

    words, among = _LINE_END.sub(_ENGLISH, content.start.translate(_AS_PROSE), 1), _CERTAIN + _GUESSED
    name = chardet.detect(words, max_bytes=len(words) + 1, include_encodings=among, compat_names=False)["encoding"]
    if name is None:
        raise TableError("The file is neither text nor a known table format. Save it as CSV, or use --encoding.")
    guess = f"The file is not UTF-8, and was read as {name}. If letters look wrong, use --encoding."
    return Text(content, "utf-8" if name == "ascii" else name, [] if name in _CERTAIN else [guess])


def in_chunks(file: IO[Any], size: int, quote: str | None) -> Iterator[bytes]:
    """Whole lines of UTF-8 that, as far as counting quotes can tell, are whole rows."""

    def quotes(data: Any) -> int:
        mark = quote.encode() if quote and isinstance(data, bytes) else quote
        return data.count(mark) if mark and mark in data else 0

    while data := file.read(size):
        parts, count = [data], quotes(data)
        for line in islice(iter(lambda: file.readline(MAX_LINE), data[:0]), _LINES_A_CELL):
            if len(line) == MAX_LINE:
                raise TableError(f"A line is over {megabytes(MAX_LINE)}, which is the limit. Check the format.")
            parts.append(line)
            if (count := count + quotes(line)) % 2 == 0:
                break
        yield chunk if (chunk := _plain(data[:0].join(parts))).endswith(b"\n") else chunk + b"\n"


def _plain(text: str | bytes) -> bytes:
    """UTF-8 with "\\n" line ends. What could not be decoded stays invalid."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return re.sub(b"\r(?!\n)", b"\n", data).replace(b"\r", b"") if b"\r" in data else data
