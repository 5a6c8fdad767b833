"""Join pieces of text into one text for each row."""

from collections.abc import Iterable, Sequence

import polars as pl

Piece = str | pl.Series | pl.Expr
"""The same words for every row, or a text for each. None is null."""
_MOST_PARTS, _PARTS_IN_A_RUN = 48, 32
"""Polars joins row by row. With more parts at once, it waits on memory for longer than a second pass takes."""


def joined(pieces: Iterable[Piece], rows: int) -> pl.Expr:
    *parts, end = _merged(pieces)
    if not parts:
        return pl.repeat(end, rows, dtype=pl.String)
    if len(parts) > _MOST_PARTS:
        runs = (joined(parts[at : at + _PARTS_IN_A_RUN], rows) for at in range(0, len(parts), _PARTS_IN_A_RUN))
        return joined([*runs, end], rows)
    words = (part.replace("{", "{{").replace("}", "}}") for part in (*parts, end) if isinstance(part, str))
    return pl.format("{}".join(words), *parts[1::2])


def spread(texts: pl.Expr, where: pl.Series, otherwise: str = "") -> pl.Expr:
    """From a text for each row that `where` marks, to one for every row."""
    return pl.lit(otherwise).append(texts).gather(pl.lit(where).cum_sum() * where)


def as_items(pieces: Iterable[Piece], rows: int) -> Sequence[Piece]:
    """Pieces whose items each start with a comma and a space, less those of each row's first item."""
    first, *others = _merged(pieces)
    assert isinstance(first, str)
    return [first[2:], *others] if first or not others else [joined(others, rows).str.slice(2)]


def _merged(pieces: Iterable[Piece]) -> list[Piece]:
    """The same text, as words and columns by turns. It starts and ends with words, which may be empty."""
    parts: list[Piece] = []
    words: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            words.append(piece)
        else:
            parts += ["".join(words), piece]
            words = []
    return [*parts, "".join(words)]
