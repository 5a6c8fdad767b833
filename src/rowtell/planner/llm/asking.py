"""Hold a conversation with a model that can be called: a server's, or any function."""

import warnings
from collections.abc import Callable, Iterator

from rowtell.errors import ModelError, RowtellNote
from rowtell.planner.llm.cache import cache_path, store_replies, stored_replies
from rowtell.planner.llm.client import Client, TooLongError
from rowtell.planner.llm.conversation import Conversation
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile

Ask = Callable[[str], str]
"""From a request to its reply."""

_NARROWER = (16, 8)
"""How many columns to try in one request, where more did not fit the model's window."""


def asked(profile: Profile, options: PlanOptions, llm: str | Ask, cache: bool) -> Conversation:
    """A function has no name by which to find its replies again, so only a server's are cached."""
    conversation = Conversation(profile, options)
    if not isinstance(llm, str):
        return _held(conversation, llm)
    client, is_told = Client(llm), False

    def ask(request: str) -> str:
        nonlocal is_told
        if not is_told:
            message = f"Sending {conversation.contents} to {client.model} at {client.host}."
            warnings.warn(message, RowtellNote, stacklevel=2)
            is_told = True
        return client(request)

    def attempts() -> Iterator[Conversation]:
        yield conversation
        widest = max(len(part.names) for part in conversation.parts)
        yield from (Conversation(profile, options, width) for width in _NARROWER if width < widest)

    for attempt in attempts():
        path = cache_path(client.address, client.model, *attempt.requests)
        for reply in stored_replies(path) if cache else ():
            if attempt.requests:
                attempt.answer(reply)
        try:
            _held(attempt, ask)
        except TooLongError as error:
            failure = error
            continue
        if cache and is_told and not attempt.plan().fallback:
            store_replies(path, attempt.replies)
        return attempt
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
