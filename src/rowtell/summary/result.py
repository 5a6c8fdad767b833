"""A summary: its sentences, and the proof of each."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Point:
    label: str
    value: float
    shown: str


@dataclass(frozen=True)
class Chart:
    type: str
    """Either "bars" or "line"."""
    title: str
    points: tuple[Point, ...]

    @staticmethod
    def of(type: str, title: str, points: Sequence[tuple[str, float, str]]) -> "Chart | None":
        return (
            Chart(type, title[:1].upper() + title[1:], tuple(Point(*point) for point in points))
            if len(points) > 1
            else None
        )


@dataclass(frozen=True)
class Statement:
    """One sentence. docs/summaries.md describes its fields."""

    text: str
    kind: str
    columns: tuple[str, ...]
    value: dict[str, Any]
    rows: tuple[int, ...] | None
    where: str | None
    chart: Chart | None = None
    cells: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """A header, and then the first rows behind it, to show."""

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """The JSONL record."""
        chart = self.chart and asdict(self.chart) | {"points": [asdict(point) for point in self.chart.points]}
        record = {"text": self.text, "kind": self.kind, "columns": list(self.columns), "value": self.value}
        return record | {"rows": self.rows and list(self.rows), "where": self.where, "chart": chart}
