"""SimpleQuestions (Bordes et al. 2015): a fact, as a row of two cells, with a question about it."""

import warnings
from pathlib import Path

from rowtell.errors import RowtellWarning
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.lines import existing, tab_fields

_FILES = {"train": "train", "dev": "valid", "test": "test"}
_HEADER = ["subject", "relation", "object", "question"]
_FREEBASE = "www.freebase.com/"


def read_simplequestions(folder: Path) -> Dataset:
    """Read files with names, or the official ones with Freebase ids, which `names.tsv` beside them can name."""
    paths = [existing(folder, f"{split}.tsv", f"annotated_fb_data_{name}.txt") for split, name in _FILES.items()]
    names: dict[str, str] = {}
    if (folder / "names.tsv").is_file():
        names = {_bare(entity): name for _, (entity, name) in tab_fields(folder / "names.tsv", 2)}
    elif paths[0].suffix == ".txt":
        message = f"{folder} has ids and no names, so nothing can be copied. Add names.tsv: an id, a tab and a name."
        warnings.warn(message, RowtellWarning, stacklevel=2)
    train, dev, test = (
        [_example(fields, names) for _, fields in tab_fields(path, 4) if fields != _HEADER] for path in paths
    )
    return Dataset("simplequestions", train, dev, test)


def _example(fields: list[str], names: dict[str, str]) -> Example:
    subject, relation, answer, question = fields
    if relation.startswith(_FREEBASE):
        relation = _bare(relation).replace("/", " ").replace("_", " ")
    cells = tuple(names.get(_bare(entity), entity).strip() for entity in (subject, answer))
    return Example(("subject", relation), cells, (question.strip(),))


def _bare(identifier: str) -> str:
    return identifier.removeprefix(_FREEBASE).lstrip("/")
