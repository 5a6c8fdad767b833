"""The one model that the server was started with, and the work that it does for a request."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, BinaryIO

from fastapi import HTTPException

import rowtell
from rowtell.api.descriptions import Descriptions
from rowtell.api.planning import model_folder
from rowtell.description import Describer, Description
from rowtell.models.engine import load_engine
from rowtell.planner.model import ARCH
from rowtell.plans import Plan
from rowtell.render.renderer import Renderer
from rowtell.table import Batch, Table
from rowtell.web.settings import Settings
from rowtell.web.sizes import Sizer
from rowtell.web.uploads import in_pieces

_ROW_MODEL_STEP = 32
"""A row model is slow, so it takes few rows at a time: progress then moves, and other requests get their turn."""


class Wording:
    def __init__(self, settings: Settings) -> None:
        """Loads the model, so that a fault in it stops the start and not a request."""
        self._model, self._limits = settings.model, settings.limits
        folder = model_folder(settings.model)
        self.arch = folder.arch if folder else "none"
        self.writes_rows = self.arch not in ("none", ARCH)
        self._network, self._turn = None, threading.Lock()
        if folder and self.arch == "t5":
            load_engine(folder)
        elif folder and self.writes_rows:
            from rowtell.papers.row_models import load_row_model

            self._network = load_row_model(folder)
        else:
            self.plan(rowtell.read_table({"Name": "Alder", "Price": "£1250"}))

    def plan(self, table: Table, subject: Sequence[str] | None = None, noun: str | None = None) -> Plan:
        if self.writes_rows:
            raise HTTPException(409, f"This server's {self.arch} model makes no plans. Start it with another --model.")
        return rowtell.plan(table, model=self._model, subject=subject, noun=noun, cache=False)

    def records(self, table: Table, batches: Sequence[Batch], plan: Plan | None) -> list[dict[str, Any]]:
        rows, limits = sum(map(len, batches)), self._limits
        if rows * len(table.columns) > limits.reply_cells:
            raise HTTPException(413, f"One reply holds at most {limits.reply_cells:,} cells. Ask for fewer rows.")
        if plan is None and self.writes_rows and rows > limits.row_model_rows:
            raise HTTPException(413, f"A row model takes {limits.row_model_rows} rows a request. Ask for fewer.")
        described = self._described(table, batches, plan, limits.reply_characters)
        return [description.to_dict() for description in described]

    def export(
        self, table: Table, plan: Plan | None, format: str, file: BinaryIO, progress: Callable[[int], None]
    ) -> None:
        described = self._described(table, table.source.batches(), plan, self._limits.export_characters)
        described.write(file, format, progress=progress)

    def explain(self, table: Table, batches: Sequence[Batch], row: int) -> dict[str, Any]:
        if self._network is not None:
            with self._turn:
                return self._network.explain(replace(table, source=_Once(batches)), row)
        raise HTTPException(409, "This server's model has no attention to show. Start it with a paper's model.")

    def _described(self, table: Table, batches: Iterable[Batch], plan: Plan | None, most: int) -> Descriptions:
        if plan is None and not self.writes_rows:
            plan = self.plan(table)
        batches = self._bounded(batches, Sizer(table.columns, plan), most)
        if plan is not None:
            renderer = Renderer(plan, table)
            return Descriptions(replace(table, source=_Once(batches)), renderer, plan, None)
        table = replace(table, source=_Once(in_pieces(batches, _ROW_MODEL_STEP)))
        if self._network is None:
            return rowtell.describe(table, model=self._model, cache=False)
        return Descriptions(table, _InTurn(self._network.describer(table), self._turn), None, None)

    def _bounded(self, batches: Iterable[Batch], sizer: Sizer, most: int) -> Iterator[Batch]:
        total = 0
        for batch in batches:
            size = sizer.characters(batch)
            total += size
            if total > most or size > self._limits.reply_characters:
                raise HTTPException(413, "These rows make too much text for the server. Use `rowtell describe`.")
            yield batch


@dataclass(frozen=True)
class _Once:
    """The rows of one request, as a table's source."""

    rows: Iterable[Batch]
    large_file = False
    estimated_rows = None

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        return islice(self.rows, part, None, parts)


@dataclass(frozen=True)
class _InTurn(Describer):
    """A network keeps state while it writes, so it serves one request at a time."""

    describer: Describer
    turn: threading.Lock

    def descriptions(self, batch: Batch) -> Sequence[Description]:
        with self.turn:
            return self.describer.descriptions(batch)
