"""Mend a draft in which one sentence fails, with a sentence that the examples use word for word.

A few dozen examples cannot show a model every pattern of blanks, and it then writes "Made in" with no country to name.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowtell.style.check import fault
from rowtell.style.draft import Draft, decode, draft_tokens, encode, joined, sentences
from rowtell.style.row import Row, Slot
from rowtell.style.ties import phrases
from rowtell.style.writing_style import WritingStyle


@dataclass(frozen=True)
class Stock:
    """The sentences that two or more examples share, as the model would write them, the commonest first."""

    openings: tuple[str, ...] = ()
    others: tuple[str, ...] = ()


def stock_of(drafts: Sequence[tuple[Row, Draft]], signs: str) -> Stock:
    counts = Counter(
        (place == 0, encode(sentence, row, signs))
        for row, draft in dict.fromkeys(drafts)
        for place, sentence in enumerate(sentences(draft))
        if not any(isinstance(piece, Slot) and piece.end for piece in sentence)
    )
    shared = [sentence for sentence, count in counts.most_common() if count > 1]
    return Stock(*(tuple(text for opens, text in shared if opens == wanted) for wanted in (True, False)))


def mended(draft: Draft, row: Row, style: WritingStyle, stock: Stock, signs: str) -> Draft | None:
    """Each failing sentence gives way to the stock sentence that states the most of what is left to say."""
    parts = [part if _passes(part, row, style) else None for part in sentences(draft)]
    for place, part in enumerate(parts):
        if part is None:
            said = {column for other in parts if other for column in _stated(other, style)}
            drafts = (decode(text, row, signs) for text in (stock.others if place else stock.openings))
            fitting = [new for new in drafts if _passes(new, row, style) and said.isdisjoint(_stated(new, style))]
            best = max(fitting, key=lambda new: len(_stated(new, style)), default=None)
            if best is None or not _stated(best, style):
                return None
            parts[place] = (" ", *best) if place else best
    whole = joined(filter(None, parts))
    return None if fault(whole, row, style) else whole


def _passes(sentence: Draft, row: Row, style: WritingStyle) -> bool:
    return fault(sentence, row, style, whole=False) is None


def _stated(sentence: Draft, style: WritingStyle) -> set[int]:
    found = list(draft_tokens(sentence))
    ties = (style.ties[phrase] for phrase in phrases(found) if phrase in style.ties)
    return {token.column for token in found if token.column is not None} | {tie.column for tie in ties if tie.is_answer}
