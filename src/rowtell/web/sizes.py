"""How much text some rows will make, worked out first: a small request can ask for gigabytes of it."""

from collections import Counter
from collections.abc import Sequence

from rowtell.plans import Plan
from rowtell.plans.template import references
from rowtell.table import Batch

_RECORD = 100
"""About the characters that a record spends on one span or omission."""


class Sizer:
    def __init__(self, columns: Sequence[str], plan: Plan | None) -> None:
        mentions = Counter(columns)
        self._per_row = 0
        if plan:
            sentences = len(plan.sentences) + len(plan.columns) // 4 + 1
            naming = plan.noun + (plan.opening or "") + "".join(plan.column(name).label for name in plan.subject)
            texts = [column.phrase or "" for column in plan.columns.values()]
            texts += [sentence for sentence in plan.sentences if isinstance(sentence, str)]
            mentions.update(name for text in texts for name in _mentioned(text))
            for name in (*plan.subject, *_mentioned(plan.opening or "")):
                mentions[name] += sentences
            self._per_row = sentences * len(naming) + sum(map(len, texts))
            for name, column in plan.columns.items():
                widest = max(map(len, (column.date_format or "", *column.values.values())))
                self._per_row += len(column.label) + mentions[name] * widest
        self._mentions = [mentions[name] for name in columns]
        self._per_row += sum(mentions[name] * (len(name) + _RECORD) for name in columns)

    def characters(self, batch: Batch) -> int:
        cells = sum(times * sum(map(len, column)) for times, column in zip(self._mentions, batch.shown, strict=True))
        return len(batch) * self._per_row + cells


def _mentioned(text: str) -> list[str]:
    return references(text)
