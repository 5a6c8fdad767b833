"""Find a row's cells in a sentence that was written about it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowtell.cells import flag_value
from rowtell.style.draft import Draft
from rowtell.style.restating import AS_IS, FORMS, restated
from rowtell.style.row import Row, Slot, spaced
from rowtell.style.words import FUNCTION_WORDS, TOKEN, is_quantity, starts_sentence, tokens


@dataclass(frozen=True)
class Mention:
    """`sentence[start:end]` states this slot."""

    start: int
    end: int
    slot: Slot
    forms: tuple[str, ...]
    """Each form that gives just that text."""
    before: str
    after: str
    """The tokens on either side, or "" at an end of the sentence."""


@dataclass(frozen=True)
class Written:
    """A row, a sentence about it, and the cells in that sentence from left to right."""

    row: Row
    sentence: str
    mentions: tuple[Mention, ...]

    def pieces(self) -> Iterator[str | Mention]:
        """Wording and mentions in turn, with wording, perhaps empty, at both ends."""
        done = 0
        for mention in self.mentions:
            yield self.sentence[done : mention.start]
            yield mention
            done = mention.end
        yield self.sentence[done:]

    def draft(self) -> Draft:
        return tuple(piece if isinstance(piece, str) else piece.slot for piece in self.pieces())


def find_cells(row: Row, sentence: str) -> Written:
    """Find the cells as they are, in any case. For examples that each come from another table."""
    return Written(row, sentence, _chosen(row, sentence, _candidates(row, sentence, (AS_IS,)), Counter()))


def find_cells_together(examples: Sequence[tuple[Row, str]]) -> list[Written]:
    """Find the cells in examples from one table, where the clear cases settle the doubtful ones.

    With 40 in two columns, or a rating of 5 "out of 5", the words around a value in other examples show which is meant.
    """
    found = [_candidates(row, sentence, FORMS) for row, sentence in examples]
    habits: Counter[tuple[int, str]] = Counter()
    wording: Counter[tuple[str, ...]] = Counter()
    for (_, sentence), mentions in zip(examples, found, strict=True):
        words = ["", *tokens(sentence), ""]
        wording.update(zip(words, words[1:], words[2:], strict=False))
        wording.subtract({_trigram(sentence, mention) for mention in mentions})
        for mention in mentions:
            if not any(other is not mention and _rivals(mention, other) for other in mentions):
                habits.update(_sides(mention))
    written = []
    for (row, sentence), mentions in zip(examples, found, strict=True):
        # Where other rows use the same three words with no such cell, the match is chance.
        meant = [m for m in mentions if wording[_trigram(sentence, m)] <= max(1, min(habits[s] for s in _sides(m)))]
        written.append(Written(row, sentence, _chosen(row, sentence, meant, habits)))
    return written


def _candidates(row: Row, sentence: str, forms: Sequence[str]) -> list[Mention]:
    matches = list(TOKEN.finditer(sentence))
    words = [match[0].lower() for match in matches]
    mentions = []
    for slot in row.slots.values():
        cell = row.text(slot)
        if not re.search(r"\w", cell) or (flag_value(cell) is not None and not cell[0].isdigit()):
            continue
        texts = {form: restated(cell, form) for form in forms}
        for wanted in dict.fromkeys(tuple(tokens(text)) for text in texts.values()):
            for first in (at for at, word in enumerate(words) if word == wanted[0]):
                stop = first + len(wanted)
                if tuple(words[first:stop]) != wanted:
                    continue
                start, end = matches[first].start(), matches[stop - 1].end()
                text, opening = sentence[start:end], starts_sentence(sentence[:start])
                after = words[stop] if stop < len(words) else ""
                if _is_chance(cell, text, opening, sentence[end:]):
                    continue
                fitting = (form for form, own in texts.items() if text in (own, opening and own[0].upper() + own[1:]))
                mentions.append(Mention(start, end, slot, tuple(fitting), words[first - 1] if first else "", after))
    return mentions


def _is_chance(cell: str, text: str, opening: bool, rest: str) -> bool:
    if text.lower() in FUNCTION_WORDS:  # the grade A or the state IN, but not the words "a" and "in"
        return opening or text != cell or text.islower()
    return text[-1].isdigit() and re.match(r"(?:st|nd|rd|th)\b", rest) is not None


def _chosen(row: Row, sentence: str, mentions: list[Mention], habits: Counter[tuple[int, str]]) -> tuple[Mention, ...]:
    def merit(mention: Mention) -> tuple[int, int, bool, bool]:
        near = tokens(sentence[: mention.start])[-3:] + tokens(sentence[mention.end :])[:2]
        named = any(
            word[:4] == other[:4] for word in tokens(spaced(row.headers[mention.slot.column])) for other in near
        )
        return mention.end - mention.start, sum(habits[side] for side in _sides(mention)), named, not mention.slot.end

    ranked = sorted(mentions, key=merit, reverse=True)
    chosen: list[Mention] = []
    for mention in ranked:
        if not any(_rivals(mention, other) for other in chosen):
            chosen.append(mention)
    # A name that comes again is the same name, but a number that comes again is seldom the same fact.
    for mention in ranked:
        is_number = all(is_quantity(word) for word in tokens(sentence[mention.start : mention.end]))
        if not is_number and not any(_overlap(mention, other) for other in chosen):
            chosen.append(mention)
    return tuple(sorted(chosen, key=lambda mention: mention.start))


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _rivals(one: Mention, other: Mention) -> bool:
    return _overlap(one, other) or one.slot.column == other.slot.column


def _sides(mention: Mention) -> list[tuple[int, str]]:
    return [(mention.slot.column, f"{mention.before} _"), (mention.slot.column, f"_ {mention.after}")]


def _trigram(sentence: str, mention: Mention) -> tuple[str, ...]:
    return mention.before, sentence[mention.start : mention.end].lower(), mention.after
