"""The tables of docs/speed.md, from stored results."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).with_name("speed.json")
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"

_START, _END = "<!-- results: python -m research.benchmarks.speed writes these -->", "<!-- end of results -->"
_METHODS = {
    "DictReader": "`csv.DictReader`, `key: value`",
    "CSVLoader": "LangChain's `CSVLoader`",
    "text": "Rowtell, `--no-cache`",
    "saved plan": "Rowtell, `--plan`",
    "Parquet": "Rowtell, `--no-cache`, from Parquet",
    "JSONL": "Rowtell, `--no-cache`, to JSONL with spans",
}
_STARTS = {
    "first use": "First use: convert the downloaded model, then plan",
    "text": "A new table: load the model and plan",
    "cached plan": "A table seen before",
    "saved plan": "With `--plan`",
}


def with_tables(page: str, results: dict[str, Any]) -> str:
    return f"{page[: page.index(_START)]}{_START}\n{tables(results)}\n{page[page.index(_END) :]}"


def tables(results: dict[str, Any]) -> str:
    shapes = results["tables"]
    small = shapes["small"]
    starts = [(text, _seconds(small["runs"][key]), small["runs"][key]["megabytes"]) for key, text in _STARTS.items()]
    parts = [
        f"Measured on {results['machine']}, with Python {results['python']} and `--model {results['model']}`. "
        f"Runs of each large case: {results['repeats']}.",
        "## Large tables",
        _table(("Table", "Method", "Seconds", "Rows a second", "Times `DictReader`", "Peak MB"), _large_rows(shapes)),
        f"## A table of {small['rows']} rows and {small['columns']} columns",
        _table(("Case", "Seconds", "Peak MB"), starts),
        "## Targets",
        _table(("Target", "Limit", "Measured", "Met"), _targets(shapes)),
    ]
    return "\n\n".join(parts)


def _large_rows(shapes: dict[str, Any]) -> Iterator[Sequence[object]]:
    for shape in shapes.values():
        runs, name = shape["runs"], f"{shape['rows']:,} × {shape['columns']}{', sparse' if shape['sparse'] else ''}"
        for method in (key for key in _METHODS if key in runs and "DictReader" in runs):
            run = runs[method]
            speed, ratio = shape["rows"] / run["seconds"], runs["DictReader"]["seconds"] / run["seconds"]
            yield name, _METHODS[method], _seconds(run), f"{round(speed, -2):,.0f}", f"{ratio:.2f}", run["megabytes"]
            name = ""


def _targets(shapes: dict[str, Any]) -> Iterator[Sequence[object]]:
    def of(table: str, method: str, figure: str = "seconds") -> float:
        return shapes[table]["runs"][method][figure]

    at_least = [
        ("Long table to text, times `DictReader`'s speed", 1, of("long", "DictReader") / of("long", "text")),
        ("Long table to JSONL, times `CSVLoader`'s speed", 0.5, of("long", "CSVLoader") / of("long", "JSONL")),
    ]
    at_most = [
        ("Ten times the rows, times the time", 11, of("long", "text") / of("short", "text")),
        ("Ten times the rows, more MB", 100, of("long", "text", "megabytes") - of("short", "text", "megabytes")),
        ("Ten times the columns, times the time", 11, of("wide", "text") / of("short", "text")),
        ("Small table, new, seconds", 2, of("small", "text")),
        ("Small table with `--plan`, seconds", 0.3, of("small", "saved plan")),
    ]
    for text, limit, value in at_least:
        yield text, f"at least {limit}", round(value, 2), "yes" if value >= limit else "no"
    for text, limit, value in at_most:
        yield text, f"at most {limit}", round(value, 2), "yes" if value <= limit else "no"


def _seconds(run: dict[str, float]) -> str:
    return f"{run['seconds']:.2f}"


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])
