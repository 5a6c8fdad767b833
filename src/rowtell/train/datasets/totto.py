"""ToTTo (Parikh et al. 2020): the highlighted cells of a Wikipedia table, read as one row under their headers."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.train.datasets.example import Dataset, Example, for_split
from rowtell.train.datasets.lines import damaged, decoded

_WIDEST_SPAN = 1000

_Cell = dict[str, Any]
_Placed = tuple[range, range, _Cell]
"""The rows and the columns that a cell covers, and the cell."""


def read_totto(folder: Path) -> Dataset:
    """The test split is empty, since its sentences are not public."""
    paths = {split: folder / f"totto_{split}_data.jsonl" for split in ("train", "dev")}
    if not any(path.is_file() for path in paths.values()):
        raise TableError(f"{folder} has no totto_train_data.jsonl or totto_dev_data.jsonl. Name ToTTo's folder.")
    train, dev = (for_split(split, _examples(path) if path.is_file() else ()) for split, path in paths.items())
    return Dataset("totto", train, dev, [])


def _examples(path: Path) -> Iterator[Example]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                example = _example(json.loads(decoded(line, path)))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise damaged(path, number, "is not one of ToTTo's records") from error
            if example.cells:
                yield example


def _example(record: dict[str, Any]) -> Example:
    placed = _placed(record["table"])
    headers = [cell for row in placed for cell in row if cell[2]["is_header"]]
    # Headers that fill a row stand over the columns. One among other cells names its row.
    heading_rows = {at for at, row in enumerate(placed) if all(cell["is_header"] for _, _, cell in row)}
    chosen = [placed[row][column] for row, column in sorted(record["highlighted_cells"])]
    return Example(
        tuple(_attribute(cell, headers, heading_rows) for cell in chosen),
        tuple(" ".join(cell["value"].split()) for _, _, cell in chosen),
        tuple(note["final_sentence"].strip() for note in record["sentence_annotations"]),
        (record["table_page_title"], record["table_section_title"]),
    )


def _placed(table: list[list[_Cell]]) -> list[list[_Placed]]:
    """A row lists only the cells that start in it, so those that reach down from above push them to the right."""
    taken_until: dict[int, int] = {}
    placed: list[list[_Placed]] = []
    for row, cells in enumerate(table):
        placed.append([])
        column = 0
        for cell in cells:
            while taken_until.get(column, 0) > row:
                column += 1
            rows = range(row, row + max(1, cell["row_span"]))
            columns = range(column, column + min(max(1, cell["column_span"]), _WIDEST_SPAN))
            taken_until |= dict.fromkeys(columns, rows.stop)
            placed[-1].append((rows, columns, cell))
            column = columns.stop
    return placed


def _attribute(cell: _Placed, headers: list[_Placed], heading_rows: set[int]) -> str:
    """The headers of the cell's row, and then those over its column."""
    row, column = cell[0].start, cell[1].start
    beside = [own for rows, columns, own in headers if row in rows and columns.stop <= column]
    above = [own for rows, columns, own in headers if column in columns and row > rows.start in heading_rows]
    names = (own["value"].strip() for own in (*([] if row in heading_rows else beside), *above))
    return " ".join(dict.fromkeys(filter(None, names))) or "value"
