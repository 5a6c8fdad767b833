"""Time Rowtell beside its peers, store the results, and rewrite the tables in docs/speed.md.

Run `python -m research.benchmarks.speed` on an idle machine. It needs the `benchmarks` extra.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import psutil

from research.benchmarks.process import Run, measure
from research.benchmarks.speed_page import PAGE, RESULTS, tables, with_tables
from research.benchmarks.tables import write_csv, write_parquet, write_xlsx

ROWTELL = (sys.executable, "-m", "rowtell")
PEERS = (sys.executable, Path(__file__).with_name("peers.py"))
PLAN = Path(__file__).with_name("orders.toml")
# Rows, columns, whether half the cells are blank, and the methods to time.
SHAPES = {
    "small": (40, 20, False, ("import", "own plan", "planning")),
    "short": (100_000, 8, False, ("key: value", "planning", "to xlsx", "from xlsx")),
    "long": (
        1_000_000,
        8,
        False,
        ("key: value", "Jinja2", "Polars", "same sentences", "planning", "Parquet", "JSONL", "summary"),
    ),
    "long sparse": (1_000_000, 8, True, ("key: value", "Polars", "same sentences", "planning")),
    "wide": (100_000, 80, False, ("key: value", "planning")),
    "wide sparse": (100_000, 80, True, ("key: value", "planning")),
    "huge": (10_000_000, 8, False, ("planning", "read", "summary")),
}
_SAME_TEXT = ("Jinja2", "Polars", "same sentences")
_NO_LINE_FOR_A_ROW = ("import", "to xlsx", "read", "summary")


def command_of(method: str, path: Path) -> tuple[object, ...]:
    """It first writes any other file that the command needs."""
    describe = (*ROWTELL, "describe", path)
    if method in ("Parquet", "from xlsx"):
        write, suffix = (write_parquet, ".parquet") if method == "Parquet" else (write_xlsx, ".xlsx")
        write(path.with_suffix(suffix), path)
        return (*ROWTELL, "describe", path.with_suffix(suffix), "--no-cache")
    if method == "own plan":
        subprocess.run([*ROWTELL, "plan", path, "-o", path.with_suffix(".toml")], check=True)
    return {
        "import": (sys.executable, "-c", "import polars"),
        "key: value": (*PEERS, "key_value", path),
        "Jinja2": (*PEERS, "jinja", path),
        "Polars": (*PEERS, "polars", path),
        "read": (*PEERS, "polars_read", path),
        "same sentences": (*describe, "--plan", PLAN),
        "own plan": (*describe, "--plan", path.with_suffix(".toml")),
        "planning": (*describe, "--no-cache"),
        "JSONL": (*describe, "--no-cache", "--format", "jsonl"),
        "to xlsx": (*describe, "--no-cache", "--format", "xlsx"),
        "summary": (*ROWTELL, "summarize", path),
    }[method]


def timed(name: str, folder: Path, shrink: int, repeats: int) -> dict[str, object]:
    rows, columns, sparse, methods = SHAPES[name]
    rows, repeats = (rows, 3 * repeats) if name == "small" else (rows // shrink, repeats)
    write_csv(path := folder / "orders.csv", rows, columns, sparse)
    commands = {method: command_of(method, path) for method in methods}
    runs: dict[str, list[Run]] = {method: [] for method in methods}
    for _ in range(repeats):
        for method, command in commands.items():
            runs[method].append(run := measure(command, folder / "output"))
            print(f"{name}, {method}: {run.seconds:.2f} s", file=sys.stderr)
            if method not in _NO_LINE_FOR_A_ROW and run.lines != rows:
                raise SystemExit(f"{method} printed {run.lines} of {rows} lines.")
    if len({runs[method][0].checksum for method in _SAME_TEXT if method in runs}) > 1:
        raise SystemExit("The peers and the plan do not write the same sentences.")
    middle = {method: sorted(some)[len(some) // 2] for method, some in runs.items()}
    figures = {
        method: {"seconds": run.seconds, "cores": run.cores, "megabytes": max(one.megabytes for one in runs[method])}
        for method, run in middle.items()
    }
    return {"rows": rows, "columns": columns, "sparse": sparse, "runs": figures}


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shrink", type=int, default=1, help="use this many times fewer rows, and store nothing")
    parser.add_argument("--repeats", type=int, default=3, help="how often each case runs; the median counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = {
            "machine": f"{_processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB",
            "python": platform.python_version(),
            "polars": version("polars"),
            "repeats": options.repeats,
            "tables": {name: timed(name, Path(folder), options.shrink, options.repeats) for name in SHAPES},
        }
    print(tables(results))
    if options.shrink == 1:
        RESULTS.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
        PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")


if __name__ == "__main__":
    main()
