"""The checks before any route sees a request: who sent it, how large it is, and whether there is room."""

import asyncio
import re
from hmac import compare_digest
from typing import Any

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from rowtell.read.limits import megabytes
from rowtell.web.replies import busy, refusal
from rowtell.web.settings import TOKEN_VARIABLE, Settings

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def impatient_protocol(seconds: float) -> type[H11Protocol]:
    """Uvicorn's own waits for ever for the rest of a request's headers."""

    class Impatient(H11Protocol):
        _wait: asyncio.TimerHandle | None = None

        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            self._await_request()

        def on_response_complete(self) -> None:
            self._await_request()
            super().on_response_complete()

        def _await_request(self) -> None:
            if self._wait:
                self._wait.cancel()
            self._wait = self.loop.call_later(seconds, self._drop_unless_asked, self.cycle)

        def _drop_unless_asked(self, last_request: object) -> None:
            if self.cycle is last_request:
                self.transport.close()

    return Impatient


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings, self._limits = app, settings, settings.limits
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFE_HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            self._check_sender(request.headers)
            if scope["path"].startswith("/v1/") and scope["path"] != "/v1/health":
                self._check_token(request.headers)
                await self._run_within_limits(request, send_safely)
            else:
                await self._app(scope, receive, send_safely)
        except HTTPException as error:
            await refusal(error)(scope, receive, send_safely)
        except ClientDisconnect:
            return

    def _check_sender(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        found = _HOST.fullmatch(host)
        if not found or not self._settings.answers_to(found[1] or found[2]):
            raise HTTPException(403, "The server does not answer to this Host. Use its address, or --allow-host.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "A page from another Origin may not call this server. Use the server's own page.")

    def _check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token = self._settings.token
        if token and not (scheme.lower() == "bearer" and compare_digest(given.encode(), token.encode())):
            detail = (
                f"The token is missing or wrong. Send the server's {TOKEN_VARIABLE} as Authorization: Bearer TOKEN."
            )
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    async def _run_within_limits(self, request: Request, send: Send) -> None:
        if self._running >= self._limits.requests:
            raise busy(f"The server is busy with {self._running} requests, which is its limit. Try again shortly.")
        self._running += 1
        try:
            waiting = [{"type": "http.request", "body": await self._body(request)}]

            async def receive() -> Message:
                return waiting.pop() if waiting else await request.receive()

            await self._app(request.scope, receive, send)
        finally:
            self._running -= 1

    async def _body(self, request: Request) -> bytes:
        if request.scope["path"] == "/v1/tables":
            most, cure = self._limits.upload_bytes, "Use `rowtell describe` for a file this large."
        else:
            most, cure = self._limits.json_bytes, "Send fewer rows, or upload the table to /v1/tables."
        too_large = HTTPException(413, f"The request is over {megabytes(most)}, which is the limit. {cure}")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                async for piece in request.stream():
                    body += piece
                    if len(body) > most:
                        raise too_large
        except TimeoutError:
            raise HTTPException(408, "The request took too long to arrive. Send it again.") from None
        return bytes(body)
