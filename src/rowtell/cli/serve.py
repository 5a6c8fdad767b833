"""`rowtell serve`"""

import os
from typing import Annotated

from typer import Option

from rowtell.cli import options
from rowtell.extras import require


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs ROWTELL_TOKEN.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="Also answer to this host name.")] = None,
    model: options.Model = None,
    llm: Annotated[
        str | None, Option(metavar="MODEL", help="Offer this model, at OPENAI_BASE_URL, for better wording.")
    ] = None,
) -> None:
    """Serve a page to see and correct the wording, and an HTTP API."""
    require("web", "fastapi", "uvicorn")
    from rowtell.web.app import create_app, listen, server_for
    from rowtell.web.settings import TOKEN_VARIABLE, Settings

    settings = Settings(host, model, os.environ.get(TOKEN_VARIABLE) or None, tuple(allow_host or ()), llm=llm)
    with listen(host, port) as listener:
        server = server_for(create_app(settings))
        address = f"[{host}]" if ":" in host else host
        print(f"Rowtell is at http://{address}:{listener.getsockname()[1]}/ (Ctrl+C stops it)", flush=True)
        server.run([listener])
