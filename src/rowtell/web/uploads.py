"""Uploaded tables: read once, kept in bounded memory, and forgotten when they lie unused."""

import hashlib
import io
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from fastapi import HTTPException

from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from rowtell.table import Table
from rowtell.web.replies import busy
from rowtell.web.rows import StoredRows
from rowtell.web.settings import Limits

_READ_AT_ONCE = 2
_OVERHEAD = 64 << 10
_TEXT_OVERHEAD = 64


@dataclass
class Upload:
    id: str
    digest: str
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

    def add(self, data: bytes, name: str, options: ReadOptions) -> Upload:
        file = io.BytesIO(data)
        file.name = name  # it is never opened
        with self._readers:
            table = read_table(file, options)
            rows = StoredRows(table.source.batches(), self._limits.table_bytes)
        size, digest = rows.size + _size_apart_from_rows(table), hashlib.sha256(data).hexdigest()
        # Planners take a hint from the file's name.
        table = replace(table, source=rows, path=Path(name) if Path(name).suffix else None)
        upload = Upload(secrets.token_hex(16), digest, table, rows, size, self._clock())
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


def _size_apart_from_rows(table: Table) -> int:
    texts = (*table.columns, *table.sheets, *(cell for row in table.sample for cell in row))
    size = _OVERHEAD + sum(len(text.encode(errors="replace")) + _TEXT_OVERHEAD for text in texts)
    workbook = table.place.workbook if table.place else None
    return size + len(workbook) if isinstance(workbook, bytes) else size
