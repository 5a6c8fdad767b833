"""JSON in requests and replies, and the refusals that every fault becomes."""

import json
from collections.abc import Callable, Coroutine
from decimal import Decimal
from typing import Any

from anyio import from_thread
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException as AnyHTTPException

from rowtell.errors import ModelError, RowtellError
from rowtell.read.layout.sheets import SheetError

_LONGEST_DETAIL = 600


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        # A request may hold half a surrogate pair, and an error may quote it.
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


class _ExactRequest(Request):
    async def json(self) -> Any:
        return json.loads(await self.body(), parse_float=Decimal)


class ExactRoute(APIRoute):
    """A number in its body keeps every digit."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_exactly(request: Request) -> Response:
            return await handle(_ExactRequest(request.scope, request.receive))

        return handle_exactly


def stop_if_left(request: Request) -> None:
    """For long work in a thread, which nobody may be waiting for."""
    if from_thread.run(request.is_disconnected):
        raise HTTPException(400, "The request was cancelled.")


def busy(detail: str) -> HTTPException:
    return HTTPException(503, detail, {"Retry-After": "2"})


def refusal(error: Exception) -> Response:
    if isinstance(error, AnyHTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail, headers = 422, _first_fault(error), None
    else:
        status, detail, headers = 503 if isinstance(error, ModelError) else 422, str(error), None
    others = {"sheets": error.sheets} if isinstance(error, SheetError) else {}
    return Json({"detail": detail[:_LONGEST_DETAIL], **others}, status, headers)


def add_refusals(app: FastAPI) -> None:
    async def refuse(_: Request, error: Exception) -> Response:
        return refusal(error)

    for kind in (AnyHTTPException, RequestValidationError, RowtellError):
        app.add_exception_handler(kind, refuse)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or len(fault["loc"]) == 1:
        return "The body must be one JSON object. Send it with Content-Type: application/json."
    place = ".".join(map(str, fault["loc"][1:]))
    return f"{place}: {fault['msg']}. See /openapi.json for what this route takes."
