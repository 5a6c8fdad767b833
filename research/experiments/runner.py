"""Carry out runs side by side, and store each one's scores and settings. A run that is stored is not done again."""

import argparse
import json
import multiprocessing
import platform
import re
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from rowtell.files import cache_folder, whole_file
from rowtell.models.folder import open_folder
from rowtell.row_models.registry import load_model, save_model, train_model
from rowtell.train.datasets.draws import seen_attributes, unseen_share
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.loading import READERS, Draw
from rowtell.train.metrics.bleu import bleu
from rowtell.train.metrics.scores import as_scored, score
from rowtell.train.row_model import RowModel, TrainOptions

RESULTS = Path(__file__).parent / "results"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Run:
    experiment: str
    label: str
    """With the experiment and the seed, this names the run."""
    arch: str
    dataset: str = "wikitabletext"
    draw: Draw = field(default_factory=Draw)
    settings: Mapping[str, Any] = field(default_factory=dict)
    vectors: bool = False
    on_dev: bool = True
    """Whether to score the finished model on dev too. Training makes its choices there either way."""
    dev_rows: int | None = None
    """How many of the dev rows to use, for a model that is slow to write. None is all."""
    choose: Callable[[Any, Sequence[Example]], dict[str, Any]] | None = None
    """Changes the trained model by what scores best on dev, before test is scored. Its result is stored."""

    @property
    def name(self) -> str:
        return f"{self.experiment}/{self.label}.{self.draw.seed}"


def stored(run: Run, results: Path = RESULTS) -> dict[str, Any] | None:
    return _records(results / f"{run.experiment}.jsonl").get(run.name)


def _records(path: Path) -> dict[str, dict[str, Any]]:
    """An experiment's file has one line for each run."""
    return _read(path, path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else {}


@lru_cache(maxsize=32)
def _read(path: Path, changed_at: int, size: int) -> dict[str, dict[str, Any]]:
    return {record["name"]: record for record in map(json.loads, path.read_bytes().splitlines())}


def _store(run: Run, record: dict[str, Any], results: Path) -> None:
    path = results / f"{run.experiment}.jsonl"
    with FileLock(cache_folder() / "runs" / f"{run.experiment}.lock"):
        records = _records(path) | {run.name: {"name": run.name, **record}}
        _write(path, "\n".join(json.dumps(records[name]) for name in sorted(records)))


def main(runs: Sequence[Run], argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the names of the runs to do")
    parser.add_argument("--data", type=Path, required=True, help="the folder that `rowtell data` filled")
    parser.add_argument("--vectors", type=Path, help="GloVe 6B 50d; by default the first file in DATA/glove")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--predictions", type=Path, help="a folder for each run's test sentences")
    options = parser.parse_args(argv)
    deadline = time.monotonic() + options.seconds
    wanted = [run for run in runs if re.search(options.only, run.name) and not stored(run, options.results)]
    if any(run.vectors for run in wanted):
        options.vectors = options.vectors or min(options.data.glob("glove/glove*"), default=None)
        if options.vectors is None:
            parser.error("these runs need GloVe: fetch it with `rowtell data glove`, or give --vectors")
    print(f"{len(wanted)} runs to do", flush=True)
    _supervise(wanted, options, deadline)
    left = sum(not stored(run, options.results) for run in wanted)
    print(f"{len(wanted) - left} done, {left} left")
    return 1 if left else 0


def _supervise(runs: Sequence[Run], options: argparse.Namespace, deadline: float) -> None:
    """Keep the workers going until each run has been tried once, or time is up."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    taken = context.Value("i", 0)
    workers: list[Any] = []
    try:
        while (seconds := deadline - time.monotonic()) > 0:
            workers = [worker for worker in workers if worker.is_alive()]
            for _ in range(min(options.workers - len(workers), len(runs) - taken.value)):
                workers.append(context.Process(target=_work, args=(runs, taken, options)))
                workers[-1].start()
            if not workers:
                break
            wait([worker.sentinel for worker in workers], min(seconds, 60))
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _work(runs: Sequence[Run], taken: Any, options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    while True:
        with taken.get_lock():
            index = taken.value
            taken.value += 1
        if index >= len(runs):
            return
        run = runs[index]
        try:
            # The lock lets two commands, say one for each device, share the work.
            with FileLock(cache_folder() / "runs" / f"{run.name}.lock", timeout=0):
                if not stored(run, options.results):
                    _carry_out(run, options)
        except Timeout:
            continue
        except Exception:
            # A GPU error can spoil the whole process, so a new worker takes the next run.
            print(f"{run.name} failed\n{traceback.format_exc()}", file=sys.stderr, flush=True)
            return


def _carry_out(run: Run, options: argparse.Namespace) -> None:
    started = time.monotonic()
    dataset = run.draw(_dataset(run.dataset, options.data))
    if run.dev_rows:
        dataset = replace(dataset, dev=dataset.dev[: run.dev_rows])
    vectors = options.vectors if run.vectors else None
    kept = cache_folder() / "runs" / f"{run.name}.model"
    training = TrainOptions(run.draw.seed, options.device, None, vectors, run.settings)
    model, config, history = _trained(run, dataset, training, kept)
    trained, seen = time.monotonic(), seen_attributes(dataset.train)
    record = {
        "version": FORMAT_VERSION,
        "arch": run.arch,
        "dataset": run.dataset,
        "draw": asdict(run.draw),
        "config": config,
        "vectors": vectors and vectors.name,
        "train_rows": len(dataset.train),
        "unseen_share": unseen_share([*dataset.dev, *dataset.test], seen),
        "history": {key: [epoch[key] for epoch in history] for key in (history or [{}])[0]},
    }
    if run.choose:
        record["choice"] = run.choose(model, dataset.dev)
    if run.on_dev:
        record["dev"] = {"bleu": bleu(model.predict(dataset.dev), dataset.dev)}
    predictions = model.predict(dataset.test)
    record["test"] = asdict(score(predictions, dataset.test, seen))
    if options.predictions:
        _write(options.predictions / f"{run.name}.txt", "\n".join(map(as_scored, predictions, dataset.test)))
    record["seconds"] = {"train": trained - started, "score": time.monotonic() - trained}
    record["machine"] = {"device": _hardware(options.device), "torch": torch.__version__}
    rounded = json.loads(json.dumps(record), parse_float=lambda text: float(f"{float(text):.5g}"))
    _store(run, rounded, options.results)
    shutil.rmtree(kept, ignore_errors=True)
    print(f"{run.name} took {time.monotonic() - started:.0f} s", flush=True)


def _trained(run: Run, dataset: Dataset, options: TrainOptions, kept: Path) -> tuple[RowModel, dict[str, Any], Any]:
    """The model, its config and its history. One with slow choices to come is kept, so a kill loses no training."""
    if not run.choose:
        model = train_model(run.arch, dataset, options)
        return model, model.config, model.history
    if not kept.exists():
        save_model(train_model(run.arch, dataset, options), run.arch, dataset, {}, kept)
    folder = open_folder(kept)
    config = {key: value for key, value in folder.config.items() if key not in ("history", "data")}
    return load_model(folder), config, folder.config["history"]


@cache
def _dataset(name: str, data: Path) -> Dataset:
    return READERS[name](data / name)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _hardware(device: str) -> str:
    if device.startswith("cuda"):
        return torch.cuda.get_device_name(device)
    facts = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", facts.read_text()) if facts.exists() else None
    return f"one core of {name[1] if name else platform.processor()}"
