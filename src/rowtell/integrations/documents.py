"""One text and its metadata for each row, as retrieval pipelines want them."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import rowtell
from rowtell.api.arguments import Names, column_names
from rowtell.errors import OptionError, RowtellWarning

_OWN_KEYS = ("source", "sheet", "row", "line")


def documents(source: Any, metadata_columns: Names, options: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A key with no value is left out, as many vector stores refuse None."""
    result = rowtell.describe(source, **options)
    table = result.table
    positions = {name: table.position(name) for name in column_names(table, metadata_columns)}
    if taken := [name for name in positions if name in _OWN_KEYS]:
        # The user's own "source" or "line" is as wanted as ours, so neither may replace the other.
        renamed = {f"column_{name}": positions.pop(name) for name in taken}
        if clash := renamed.keys() & positions.keys():
            raise OptionError(f"Two metadata columns would both be called {clash.pop()!r}. Choose only one of them.")
        positions |= renamed
    origin = {"source": table.path and str(table.path), "sheet": table.sheet}
    for batch, texts in result._texts_by_batch():
        for at, text in enumerate(texts):
            cells = {name: batch.cells[position][at] for name, position in positions.items()}
            metadata = {**origin, "row": batch.rows[at], "line": batch.lines[at], **cells}
            yield text, {key: value for key, value in metadata.items() if value}
    for note in table.notes:
        warnings.warn(note, RowtellWarning, stacklevel=3)
