"""The routes that only the page uses. They change with it, so they are not in the OpenAPI schema."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from rowtell.api.planning import Wishes, conversation_of
from rowtell.api.summaries import summarize
from rowtell.errors import OptionError
from rowtell.planner.findings import check_plan
from rowtell.plans import Plan
from rowtell.render.binding import Binding
from rowtell.summary.charts import svg
from rowtell.summary.result import Statement
from rowtell.table import Batch
from rowtell.web.replies import Json, stop_if_left
from rowtell.web.routes import Server, Uploaded
from rowtell.web.rows import SomeRows
from rowtell.web.schemas import CheckRequest, RowNumber, WithSubject, read_plan
from rowtell.web.sizes import SizedRenderer
from rowtell.web.specimen import specimen
from rowtell.web.trees import PagePlan, folded, nodes_in, unfolded
from rowtell.web.uploads import Upload
from rowtell.web.wording import group_key

_MOST_CODES = 60

router = APIRouter()


class Edited(BaseModel):
    plan: PagePlan

    def folded(self, upload: Upload) -> Plan:
        return folded(self.plan, upload.table.columns)[0]


class RowsRequest(BaseModel):
    plan: PagePlan | None
    find: str = Field(max_length=1000)
    first: RowNumber
    """A place among the rows that are found."""
    count: int = Field(ge=1, le=100)


class SpecimenRequest(Edited):
    row: RowNumber


class ColumnRequest(BaseModel):
    column: str


class RewordRequest(WithSubject):
    """It can ask for the server's language model, but has no field to name one, or a host."""

    left_out: list[str] = Field(default_factory=list)
    style: str | None = None
    language: str | None = None
    headers_only: bool = False
    replies: list[str] = Field(default_factory=list)
    use_llm: bool = False


class SummaryRequest(Edited):
    rows: list[RowNumber] = Field(default_factory=list)
    """The rows that are chosen. With none, those that are found."""
    find: str = Field("", max_length=1000)
    by: str | None = None
    length: str = "medium"
    date_order: str | None = None
    decimal: str | None = None


@router.post("/draft")
def draft(body: WithSubject, upload: Uploaded, server: Server) -> Response:
    return _for_page(server.wording.plan(upload.table, body.subject, body.noun), upload)


@router.post("/unfold")
def unfold(body: CheckRequest, upload: Uploaded) -> Response:
    return _for_page(read_plan(body.plan), upload)


@router.post("/refit")
def refit(body: CheckRequest, upload: Uploaded, server: Server) -> Response:
    """A plan that may have been edited for another file, in which some column only numbered the rows."""
    plan, fresh = read_plan(body.plan), server.wording.plan(upload.table)
    columns = dict(plan.columns)
    for name, column in plan.columns.items():
        if column.kind == "index" and (new := fresh.column(name)).kind != "index":
            columns[name] = replace(column, kind=new.kind) if column.source == "user" and column.phrase else new
    return _for_page(replace(plan, columns=columns), upload)


@router.post("/fold")
def fold(body: Edited, upload: Uploaded) -> Response:
    return Json({"plan": body.folded(upload).to_data()})


@router.post("/rows")
def rows(body: RowsRequest, upload: Uploaded, server: Server) -> Response:
    plan = folded(body.plan, upload.table.columns)[0] if body.plan else None
    found = upload.rows.found(body.find, group_key(upload.table, plan))
    window = server.wording.window(upload, found.slice(body.first - 1, body.count).to_list(), plan)
    facts: dict[str, Any] = {"unsaid": [], "doubtful": []}
    if plan:
        unsaid = Binding(plan, upload.table).skipped
        doubtful = [name for name, column in plan.columns.items() if column.review and name not in unsaid]
        facts = {"unsaid": list(unsaid), "doubtful": doubtful}
    return Json({**window, **facts, "found": len(found)})


@router.post("/specimen")
def show_specimen(body: SpecimenRequest, upload: Uploaded, server: Server) -> Response:
    questions = {node.column for tree in body.plan.sentences for node in nodes_in(tree) if node.kind == "yes"}
    return Json(specimen(body.folded(upload), questions, upload, body.row, server.wording.limits))


@router.post("/findings")
def findings(body: Edited, upload: Uploaded, server: Server, request: Request) -> Response:
    """A finding's `sentence` is the index of its tree."""
    plan, trees = folded(body.plan, upload.table.columns)

    def batches() -> Iterator[Batch]:
        for batch in SizedRenderer(plan, upload.table, server.wording.limits).whole_table(upload.table):
            stop_if_left(request)  # each edit cancels the check of the one before
            yield batch

    found = check_plan(plan, upload.table, batches()).findings
    return Json([asdict(one) | {"sentence": trees[one.sentence - 1] if one.sentence else None} for one in found])


@router.post("/codes")
def codes(body: ColumnRequest, upload: Uploaded) -> Response:
    return Json(upload.rows.commonest(upload.table.position(body.column), _MOST_CODES))


@router.post("/summary")
def summary(body: SummaryRequest, upload: Uploaded) -> Response:
    # Without a path it would pass for a frame, whose decimal mark is never in doubt.
    table, rows = replace(upload.table, path=upload.table.path or Path()), None
    plan = body.folded(upload)
    if body.rows or body.find:
        key = group_key(table, plan)
        chosen = sorted({row - 1 for row in body.rows}) or upload.rows.found(body.find, key).to_list()
        batches = upload.rows.around(chosen, key)
        # A range that takes them all makes the summary speak of chosen rows, and compare two or three.
        table, rows = replace(table, source=SomeRows(batches)), f"1-{upload.rows.estimated_rows}"
    choices = body.model_dump(include={"by", "length", "date_order", "decimal"})
    made = summarize(table, plan=plan, rows=rows, **choices)
    return Json({"paragraphs": [list(map(_statement, one)) for one in made.paragraphs], "questions": made.questions})


@router.post("/reword")
def reword(body: RewordRequest, upload: Uploaded, server: Server) -> Response:
    """What is still to be asked of a language model, and the plan that its replies so far make."""
    llm = server.llm
    if body.use_llm and not llm:
        raise HTTPException(409, "This server has no language model. Copy the request, and paste the reply.")
    asked = body.model_dump(exclude={"left_out", "replies", "use_llm"})
    answerer = {"llm": llm.model} if llm and body.use_llm else {"reply": body.replies or None}
    # Merely skipped, a column could still be taken for the subject, and so be sent.
    if not (table := upload.table.without(body.left_out)).columns:
        raise OptionError("Every column is left out, so there is nothing to word. Tick some.")
    talk = conversation_of(table, Wishes(**asked, **answerer, cache=False))
    unanswered = len(talk.parts) - len(talk.replies)
    requests = talk.requests[: max(1, unanswered)]  # repairs come one at a time, once each part has a reply
    reply = {"requests": requests, "contents": talk.contents, "llm": llm and f"{llm.model} at {llm.host}"}
    if unanswered > 0:
        return Json(reply)
    plan = talk.plan()
    return _for_page(plan, upload, **reply, warnings=list(talk.warnings()), left_out=plan.skip)


def _statement(one: Statement) -> dict[str, Any]:
    chart = {"svg": svg(one.chart), "title": one.chart.title} if one.chart else {}
    return {"text": one.text, "cells": one.cells, "is_whole": one.rows is not None, **chart}


def _for_page(plan: Plan, upload: Upload, **more: Any) -> Response:
    unplanned = Binding(plan, upload.table).unplanned
    return Json({"plan": unfolded(plan, upload.table.columns), "unplanned": unplanned, **more})
