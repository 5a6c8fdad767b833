"""One chat request in the OpenAI protocol, to the server that the environment names. Each fault is one line."""

import math
import os
import re
from typing import Any
from urllib.parse import urlsplit

from rowtell.errors import ModelError, OptionError
from rowtell.planner.llm.reply import SCHEMA

_SECONDS, _RETRIES = 300, 2
# No tokenizer packs more of a request than this into a token, and no model has a smaller window.
_CHARACTERS_IN_A_TOKEN, _SMALLEST_WINDOW = 5, 500
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|too (?:long|many tokens)|maximum.{0,30}tokens", re.IGNORECASE
)
_SHORTEST_SECRET = 8
_FORMAT = {"type": "json_schema", "json_schema": {"name": "plan", "strict": True, "schema": SCHEMA}}


class TooLongError(ModelError):
    """The request, or its reply, did not fit the model's context window."""


class Client:
    """Making one checks the settings, and sends nothing."""

    def __init__(self, model: str) -> None:
        self.model, self.address = model, os.environ.get("OPENAI_BASE_URL", "").strip()
        self.host = _host(self.address)
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise OptionError("OPENAI_API_KEY holds a character that no key has. Copy the key again.")
        self._seconds = _time_limit()
        self._takes_schema = True

    def __call__(self, request: str) -> str:
        import openai

        try:
            completion = self._completion(request)
            choice = completion["choices"][0]
            reply, tokens = choice["message"].get("content") or "", (completion.get("usage") or {}).get("prompt_tokens")
            if isinstance(reply, list):  # some servers give the answer in parts, beside their thinking
                reply = "".join(part["text"] for part in reply if part["type"] == "text")
            is_cut, reply = _was_cut(request, tokens or 0), self._without_key(reply)
        except openai.APIError as error:
            raise self._error(error) from None  # the cause holds the key, in its request
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(
                f"{self.host} sent no chat reply. Check OPENAI_BASE_URL, which often ends in /v1."
            ) from None
        if is_cut:
            raise self._too_long(f"read only {tokens:,} tokens of the request")
        if choice.get("finish_reason") == "length":
            raise self._too_long("was cut off in its reply")
        return reply

    def _completion(self, request: str) -> Any:
        import openai

        # A redirect would send the table to a host that the user was not told of.
        with openai.OpenAI(
            base_url=self.address,
            api_key=self._key or "none",
            timeout=self._seconds,
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        ) as client:
            create: Any = client.chat.completions.with_raw_response.create
            chat = {"model": self.model, "messages": [{"role": "user", "content": request}]}
            if self._takes_schema:
                try:
                    return create(**chat, response_format=_FORMAT).http_response.json()
                except openai.APIStatusError as error:
                    names_schema = re.search("schema|response_format|grammar", error.message)
                    if _OVERFLOW.search(error.message) or not (error.status_code in (400, 422) or names_schema):
                        raise
                    self._takes_schema = False
            return create(**chat).http_response.json()

    def _error(self, error: Any) -> ModelError:
        import openai

        host, status = self.host, getattr(error, "status_code", None)
        if isinstance(error, openai.APITimeoutError):
            return ModelError(
                f"{host} did not answer in {self._seconds:g} seconds. Raise ROWTELL_LLM_TIMEOUT, or retry."
            )
        if status is None:
            return ModelError(f"Cannot reach {host}. Check that its server runs, and OPENAI_BASE_URL.")
        if status in (401, 403):  # what the server says may quote the key
            fault = "refused the key. Check" if self._key else "needs a key. Set"
            return ModelError(f"{host} {fault} OPENAI_API_KEY.")
        if status == 404:
            return ModelError(f"{host} has no model {self.model!r}. Check --llm, and that OPENAI_BASE_URL ends in /v1.")
        if status == 429:
            return ModelError(f"{host} is limiting your requests. Wait and try again, or check your quota.")
        if status < 400:
            return ModelError(f"{host} redirects the request. Set OPENAI_BASE_URL to the server's own address.")
        if status == 413 or _OVERFLOW.search(error.message):
            return self._too_long("has no room for the request")
        said = error.body.get("message") if isinstance(error.body, dict) else None
        words = " ".join(self._without_key(said).split())[:200].rstrip(".") if isinstance(said, str) else "no reason"
        return ModelError(f"{host} answered with error {status} ({words}). Check the server, or try again.")

    def _too_long(self, fault: str) -> TooLongError:
        return TooLongError(
            f"{self.model} at {self.host} {fault}. Give it a context window of 16,000 tokens (OLLAMA_CONTEXT_LENGTH, "
            "or llama-server -c), choose fewer --columns, or use a stronger model."
        )

    def _without_key(self, text: str) -> str:
        """A short key, such as "ollama", is a stand-in and may well be a word."""
        return text.replace(self._key if len(self._key) >= _SHORTEST_SECRET else "\0", "…")


def _host(address: str) -> str:
    example = "export OPENAI_BASE_URL=http://localhost:11434/v1 for Ollama, or your provider's address"
    if not address:
        raise OptionError(f"--llm has no default server. Name one, as in {example}. With none, use plan --request.")
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and address.isprintable():
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise OptionError(f"OPENAI_BASE_URL is no web address. Set it as in {example}.")


def _time_limit() -> float:
    given = os.environ.get("ROWTELL_LLM_TIMEOUT") or str(_SECONDS)
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", given) or not float(given):
        raise OptionError("ROWTELL_LLM_TIMEOUT must be a number of seconds, such as 600.")
    return float(given)


def _was_cut(request: str, tokens: int) -> bool:
    """Some servers drop what does not fit. They then count too few tokens, or just as many as fill a window."""
    if tokens < _SMALLEST_WINDOW:
        return False
    fills_window = 0 <= 2 ** round(math.log2(tokens)) - tokens <= 1
    return fills_window or tokens * _CHARACTERS_IN_A_TOKEN < len(request)
