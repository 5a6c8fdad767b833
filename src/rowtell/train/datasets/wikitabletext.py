"""WikiTableText (Bao et al. 2018): rows of Wikipedia tables, each with one sentence."""

from pathlib import Path

from rowtell.train.datasets.example import SPLITS, Dataset, Example
from rowtell.train.datasets.lines import damaged, existing, tab_fields

_CAPTION = ["subj_title", "subj_subtitle"]


def read_wikitabletext(folder: Path) -> Dataset:
    train, dev, test = (_examples(existing(folder, f"MSRA_NLC.Table2Text.{split}")) for split in SPLITS)
    return Dataset("wikitabletext", train, dev, test)


def _examples(path: Path) -> list[Example]:
    examples = []
    for line, (_, header, row, sentence) in tab_fields(path, 4):
        attributes, cells = ([_spaced(item) for item in field.split("_||_")] for field in (header, row))
        if len(attributes) != len(cells) or attributes[:2] != _CAPTION:
            raise damaged(path, line, "does not hold a caption and one cell for each header")
        examples.append(Example(tuple(attributes[2:]), tuple(cells[2:]), (_spaced(sentence),), tuple(cells[:2]), True))
    return examples


def _spaced(text: str) -> str:
    return " ".join(text.replace("_$$_", " ").split())
