"""Time a whole process, and watch its memory."""

import os
import subprocess
import threading
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# As Python is usually run: with compiled modules kept, and with buffered output.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
_SECONDS_BETWEEN_LOOKS = 0.02


class Run(NamedTuple):
    seconds: float
    cores: float
    """Processor time over elapsed time."""
    megabytes: int
    """The peak of the memory that is not mapped file."""
    lines: int
    checksum: int


def measure(command: Sequence[object], output: Path) -> Run:
    """A run counts only if it succeeds with no warning."""
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
    peak, ended = [0], threading.Event()
    with output.open("wb") as file:
        started, before = time.perf_counter(), os.times()
        process = subprocess.Popen(list(map(str, command)), stdout=file, stderr=subprocess.PIPE, env=environment)
        watcher = threading.Thread(target=_watch, args=(process.pid, peak, ended))
        watcher.start()
        message = process.communicate()[1].decode()
        seconds, after = time.perf_counter() - started, os.times()
    ended.set()
    watcher.join()
    if process.returncode or "Warning" in message:
        raise SystemExit(f"{' '.join(map(str, command))} failed. {message}")
    lines = checksum = 0
    with output.open("rb") as file:
        while block := file.read(1 << 22):
            lines, checksum = lines + block.count(b"\n"), zlib.crc32(block, checksum)
    output.unlink()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(round(seconds, 3), round(used / seconds, 1), round(peak[0] / 1e6), lines, checksum)


def _watch(pid: int, peak: list[int], ended: threading.Event) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            memory = process.memory_info()
            peak[0] = max(peak[0], memory.rss - getattr(memory, "shared", 0))
