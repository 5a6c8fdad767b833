"""WikiBio (Lebret et al. 2016): infoboxes with first sentences. Records stay on disk until they are asked for."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from rowtell.errors import TableError
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.lines import damaged, decoded, existing, tab_fields


def read_wikibio(folder: Path) -> Dataset:
    train, dev, test = (Biographies(folder, split) for split in ("train", "valid", "test"))
    return Dataset("wikibio", train, dev, test, word_per_cell=True)


class Biographies(Sequence[Example]):
    """One split: `.box` with `.summary`, or the official `.box`, `.sent` and `.nb`, in a subfolder or not."""

    def __init__(self, folder: Path, split: str) -> None:
        self._boxes = existing(folder, f"{split}.box", f"{split}/{split}.box")
        self._sentences = existing(self._boxes.parent, f"{split}.summary", f"{split}.sent")
        self._box_starts = _line_starts(self._boxes)
        self._sentence_starts = _line_starts(self._sentences)
        if self._sentences.suffix == ".sent":
            firsts = _first_sentences(existing(self._boxes.parent, f"{split}.nb"))
            self._sentence_starts = array(
                "q", (self._sentence_starts[i] for i in firsts if i < len(self._sentence_starts))
            )
        if len(self._box_starts) != len(self._sentence_starts):
            raise TableError(
                f"{self._boxes} has {len(self._box_starts)} infoboxes for {len(self._sentence_starts)} articles. "
                "Fetch the files again."
            )

    def __len__(self) -> int:
        return len(self._box_starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        fields: dict[str, list[str]] = {}
        for item in _line_at(self._boxes, self._box_starts[index]).split("\t"):
            key, _, word = item.partition(":")
            name, _, position = key.rpartition("_")
            if word and word != "<none>":
                fields.setdefault(name if position.isdigit() else key, []).append(word)
        sentence = _line_at(self._sentences, self._sentence_starts[index]).strip()
        attributes = tuple(name.replace("_", " ") for name in fields)
        return Example(attributes, tuple(map(" ".join, fields.values())), (sentence,), tokenised=True)


def _line_starts(path: Path) -> "array[int]":
    with path.open("rb") as file:
        return array("q", accumulate(map(len, file), initial=0))[:-1]


def _first_sentences(path: Path) -> list[int]:
    counts = []
    for line, (count,) in tab_fields(path, 1):
        if not count.strip().isdecimal():
            raise damaged(path, line, "is not a count of sentences")
        counts.append(int(count))
    return list(accumulate(counts, initial=0))[:-1]


def _line_at(path: Path, start: int) -> str:
    with path.open("rb") as file:
        file.seek(start)
        return decoded(file.readline(), path)
