"""E2E (Novikova et al. 2017): restaurant records. In dev and test a record has all its texts as references."""

import csv
import re
from pathlib import Path

from rowtell.train.datasets.example import SPLITS, Dataset, Example, for_split
from rowtell.train.datasets.lines import damaged, decoded, existing

_FIELD = re.compile(r"\s*([^,\[]+)\[([^\]]*)\]")


def read_e2e(folder: Path) -> Dataset:
    splits = [_texts(existing(folder, f"{name}.csv")) for name in ("trainset", "devset", "testset_w_refs")]
    fields = (field for split in splits for record in split for field in _FIELD.findall(record))
    attributes = tuple(dict.fromkeys(name for name, _ in fields))

    def example(record: str, texts: list[str]) -> Example:
        values = dict(_FIELD.findall(record))
        return Example(attributes, tuple(values.get(name, "") for name in attributes), tuple(texts))

    train, dev, test = map(for_split, SPLITS, ([example(*item) for item in split.items()] for split in splits))
    return Dataset("e2e", train, dev, test)


def _texts(path: Path) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    with path.open("rb") as file:
        rows = csv.reader(decoded(line, path) + "\n" for line in file)
        next(rows, None)
        for row in filter(None, rows):
            if len(row) != 2:
                raise damaged(path, rows.line_num, "does not hold a record and a text")
            texts.setdefault(row[0], []).append(" ".join(row[1].split()))
    return texts
