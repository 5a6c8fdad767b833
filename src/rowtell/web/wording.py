"""The one model that the server was started with, and the work that it does for a request."""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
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
from rowtell.table import Batch, Table
from rowtell.web.rows import SomeRows, in_pieces
from rowtell.web.settings import Settings
from rowtell.web.sizes import SizedRenderer
from rowtell.web.uploads import Upload

_ROW_MODEL_STEP = 32
"""A row model is slow, so it takes few rows at a time: progress then moves, and other requests get their turn."""


class Wording:
    def __init__(self, settings: Settings) -> None:
        """Loads the model, so that a fault in it stops the start and not a request."""
        self.limits = settings.limits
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
            raise HTTPException(409, f"This server's {self.arch} model makes no plans. Start it with no --model.")
        return rowtell.plan(table, subject=subject, noun=noun, cache=False)

    def records(self, table: Table, plan: Plan | None) -> list[dict[str, Any]]:
        """Those of every row."""
        batches = list(table.source.batches())
        plan = self._for_reply(table, sum(map(len, batches)), plan)
        return self._records(table, list(whole_groups(batches, group_key(table, plan))), plan)

    def window(self, upload: Upload, rows: Sequence[int], plan: Plan | None) -> dict[str, Any]:
        """Some rows, by their index, with their cells. Each is worded as it is in the whole table."""
        table, shown = upload.table, upload.rows.around(rows)
        plan = self._for_reply(table, sum(map(len, shown)), plan)
        records = self._records(table, upload.rows.around(rows, group_key(table, plan)), plan)
        numbers = {number for batch in shown for number in batch.rows}
        return {
            "descriptions": [record for record in records if record["row"] in numbers],
            "rows": [row for batch in shown for row in zip(*batch.shown, strict=True)],
        }

    def export(
        self, table: Table, plan: Plan | None, format: str, file: BinaryIO, progress: Callable[[int], None]
    ) -> None:
        if plan := plan or self._drafted(table):
            renderer = SizedRenderer(plan, table, self.limits)
            batches = renderer.whole_table(table)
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
        limits = self.limits
        if rows * len(table.columns) > limits.reply_cells:
            raise HTTPException(413, f"One reply holds at most {limits.reply_cells:,} cells. Ask for fewer rows.")
        if plan is None and self.writes_rows and rows > limits.row_model_rows:
            raise HTTPException(413, f"A row model takes {limits.row_model_rows} rows a request. Ask for fewer.")
        return plan or self._drafted(table)

    def _records(self, table: Table, batches: Sequence[Batch], plan: Plan | None) -> list[dict[str, Any]]:
        if plan is None:
            return [description.to_dict() for description in self._by_row_model(table, batches)]
        renderer = SizedRenderer(plan, table, self.limits)
        bounded = renderer.bounded(batches, self.limits.reply_characters)
        return [json.loads(line) for batch in bounded for line in renderer.json_lines(batch)]

    def _by_row_model(self, table: Table, batches: Iterable[Batch]) -> Descriptions:
        table = replace(table, source=SomeRows(in_pieces(batches, _ROW_MODEL_STEP)))
        assert self._model
        return Descriptions(table, _InTurn(self._model.describer(table), self._turn), None, None)


def group_key(table: Table, plan: Plan | None) -> list[int]:
    return [table.position(name) for name in plan.group_by] if plan else []


@dataclass(frozen=True)
class _InTurn(Describer):
    """A row model keeps state while it writes, so it serves one request at a time."""

    describer: Describer
    turn: threading.Lock

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        with self.turn:
            return self.describer.descriptions(batch)
