"""Describe a table with one of the papers' models or baselines, and explain one of its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rowtell.description import Describer, Description, Omission, Span
from rowtell.errors import ModelError, OptionError
from rowtell.models.folder import ModelFolder
from rowtell.papers.sentences import Sentence, SentenceModel
from rowtell.papers.tokens import Source
from rowtell.table import Batch, Table
from rowtell.train.architectures import load_model
from rowtell.train.datasets.example import Example


def load_row_model(folder: ModelFolder) -> "TableModel":
    if folder.arch == "t5":
        raise ModelError(f"{folder.path} holds a t5 model, which has no attention to show. Name a paper's model.")
    data = folder.config.get("data", {})
    return TableModel(load_model(folder), data.get("draw", {}).get("caption", True), data.get("target"))


@dataclass(frozen=True)
class TableModel:
    model: SentenceModel
    reads_caption: bool
    target: str | None
    """The column of sentences that the model learned from. It is no input, if a table has it."""

    def describer(self, table: Table) -> Describer:
        return _RowDescriber(self, table)

    def explain(self, table: Table, row: int) -> dict[str, Any]:
        """The explanation of a table's row, counted from 1."""
        for batch in table.source.batches():
            if 0 <= (index := row - batch.first_row) < len(batch):
                return {
                    "row": row,
                    **self.explain_example(self.example(table, [cells[index] for cells in batch.cells])),
                }
        raise OptionError(f"The table has no row {row}. Rows are counted from 1.")

    def explain_example(self, example: Example) -> dict[str, Any]:
        """`attention[t][s]` is the weight of `sources[s]` at `tokens[t]`. `alignment` is null but for AlignNet."""
        (sentence,) = self.model.write([example]) if example.pairs else [Sentence([])]
        columns = (*(None for _ in example.caption), *example.attributes)
        place = {source: index for index, source in enumerate(sentence.sources)}
        return {
            "text": self.model.set_out(sentence)[0],
            "tokens": [
                {
                    "text": token.source.text if token.source else token.text,
                    "source": token.source and place.get(token.source),
                }
                for token in sentence.tokens
            ],
            "sources": [
                {
                    "column": columns[s.column],
                    "kind": "caption" if columns[s.column] is None else s.kind,
                    "text": s.text,
                }
                for s in sentence.sources
            ],
            "attention": [[round(weight, 4) for weight in weights] for weights in sentence.attention],
            "alignment": sentence.alignment,
        }

    def example(self, table: Table, cells: Sequence[str]) -> Example:
        caption = (table.caption,) if table.caption and self.reads_caption else ()
        pairs = [pair for pair in zip(table.columns, cells, strict=True) if pair[0] != self.target]
        return Example(tuple(name for name, _ in pairs), tuple(cell for _, cell in pairs), caption=caption)


class _RowDescriber(Describer):
    def __init__(self, model: TableModel, table: Table) -> None:
        self._model, self._table = model, table

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        rows = list(zip(*batch.cells, strict=True))
        examples = [self._model.example(self._table, cells) for cells in rows]
        written = iter(self._model.model.write([example for example in examples if any(example.cells)]))
        descriptions = []
        for index, (cells, example) in enumerate(zip(rows, examples, strict=True)):
            # Of a row with no cells, nothing true can be said.
            text, copies = self._model.model.set_out(next(written)) if any(example.cells) else ("", [])
            spans = tuple(_span(example, start, source) for start, source in copies)
            stated = {span.column for span in spans}
            omitted = tuple(
                Omission(column, "not_chosen" if cell else "missing")
                for column, cell in zip(self._table.columns, cells, strict=True)
                if column not in stated
            )
            descriptions.append(Description(batch.rows[index], batch.lines[index], text, False, spans, omitted))
        return descriptions


def _span(example: Example, start: int, source: Source) -> Span:
    end, position = start + len(source.text), source.column - len(example.caption)
    if position < 0:
        return Span(None, start, end, "caption", "row_model")
    within = (source.start, source.start + len(source.text)) if source.kind == "part" else ()
    return Span(example.attributes[position], start, end, source.kind, "row_model", *within)
