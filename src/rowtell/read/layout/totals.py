"""Whether a closing row sums up the rows above it. A name is not enough: Total is also an oil company."""

import re
from collections.abc import Sequence

from rowtell.read.layout.kinds import Row, amount, cell_at, cell_kind, filled, is_year
from rowtell.read.words import words

_ROUNDING = 0.005
_COLUMNS_SUMMED = 12


def is_total_label(label: str) -> bool:
    return _plain(label) in words("totals")


def is_summary_label(label: str) -> bool:
    """Whether the label could be that of a total or an average: "Total", "All", "UK total", "Mean"."""
    plain = _plain(label)
    ends = {*_words(label)[:1], *_words(label)[-1:]}
    return not (words("totals") | words("maybe_totals") | words("averages")).isdisjoint({plain, *ends})


def is_total(row: Row, above: Sequence[Row], set_off: bool) -> bool:
    cells = {at: cell_at(row, at) for at in filled(row)}
    numbers = {at: value for at, cell in cells.items() if (value := amount(cell)) is not None}
    texts = [at for at, cell in cells.items() if at not in numbers and cell_kind(cell)]
    label = cells[texts[0]] if texts else ""
    if not numbers:  # its formulas may have no stored results
        return len(cells) == 1 and is_total_label(label) and all(len(filled(other)) > 1 for other in above)
    if texts and any(_plain(cell_at(other, texts[0])) == _plain(label) for other in above):
        return False  # a category, as in Men, Women, Total for each year
    parts = [other for other in above if not texts or not _is_subtotal(cell_at(other, texts[0]))]
    columns = {at: _amounts(parts, at) for at in list(numbers)[-_COLUMNS_SUMMED:]}
    sums = [at for at, values in columns.items() if len(values) > 1 and _is_near(numbers[at], sum(values), cells[at])]
    lacks = any(not cell_at(row, at) and all(cell_at(other, at) for other in parts) for at in _text_positions(above))
    if not texts:
        return lacks and len(sums) == len(columns) and (len(sums) > 1 or len(above) > 2)
    if is_total_label(label):
        if sums or len(texts) > 1:
            return bool(sums)
        covers = any(
            values and min(values) >= 0 and numbers[at] >= sum(values) > 0 and not is_year(cells[at])
            for at, values in columns.items()
        )
        return covers or lacks or set_off or " " in _plain(label) or label.endswith(":")
    if _plain(label) in words("averages"):
        means = [
            values and _is_near(numbers[at], sum(values) / len(values), cells[at]) for at, values in columns.items()
        ]
        return len(above) > 2 and all(means) and len(texts) == 1
    return is_summary_label(label) and 2 * len(sums) >= len(columns)


def _plain(label: str) -> str:
    return re.sub(r"^[\s*]+|[\s:*.]+$", "", label[:80].lower())


def _is_subtotal(label: str) -> bool:
    return _plain(label) in words("averages") or not {"total", "subtotal", "sub-total"}.isdisjoint(_words(label))


def _words(label: str) -> list[str]:
    return _plain(label).replace(":", " ").split()


def _text_positions(above: Sequence[Row]) -> list[int]:
    return [at for at in filled(above[0]) if cell_kind(cell_at(above[0], at)) in ("text", "moment")]


def _amounts(rows: Sequence[Row], position: int) -> list[float]:
    return [value for row in rows if (value := amount(cell_at(row, position))) is not None]


def _is_near(shown: float, exact: float, cell: str) -> bool:
    """Whether the number is right, allowing for the rounding of what was shown."""
    decimals = re.search(r"[.,](\d{1,2})\D*$", cell)
    last_place = 10.0 ** -len(decimals[1]) if decimals else 0.5
    return exact != 0 and abs(shown - exact) <= max(_ROUNDING * abs(exact), last_place)
