"""Describe a user's table with any row model. A row whose text fails its check is worded by a plan."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rowtell.description import Describer, Description, Omission
from rowtell.errors import ModelError, OptionError
from rowtell.models.folder import ModelFolder
from rowtell.papers.explanation import explanation
from rowtell.papers.traced import TracingModel
from rowtell.row_models.registry import load_model
from rowtell.row_models.relations import follows_headers
from rowtell.table import Batch, Table
from rowtell.train.datasets.example import Example
from rowtell.train.plan_model import built_in_plan
from rowtell.train.row_model import RowModel, RowText

Fallback = Callable[[Table], Describer]
"""Gives the describer for the rows that fall back. The table is for planning alone: it lacks the examples' column."""

_NOTE = "The model's text failed its check in "


def load_row_model(folder: ModelFolder) -> "TableModel":
    data = folder.trained_on
    reads_caption = data.get("draw", {}).get("caption", True)
    return TableModel(load_model(folder), reads_caption, data.get("target"), frozenset(data.get("attributes", ())))


@dataclass(frozen=True)
class TableModel:
    """A row model, with what its folder says of how it learned."""

    model: RowModel
    reads_caption: bool
    target: str | None
    """The column of sentences that the model learned from. It is no input, if a table has it."""
    seen_headers: frozenset[str]

    def describer(self, table: Table, fallback: Fallback | None = None) -> Describer:
        """`fallback` is called only if some row needs it. By default the built-in planner words those rows."""
        self.model.check_columns(table.columns)
        return _RowDescriber(self, table, fallback)

    def checked(self, examples: Sequence[Example]) -> Iterator[RowText | None]:
        """The best text for each row that passes, if any does."""
        for example, texts in zip(examples, self.model.candidates(examples), strict=True):
            # The examples of its own table taught a model what each header means, whatever the header says.
            is_own = bool(self.seen_headers) and self.seen_headers <= set(map(str.lower, example.attributes))
            is_trusted = is_own or bool(self.model.needed_columns)
            yield next((text for text in texts if is_trusted or follows_headers(text, example.caption)), None)

    @property
    def explains(self) -> bool:
        return isinstance(self.model, TracingModel)

    def explain(self, table: Table, row: int) -> dict[str, Any]:
        """The explanation of a table's row, counted from 1."""
        for batch in table.source.batches():
            if row in batch.rows:
                cells = [column[batch.rows.index(row)] for column in batch.cells]
                return {"row": row, **self.explain_example(self.example(table, cells))}
        raise OptionError(f"The table has no row {row}. Rows are counted from 1.")

    def explain_example(self, example: Example) -> dict[str, Any]:
        if not isinstance(self.model, TracingModel):
            raise ModelError("A t5 model has no attention to show. Name a paper's model.")
        return explanation(self.model, example)

    def example(self, table: Table, cells: Sequence[str]) -> Example:
        caption = (table.caption,) if table.caption and self.reads_caption else ()
        pairs = [pair for pair in zip(table.columns, cells, strict=True) if pair[0] != self.target]
        return Example(tuple(name for name, _ in pairs), tuple(cell for _, cell in pairs), caption=caption)


class _RowDescriber(Describer):
    def __init__(self, model: TableModel, table: Table, fallback: Fallback | None) -> None:
        self._model, self._table, self._make_fallback = model, table, fallback or self._built_in
        self._described, self._fallen = set[int](), set[int]()

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        rows = list(zip(*batch.cells, strict=True))
        texts = self._model.checked([self._model.example(self._table, cells) for cells in rows])
        descriptions = [
            self._description(batch.rows[index], batch.lines[index], rows[index], text)
            if text
            else replace(self._fallback.descriptions(batch.cut(index, index + 1))[0], fallback=True)
            for index, text in enumerate(texts)
        ]
        self._count(descriptions)
        return descriptions

    def _description(self, row: int, line: int | None, cells: Sequence[str], text: RowText) -> Description:
        stated = {span.column for span in text.spans}
        omitted = tuple(
            Omission(column, "not_chosen" if cell else "missing")
            for column, cell in zip(self._table.columns, cells, strict=True)
            if column not in stated
        )
        return Description(row, line, text.text, False, text.spans, omitted)

    def _count(self, descriptions: Sequence[Description]) -> None:
        """Keep one note on the table up to date. Notes are told when a pass over the rows ends."""
        self._described.update(description.row for description in descriptions)
        self._fallen.update(description.row for description in descriptions if description.fallback)
        if self._fallen:
            note = f"{_NOTE}{len(self._fallen):,} of {len(self._described):,} rows, so a plan words those."
            self._table.notes[:] = [*(old for old in self._table.notes if not old.startswith(_NOTE)), note]

    @cached_property
    def _fallback(self) -> Describer:
        return self._make_fallback(self._table.without([self._model.target]))

    def _built_in(self, for_planning: Table) -> Describer:
        from rowtell.render.renderer import Renderer

        return Renderer(built_in_plan(for_planning), self._table)
