"""`rowtell data`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rowtell.errors import OptionError


def data(
    names: Annotated[list[str] | None, Argument(help="What to fetch. With none, list what there is.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="Each dataset gets a folder in this one.")] = Path("data"),
) -> None:
    """Download public datasets and word vectors, and check their hashes."""
    from rich.console import Console
    from rich.progress import Progress

    from rowtell.train.datasets.download import downloads, fetch

    known, console = downloads(), Console(stderr=True)
    if not names:
        typer.echo("\n".join(f"{name:<16} {download.credit}" for name, download in known.items()))
        return
    if unknown := [name for name in names if name not in known]:
        raise OptionError(f"There is no dataset {unknown[0]!r} to fetch. Choose from {', '.join(known)}.")
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Downloading", total=None)
        for name in names:
            fetch(known[name], output / name, lambda done, size: bar.update(task, completed=done, total=size))
    for name in names:
        typer.echo(f"{name} is in {output / name}. {known[name].credit}")
