"""What a user can tell the reader. None means that the reader works it out."""

from dataclasses import dataclass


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
    keep_totals: bool = False
    keep_hidden: bool = False
    skip_bad_rows: bool = False
