"""Whether a draft says only what its row holds."""

from collections import Counter
from itertools import pairwise
from typing import Literal

from rowtell.cells import flag_value
from rowtell.style.draft import UNKNOWN, Draft, DraftToken, draft_tokens
from rowtell.style.row import Row
from rowtell.style.ties import phrases
from rowtell.style.words import is_content, is_quantity
from rowtell.style.writing_style import WritingStyle, answers, part_keys, trigrams

Fault = Literal[
    "unknown slot",
    "repeated slot",
    "no cell",
    "number",
    "name",
    "word",
    "relation",
    "untrue wording",
    "untaught answer",
]

_UNWRITABLE = "⁇"
_STEM = 5


def fault(draft: Draft, row: Row, style: WritingStyle, whole: bool = True) -> Fault | None:
    """Why the draft cannot be trusted, or None if it can. One sentence of several need not hold a cell."""
    if UNKNOWN in draft:
        return "unknown slot"
    found = list(draft_tokens(draft))
    uses = Counter(token.column for token in found if token.column is not None)
    if any(count > 1 + (column in style.repeated) for column, count in uses.items()):
        return "repeated slot"
    if stranger := outside_value(found, row, style):
        return "number" if is_quantity(stranger) else "name"
    words = [token.text for token in found if token.column is None and is_content(token.text)]
    if whole and not uses and (style.columns or row.cell_words.isdisjoint(words)):
        return "no cell"
    if DraftToken(_UNWRITABLE) in found or not all(is_quantity(word) or _is_known(word, row, style) for word in words):
        return "word"
    if not style.columns:
        return None
    if not all(_may_meet(left, right, style) for left, right in pairwise(found)):
        return "relation"
    if not all(_may_follow(context, sequel, style) for context, sequel in trigrams(found)):
        return "relation"
    if not all(style.ties[phrase].holds(row) for phrase in phrases(found) if phrase in style.ties):
        return "untrue wording"
    odd = (row.cells[tie.column] for tie in style.ties.values() if tie.is_answer)
    is_taught = style.untaught.isdisjoint(answers(row)) and not any(cell and flag_value(cell) is None for cell in odd)
    return None if is_taught else "untaught answer"


def outside_value(found: list[DraftToken], row: Row, style: WritingStyle) -> str | None:
    """The first number or name that is neither in the row nor a constant of the style."""
    for before, token in pairwise([DraftToken(""), *found]):
        word = token.text
        is_value = token.is_name or is_quantity(word)
        is_wording = word in row.header_words or f"{before.text} {word}" in style.constants
        if is_value and not is_wording and not _is_part(word, row, style):
            return word
    return None


def _is_part(word: str, row: Row, style: WritingStyle) -> bool:
    return not style.parts.isdisjoint(part_keys(word, row)) if style.columns else word in row.cell_words


def _is_known(word: str, row: Row, style: WritingStyle) -> bool:
    """In lower-case text this is what catches a name. In any text it catches a claim that only one example made."""
    if word in style.words or word in row.header_words or _is_part(word, row, style):
        return True
    return not style.columns and any(word.startswith(header[:_STEM]) for header in row.header_words if len(header) > 3)


def _may_meet(left: DraftToken, right: DraftToken, style: WritingStyle) -> bool:
    """Slots keep a value right, but not its relation: "weighs {price} kg" is stopped here."""
    if (left.column is None) == (right.column is None):
        return True
    word = left.text if left.column is None else right.text
    is_neutral = word in ",.;:!?()" or (word[0].isalpha() and not is_content(word))
    return is_neutral or f"{left.text} {right.text}" in style.neighbours


def _may_follow(context: str, sequel: str, style: WritingStyle) -> bool:
    """With no country to name, a model goes on "made in the dishwasher". After a slot or a stop, much may follow."""
    return not context[-1].isalpha() or sequel in style.sequels.get(context, [sequel])
