"""Have a language model answer the real requests by way of files: TABLE.request-1.txt gets TABLE.reply-1.txt."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import rowtell
from research.evaluation.tables import Case
from rowtell.api.functions import plan_requests


def advance(case: Case, folder: Path, language: str | None) -> list[Path]:
    """Write the requests that are still open, or else the plan."""
    folder.mkdir(parents=True, exist_ok=True)
    replies = _replies(case, folder)
    requests = plan_requests(case.table, reply=replies, language=language)
    paths = [folder / f"{case.name}.request-{len(replies) + number}.txt" for number, _ in enumerate(requests, 1)]
    for path, request in zip(paths, requests, strict=True):
        path.write_text(request, encoding="utf-8")
    if not requests:
        rowtell.plan(case.table, reply=replies, language=language).save(folder / f"{case.name}.toml")
    return paths


def validity(cases: Sequence[Case], folder: Path, language: str | None) -> dict[str, Any]:
    """First replies are valid if the checks ask for no repair, and usable if none of their wording is replaced."""
    repairs, usable = [], 0
    for case in cases:
        replies, parts = _replies(case, folder), len(plan_requests(case.table, language=language))
        repairs.append(len(replies) - parts)
        with suppress(rowtell.RowtellError):
            usable += not rowtell.plan(case.table, reply=replies[:parts], language=language).fallback
    return {
        "Tables": len(cases),
        "First reply valid %": round(100 * repairs.count(0) / len(cases), 1),
        "First reply usable %": round(100 * usable / len(cases), 1),
        "Repairs": sum(repairs),
        "Partly plain": sum(rowtell.Plan.load(folder / f"{case.name}.toml").fallback for case in cases),
    }


def _replies(case: Case, folder: Path) -> list[Path]:
    return list(takewhile(Path.exists, (folder / f"{case.name}.reply-{number}.txt" for number in count(1))))
