"""Find the model that was asked for, and plan with it."""

import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from rowtell.api.arguments import PathLike
from rowtell.errors import ModelError, RowtellWarning
from rowtell.models.base import BaseUnavailableError
from rowtell.models.folder import ModelFolder, open_folder
from rowtell.planner.cache import cached_plan
from rowtell.planner.model import ARCH, SHIPPED, PhraseModel
from rowtell.planner.options import PlanOptions
from rowtell.plans import Plan
from rowtell.table import Table

if TYPE_CHECKING:
    from rowtell.models.engine import Engine

_NO_MODEL = (
    "The phrase model is not on this machine and cannot be downloaded, so the wording is plainer. "
    "Connect to the network once, or use --model none."
)


def model_folder(model: PathLike | None) -> ModelFolder | None:
    if model == "none":
        return None
    if model is None or model == "default":
        return open_folder(SHIPPED)
    if not Path(model).exists():
        raise ModelError(f"There is no model {str(model)!r}. Name a model folder, default or none.")
    return open_folder(Path(model))


def planned(table: Table, options: PlanOptions, model: PathLike | None, cache: bool) -> Plan:
    """Only a model that the user did not name may be missed."""
    folder = model_folder(model)
    if folder and folder.arch != ARCH:
        raise ModelError(f"{model} holds a {folder.arch} model, which makes no plan. Use it with describe.")
    if folder and model is not None:  # a cached plan must not hide that it is damaged
        for name in folder.files:
            folder.file(name)

    def make() -> Plan:
        from rowtell.planner.planner import make_plan

        engine = _engine(folder.path, tuple(folder.files.values()), model is None) if folder else None
        plan = make_plan(table, options, PhraseModel(engine) if engine else None)
        return replace(plan, fallback=folder is not None and engine is None)

    return cached_plan(table, options, folder, make) if cache else make()


@lru_cache(maxsize=2)
def _engine(path: Path, hashes: tuple[str, ...], may_be_missed: bool) -> "Engine | None":
    """Kept for the process, so that many tables load the model once, and warn of its absence once."""
    from rowtell.models.engine import load_engine

    try:
        return load_engine(open_folder(path))
    except BaseUnavailableError:
        if not may_be_missed:
            raise
        warnings.warn(_NO_MODEL, RowtellWarning, stacklevel=6)
        return None
