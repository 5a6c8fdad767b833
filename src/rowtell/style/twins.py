"""Settle which column an example quotes, where two of its row's cells are equal, as Price and Was can be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowtell.style.finding import Mention, Written
from rowtell.style.row import Row
from rowtell.style.ties import echoes
from rowtell.style.words import tokens


@dataclass(frozen=True)
class Settled(Written):
    unclear: frozenset[int] = frozenset()
    """The columns that it may quote only by chance. A plan that guessed would give other rows a wrong value."""


def settled(examples: Sequence[Written], whole_rows: Sequence[Row], sample: Sequence[Row]) -> list[Settled]:
    """`whole_rows` and `sample` have every column of the table, where the examples' rows may have fewer."""
    headers, everything = examples[0].row.headers, whole_rows[0].headers

    def twins(mention: Mention, row: Row) -> list[str]:
        own = everything.index(headers[mention.slot.column])
        equal = (at for at, cell in enumerate(row.cells) if cell.lower() == row.cells[own].lower())
        return [everything[at] for at in equal if at == own or any(r.cells[at] != r.cells[own] for r in sample)]

    clear: Counter[tuple[str, str]] = Counter()
    for example, row in zip(examples, whole_rows, strict=True):
        for mention in example.mentions:
            if len(names := twins(mention, row)) == 1:
                clear.update((names[0], word) for word in ("", *_neighbours(example, mention)))
    found = []
    for example, row in zip(examples, whole_rows, strict=True):
        mentions, unclear = [], set()
        for mention in example.mentions:
            near = _neighbours(example, mention)
            merits = {
                name: (
                    sum(clear[name, word] for word in near),
                    echoes(tokens(" ".join(near)), name),
                    bool(clear[name, ""]),
                )
                for name in twins(mention, row)
            }
            best = [name for name, merit in merits.items() if merit == max(merits.values())]
            if len(best) == 1 and best[0] in headers:
                mention = replace(mention, slot=replace(mention.slot, column=headers.index(best[0])))
            else:
                unclear.add(mention.slot.column)
            mentions.append(mention)
        found.append(Settled(example.row, example.sentence, tuple(mentions), frozenset(unclear)))
    return found


def _neighbours(example: Written, mention: Mention) -> list[str]:
    """The word before the cell, past any sign such as $, and the word straight after it."""
    before = [word for word in tokens(example.sentence[: mention.start]) if word.isalpha()][-1:]
    return [f"{word} _" for word in before] + [f"_ {mention.after}"] * mention.after.isalpha()
