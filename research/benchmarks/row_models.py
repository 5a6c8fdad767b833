"""Time the T5 row model: training on 50 examples, and CTranslate2 beside `transformers.generate` at the same beam.

Run `python -m research.benchmarks.row_models` on an idle machine. It takes about five minutes on two cores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from safetensors.torch import load_file

import rowtell
from rowtell.models.engine import load_engine
from rowtell.models.folder import open_folder
from rowtell.models.prepare import ADAPTER
from rowtell.style.writer import load_writer
from rowtell.train.adapter import AdaptedT5, AdapterSettings

CATALOGUE = Path(__file__).parents[2] / "examples" / "catalogue" / "products.csv"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "rowtell", *map(str, arguments)], check=True, capture_output=True)


def compare(model: Path, file: Path, count: int) -> None:
    """Both engines get the same rows, sorted by length and in batches, every core, and a merged adapter."""
    folder, table = open_folder(model), rowtell.read_table(file)
    writer = load_writer(folder)
    caption = [table.caption] if table.caption else []
    sources = [writer.source(writer.row(table.columns, cells, caption)) for cells in table.sample[-count:]]
    settings = folder.config["settings"]
    network = AdaptedT5(AdapterSettings(base=settings["base"], rank=settings["rank"]))
    network.set_weights(load_file(folder.file(ADAPTER)))
    speeds = {}
    for name, generator in {
        "transformers.generate, float32": network,
        "CTranslate2, int8": load_engine(folder),
    }.items():
        generator.generate(sources[:1], writer.search)
        speeds[name] = len(sources) / seconds(lambda: generator.generate(sources, writer.search))  # noqa: B023
    for name, speed in speeds.items():
        print(f"{name}, beam {writer.search.beam}: {speed:.1f} rows a second ({speed / min(speeds.values()):.1f}x)")
    whole = seconds(lambda: run("describe", file, "--model", model))
    print(f"rowtell describe, {sum(1 for _ in table)} rows, whole process: {whole:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="time this model folder, and train none")
    parser.add_argument("--table", type=Path, default=CATALOGUE)
    parser.add_argument("--rows", type=int, default=48, help="how many rows each engine writes")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        model = options.model or Path(scratch) / "model"
        if not options.model:
            settings = ("--target", "description", "--set", "patience=1")  # transformers has no other
            took = seconds(lambda: run("train", options.table, *settings, "-o", model))
            print(f"rowtell train, whole process: {took:.0f} s")
        compare(model, options.table, options.rows)


if __name__ == "__main__":
    main()
