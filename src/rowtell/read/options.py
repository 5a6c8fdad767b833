"""What a user can tell the reader. None means that the reader works it out."""

from dataclasses import dataclass

from rowtell.errors import OptionError

INPUT_FORMATS = ("csv", "tsv", "xlsx", "xls", "ods", "json", "jsonl", "parquet", "html", "markdown", "sqlite")
NO_DELIMITER = "\x1f"
"""Stands for "one column": the unit separator is in no ordinary text."""

_NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " ", "none": NO_DELIMITER}


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quote: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    header_rows: int | None = None
    names: tuple[str, ...] | None = None
    missing: tuple[str, ...] | None = None
    caption: str | None = None
    transpose: bool | None = None
    fill_down: tuple[str, ...] | None = None
    sections: bool | None = None
    block: int | None = None
    keep_totals: bool = False
    keep_notes: bool = False
    keep_hidden: bool = False
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise OptionError(f"There is no input format {self.input_format!r}. Use one of {', '.join(INPUT_FORMATS)}.")
        try:
            b"a,b\n".decode("utf-8" if self.encoding is None else self.encoding, "replace")
        except (LookupError, ValueError):
            raise OptionError(f"There is no encoding {self.encoding!r}. Try utf-8, utf-16 or cp1252.") from None
        if self.separator is not None and not _is_mark(self.separator):
            raise OptionError("--delimiter takes one character, or tab, comma, semicolon, pipe, space or none.")
        if self.quote not in (None, "none") and not _is_mark(self.quote or ""):
            raise OptionError("--quote takes one character, or none.")
        if self.separator == (self.quote or '"'):
            raise OptionError("--delimiter and --quote must differ.")
        if self.decimal not in (None, ".", ","):
            raise OptionError('--decimal takes "." or ",".')
        if self.header_line is not None and self.header_line < 1:
            raise OptionError("--header-line counts from 1. For a table with no header, use --names.")
        if self.header_rows is not None and self.header_rows < 0:
            raise OptionError("--header-rows takes 0 or more.")
        if self.block is not None and self.block < 0:
            raise OptionError("--block counts from 1. For one table of all the columns, give 0.")
        if self.transpose and (self.names, self.header_rows) != (None, None):
            raise OptionError("--transpose takes names from the first column. Leave out --names and --header-rows.")
        for option, texts in (("names", self.names), ("missing", self.missing), ("fill_down", self.fill_down)):
            if isinstance(texts, str):
                raise OptionError(f"{option} takes a list of texts, such as [{texts!r}].")

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` names."""
        return None if self.delimiter is None else _NAMED.get(self.delimiter.lower(), self.delimiter)


def _is_mark(text: str) -> bool:
    return len(text) == 1 and text not in "\r\n\0"
