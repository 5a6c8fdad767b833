"""How much text some rows will make, found before it is written: a small request can ask for gigabytes of it."""

from collections.abc import Iterable, Iterator

from fastapi import HTTPException

from rowtell.plans import Plan
from rowtell.render.filling import Filling
from rowtell.render.groups import whole_groups
from rowtell.render.renderer import Renderer, Style
from rowtell.table import Batch, Table
from rowtell.web.rows import in_pieces
from rowtell.web.settings import Limits

_SPAN_CHARACTERS = 100
"""About what a record spends on one span, besides its column's name."""


class SizedRenderer(Renderer):
    def __init__(self, plan: Plan, table: Table, limits: Limits, brief: bool = False) -> None:
        super().__init__(plan, table, Style(brief))
        self._limits = limits
        self._last: tuple[Batch, Filling] | None = None

    def fill(self, batch: Batch) -> Filling:
        """A batch that has just been measured is not filled again."""
        if not self._last or self._last[0] is not batch:
            self._last = batch, super().fill(batch)
        return self._last[1]

    def bounded(self, batches: Iterable[Batch], most: int) -> Iterator[Batch]:
        """These batches of whole groups, cut so that none makes more text than a reply may. `most` is for them all."""
        for whole in batches:
            waiting = [whole]
            while waiting:
                size = self._characters(batch := waiting.pop())
                if size <= min(most, self._limits.reply_characters):
                    most -= size
                    yield batch
                    continue
                halves = list(whole_groups(in_pieces([batch], (len(batch) + 1) // 2), self.group_key))
                if size > most or len(halves) == 1:
                    raise HTTPException(413, "These rows make too much text for the server. Use `rowtell describe`.")
                waiting += reversed(halves)

    def whole_table(self, table: Table) -> Iterator[Batch]:
        return self.bounded(whole_groups(table.source.batches(), self.group_key), self._limits.export_characters)

    def _characters(self, batch: Batch) -> int:
        filling = self.fill(batch)
        spans = sum(_SPAN_CHARACTERS + len(mark.column) for chosen in filling.chosen for mark in chosen.marks)
        return filling.characters() + len(batch) * (spans + sum(map(len, self.binding.positions)))
