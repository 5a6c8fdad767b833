"""The result of `describe`."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from rowtell.description import Describer, Description
from rowtell.errors import OutputError, RowtellWarning
from rowtell.plans import Plan
from rowtell.table import Batch, Table
from rowtell.write.output import output_format, write

_NOTEBOOK_ROWS = 10
_ROW_MODEL_ROWS = 96


class Descriptions:
    """A table's described rows. Each pass over it reads the table again, so it holds no rows itself."""

    def __init__(self, table: Table, describer: Describer, plan: Plan | None, rows: Sequence[range] | None) -> None:
        self.table = table
        self.plan = plan
        """The plan that words the rows, or None if a row model does."""
        self._describer, self._rows = describer, rows

    def __iter__(self) -> Iterator[Description]:
        for batch in self._batches():
            yield from self._describer.descriptions(batch)

    def texts(self) -> Iterator[str]:
        """Each row's text alone, which is several times faster."""
        for _, texts in self._texts_by_batch():
            yield from texts

    def write(
        self,
        output: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        *,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        """Write a file whole or not at all. `progress` is called with the number of each further batch of rows."""
        if isinstance(output, io.TextIOBase):
            raise OutputError('Rowtell writes bytes. Give a path, or a file that was opened with "wb".')
        target = Path(output) if isinstance(output, str | os.PathLike) else output
        format = output_format(target, format)
        report = progress or (lambda rows: None)
        write(self.table, self._describer, _reported(self._batches(), report), target, format)

    def __repr__(self) -> str:
        return f"<Descriptions of a table with {len(self.table.columns)} columns>"

    def _repr_html_(self) -> str:
        from rowtell.write.report import html_fragment

        shown = [batch.cut(0, _NOTEBOOK_ROWS) for batch in islice(self._batches(), 1)]
        return html_fragment(self.table, self._describer, shown)

    def _texts_by_batch(self) -> Iterator[tuple[Batch, Sequence[str]]]:
        return ((batch, self._describer.texts(batch)) for batch in self._batches())

    def _batches(self) -> Iterator[Batch]:
        """A row model is slow, so its batches are small: output, progress and an interrupt all come between them."""
        for batch in self._chosen_rows():
            size = len(batch) if self.plan else _ROW_MODEL_ROWS
            yield from (
                [batch] if len(batch) <= size else (batch.cut(at, at + size) for at in range(0, len(batch), size))
            )

    def _chosen_rows(self) -> Iterator[Batch]:
        if self._rows is None:
            yield from self.table.source.batches()
            return
        last = 0
        for batch in self.table.source.batches():
            last = batch.first_row + len(batch) - 1
            for rows in self._rows:
                if rows.start <= last and rows.stop > batch.first_row:
                    yield batch.cut(max(0, rows.start - batch.first_row), min(len(batch), rows.stop - batch.first_row))
            if last >= self._rows[-1].stop - 1:
                return
        if last < self._rows[-1].start:
            warnings.warn(
                f"The table has only {last:,} rows, so row {self._rows[-1].start:,} is not there.",
                RowtellWarning,
                stacklevel=3,
            )


def _reported(batches: Iterable[Batch], report: Callable[[int], None]) -> Iterator[Batch]:
    for batch in batches:
        yield batch
        report(len(batch))
