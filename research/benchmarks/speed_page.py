"""The tables of docs/speed.md, from stored results."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).with_name("speed.json")
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"

_START, _END = "<!-- results: python -m research.benchmarks.speed writes these -->", "<!-- end of results -->"
_METHODS = {
    "import": "Importing Polars",
    "key: value": "`key: value`, with `csv.DictReader`",
    "Jinja2": "Jinja2, the same sentences",
    "Polars": "Polars by hand, the same sentences",
    "read": "`polars.read_csv` alone",
    "same sentences": "Rowtell, `--plan` with the same sentences",
    "own plan": "Rowtell, `--plan`",
    "planning": "Rowtell, planning included",
    "Parquet": "Rowtell, from Parquet",
    "JSONL": "Rowtell, to JSONL with spans",
    "to xlsx": "Rowtell, to xlsx",
    "from xlsx": "Rowtell, from xlsx",
    "summary": "`rowtell summarize`",
}


def with_tables(page: str, results: dict[str, Any]) -> str:
    return f"{page[: page.index(_START)]}{_START}\n{tables(results)}\n{page[page.index(_END) :]}"


def tables(results: dict[str, Any]) -> str:
    heads = ("Table", "Method", "Seconds", "Cores used", "Speed against `key: value`", "Peak MB")
    parts = [
        f"Measured on {results['machine']}, with Python {results['python']} and Polars {results['polars']}. "
        f"Each time is the median of {results['repeats']} runs, or of {3 * results['repeats']} for the small table.",
        _table(heads, _rows(results["tables"])),
        _table(("Ratio", "Measured"), _ratios(results["tables"])),
    ]
    return "\n\n".join(parts)


def _rows(shapes: dict[str, Any]) -> Iterator[Sequence[object]]:
    for shape in shapes.values():
        runs, name = shape["runs"], f"{shape['rows']:,} × {shape['columns']}{', sparse' if shape['sparse'] else ''}"
        for method, run in runs.items():
            ratio = f"{runs['key: value']['seconds'] / run['seconds']:.1f}" if "key: value" in runs else ""
            yield name, _METHODS[method], f"{run['seconds']:.2f}", run["cores"], ratio, run["megabytes"]
            name = ""


def _ratios(shapes: dict[str, Any]) -> Iterator[Sequence[object]]:
    def times(table: str, method: str, other_table: str, other_method: str) -> str:
        return f"{shapes[table]['runs'][method]['seconds'] / shapes[other_table]['runs'][other_method]['seconds']:.2f}"

    yield "Time of a saved plan over that of Polars by hand", times("long", "same sentences", "long", "Polars")
    yield "Time of ten million rows over that of one million", times("huge", "planning", "long", "planning")
    yield "Time of a summary of ten million rows over that of reading them", times("huge", "summary", "huge", "read")


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])
