"""The routes under /v1 that do work. A route's docstring is its description in the OpenAPI schema."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from rowtell.planner.llm.client import Client
from rowtell.plans import Plan
from rowtell.render.renderer import Renderer
from rowtell.web import schemas
from rowtell.web.exports import FILES, plan_file, table_file
from rowtell.web.replies import ExactRoute, Json
from rowtell.web.uploads import Upload, Uploads
from rowtell.web.wording import Wording

_BYTES = {"schema": {"type": "string", "format": "binary"}}

router = APIRouter(route_class=ExactRoute)


@dataclass(frozen=True)
class Parts:
    wording: Wording
    uploads: Uploads
    llm: Client | None


async def _parts(request: Request) -> Parts:
    return request.app.state.parts


Server = Annotated[Parts, Depends(_parts)]


async def _upload(id: str, server: Server) -> Upload:
    return server.uploads.get(id)


Uploaded = Annotated[Upload, Depends(_upload)]


@router.post("/describe", response_model=schemas.Described)
def describe(body: schemas.DescribeRequest, server: Server) -> Response:
    """Describe each row of the table in the request, by the given plan or else by the server's model."""
    table = body.table()
    return Json({"descriptions": server.wording.records(table, body.given_plan())})


@router.post("/plan", response_model=schemas.Planned)
def plan(body: schemas.PlanRequest, server: Server) -> Response:
    """Draft a plan for the table in the request."""
    return Json({"plan": server.wording.plan(body.table(), body.subject, body.noun).to_data()})


@router.post(
    "/tables",
    status_code=201,
    response_model=schemas.StoredTable,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}},
)
async def upload_table(request: Request, server: Server, query: Annotated[schemas.UploadQuery, Query()]) -> Response:
    """Keep a file's table in memory for a while. The body is the file itself."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "The body must be the file itself, not a form. With curl, use --data-binary @FILE.")
    upload = await run_in_threadpool(server.uploads.add, await request.body(), query.name, query.options())
    return Json(_summary(upload), 201)


@router.get("/tables/{id}", response_model=schemas.StoredTable)
async def show_table(upload: Uploaded) -> Response:
    """An uploaded table's shape, and the progress of its export."""
    return Json(_summary(upload))


@router.delete("/tables/{id}", status_code=204)
async def delete_table(id: str, server: Server) -> None:
    """Forget an uploaded table now."""
    server.uploads.remove(id)


@router.post("/tables/{id}/plan", response_model=schemas.Planned)
def plan_table(body: schemas.TablePlanRequest, upload: Uploaded, server: Server) -> Response:
    """Draft a plan for an uploaded table."""
    return Json({"plan": server.wording.plan(upload.table, body.subject, body.noun).to_data()})


@router.post("/tables/{id}/check", response_model=schemas.Planned)
def check_plan(body: schemas.CheckRequest, upload: Uploaded) -> Response:
    """Check that a plan fits an uploaded table, and return it as JSON."""
    return Json({"plan": _fitting(schemas.read_plan(body.plan), upload).to_data()})


@router.post("/tables/{id}/describe", response_model=schemas.Window)
def describe_table(body: schemas.WindowRequest, upload: Uploaded, server: Server) -> Response:
    """Describe some consecutive rows of an uploaded table. The time that it takes does not grow with the table."""
    rows = range(body.first_row - 1, body.first_row - 1 + body.count)
    return Json(server.wording.window(upload, rows, body.given_plan()))


@router.post(
    "/tables/{id}/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type in FILES.values()}}},
)
def export_table(body: schemas.ExportRequest, upload: Uploaded, server: Server, request: Request) -> Response:
    """The whole table described, as `rowtell describe` writes it, or else the plan as a TOML file."""
    if body.format == "plan":
        given = body.given_plan()
        return plan_file(_fitting(given, upload) if given else server.wording.plan(upload.table))
    return table_file(server.wording, upload, body.given_plan(), body.format, request)


@router.post("/tables/{id}/explain", response_model=schemas.Explanation)
def explain_row(body: schemas.ExplainRequest, upload: Uploaded, server: Server) -> Response:
    """Where a row model looked for each word of one row's sentence, and the alignment that AlignNet chose."""
    return Json(server.wording.explain(upload.table, upload.rows.around([body.row - 1]), body.row))


def _fitting(given: Plan, upload: Upload) -> Plan:
    Renderer(given, upload.table)  # raises where the plan names a column that the table lacks
    return given


def _summary(upload: Upload) -> dict[str, Any]:
    table = upload.table
    return {
        "id": upload.id,
        "digest": upload.digest,
        "columns": table.columns,
        "row_count": upload.rows.estimated_rows,
        "caption": table.caption,
        "sheet": table.sheet,
        "sheets": table.sheets,
        "notes": table.notes,
        "exported_rows": upload.exported,
    }
