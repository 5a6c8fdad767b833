"""Stored verdicts on phrases and rows, and the sheets on which those that lack one are judged."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import rowtell
from research.evaluation.tables import HERE, Case

PHRASE_VERDICTS = ("natural", "stiff", "garbled", "false", "unit")
"""`unit` is a false phrase whose fault is a guessed unit."""
ROW_VERDICTS = ("flows", "choppy", "wrong")


@dataclass(frozen=True)
class Item:
    """One thing to judge. For a whole row, `header` is empty and `phrase` is a hash of its text."""

    table: str
    header: str
    phrase: str
    shown: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.table, self.header, self.phrase

    @property
    def id(self) -> str:
        """Two phrases that give the same sentences share one, and so one verdict."""
        return hashlib.sha256(repr((self.table, self.header, self.shown)).encode()).hexdigest()[:7]


def phrase_items(case: Case, plan: rowtell.Plan) -> Iterator[Item]:
    """Each phrase that some row says, shown alone in up to two sentences."""
    said = {span.column for row in rowtell.describe(case.table, plan=plan) for span in row.spans}
    placed = [name for sentence in plan.sentences for name in sentence if name in said]
    for name in placed:
        alone = rowtell.describe(case.table, plan=replace(plan, brief=(name,)), brief=True)
        position = case.table.position(name)
        by_cell = {row[position]: text for row, text in zip(case.table, alone.texts(), strict=True) if row[position]}
        yield Item(case.name, name, plan.columns[name].phrase, "  ".join(list(by_cell.values())[:2]))


def row_item(case: Case, plan: rowtell.Plan) -> Item:
    text = random.Random(case.name).choice(list(rowtell.describe(case.table, plan=plan).texts()))
    return Item(case.name, "", hashlib.sha256(text.encode()).hexdigest()[:12], text)


class Store:
    def __init__(self, set_name: str) -> None:
        self._path = HERE / "verdicts" / f"{set_name}.jsonl"
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        self._verdicts = {(r["table"], r["header"], r["phrase"]): r["verdict"] for r in map(json.loads, lines)}

    def verdict(self, item: Item) -> str | None:
        return self._verdicts.get(item.key)

    def tally(self, items: Sequence[Item]) -> Counter[str | None]:
        return Counter(map(self.verdict, items))

    def add(self, items: Sequence[Item], answers: Path) -> None:
        """Store a judge's answers: an item's id and its verdict on each line."""
        by_id: dict[str, list[Item]] = {}
        for item in items:
            by_id.setdefault(item.id, []).append(item)
        for words in filter(None, map(str.split, answers.read_text(encoding="utf-8").splitlines())):
            for item in by_id.get(words[0], ()):
                if words[1] not in (PHRASE_VERDICTS if item.header else ROW_VERDICTS):
                    raise SystemExit(f"{answers}: {words[1]!r} is no verdict for {words[0]}.")
                self._verdicts[item.key] = words[1]
        records = [
            dict(zip(("table", "header", "phrase"), key, strict=True), verdict=v)
            for key, v in sorted(self._verdicts.items())
        ]
        self._path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), encoding="utf-8")


def sheet(cases: Sequence[Case], items: Sequence[Item]) -> Iterator[str]:
    """What a judge sees. Items are ordered by id within a column, so nothing tells which system wrote one."""
    for case in cases:
        own = {item.id: item for item in items if item.table == case.name}
        if not own:
            continue
        yield f"\n## {case.name}: {case.table.caption or ''}\nHeaders: {' | '.join(case.table.columns)}"
        for position, header in enumerate([*case.table.columns, ""]):
            if listed := sorted((id, item.shown) for id, item in own.items() if item.header == header):
                cells = list(dict.fromkeys(row[position][:50] for row in case.table.sample))[:4] if header else []
                meaning = f" (means: {case.meanings[header]})" if header in case.meanings else ""
                yield f"- {header}{meaning}: {'; '.join(cells)}" if header else "- A whole row"
                yield from (f"    {id} {shown}" for id, shown in listed)
