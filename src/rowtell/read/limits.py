"""The sizes past which a table is refused, and the sizes that reading works in. docs/inputs.md states the limits."""

from rowtell.errors import TableError

MAX_COLUMNS = 5_000
MAX_CELL = 1 << 20
MAX_LINE = 32 << 20
MAX_DEPTH = 64
MAX_DOCUMENT = 256 << 20
"""Bytes of a JSON, HTML or Markdown document, or of any other input that must be held in memory whole."""
MAX_UNPACKED = 1 << 30
MAX_SHEET_CELLS = 20_000_000

BATCH_ROWS = 100_000
BATCH_BYTES = 32 << 20
SAMPLE_ROWS = 500
SAMPLE_CELLS = 60_000
SMALL_TEXT = 1 << 19
"""Characters of delimited text that are read whole. Longer text is streamed."""


def batch_rows(width: int, row_bytes: float) -> int:
    """A cell takes 16 bytes, even if blank, and tidying copies text. Many small batches cost time."""
    return max(16, min(BATCH_ROWS, int(BATCH_BYTES / (16 * min(width, 800) + 2 * row_bytes))))


def sample_rows(width: int) -> int:
    return max(30, min(SAMPLE_ROWS, SAMPLE_CELLS // max(width, 1)))


def spread(total: int, count: int) -> list[int]:
    """Up to `count` rising positions below `total`, the first and last among them."""
    if total <= count:
        return list(range(total))
    # A fixed stride would see one phase of a file that cycles, so each step is shifted by the golden ratio.
    step = total / count
    inner = {int((index + index * 0.6180339887 % 1) * step) for index in range(count - 1)}
    return sorted(inner | {total - 1})


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise TableError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. Keep fewer columns.")


def cell_too_long(place: str) -> TableError:
    return TableError(f"{place} has a cell of more than {MAX_CELL:,} characters, which is the limit. Shorten it.")


def megabytes(size: int) -> str:
    return f"{size >> 20:,} MB"


def too_deep() -> TableError:
    return TableError(f"A value is nested more than {MAX_DEPTH} levels deep, which is the limit. Flatten it first.")
