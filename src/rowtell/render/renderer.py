"""Describe batches of rows by a plan."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from rowtell.description import Description
from rowtell.plans import Plan
from rowtell.render.batch_cells import BatchCells, GroupCells
from rowtell.render.binding import Binding, unanswered_choices
from rowtell.render.filling import Filling
from rowtell.render.forms import FormChooser
from rowtell.render.groups import group_starts
from rowtell.render.passages import passages_of
from rowtell.render.speaker import Wording
from rowtell.table import Batch, Table

_FORMS_IN_ALL = 100_000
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
        capacity = max(256, _FORMS_IN_ALL // len(self.passages))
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
        return self._texts(batch, self.fill(batch))

    def json_lines(self, batch: Batch) -> pl.Series:
        return self._json_lines(batch, self.fill(batch))

    def deferred(self, batch: Batch, as_json: bool) -> Callable[[], pl.Series]:
        return partial(self._json_lines if as_json else self._texts, batch, self.fill(batch))

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        return [Description.from_dict(json.loads(line)) for line in self.json_lines(batch)]

    def _texts(self, batch: Batch, filling: Filling) -> pl.Series:
        return self._by_row(batch, filling.texts(), "").alias("description")

    def _json_lines(self, batch: Batch, filling: Filling) -> pl.Series:
        texts = self._texts(batch, filling)
        if texts.str.contains(r'["\\\x00-\x1f]').any():
            texts = texts.str.replace_many(_JSON_ESCAPES)
        later = ", ".join(
            json.dumps({"column": name, "reason": "grouped"}, ensure_ascii=False) for name in self.binding.positions
        )
        pieces = (
            *('{"row": ', batch.places["row"], ', "line": ', batch.places["line"].cast(pl.String).fill_null("null")),
            *(', "text": "', texts, f'", "fallback": {json.dumps(self._plan.fallback)}, "spans": ['),
            *(
                self._by_row(batch, filling.spans(), ""),
                '], "omitted": [',
                self._by_row(batch, filling.omissions(), later),
                "]}",
            ),
        )
        return pl.select(pl.concat_str(map(pl.lit, pieces))).to_series()

    def _by_row(self, batch: Batch, values: pl.Series, for_later_rows: str) -> pl.Series:
        if len(values) == len(batch):
            return values
        starts = group_starts(batch, self.group_key)
        return pl.select(
            pl.when(starts).then(values.gather(starts.cum_sum() - 1)).otherwise(pl.lit(for_later_rows))
        ).to_series()
