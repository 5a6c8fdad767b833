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
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from research.benchmarks.process import measure
from research.benchmarks.speed_page import PAGE, RESULTS, tables, with_tables
from research.benchmarks.tables import write_csv, write_parquet

ROWTELL = (sys.executable, "-m", "rowtell")
PEERS = (sys.executable, Path(__file__).with_name("peers.py"))
SHAPES = {
    "short": (100_000, 8, False),
    "long": (1_000_000, 8, False),
    "long sparse": (1_000_000, 8, True),
    "wide": (100_000, 80, False),
    "wide sparse": (100_000, 80, True),
}
SMALL = (40, 20, False)
SMALL_REPEATS = 3


@dataclass(frozen=True)
class Case:
    table: str
    method: str
    command: tuple[object, ...]
    env: dict[str, str] = field(default_factory=dict)


def cases_of(table: str, path: Path, model: tuple[str, ...]) -> list[Case]:
    plan, describe = path.with_suffix(".toml"), (*ROWTELL, "describe", path)
    subprocess.run([*ROWTELL, "plan", str(path), *model, "--no-cache", "-o", str(plan)], check=True)
    commands = {"text": (*describe, *model, "--no-cache"), "saved plan": (*describe, "--plan", plan)}
    if table == "small":
        subprocess.run([*ROWTELL, "plan", str(path), *model], check=True, stdout=subprocess.DEVNULL)
        commands["cached plan"] = (*describe, *model)
    else:
        commands = {"DictReader": (*PEERS, "dict_reader", path), **commands}
    if table == "long":
        write_parquet(parquet := path.with_suffix(".parquet"), path)
        commands["Parquet"] = (*ROWTELL, "describe", parquet, *model, "--no-cache")
        commands["CSVLoader"] = (*PEERS, "csv_loader", path)
        commands["JSONL"] = (*commands["text"], "--format", "jsonl")
    return [Case(table, method, command) for method, command in commands.items()]


def run(folder: Path, shrink: int, repeats: int, model: tuple[str, ...]) -> dict[str, object]:
    os.environ["ROWTELL_CACHE"] = str(folder / "cache")
    shapes = {"small": SMALL} | {name: (rows // shrink, *rest) for name, (rows, *rest) in SHAPES.items()}
    runs: dict[str, dict[str, dict[str, float]]] = {name: {} for name in shapes}

    def record(case: Case) -> None:
        result = measure(case.command, folder / "output", shapes[case.table][0], case.env)
        print(f"{case.table}, {case.method}: {result['seconds']:.2f} s", file=sys.stderr)
        best = runs[case.table].get(case.method, result)
        runs[case.table][case.method] = {
            key: (min if key == "seconds" else max)(best[key], result[key]) for key in best
        }

    for name, shape in shapes.items():
        write_csv(folder / f"{name}.csv", *shape)
    # This one fetches the base model if it must, so that the timed first use only converts it.
    first_use = (*ROWTELL, "describe", folder / "small.csv", *model)
    measure(first_use, folder / "output", SMALL[0], {})
    record(Case("small", "first use", first_use, {"ROWTELL_CACHE": str(folder / "empty cache")}))
    cases = [case for name in shapes for case in cases_of(name, folder / f"{name}.csv", model)]
    for _ in range(repeats):
        for case in cases:
            for _ in range(SMALL_REPEATS if case.table == "small" and repeats > 1 else 1):
                record(case)
    return {
        "version": 1,
        "machine": f"{_processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB",
        "python": platform.python_version(),
        "model": model[-1] if model else "default",
        "repeats": repeats,
        "tables": {
            name: {"rows": rows, "columns": columns, "sparse": sparse, "runs": runs[name]}
            for name, (rows, columns, sparse) in shapes.items()
        },
    }


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shrink", type=int, default=1, help="use this many times fewer rows, and store nothing")
    parser.add_argument("--repeats", type=int, default=2, help="how often each case runs; the fastest counts")
    parser.add_argument("--model", help="as for rowtell describe")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = run(
            Path(folder), options.shrink, options.repeats, ("--model", options.model) if options.model else ()
        )
    print(tables(results))
    if options.shrink == 1:
        RESULTS.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
        PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")


if __name__ == "__main__":
    main()
