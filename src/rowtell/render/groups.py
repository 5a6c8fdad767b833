"""Neighbouring rows that share a key."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from rowtell.table import Batch


def group_starts(batch: Batch, key: Sequence[int]) -> pl.Series:
    """Whether each row starts a group. A row whose whole key is blank stands alone."""
    cells = [pl.nth(position) for position in key]
    differs = pl.any_horizontal(cell.ne_missing(cell.shift()) for cell in cells)
    return batch.frame.select(differs | pl.all_horizontal(cell.is_null() for cell in cells)).to_series()


def whole_groups(batches: Iterable[Batch], key: Sequence[int]) -> Iterator[Batch]:
    """The same rows, in batches that cut no group."""
    if not key:
        yield from batches
        return
    held: Batch | None = None
    for batch in batches:
        held = held.followed_by(batch) if held else batch
        if last := group_starts(held, key).arg_true()[-1]:
            yield held.cut(0, last)
            held = held.cut(last, len(held))
    if held:
        yield held
