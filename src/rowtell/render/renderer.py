"""Describe batches of rows by a plan."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from rowtell.cell_series import all_bytes
from rowtell.description import Description
from rowtell.plans import Plan
from rowtell.render.batch_cells import BatchCells, GroupCells
from rowtell.render.binding import Binding, unanswered_choices
from rowtell.render.filling import Filling
from rowtell.render.forms import FormChooser
from rowtell.render.groups import group_starts
from rowtell.render.passages import passages_of
from rowtell.render.pieces import Piece, joined, spread
from rowtell.render.speaker import Wording
from rowtell.table import Batch, Table

_ANSWERS_IN_ALL = 1_000_000
_JSON_ESCAPES = {chr(code): json.dumps(chr(code))[1:-1] for code in (*range(32), *b'"\\')}


@dataclass(frozen=True)
class Style:
    """Choices of wording that are made for one run, and not in the plan."""

    brief: bool = False
    vary: int | None = None


class Renderer:
    """A plan bound to a table's columns. It can be pickled, and serves one thread at a time.

    Under `group_by`, give it `whole_groups(batches, renderer.group_key)`. A group's later rows get the text "".
    """

    def __init__(self, plan: Plan, table: Table, style: Style = Style()) -> None:
        self._plan, self.binding = plan, Binding(plan, table)
        self.unplanned, self.skipped = self.binding.unplanned, self.binding.skipped
        self.doubts = unanswered_choices(plan, table)
        self.group_key = [self.binding.positions[name] for name in plan.group_by]
        self.passages = passages_of(
            plan, [name for name in self.binding.named if name not in self.skipped], style.brief
        )
        wording = Wording(self.binding, style.brief, style.vary)
        capacity = max(4096, _ANSWERS_IN_ALL // len(self.passages))
        self._choosers = [FormChooser(wording, passage, capacity) for passage in self.passages]

    def fill(self, batch: Batch) -> Filling:
        """The batch's rows, or under `group_by` its groups, each with its forms."""
        binding = self.binding
        cells = (
            GroupCells(binding, batch, group_starts(batch, self.group_key))
            if self.group_key
            else BatchCells(binding, batch)
        )
        return Filling(binding, cells, self._choosers)

    def texts(self, batch: Batch) -> pl.Series:
        return self.deferred(batch, False)()

    def json_lines(self, batch: Batch) -> pl.Series:
        return self.deferred(batch, True)()

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        return [Description.from_dict(json.loads(line)) for line in self.json_lines(batch)]

    def deferred(self, batch: Batch, as_json: bool) -> Callable[[], pl.Series]:
        """What is left is one or two long calls to Polars, which hold no lock that Python needs."""
        filling = self.fill(batch)
        text = joined(self._by_row(batch, filling.text_pieces(), ""), len(batch))
        if not as_json:
            return lambda: pl.select(description=text).to_series()
        record = joined(self._record(batch, filling), len(batch))
        return lambda: _escaped(pl.select(text=text)).select(record).to_series()

    def _record(self, batch: Batch, filling: Filling) -> Iterable[Piece]:
        yield from (
            '{"row": ',
            batch.places["row"],
            ', "line": ',
            batch.places["line"].cast(pl.String).fill_null("null"),
        )
        yield from (', "text": "', pl.col("text"), f'", "fallback": {json.dumps(self._plan.fallback)}, "spans": [')
        yield from self._by_row(batch, filling.spans(), "")
        yield '], "omitted": ['
        grouped = [{"column": name, "reason": "grouped"} for name in self.binding.positions]
        yield from self._by_row(batch, filling.omissions(), json.dumps(grouped, ensure_ascii=False)[1:-1])
        yield "]}"

    def _by_row(self, batch: Batch, pieces: Iterable[Piece], for_later_rows: str) -> Iterable[Piece]:
        if not self.group_key:
            return pieces
        starts = group_starts(batch, self.group_key)
        return [spread(joined(pieces, int(starts.sum())), starts, for_later_rows)]


def _escaped(texts: pl.DataFrame) -> pl.DataFrame:
    codes = all_bytes(texts.to_series())
    is_plain = not ((codes < ord(" ")) | (codes == ord('"')) | (codes == ord("\\"))).any()
    return texts if is_plain else texts.select(pl.all().str.replace_many(_JSON_ESCAPES))
