"""Find the planner that was asked for, and plan with it."""

from pathlib import Path

from rowtell.api.arguments import PathLike
from rowtell.api.notes import tell
from rowtell.errors import ModelError
from rowtell.models.folder import ModelFolder, open_folder
from rowtell.planner.builtin import make_plan, opaque_columns
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import profile_of
from rowtell.plans import Plan
from rowtell.table import Table


def model_folder(model: PathLike | None) -> ModelFolder | None:
    """The row model that was named, or None for the built-in planner."""
    if model is None or model in ("default", "none"):
        return None
    if not Path(model).exists():
        raise ModelError(f"There is no model {str(model)!r}. Name a model folder, or for a language model use --llm.")
    folder = open_folder(Path(model))
    if folder.arch != "phrases":
        return folder
    tell([f"{model} holds a phrase model, whose work the built-in planner now does. Leave out --model."])
    return None


def planned(table: Table, options: PlanOptions) -> Plan:
    profile = profile_of(table, options.meanings)
    if opaque := opaque_columns(profile):
        tell(
            [
                f"{len(opaque)} headers, such as {opaque[0]!r}, were not understood, so their cells are listed as they "
                "are. Explain them with --dictionary, or let a language model word the table with --llm."
            ]
        )
    return make_plan(profile, options)
