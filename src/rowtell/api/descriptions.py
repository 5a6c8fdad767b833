"""The result of `describe`."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from rowtell.api.notes import telling_new_notes
from rowtell.description import Describer, Description
from rowtell.errors import OutputError, RowtellWarning
from rowtell.plans import Plan
from rowtell.table import Batch, Table

_NOTEBOOK_ROWS = 10
_ROW_MODEL_ROWS = 96
_ROWS_AS_OBJECTS = 2000


class Descriptions:
    """A table's described rows. Each pass over it reads the table again, so it holds no rows itself."""

    def __init__(
        self,
        table: Table,
        describer: Describer,
        plan: Plan | None,
        rows: Sequence[range] | None = None,
        where: str | None = None,
    ) -> None:
        from rowtell.render.row_filter import RowFilter

        self.table = table
        self.plan = plan
        """The plan that words the rows, or None if a row model does."""
        self.describer, self._rows = describer, rows
        self._filter = None if where is None else RowFilter(where, table, plan)
        self._group_key = [table.position(name) for name in plan.group_by] if plan else []

    def __iter__(self) -> Iterator[Description]:
        with telling_new_notes(self.table):
            for batch in self.batches(_ROWS_AS_OBJECTS):
                yield from self.describer.descriptions(batch)

    def texts(self) -> Iterator[str]:
        """Each row's text alone, which is many times faster."""
        with telling_new_notes(self.table):
            for batch in self.batches():
                yield from self.describer.texts(batch).to_list()

    def to_series(self) -> Any:
        """The texts as a column of the frame's own kind, null where a row was not chosen. A file gives a Polars one."""
        import polars as pl

        parts = [pl.DataFrame(schema={"description": pl.String, "row": pl.Int64})]
        with telling_new_notes(self.table):
            for batch in self.batches():
                parts.append(pl.DataFrame({"description": self.describer.texts(batch), "row": batch.places["row"]}))
        texts, rows = pl.concat(parts)
        return self.table.to_column(texts, rows) if self.table.to_column else texts

    def write(
        self,
        output: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        *,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        """Write a file whole or not at all. `progress` is called with the number of each further batch of rows."""
        from rowtell.write.output import output_format, write

        if isinstance(output, io.TextIOBase):
            raise OutputError('Rowtell writes bytes. Give a path, or a file that was opened with "wb".')
        target = Path(output) if isinstance(output, str | os.PathLike) else output
        batches = _reported(self.batches(), progress or (lambda rows: None))
        # A total is not one of the rows that were chosen.
        table = replace(self.table, aside={}) if self._rows or self._filter else self.table
        with telling_new_notes(table):
            write(table, self.describer, batches, target, output_format(target, format))

    def __repr__(self) -> str:
        return f"<Descriptions of a table with {len(self.table.columns)} columns>"

    def _repr_html_(self) -> str:
        from rowtell.write.report import html_fragment

        return html_fragment(self.table, self.describer, list(islice(self.batches(_NOTEBOOK_ROWS), 1)))

    def batches(self, size: int | None = None) -> Iterator[Batch]:
        """The chosen rows. A row model is slow, so its batches are small: output and progress come between them."""
        from rowtell.render.groups import whole_groups

        batches = self.table.source.batches()
        if self._rows:
            batches = _in_ranges(whole_groups(batches, self._group_key), self._rows, self._group_key)
        if self._filter:
            batches = self._filter(batches)
        if most := size if self.plan else min(size or _ROW_MODEL_ROWS, _ROW_MODEL_ROWS):
            batches = (batch.cut(at, at + most) for batch in batches for at in range(0, len(batch), most))
        return whole_groups(batches, self._group_key)


def _in_ranges(batches: Iterable[Batch], ranges: Sequence[range], group_key: Sequence[int]) -> Iterator[Batch]:
    """A chosen row brings its whole group, so that it is worded as in the whole table."""
    import polars as pl

    from rowtell.render.groups import group_starts

    last = 0
    for batch in batches:
        last = batch.places["row"][-1]
        is_chosen = pl.any_horizontal(pl.col("row").is_between(rows.start, rows.stop, "left") for rows in ranges)
        if group_key:
            is_chosen = is_chosen.any().over(pl.lit(group_starts(batch, group_key).cum_sum()))
        if (kept := batch.places.select(is_chosen).to_series()).any():
            yield batch.filter(kept)
        if last >= ranges[-1].stop - 1:
            return
    if last < ranges[-1].start:
        message = f"The table has only {last:,} rows, so row {ranges[-1].start:,} is not there."
        warnings.warn(message, RowtellWarning, stacklevel=3)


def _reported(batches: Iterable[Batch], report: Callable[[int], None]) -> Iterator[Batch]:
    for batch in batches:
        yield batch
        report(len(batch))
