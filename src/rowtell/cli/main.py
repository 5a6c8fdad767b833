"""The `rowtell` command: its subcommands, and how it ends."""

import gc
import os
import signal
import sys
import warnings
from importlib import import_module
from types import FrameType
from typing import Annotated, Any

import typer

from rowtell.cli.console import say
from rowtell.errors import RowtellError, RowtellNote

_COMMANDS = (
    "describe",
    "summarize",
    "questions",
    "plan",
    "check",
    "prepare",
    "train",
    "evaluate",
    "explain",
    "data",
    "serve",
)


def application(command: str | None = None) -> typer.Typer:
    """With only this subcommand, if it is one. Loading the others would slow every start."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(rowtell)
    for name in [command] if command in _COMMANDS else _COMMANDS:
        app.command()(getattr(import_module(f"rowtell.cli.{name}"), name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rowtell {version('rowtell')}")
        raise typer.Exit


def rowtell(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Describe a row, a group of rows or the whole of any table in true, readable prose."""


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    warnings.showwarning = _show_warning
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), _stop)
    try:
        try:
            arguments = sys.argv[1:] or ["--help"]
            sys.exit(application(arguments[0])(arguments, prog_name="rowtell", standalone_mode=False))
        finally:
            gc.freeze()  # collecting at exit would take a tenth of a short run
            sys.stdout.flush()
    except typer.TyperException as error:
        say("Error", f"{error.format_message().rstrip('.')}. Add --help to see the options.".replace("?.", "?"))
        _end_quietly(2)
    except BrokenPipeError:
        _end_quietly(1)
    except RowtellError as error:
        say("Error", error)
        _end_quietly(1)
    except MemoryError:
        say("Error", "There is not enough memory. Close other programs, or save the table as CSV, which is streamed.")
        _end_quietly(1)
    except OSError as error:
        say(
            "Error",
            f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}. Check the file and its disk.",
        )
        _end_quietly(1)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say("Note" if isinstance(message, RowtellNote) else "Warning", message)


def _stop(number: int, _: FrameType | None) -> None:
    """Unwind, so that drafts are removed."""
    raise SystemExit(128 + number)


def _end_quietly(status: int) -> None:
    # Python flushes once more at exit, and would complain of the same closed pipe or full disk.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
