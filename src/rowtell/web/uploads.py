"""Uploaded tables: read once, kept in bounded memory, and forgotten when they lie unused."""

import io
import pickle
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from fastapi import HTTPException

import rowtell
from rowtell.read.limits import megabytes
from rowtell.table import Batch, Table
from rowtell.web.replies import busy
from rowtell.web.settings import Limits

_PIECE_ROWS = 500
_READ_AT_ONCE = 2
_OVERHEAD = 64 << 10
_TEXT_OVERHEAD = 64


def in_pieces(batches: Iterable[Batch], rows: int) -> Iterator[Batch]:
    for batch in batches:
        for start in range(0, len(batch), rows):
            yield batch.cut(start, start + rows)


@dataclass(frozen=True)
class StoredRows:
    """Batches as bytes. Their size is then known and small, and any row is reached without reading those before."""

    pieces: tuple[tuple[range, bytes], ...]
    """Each batch's row numbers, and the batch."""
    large_file = False

    @property
    def estimated_rows(self) -> int:
        return sum(len(rows) for rows, _ in self.pieces)

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        return (pickle.loads(packed) for _, packed in self.pieces[part::parts])

    def window(self, first: int, count: int) -> list[Batch]:
        stop = first + count
        return [
            pickle.loads(packed).cut(max(0, first - rows.start), stop - rows.start)
            for rows, packed in self.pieces
            if rows.start < stop and first < rows.stop
        ]


@dataclass
class Upload:
    id: str
    table: Table
    rows: StoredRows
    size: int
    used: float
    exporting: threading.Lock = field(default_factory=threading.Lock)
    exported: int | None = None
    """How many rows the export in progress has done."""


class Uploads:
    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._clock = limits, clock
        self._held: dict[str, Upload] = {}
        self._lock = threading.RLock()
        self._readers = threading.Semaphore(_READ_AT_ONCE)

    def add(self, data: bytes, name: str, sheet: str | None) -> Upload:
        file = io.BytesIO(data)
        file.name = name  # only its ending is looked at
        with self._readers:
            table = rowtell.read_table(file, sheet=sheet)
            rows, size = self._stored(table)
        upload = Upload(secrets.token_hex(16), replace(table, source=rows), rows, size, self._clock())
        with self._lock:
            self.expire()
            if size + sum(other.size for other in self._held.values()) > self._limits.stored_bytes:
                raise busy("The server has no room for another table. Close or delete one, or wait until one expires.")
            self._held[upload.id] = upload
        return upload

    def get(self, id: str) -> Upload:
        with self._lock:
            self.expire()
            if id not in self._held:
                raise HTTPException(404, "There is no such table, or it has expired. Upload it again.")
            self._held[id].used = self._clock()
            return self._held[id]

    def remove(self, id: str) -> None:
        with self._lock:
            self.get(id)
            del self._held[id]

    def expire(self) -> None:
        with self._lock:
            oldest = self._clock() - self._limits.idle_seconds
            self._held = {id: upload for id, upload in self._held.items() if upload.used >= oldest}

    def _stored(self, table: Table) -> tuple[StoredRows, int]:
        texts = (*table.columns, *table.sheets, *(cell for row in table.sample for cell in row))
        size = _OVERHEAD + sum(len(text.encode(errors="replace")) + _TEXT_OVERHEAD for text in texts)
        if table.place and isinstance(table.place.workbook, bytes):
            size += len(table.place.workbook)
        pieces = []
        for batch in in_pieces(table.source.batches(), _PIECE_ROWS):
            pieces.append((range(batch.first_row, batch.first_row + len(batch)), pickle.dumps(batch)))
            size += len(pieces[-1][1])
            if size > self._limits.table_bytes:
                most = megabytes(self._limits.table_bytes)
                raise HTTPException(413, f"The table is over {most} once read. Use `rowtell describe` for it.")
        return StoredRows(tuple(pieces)), size
