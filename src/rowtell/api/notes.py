"""Tell the user what the reader set aside or guessed."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rowtell.errors import RowtellNote
from rowtell.table import Table


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, RowtellNote, stacklevel=3)


@contextmanager
def telling_new_notes(table: Table) -> Iterator[None]:
    """Some things are found only while the rows are read."""
    known = set(table.notes)
    yield
    tell(note for note in table.notes if note not in known)
