"""Hold a conversation with a model that can be called: a server's, or any function."""

import warnings
from collections.abc import Callable

from rowtell.errors import ModelError, RowtellNote
from rowtell.planner.llm.cache import cache_path, store_replies, stored_replies
from rowtell.planner.llm.client import Client, TooLongError
from rowtell.planner.llm.conversation import Conversation
from rowtell.planner.llm.request import MOST_COLUMNS
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile

Ask = Callable[[str], str]
"""From a request to its reply."""

_WIDTHS = (MOST_COLUMNS, 16, 8)
"""How many columns to try in one request, until it fits the model's window."""


def asked(profile: Profile, options: PlanOptions, llm: str | Ask, cache: bool) -> Conversation:
    """A function has no name by which to find its replies again, so only a server's are cached."""
    whole = Conversation(profile, options)
    if not isinstance(llm, str):
        return _held(whole, llm)
    client, is_told = Client(llm), False

    def ask(request: str) -> str:
        nonlocal is_told
        if not is_told:
            warnings.warn(f"Sending {whole.contents} to {client.model} at {client.host}.", RowtellNote, stacklevel=2)
            is_told = True
        return client(request)

    widest = max(len(part.names) for part in whole.parts)
    widths = [width for width in _WIDTHS if width == MOST_COLUMNS or width < widest]
    paths = {width: cache_path(client.address, client.model, str(width), *whole.requests) for width in widths}
    stored = {width: replies for width in widths if cache and (replies := stored_replies(paths[width]))}
    for width in stored or widths:
        conversation = Conversation(profile, options, width)
        for reply in stored.get(width, ()):
            if conversation.requests:
                conversation.answer(reply)
        try:
            _held(conversation, ask)
        except TooLongError as error:
            failure = error
            continue
        if cache and is_told and not conversation.plan().fallback:
            store_replies(paths[width], conversation.replies)
        return conversation
    raise failure


def _held(conversation: Conversation, ask: Ask) -> Conversation:
    while requests := conversation.requests:
        try:
            reply = ask(requests[0])
        except TooLongError:
            if conversation.is_repairing:
                break
            raise
        if not isinstance(reply, str):
            raise ModelError(f"The llm function returned a {type(reply).__name__}. Return the reply's text.")
        conversation.answer(reply)
    return conversation
