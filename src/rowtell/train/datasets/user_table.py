"""A user's table, with one column of sentences, as a dataset."""

import random
import warnings

from rowtell.errors import RowtellWarning, TableError
from rowtell.table import Table
from rowtell.train.datasets.example import Dataset, Example

_DEV_SHARE = 0.1
_MOST_DEV_ROWS = 1000


def table_examples(table: Table, target: str) -> list[Example]:
    """The rows that have a sentence in the column `target`."""
    position = table.position(target)
    attributes = table.columns[:position] + table.columns[position + 1 :]
    if not attributes:
        raise TableError(f"The table has no column but {target!r}. Add the columns that its sentences describe.")
    caption = (table.caption,) if table.caption else ()
    examples, rows = [], 0
    for row in table:
        cells = [cell or "" for cell in row]
        rows += 1
        if sentence := cells.pop(position):
            examples.append(Example(attributes, tuple(cells), (sentence,), caption))
    if not examples:
        raise TableError(f"The column {target!r} is empty. Write a sentence in it for some rows, or name another.")
    if len(examples) < rows:
        message = f"{rows - len(examples)} of {rows} rows have nothing in {target!r}, and are left out."
        warnings.warn(message, RowtellWarning, stacklevel=2)
    return examples


def table_dataset(table: Table, target: str, seed: int) -> Dataset:
    """A tenth of the rows are held out as dev. The test split is every row, for scoring a model on another file."""
    examples = table_examples(table, target)
    count = min(_MOST_DEV_ROWS, max(1, round(len(examples) * _DEV_SHARE)))
    held_out = set(random.Random(seed).sample(range(len(examples)), count))
    train = [example for index, example in enumerate(examples) if index not in held_out]
    return Dataset("table", train, [examples[index] for index in sorted(held_out)], examples)
