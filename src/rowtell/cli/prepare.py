"""`rowtell prepare`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from rowtell.cli import options
from rowtell.errors import OptionError


def prepare(
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Also copy it here, for a machine with no network.")
    ] = None,
    model: options.Model = None,
) -> None:
    """Download and convert a model now, and print where it is."""
    import shutil

    from rowtell.api.planning import model_folder
    from rowtell.models.folder import new_folder
    from rowtell.models.prepare import prepared

    folder = model_folder(model)
    if folder is None or "base" not in folder.config:
        raise OptionError("Only a phrase model or a t5 model needs preparing. Use this one as it is.")
    ready = prepared(folder)
    if output:
        with new_folder(output, ready.arch, ready.config) as draft:
            for name in ready.files:
                shutil.copyfile(ready.path / name, draft / name)
    print(output or ready.path)
