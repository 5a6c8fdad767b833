"""Which format a file is in. Its content decides before its name does: an ".xls" export is often HTML or text."""

import re

from rowtell.errors import TableError
from rowtell.read.formats.content import Content
from rowtell.read.formats.text import Text
from rowtell.read.options import ReadOptions

_MAGIC = {b"\xd0\xcf\x11\xe0": "xls", b"SQLite format 3\0": "sqlite", b"PAR1\x15": "parquet"}
_FOREIGN = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
    b"{\\rtf": "an RTF document",
    b"ARROW1\0": "an Arrow file",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard",
    b"7z\xbc\xaf": "a 7z archive",
}
_SUFFIXES = {"json": "json", "geojson": "json", "jsonl": "jsonl", "ndjson": "jsonl", "html": "html", "htm": "html"}
_JSON = re.compile(r'(?:```\w*\s*)?(?:\{\s*(?:"[^\n]*?"\s*:|\})|\[\s*(?:[{\[]|\]\s*$))')
_HTML = re.compile(r"<(?:!doctype html|html|table|head|body|meta|div|style|h[1-6]|\?xml|!--)", re.IGNORECASE)
_RULE = re.compile(r"(?=.*[|+])[ |+:]*+-[-|+: ]*")
_LOOK = 1 << 14


def foreign(what: str) -> TableError:
    return TableError(f"The file is {what}, which Rowtell cannot read. Save the table as CSV or xlsx.")


def binary_format(content: Content, options: ReadOptions) -> tuple[Content, str]:
    """The format that the user named or the first bytes show, with the content taken out of any zip archive."""
    if content.start.startswith(b"PK\x03\x04"):
        from rowtell.read.formats.archive import unzipped

        content, format = unzipped(content.seekable())
        if format:
            return content, format
    for magic, what in _FOREIGN.items():
        if content.start.startswith(magic):
            raise foreign(what)
    shown = next((format for magic, format in _MAGIC.items() if content.start.startswith(magic)), "")
    is_parquet = content.suffix == ".parquet" and content.start.startswith(b"PAR1")
    return content, options.input_format or ("parquet" if is_parquet else shown)


def text_format(text: Text) -> str:
    start = text.content.start[:_LOOK].decode(text.encoding, "replace").lstrip("\ufeff").lstrip()
    start, suffix = re.sub("\r\n?", "\n", start), text.content.suffix
    if _HTML.match(start) and ("<table" in start.lower() or start[1:3].lower() in ("?x", "!d", "ht")):
        return "html"
    if suffix[1:] in _SUFFIXES or _JSON.match(start):
        return _SUFFIXES.get(suffix[1:], "json")
    return "markdown" if suffix in (".md", ".markdown") or _has_ruled_header(start) else "csv"


def _has_ruled_header(start: str) -> bool:
    """Whether the first line with a pipe has a rule under it. A table inside a quoted CSV cell does not count."""
    before, _, after = start.partition("|")
    under = after.partition("\n")[2].partition("\n")[0]
    return before.count('"') % 2 == 0 and _RULE.fullmatch(under) is not None
