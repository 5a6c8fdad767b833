"""The reader's options, as flags of each command that takes a table."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from rowtell.api.arguments import split_list
from rowtell.read.options import INPUT_FORMATS

_READING: dict[str, tuple[Any, str, str]] = {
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
    "transpose": (bool | None, "", "Read each column as a row, or never do."),
    "fill_down": (str, "A,B", "Fill these columns' blanks from the row above, or none."),
    "sections": (bool | None, "", "Read rows of one cell as section headings, or never do."),
    "block": (int, "N", "Which of the tables that stand side by side to read. 0 reads them as one."),
    "keep_totals": (bool, "", "Describe a closing total row too."),
    "keep_notes": (bool, "", "Describe rows below the table that look like notes or another table."),
    "keep_hidden": (bool, "", "Describe hidden rows and columns too."),
    "skip_bad_rows": (bool, "", "Set aside and report rows with too many cells."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**reading` a flag for each of the reader's options."""
    parameters = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
    for name, (kind, metavar, text) in _READING.items():
        flag = f"--{name.replace('_', '-')}" + (f"/--no-{name}" if kind == bool | None else "")
        option = Option(flag, metavar=metavar or None, help=text, rich_help_panel="Reading")
        annotation: Any = Annotated[bool if kind is bool else kind | None, option]
        default = False if kind is bool else None
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        )
        command.__annotations__[name] = annotation
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


def reading_keywords(reading: dict[str, Any]) -> dict[str, Any]:
    lists = [name for name, (_, metavar, _) in _READING.items() if metavar == "A,B" and reading[name] is not None]
    return reading | {name: split_list(reading[name]) for name in lists}
