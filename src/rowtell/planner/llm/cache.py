"""Keep a model's replies, so that a table is paid for once. They are checked again whenever they are used."""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from rowtell.errors import OutputError
from rowtell.files import cache_folder, whole_file

_MOST_ENTRIES = 500


def cache_path(*shapers: str) -> Path:
    return cache_folder() / "replies" / f"{hashlib.sha256(ascii(shapers).encode()).hexdigest()[:32]}.json"


def stored_replies(path: Path) -> list[str]:
    """None, if the file is missing or damaged. No part of a JSON list is itself one, so a cut shows."""
    try:
        replies = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return []
    return replies if isinstance(replies, list) and all(isinstance(reply, str) for reply in replies) else []


def store_replies(path: Path, replies: Sequence[str]) -> None:
    with contextlib.suppress(OSError, OutputError):  # a cache that cannot be written costs only another call
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a reply can hold a table's codes
        with whole_file(path) as draft:
            draft.write_text(json.dumps(replies), encoding="ascii")
        for old in sorted(path.parent.glob("*.json"), key=os.path.getmtime)[:-_MOST_ENTRIES]:
            old.unlink()
