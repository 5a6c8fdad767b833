"""JSON replies, and the refusals that every fault becomes."""

import json
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as AnyHTTPException

from rowtell.errors import ModelError, RowtellError

_LONGEST_DETAIL = 600


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        # A request may hold half a surrogate pair, and an error may quote it.
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def busy(detail: str) -> HTTPException:
    return HTTPException(503, detail, {"Retry-After": "2"})


def refusal(error: Exception) -> Response:
    if isinstance(error, AnyHTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail, headers = 422, _first_fault(error), None
    else:
        status, detail, headers = 503 if isinstance(error, ModelError) else 422, str(error), None
    return Json({"detail": detail[:_LONGEST_DETAIL]}, status, headers)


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
