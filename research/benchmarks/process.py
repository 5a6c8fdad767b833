"""Time a whole process, and watch the memory of it and its workers."""

import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

# As Python is usually run: with compiled modules kept, and with buffered output.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
_SECONDS_BETWEEN_LOOKS = 0.02
_LOOKS_BETWEEN_CENSUSES = 10


def measure(command: Sequence[object], output: Path, lines: int, env: Mapping[str, str]) -> dict[str, float]:
    """A run counts only if it succeeds with no warning and prints so many lines."""
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET} | dict(env)
    peak, ended = [0], threading.Event()
    with output.open("wb") as file:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=file, stderr=subprocess.PIPE, env=environment)
        watcher = threading.Thread(target=_watch, args=(process.pid, peak, ended))
        watcher.start()
        message = process.communicate()[1].decode()
        seconds = time.perf_counter() - started
    ended.set()
    watcher.join()
    with output.open("rb") as file:
        printed = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 22), b""))
    output.unlink()
    if process.returncode or message.startswith("Warning") or printed != lines:
        raise SystemExit(f"{' '.join(map(str, command))} printed {printed} of {lines} lines. {message}")
    return {"seconds": round(seconds, 3), "megabytes": round(peak[0] / 1e6)}


def _watch(pid: int, peak: list[int], ended: threading.Event) -> None:
    looks, family = 0, []
    while not ended.wait(_SECONDS_BETWEEN_LOOKS):
        with suppress(psutil.NoSuchProcess):
            if (looks := looks + 1) % _LOOKS_BETWEEN_CENSUSES == 1:
                family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
            peak[0] = max(peak[0], sum(member.memory_info().rss for member in family))
