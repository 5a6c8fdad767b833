"""A whole upload, described. The file is finished before its first byte is sent, so that none arrives half written."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from rowtell.plans import Plan
from rowtell.web.replies import stop_if_left
from rowtell.web.uploads import Upload
from rowtell.web.wording import Wording

FILES = {
    "csv": ("descriptions.csv", "text/csv"),
    "xlsx": ("descriptions.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": ("descriptions.jsonl", "application/x-ndjson"),
    "text": ("descriptions.txt", "text/plain"),
    "plan": ("plan.toml", "application/toml"),
}
_IN_MEMORY = 4 << 20
_PIECE = 1 << 20


def plan_file(plan: Plan) -> Response:
    return Response(plan.to_toml().encode(errors="replace"), headers=_headers("plan"), media_type=FILES["plan"][1])


def table_file(wording: Wording, upload: Upload, plan: Plan | None, format: str, request: Request) -> Response:
    def advance(rows: int) -> None:
        upload.exported = (upload.exported or 0) + rows
        stop_if_left(request)

    if not upload.exporting.acquire(blocking=False):
        raise HTTPException(409, "This table is already being exported. Wait for that to end.")
    try:
        with ExitStack() as on_failure:
            file: Any = on_failure.enter_context(SpooledTemporaryFile(_IN_MEMORY))
            upload.exported = 0
            wording.export(upload.table, plan, format, file, advance)
            on_failure.pop_all()
    finally:
        upload.exported = None
        upload.exporting.release()
    headers = _headers(format) | {"Content-Length": str(file.tell())}
    return StreamingResponse(_pieces(file), headers=headers, media_type=FILES[format][1])


def _headers(format: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{FILES[format][0]}"'}


def _pieces(file: Any) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _PIECE), b"")
