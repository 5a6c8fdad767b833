"""Share a large file among processes. Each describes every Nth batch, and the parent puts the batches in order.

Workers are plain subprocesses: forking is unsafe beside the model's threads, and spawning would run the user's script
again. A worker ends when its pipe closes, so none outlives a parent that was killed.
"""

import heapq
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from operator import itemgetter

from rowtell.description import Describer
from rowtell.errors import OutputError, RowtellError
from rowtell.table import Table
from rowtell.write.output import encode_batch

_MOST_WORKERS = 8
_PIPE_BYTES = 1 << 20
_START = "import sys; sys.path[:] = sys.argv[1:]; from rowtell.api.workers import serve; serve()"

_Chunk = tuple[int, int, bytes]
"""A batch's first row, its number of rows, and its output."""


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS) if sys.executable and not getattr(sys, "frozen", False) else 1


def encoded_in_parallel(
    table: Table, describer: Describer, format: str, parts: int, report: Callable[[int], None]
) -> Generator[bytes, None, None]:
    job = replace(table, sample=())
    with ExitStack() as stack:
        shares = [_share(table, describer, format, 0, parts)]
        for part in range(1, parts):
            command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
            worker = stack.enter_context(_started(command))
            stack.callback(worker.kill)
            shares.append(_received(worker, pickle.dumps((job, describer, format, part, parts)), table.notes))
        for _, rows, output in heapq.merge(*shares, key=itemgetter(0)):
            yield output
            report(rows)


def _started(command: list[str]) -> subprocess.Popen[bytes]:
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    if sys.platform == "linux" and worker.stdout:
        import fcntl

        with suppress(OSError):  # a wider pipe lets a worker run ahead, but a system may refuse it
            fcntl.fcntl(worker.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return worker


def _share(table: Table, describer: Describer, format: str, part: int, parts: int) -> Iterator[_Chunk]:
    for batch in table.source.batches(part, parts):
        yield batch.first_row, len(batch), encode_batch(table, describer, batch, format)


def _received(worker: subprocess.Popen[bytes], job: bytes, notes: list[str]) -> Iterator[_Chunk]:
    assert worker.stdin and worker.stdout
    try:
        with worker.stdin:
            worker.stdin.write(job)
        while isinstance(message := pickle.load(worker.stdout), tuple):
            yield message
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise OutputError(
            "A worker process stopped early, perhaps for lack of memory. Run the command again."
        ) from error
    if isinstance(message, RowtellError):
        raise message
    notes += [note for note in message if note not in notes]


def serve() -> None:
    """A worker's life: read the job, send its chunks, and last send the reader's notes or its error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    table, *arguments = pickle.load(sys.stdin.buffer)
    output = sys.stdout.buffer
    try:
        for chunk in _share(table, *arguments):
            pickle.dump(chunk, output, pickle.HIGHEST_PROTOCOL)
            output.flush()
        pickle.dump(table.notes, output)
    except RowtellError as error:
        pickle.dump(error, output)
