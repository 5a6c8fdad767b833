"""Open the data that a command names, and split it as asked."""

from dataclasses import dataclass
from pathlib import Path

from rowtell.errors import OptionError
from rowtell.train.datasets.draws import random_draw, split_by_table, unseen_draw, without_caption
from rowtell.train.datasets.e2e import read_e2e
from rowtell.train.datasets.example import Dataset
from rowtell.train.datasets.simplequestions import read_simplequestions
from rowtell.train.datasets.totto import read_totto
from rowtell.train.datasets.triples import read_dart, read_webnlg
from rowtell.train.datasets.user_table import table_dataset
from rowtell.train.datasets.wikibio import read_wikibio
from rowtell.train.datasets.wikitabletext import read_wikitabletext

READERS = {
    "wikitabletext": read_wikitabletext,
    "wikibio": read_wikibio,
    "simplequestions": read_simplequestions,
    "e2e": read_e2e,
    "webnlg": read_webnlg,
    "dart": read_dart,
    "totto": read_totto,
}


@dataclass(frozen=True)
class Draw:
    """Which rows a model trains on, and whether it sees their captions."""

    unseen: int | None = None
    rows: int | None = None
    by_table: bool = False
    caption: bool = True
    seed: int = 1

    def __call__(self, dataset: Dataset) -> Dataset:
        if self.unseen is not None and self.rows is not None:
            raise OptionError("--unseen and --sample are two ways to draw the training rows. Give one.")
        if self.by_table:
            dataset = split_by_table(dataset)
        if self.unseen is not None:
            dataset = unseen_draw(dataset, self.unseen, self.seed)
        if self.rows is not None:
            dataset = random_draw(dataset, self.rows, self.seed)
        return dataset if self.caption else without_caption(dataset)


def is_public(data: str) -> bool:
    name, colon, _ = data.partition(":")
    return bool(colon) and name in READERS


def load_dataset(data: str, target: str | None = None, seed: int = 1, caption: str | None = None) -> Dataset:
    """Read `NAME:FOLDER`, or a table whose column `target` holds the sentences."""
    if is_public(data):
        if target is not None or caption is not None:
            raise OptionError(f"{data} has its own sentences and captions. Leave out --target and --caption.")
        name, _, folder = data.partition(":")
        return READERS[name](Path(folder).expanduser())
    if target is None:
        raise OptionError(
            f"Name the column of {data} that holds its sentences with --target, "
            f"or name a dataset as NAME:FOLDER, where NAME is one of {', '.join(READERS)}."
        )
    from rowtell.read.options import ReadOptions
    from rowtell.read.reader import read_table

    return table_dataset(read_table(data, ReadOptions(caption=caption)), target, seed)
