"""Which texts mean a missing cell in a column."""

from collections.abc import Iterable
from itertools import islice

from rowtell.cells import flag_value, is_number, moment_kind
from rowtell.read.words import words

_WORDLIKE_CODES = 5


def missing_markers(sample: Iterable[str]) -> frozenset[str]:
    """The markers for a column, given tidy cells from it."""
    markers, fillers = words("missing"), words("missing_among_numbers")
    others = sorted(set(sample) - markers - fillers - {""})
    if not others:
        return markers
    if all(is_number(cell) or moment_kind(cell) for cell in islice(others, 0, None, len(others) // 40 + 1)):
        return markers | fillers
    return markers - {code for code in ("NA", "NAN", "na", "nan") if _is_code_among(code, others)}


def _is_code_among(code: str, others: list[str]) -> bool:
    """Whether the marker has the shape of the column's other values, as NA has beside EU and OC."""
    if code == "NA" and not words("regions").isdisjoint(others):
        return True
    same_case = [cell for cell in others if cell.isalpha() and (cell.isupper() if code.isupper() else cell.islower())]
    alike = [cell for cell in same_case if len(cell) == len(code) and flag_value(cell) is None]
    if code.islower():  # "cat" and "dog" are short too, so lower case needs more proof
        return len(alike) >= _WORDLIKE_CODES and len(alike) == len(others)
    return len(same_case) >= 0.9 * len(others) and 2 * len(alike) > len(others)
