"""Messages and progress, on standard error."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

_ROWS_WORTH_A_BAR = 20_000


def say(kind: str, message: object) -> None:
    print(f"{kind}: {printable(str(message))}", file=sys.stderr)


def printable(text: str) -> str:
    """One line. It may quote a cell, which must not drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def standard_output() -> BinaryIO:
    """Buffered even under `python -u`, where a write to a full disk may stop short with no error."""
    output = sys.stdout.buffer
    return open(output.fileno(), "wb", closefd=False) if isinstance(output, io.RawIOBase) else output


@contextmanager
def row_progress(rows: int | None, is_wanted: bool) -> Iterator[Callable[[int], None] | None]:
    if not (is_wanted and sys.stderr.isatty()) or (rows is not None and rows < _ROWS_WORTH_A_BAR):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("Describing", BarColumn(), "{task.completed:,.0f} rows", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=rows)
        yield lambda count: bar.advance(task, count)
