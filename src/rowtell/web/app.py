"""Put the server together, and run it."""

import asyncio
import mimetypes
import socket
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from rowtell.errors import OptionError, RowtellWarning
from rowtell.planner.llm.client import Client
from rowtell.web import page_routes, schemas
from rowtell.web.guard import Guard, impatient_protocol
from rowtell.web.replies import add_refusals
from rowtell.web.routes import Parts, router
from rowtell.web.settings import Settings
from rowtell.web.uploads import Uploads
from rowtell.web.wording import Wording

STATIC = Path(__file__).with_name("static")
EXAMPLES = Path(__file__).parents[1] / "examples"

_SWEEP_SECONDS = 60
_SHUTDOWN_SECONDS = 3
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Refusal, "description": "The request is at fault, or over a limit."},
    503: {"model": schemas.Refusal, "description": "The server is busy or full."},
}


def create_app(settings: Settings) -> FastAPI:
    wording = Wording(settings)
    warnings.simplefilter("ignore", RowtellWarning)  # they quote users' cells, which must stay out of the log
    # FastAPI's own pages for the schema load scripts from elsewhere, so they are off.
    app = FastAPI(
        title="Rowtell",
        summary="Describe every row of any table in true, readable English.",
        version=version("rowtell"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_expiring_uploads,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.limits = settings.limits
    app.state.parts = Parts(wording, Uploads(settings.limits), Client(settings.llm) if settings.llm else None)

    @app.get("/v1/health")
    async def health() -> schemas.Health:
        """Answers without a token, and however busy the server is."""
        return schemas.Health(
            status="ok",
            version=app.version,
            model=wording.arch,
            row_model=wording.writes_rows,
            needs_token=settings.token is not None,
        )

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    # The guard checks the token. This only puts it in the schema.
    bearer = [Depends(HTTPBearer(auto_error=False))] if settings.token else []
    app.include_router(router, prefix="/v1", responses=_REFUSALS, dependencies=bearer)
    app.include_router(page_routes.router, prefix="/v1/page/{id}", include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries call it text/plain, which no browser runs
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/examples", StaticFiles(directory=EXAMPLES))
    add_refusals(app)
    app.add_middleware(Guard, settings=settings)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise OptionError(f"Cannot listen on {host}, port {port}: {reason}. Try another --port or --host.") from error
    # Without this, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: FastAPI) -> uvicorn.Server:
    http = impatient_protocol(app.state.limits.header_seconds)
    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", http=http, ws="none", timeout_graceful_shutdown=_SHUTDOWN_SECONDS)
    )


@asynccontextmanager
async def _expiring_uploads(app: FastAPI) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            app.state.parts.uploads.expire()

    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()
