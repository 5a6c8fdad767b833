"""The routes that only the page uses. They change with it, so they are not in the OpenAPI schema."""

from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from rowtell.planner.findings import check_plan
from rowtell.plans import Plan
from rowtell.render.binding import Binding
from rowtell.web.replies import Json
from rowtell.web.routes import Server, Uploaded
from rowtell.web.schemas import CheckRequest, RowNumber, WithSubject, read_plan
from rowtell.web.specimen import specimen
from rowtell.web.trees import PagePlan, folded, unfolded
from rowtell.web.uploads import Upload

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


@router.post("/draft")
def draft(body: WithSubject, upload: Uploaded, server: Server) -> Response:
    return for_page(server.wording.plan(upload.table, body.subject, body.noun), upload)


@router.post("/unfold")
def unfold(body: CheckRequest, upload: Uploaded) -> Response:
    return for_page(read_plan(body.plan), upload)


@router.post("/refit")
def refit(body: CheckRequest, upload: Uploaded, server: Server) -> Response:
    """A plan that may have been edited for another file, in which some column only numbered the rows."""
    plan, fresh = read_plan(body.plan), server.wording.plan(upload.table)
    columns = dict(plan.columns)
    for name, column in plan.columns.items():
        if column.kind == "index" and (new := fresh.column(name)).kind != "index":
            columns[name] = replace(column, kind=new.kind) if column.source == "user" and column.phrase else new
    return for_page(replace(plan, columns=columns), upload)


@router.post("/fold")
def fold(body: Edited, upload: Uploaded) -> Response:
    return Json({"plan": body.folded(upload).to_data()})


@router.post("/rows")
def rows(body: RowsRequest, upload: Uploaded, server: Server) -> Response:
    plan = body.plan and folded(body.plan, upload.table.columns)[0]
    found = upload.rows.found(body.find)
    window = server.wording.window(upload, found.slice(body.first - 1, body.count).to_list(), plan)
    facts: dict[str, Any] = {"unsaid": [], "doubtful": []}
    if plan:
        unsaid = Binding(plan, upload.table).skipped
        doubtful = [name for name, column in plan.columns.items() if column.review and name not in unsaid]
        facts = {"unsaid": list(unsaid), "doubtful": doubtful}
    return Json({**window, **facts, "found": len(found)})


@router.post("/specimen")
def show_specimen(body: SpecimenRequest, upload: Uploaded) -> Response:
    return Json(specimen(body.folded(upload), upload, body.row))


@router.post("/findings")
def findings(body: Edited, upload: Uploaded) -> Response:
    """A finding's `sentence` is the index of its tree."""
    plan, trees = folded(body.plan, upload.table.columns)
    found = check_plan(plan, upload.table).findings
    return Json([asdict(one) | {"sentence": trees[one.sentence - 1] if one.sentence else None} for one in found])


@router.post("/codes")
def codes(body: ColumnRequest, upload: Uploaded) -> Response:
    return Json(upload.rows.commonest(upload.table.position(body.column), _MOST_CODES))


def for_page(plan: Plan, upload: Upload) -> Response:
    unplanned = Binding(plan, upload.table).unplanned
    return Json({"plan": unfolded(plan, upload.table.columns), "unplanned": unplanned})
