"""AlignNet's idea for a pretrained model: show it the training sentence whose table lines up best with the row."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rowtell.cells import is_number
from rowtell.slots.draft import Draft, encode
from rowtell.slots.row import Row, Slot, spaced

_SHORTLIST = 4


class Library:
    def __init__(self, examples: Sequence[tuple[Row, Draft]]) -> None:
        self.examples = examples
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, (row, _) in enumerate(examples):
            for feature in _features(row):
                self._holders[feature].append(index)
        self._sizes = [math.sqrt(sum(map(self._weight, _features(row)))) or 1.0 for row, _ in examples]

    def hint(self, row: Row) -> str:
        """That sentence, with this row's markers in its slots. A training row is never shown its own."""
        shared: Counter[int] = Counter()
        for feature in _features(row):
            weight = self._weight(feature)
            for index in self._holders.get(feature, ()):
                shared[index] += weight / self._sizes[index]  # type: ignore[assignment]
        near = [index for index, _ in shared.most_common(_SHORTLIST + 1) if self.examples[index][0] != row]
        aligned = [(*_alignment(self.examples[index][0], row), index) for index in near or [0]]
        _, partners, index = max(aligned, key=lambda found: found[0] + shared[found[2]])
        draft = (
            piece if isinstance(piece, str) else Slot(partners[piece.column]) if piece.column in partners else "_"
            for piece in self.examples[index][1]
        )
        return encode(tuple(draft), row)

    def _weight(self, feature: str) -> float:
        return math.log((len(self.examples) + 1) / (len(self._holders.get(feature, ())) + 1))


def _features(row: Row) -> list[str]:
    captions = [f"{header}={cell}" for header, cell in zip(row.headers[:2], row.cells, strict=False) if cell]
    return sorted({*row.header_words, *(f"={header}" for header in row.headers), *captions})


def _alignment(known: Row, row: Row) -> tuple[float, dict[int, int]]:
    """The best one-to-one match of columns by the Hungarian method: its mean likeness, and each column's partner."""
    from scipy.optimize import linear_sum_assignment

    theirs, ours = ([slot.column for slot in side.slots.values() if not slot.end] for side in (known, row))
    if not theirs or not ours:
        return 0.0, {}
    likeness = [[_likeness(known, a, row, b) for b in ours] for a in theirs]
    pairs = [(a, b) for a, b in zip(*linear_sum_assignment(likeness, maximize=True), strict=True) if likeness[a][b] > 0]
    return sum(likeness[a][b] for a, b in pairs) / max(len(theirs), len(ours)), {theirs[a]: ours[b] for a, b in pairs}


def _likeness(known: Row, theirs: int, row: Row, ours: int) -> float:
    a, b = set(spaced(known.headers[theirs]).split()), set(spaced(row.headers[ours]).split())
    x, y = known.cells[theirs], row.cells[ours]
    same_kind = is_number(x) == is_number(y)
    return len(a & b) / max(1, len(a | b)) + (0.3 if same_kind else -0.3) + 0.1 * (theirs == ours)
