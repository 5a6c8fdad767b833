"""Write what a judge sees, and apart from it the key that says which system wrote each text."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from research.evaluation.systems import System, Wording
from research.evaluation.tables import Case

_RUBRIC = Path(__file__).with_name("judging.md")


def key_file(folder: Path) -> Path:
    return folder.parent / "keys" / f"{folder.name}.json"


def write_packet(folder: Path, split: str, cases: Sequence[Case], systems: Mapping[str, System], parts: int) -> None:
    if key_file(folder).exists():
        raise SystemExit(f"{folder} already has a key, which its verdicts need. Name another folder.")
    key: dict[str, Any] = {
        "split": split,
        "tables": len(cases),
        "texts": {},
        "subjects": {name: [] for name in systems},
    }
    pages = []
    for number, case in enumerate(cases, 1):
        wordings = {name: describe(case) for name, describe in systems.items()}
        pages.append("\n".join(_page(number, case, wordings, key["texts"])))
        for name, wording in wordings.items():
            if wording.subject is not None:
                key["subjects"][name].append(set(wording.subject) in case.subjects)
    for made in (folder, key_file(folder).parent):
        made.mkdir(parents=True, exist_ok=True)
    key_file(folder).write_text(json.dumps(key, ensure_ascii=False, indent=1), encoding="utf-8")
    for part in range(1, parts + 1):
        closing = f"Save your answer beside this file, as `verdicts-{part}.txt`.\n"
        text = "\n".join([_RUBRIC.read_text(encoding="utf-8"), closing, *pages[part - 1 :: parts]])
        (folder / f"packet-{part}.md").write_text(text, encoding="utf-8")


def _page(number: int, case: Case, wordings: Mapping[str, Wording], key: dict[str, Any]) -> Iterator[str]:
    yield f"## Table {number}: {case.name}\n\nA row is {case.row}."
    yield from (f"- {column}: {meaning}" for column, meaning in case.meanings.items())
    for place, (at, row) in enumerate(case.judged_rows.items()):
        cells = json.dumps(dict(zip(case.table.columns, row, strict=True)), ensure_ascii=False)
        yield f"\n### Row {at + 1}\n\nCells: {cells}\n"
        for letter, name in zip(ascii_lowercase, random.sample(list(wordings), len(wordings)), strict=False):
            text_id, text = f"{number}.{at + 1}{letter}", wordings[name].texts[place]
            key[text_id] = {"system": name, "table": case.name, "text": text}
            yield f"**{text_id}** {text}\n"
