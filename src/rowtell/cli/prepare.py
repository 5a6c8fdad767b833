"""`rowtell prepare`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from rowtell.cli.console import say
from rowtell.errors import OptionError


def prepare(
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Also copy it here, for a machine with no network.")
    ] = None,
    model: Annotated[str | None, Option(metavar="DIR", help="A t5 model that `rowtell train` wrote.")] = None,
) -> None:
    """Download and convert what a t5 model needs now, and print where it is."""
    import shutil

    from rowtell.models.folder import PLANNER_ARCH, new_folder, open_folder
    from rowtell.models.prepare import prepared

    folder = None if model in (None, "default", "none") else open_folder(Path(model or ""))
    if folder is None or not folder.writes_rows:
        say("Note", "The built-in planner needs no download, so there is nothing to prepare.")
        if output:
            with new_folder(output, PLANNER_ARCH, {}):
                pass
            print(output)
        return
    if "base" not in folder.config:
        raise OptionError("Only a t5 model needs preparing. Use this one as it is.")
    ready = prepared(folder)
    if output:
        with new_folder(output, ready.arch, ready.config) as draft:
            for name in ready.files:
                shutil.copyfile(ready.path / name, draft / name)
    print(output or ready.path)
