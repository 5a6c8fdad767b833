"""Which of a table's columns its example sentences speak of."""

from collections import Counter
from collections.abc import Sequence

from rowtell.cells import flag_value
from rowtell.style.draft import Draft, draft_tokens
from rowtell.style.finding import Written, find_cells_together
from rowtell.style.row import MAX_COLUMNS, Row
from rowtell.style.ties import find_ties, flag_columns
from rowtell.style.words import is_content, tokens

_SHORT_CELL = 8
"""In a cell of more tokens than this, a shared word is likely to be chance."""
NEVER_MENTIONED = (
    "The sentences never mention their rows: no cell was found in any of them. "
    "Check that --target names the column that describes the others."
)


def written_about(examples: Sequence[tuple[Row, str]]) -> list[Written]:
    """The examples with their cells found, or nothing if no cell is.

    The rows are cut down to the columns that the sentences quote or depend on. The rest would only slow a model, and
    make it need them.
    """
    width = len(examples[0][0].headers)
    quoted: Counter[int] = Counter()
    tied: set[int] = set()
    for start in range(0, width, MAX_COLUMNS):
        written = _found(examples, range(start, min(width, start + MAX_COLUMNS)))
        quoted.update(start + mention.slot.column for example in written for mention in example.mentions)
        tied |= {start + tie.column for tie in find_ties(written).values()}
        tied |= {start + column for example in written for column in borrowed(example.draft(), example.row).values()}
    # A flag may be worded in too many ways, or too few examples, for a tie to show.
    flags = flag_columns([row for row, _ in examples])
    kept = list(dict.fromkeys([*dict(quoted.most_common()), *sorted(tied), *flags]))
    return _found(examples, sorted(kept[:MAX_COLUMNS])) if quoted else []


def borrowed(draft: Draft, row: Row) -> dict[str, int]:
    """The words of the wording that may be part of a cell, as "green" is of "Dark green", each with its column."""
    wording = {token.text for token in draft_tokens(draft) if is_content(token.text)} - row.header_words
    cells = ((column, tokens(cell)) for column, cell in enumerate(row.cells) if flag_value(cell) is None)
    return {
        word: column for column, words in cells if len(words) <= _SHORT_CELL for word in wording.intersection(words)
    }


def _found(examples: Sequence[tuple[Row, str]], columns: Sequence[int]) -> list[Written]:
    headers = tuple(examples[0][0].headers[column] for column in columns)
    return find_cells_together([(Row(headers, tuple(row.cells[c] for c in columns)), text) for row, text in examples])
