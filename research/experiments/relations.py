"""Measure the check of a row model's relations: `python -m research.experiments.relations --data FOLDER`.

It needs no model. WikiTableText's sentences stand for true texts, and the same with two cells swapped for false ones.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rowtell.row_models.relations import follows_headers
from rowtell.style.finding import find_cells
from rowtell.style.row import CAPTION_HEADERS, Slot
from rowtell.style.slot_filling import fill
from rowtell.style.writer import general_row
from rowtell.style.writing_style import WritingStyle
from rowtell.train.datasets.example import Example
from rowtell.train.datasets.wikitabletext import read_wikitabletext
from rowtell.train.row_model import RowText


def true_and_swapped(example: Example) -> tuple[RowText, RowText] | None:
    """The row's sentence, and the same with its first two cells in each other's place, if it quotes two."""
    row = general_row(example.attributes, example.cells, example.caption)
    draft = find_cells(row, example.sentence).draft()
    slots = [piece for piece in draft if isinstance(piece, Slot) and piece.column >= len(CAPTION_HEADERS)]
    if len(pair := list(dict.fromkeys(replace(slot, end=None) for slot in slots))[:2]) < 2:
        return None
    other = {pair[0].column: pair[1], pair[1].column: pair[0]}
    swapped = tuple(other.get(piece.column, piece) if isinstance(piece, Slot) else piece for piece in draft)
    style = WritingStyle(frozenset())
    return fill(draft, row, style, tokenised=True), fill(swapped, row, style, tokenised=True)


def passing(examples: Sequence[Example]) -> tuple[int, int, int]:
    """How many sentences quote two cells, how many of them pass, and how many pass with the cells swapped."""
    pairs = [(found, example.caption) for example in examples if (found := true_and_swapped(example))]
    true, swapped = (sum(follows_headers(texts[side], caption) for texts, caption in pairs) for side in (0, 1))
    return len(pairs), true, swapped


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that `rowtell data` filled")
    dev = read_wikitabletext(parser.parse_args().data / "wikitabletext").dev
    print("Of {} dev sentences, {} pass as written and {} with two cells swapped.".format(*passing(dev)))
