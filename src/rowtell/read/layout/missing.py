"""Which texts mean a missing cell in each column."""

from collections.abc import Sequence

from rowtell.cells import flag_value
from rowtell.read.layout.kinds import cell_kind
from rowtell.read.notes import add_note, listed
from rowtell.read.words import WORDS, is_listed

_WORDLIKE = frozenset({"NA", "NAN", "na", "nan"})
_WORDLIKE_CODES = 5


def missing_markers(
    names: Sequence[str], columns: Sequence[Sequence[str]], notes: list[str]
) -> tuple[frozenset[str], ...]:
    """The markers for each column, given tidy cells from it."""
    markers, fillers = WORDS["missing"], WORDS["missing_among_numbers"]
    held = [_WORDLIKE.intersection(column) for column in columns]
    found, doubtful = [], []
    for name, column, own in zip(names, columns, held, strict=True):
        others = sorted(set(column) - markers - fillers - {""})
        if all(cell_kind(cell) in ("number", "moment") for cell in others[:: len(others) // 40 + 1]):
            found.append(markers | fillers if others else markers)
            continue
        values = {code for code in _WORDLIKE if _is_code_among(code, others)}
        # Where other columns have it too, it is the file's own way to mark a gap.
        if is_listed(name, "region_heads", "people") and sum("NA" in one for one in held) <= 1:
            values |= {"NA"} if "NA" in own or not any(held) else set()
        found.append(markers - values)
        doubtful += [name] * ("NA" in own - values)
    if doubtful:
        add_note(notes, f"Read 'NA' as a missing cell in {listed(doubtful, 4)}. To keep it, use --missing ''.")
    return tuple(found)


def _is_code_among(code: str, others: list[str]) -> bool:
    """Whether the marker has the shape of the column's other values, as NA has beside EU and OC."""
    if code == "NA" and not WORDS["regions"].isdisjoint(others):
        return True
    same_case = [cell for cell in others if cell.isalpha() and (cell.isupper() if code.isupper() else cell.islower())]
    alike = [cell for cell in same_case if len(cell) == len(code)]
    if all(flag_value(cell) is not None for cell in others):
        return False
    if code.islower():  # "cat" and "dog" are short too, so lower case needs more proof
        return len(alike) >= _WORDLIKE_CODES and len(alike) == len(others)
    return len(same_case) >= 0.9 * len(others) and 2 * len(alike) > len(others)
