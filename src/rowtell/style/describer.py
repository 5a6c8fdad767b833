"""Describe a table with a T5 row model, on an install with no torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from rowtell.description import Describer, Description, Omission, Span
from rowtell.errors import TableError
from rowtell.models.engine import Generator, load_engine
from rowtell.models.folder import ModelFolder
from rowtell.style.filling import Sentence, Use
from rowtell.style.writer import CAPTION_HEADERS, Writer, load_writer
from rowtell.table import Batch, Table, suggest_column


def t5_describer(folder: ModelFolder, table: Table, fallback: Callable[[], Describer]) -> Describer:
    """`fallback` gives the describer for rows with no passing sentence. It is called only if there is such a row."""
    writer = load_writer(folder)
    for column in writer.style.columns:
        if column not in table.columns:
            raise TableError(
                f"The model in {folder.path} needs a column {column!r}, as in the table that it learned from. "
                + suggest_column(column, table.columns)
            )
    return SlotDescriber(writer, load_engine(folder), table, fallback)


class SlotDescriber(Describer):
    def __init__(self, writer: Writer, generator: Generator, table: Table, fallback: Callable[[], Describer]) -> None:
        self._writer, self._generator, self._fallback = writer, generator, cache(fallback)
        self._columns = table.columns
        self._caption = (table.caption,) if table.caption else ()
        any_table: list[str | None] = [None for _ in CAPTION_HEADERS]
        self._column_of_slot = writer.style.columns or [*any_table, *table.columns]

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        cells = list(zip(*batch.cells, strict=True))
        rows = [self._writer.row(self._columns, own, self._caption) for own in cells]
        return [
            self._description(batch.rows[index], batch.lines[index], cells[index], sentence)
            if sentence
            else replace(self._fallback().descriptions(batch.cut(index, index + 1))[0], fallback=True)
            for index, sentence in enumerate(self._writer.write(self._generator, rows))
        ]

    def _description(self, number: int, line: int | None, cells: Sequence[str], sentence: Sentence) -> Description:
        spans = tuple(map(self._span, sentence.uses))
        stated = {span.column for span in spans}
        omitted = tuple(
            Omission(column, "not_chosen" if cell else "missing")
            for column, cell in zip(self._columns, cells, strict=True)
            if column not in stated
        )
        return Description(number, line, sentence.text, False, spans, omitted)

    def _span(self, use: Use) -> Span:
        column = self._column_of_slot[use.column]
        if column is None:
            return Span(None, use.start, use.end, "caption", "row_model")
        stretch = (use.cell_start, use.cell_end) if use.kind == "part" else ()
        return Span(column, use.start, use.end, use.kind, "row_model", *stretch)
