"""The options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rowtell.api.arguments import split_list
from rowtell.read.options import INPUT_FORMATS

File = Annotated[str, Argument(help="A table, or - for standard input.", show_default=False)]
Model = Annotated[str | None, Option(metavar="NAME|DIR", help="A model folder, default, or none.")]
Subject = Annotated[list[str] | None, Option(metavar="COL", help="The column or columns that name a row, or none.")]
Noun = Annotated[str | None, Option(metavar="WORD", help='What one row is, such as "product".')]
Columns = Annotated[list[str] | None, Option(metavar="A,B", help="Say only these columns, and the subject.")]
Tidy = Annotated[bool, Option("--tidy", help="Add thousands separators, round decimals, decode HTML entities.")]
RepeatSubject = Annotated[bool, Option("--repeat-subject", help="Name the row in every sentence.")]
Corrections = Annotated[Path | None, Option(metavar="DIR", help="Reuse the phrases that you edited in these plans.")]
Dictionary = Annotated[Path | None, Option(metavar="FILE", help="A table of column, meaning and unit.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor store a cached plan.")]

_READING: dict[str, tuple[type, str, str]] = {
    "caption": (str, "TEXT", "The table's title."),
    "sheet": (str, "NAME", "Which sheet or table to read, by name or number."),
    "input_format": (str, "NAME", f"One of {', '.join(INPUT_FORMATS)}."),
    "encoding": (str, "NAME", "Such as utf-8 or cp1252."),
    "delimiter": (str, "CHAR", "One character, or tab, comma, semicolon, pipe, space or none."),
    "quote": (str, "CHAR", "One character, or none."),
    "decimal": (str, "CHAR", "The decimal mark: . or ,"),
    "header_line": (int, "N", "The line that the header starts on."),
    "header_rows": (int, "N", "How many rows the header has."),
    "names": (str, "A,B", "Column names, for a table with no header."),
    "missing": (str, "A,B", "The texts that mean a missing cell, besides a blank."),
    "keep_totals": (bool, "", "Describe a closing total row too."),
    "keep_notes": (bool, "", "Describe rows below the table that look like notes or another table."),
    "keep_hidden": (bool, "", "Describe hidden rows and columns too."),
    "skip_bad_rows": (bool, "", "Set aside and report rows with too many cells."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**reading` a flag for each of the reader's options."""
    parameters = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
    for name, (kind, metavar, text) in _READING.items():
        option = Option(f"--{name.replace('_', '-')}", metavar=metavar or None, help=text, rich_help_panel="Reading")
        annotation: Any = Annotated[bool if kind is bool else kind | None, option]
        default = False if kind is bool else None
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        )
        command.__annotations__[name] = annotation
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


def reading_keywords(reading: dict[str, Any]) -> dict[str, Any]:
    return reading | {name: split_list(reading[name]) for name in ("names", "missing") if reading[name] is not None}
