"""The one model that the server was started with, and the work that it does for a request."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from fastapi import HTTPException

import rowtell
from rowtell.api.descriptions import Descriptions
from rowtell.api.planning import model_folder
from rowtell.description import Describer, Description
from rowtell.plans import Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from rowtell.render.groups import whole_groups
from rowtell.render.renderer import Renderer
from rowtell.table import Batch, Table
from rowtell.web.rows import SomeRows, in_pieces
from rowtell.web.settings import Settings
from rowtell.web.uploads import Upload

_ROW_MODEL_STEP = 32
"""A row model is slow, so it takes few rows at a time: progress then moves, and other requests get their turn."""
_SPAN_CHARACTERS = 100
"""About what a record spends on one span, besides its column's name."""
_TOO_MUCH = "These rows make too much text for the server. Use `rowtell describe`."


class Wording:
    def __init__(self, settings: Settings) -> None:
        """Loads the model, so that a fault in it stops the start and not a request."""
        self._limits = settings.limits
        folder = model_folder(settings.model)
        self.arch = folder.arch if folder else "none"
        self.writes_rows = folder is not None
        self._model, self._turn = None, threading.Lock()
        if folder:
            from rowtell.row_models.describer import load_row_model

            self._model = load_row_model(folder)
        else:
            self.plan(table_from_rows(["Name", "Price"], [["Alder", "£1250"]], ReadOptions()))

    def plan(self, table: Table, subject: Sequence[str] | None = None, noun: str | None = None) -> Plan:
        if self.writes_rows:
            raise HTTPException(409, f"This server's {self.arch} model makes no plans. Start it with another --model.")
        return rowtell.plan(table, subject=subject, noun=noun, cache=False)

    def records(self, table: Table, plan: Plan | None) -> list[dict[str, Any]]:
        """Those of every row."""
        batches = list(table.source.batches())
        plan = self._for_reply(table, sum(map(len, batches)), plan)
        return self._records(table, list(whole_groups(batches, _group_key(table, plan))), plan)

    def window(self, upload: Upload, rows: Sequence[int], plan: Plan | None) -> dict[str, Any]:
        """Some rows, by their index, with their cells. Each is worded as it is in the whole table."""
        table, shown = upload.table, upload.rows.around(rows)
        plan = self._for_reply(table, sum(map(len, shown)), plan)
        records = self._records(table, upload.rows.around(rows, _group_key(table, plan)), plan)
        numbers = {number for batch in shown for number in batch.rows}
        return {
            "descriptions": [record for record in records if record["row"] in numbers],
            "rows": [row for batch in shown for row in zip(*batch.shown, strict=True)],
        }

    def export(
        self, table: Table, plan: Plan | None, format: str, file: BinaryIO, progress: Callable[[int], None]
    ) -> None:
        if plan := plan or self._drafted(table):
            renderer = Renderer(plan, table)
            batches = self.bounded(renderer, table.source.batches())
            described = Descriptions(replace(table, source=SomeRows(batches)), renderer, plan, None)
        else:
            described = self._by_row_model(table, table.source.batches())
        described.write(file, format, progress=progress)

    def explain(self, table: Table, batches: Sequence[Batch], row: int) -> dict[str, Any]:
        if self._model and self._model.explains:
            with self._turn:
                return self._model.explain(replace(table, source=SomeRows(batches)), row)
        raise HTTPException(409, "This server's model has no attention to show. Start it with a paper's model.")

    def _drafted(self, table: Table) -> Plan | None:
        return None if self.writes_rows else self.plan(table)

    def _for_reply(self, table: Table, rows: int, plan: Plan | None) -> Plan | None:
        limits = self._limits
        if rows * len(table.columns) > limits.reply_cells:
            raise HTTPException(413, f"One reply holds at most {limits.reply_cells:,} cells. Ask for fewer rows.")
        if plan is None and self.writes_rows and rows > limits.row_model_rows:
            raise HTTPException(413, f"A row model takes {limits.row_model_rows} rows a request. Ask for fewer.")
        return plan or self._drafted(table)

    def _records(self, table: Table, batches: Sequence[Batch], plan: Plan | None) -> list[dict[str, Any]]:
        if plan is None:
            return [description.to_dict() for description in self._by_row_model(table, batches)]
        renderer = Renderer(plan, table)
        if sum(_characters(renderer, batch) for batch in batches) > self._limits.reply_characters:
            raise HTTPException(413, _TOO_MUCH)
        return [json.loads(line) for batch in batches for line in renderer.json_lines(batch)]

    def _by_row_model(self, table: Table, batches: Iterable[Batch]) -> Descriptions:
        table = replace(table, source=SomeRows(in_pieces(batches, _ROW_MODEL_STEP)))
        assert self._model
        return Descriptions(table, _InTurn(self._model.describer(table), self._turn), None, None)

    def bounded(self, renderer: Renderer, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The same rows, in batches that each make no more text than a reply may."""
        most = self._limits.export_characters
        for whole in whole_groups(batches, renderer.group_key):
            waiting = [whole]
            while waiting:
                size = _characters(renderer, batch := waiting.pop())
                if size <= min(most, self._limits.reply_characters):
                    most -= size
                    yield batch
                    continue
                halves = list(whole_groups(in_pieces([batch], (len(batch) + 1) // 2), renderer.group_key))
                if size > most or len(halves) == 1:
                    raise HTTPException(413, _TOO_MUCH)
                waiting += reversed(halves)


def _group_key(table: Table, plan: Plan | None) -> list[int]:
    return [table.position(name) for name in plan.group_by] if plan else []


def _characters(renderer: Renderer, batch: Batch) -> int:
    """About the length of a batch's records, found first because a small request can ask for gigabytes."""
    filling = renderer.fill(batch)
    spans = sum(_SPAN_CHARACTERS + len(mark.column) for chosen in filling.chosen for mark in chosen.marks)
    return filling.characters() + len(batch) * (spans + sum(map(len, renderer.binding.positions)))


@dataclass(frozen=True)
class _InTurn(Describer):
    """A row model keeps state while it writes, so it serves one request at a time."""

    describer: Describer
    turn: threading.Lock

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        with self.turn:
            return self.describer.descriptions(batch)
