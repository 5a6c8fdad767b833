"""The sentences of some examples as templates, with those set aside that would not be true of every row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rowtell.cells import flag_value
from rowtell.plans.template import escape, reference
from rowtell.style.check import outside_value
from rowtell.style.columns import borrowed
from rowtell.style.draft import Draft, draft_tokens, sentences
from rowtell.style.finding import Written
from rowtell.style.row import Row, Slot
from rowtell.style.ties import Tie, echoes, flag_columns, phrases
from rowtell.style.words import is_content
from rowtell.style.writing_style import WritingStyle

_CLAUSE_START = re.compile(r"(?=[,;] | and | but )")


@dataclass
class Pattern:
    """One wording of a sentence, and the rows that were given it."""

    template: str
    columns: tuple[int, ...]
    is_opening: bool
    words: frozenset[str]
    """The content words of the wording, less those of the headers."""
    flags: frozenset[int] = frozenset()
    """The yes/no columns that the wording states for one answer only."""
    outside: str | None = None
    """A number or name in the wording."""
    rows: list[Row] = field(default_factory=list)
    places: list[int] = field(default_factory=list)


def patterns(examples: Sequence[Written], style: WritingStyle) -> tuple[list[Pattern], set[int]]:
    """The templates that suit any row, and all the columns that the examples state."""
    flags = flag_columns([example.row for example in examples])
    found: dict[tuple[str, bool], Pattern] = {}
    stated = {mention.slot.column for example in examples for mention in example.mentions}
    for example in examples:
        for place, draft in enumerate(sentences(example.draft())):
            stated |= _implied(draft, example.row, style, flags) | _parts(draft, example.row, style)
            for version in dict.fromkeys([draft, _without_flags(draft, example.row, style, flags)]):
                if pattern := _pattern(version, example.row, style, flags, is_opening=place == 0):
                    pattern = found.setdefault((pattern.template, pattern.is_opening), pattern)
                    pattern.rows.append(example.row)
                    pattern.places.append(place)
    general = [pattern for pattern in found.values() if not pattern.flags]
    return [*general, *_choices([pattern for pattern in found.values() if len(pattern.flags) == 1])], stated


def _pattern(draft: Draft, row: Row, style: WritingStyle, flags: Sequence[int], is_opening: bool) -> Pattern | None:
    found = list(draft_tokens(draft))
    implied = _implied(draft, row, style, flags)
    if not found or _parts(draft, row, style) or not implied <= set(flags):
        return None
    text = "".join(escape(piece) if isinstance(piece, str) else reference(row.headers[piece.column]) for piece in draft)
    columns = tuple(dict.fromkeys(token.column for token in found if token.column is not None))
    template = re.sub(r"\b([Aa])n (?=\{)", r"\1 ", text.strip())
    words = frozenset(token.text for token in found if is_content(token.text)) - row.header_words
    return Pattern(template, columns, is_opening, words, frozenset(implied), outside_value(found, row, style))


def _parts(draft: Draft, row: Row, style: WritingStyle) -> set[int]:
    """The columns that the wording holds a part of, such as the 3 of "3 out of 5". It must not go to every row."""
    shared = style.words | {pair.split()[-1] for pair in style.constants}
    return {column for word, column in borrowed(draft, row).items() if word not in shared}


def _implied(draft: Draft, row: Row, style: WritingStyle, flags: Sequence[int]) -> set[int]:
    """The columns whose values the wording depends on: by the examples' evidence, or by sharing a flag's words."""
    found = list(draft_tokens(draft))
    quoted = {token.column for token in found}
    ties = (style.ties[phrase] for phrase in phrases(found) if phrase in style.ties)
    tied = {tie.column for tie in ties if tie != Tie(tie.column) or tie.column not in quoted}
    words = [token.text for token in found]
    return tied | {column for column in flags if column not in quoted and echoes(words, row.headers[column])}


def _without_flags(draft: Draft, row: Row, style: WritingStyle, flags: Sequence[int]) -> Draft:
    """The sentence without a last clause that states a flag, for when the examples show only one answer."""
    *start, ending = draft
    if not isinstance(ending, str):
        return draft
    kept, *clauses = _CLAUSE_START.split(ending)
    while clauses and not _implied((clauses[0],), row, style, flags):
        kept += clauses.pop(0)
    return (*start, f"{kept.rstrip(',')}.") if clauses and any(isinstance(p, Slot) for p in start) else draft


def _choices(flagged: Sequence[Pattern]) -> Iterator[Pattern]:
    """Join a wording for yes and one for no, where they differ in words alone."""

    def answers(pattern: Pattern) -> set[bool | None]:
        return {flag_value(row.cells[min(pattern.flags)]) for row in pattern.rows}

    for yes in (pattern for pattern in flagged if answers(pattern) == {True}):
        for no in (pattern for pattern in flagged if answers(pattern) == {False}):
            if (yes.flags, yes.is_opening) != (no.flags, no.is_opening):
                continue
            flag = min(yes.flags)
            if template := _joined(yes.template, no.template, yes.rows[0].headers[flag]):
                rows, places, outside = yes.rows + no.rows, yes.places + no.places, yes.outside or no.outside
                columns, words = (*yes.columns, flag), yes.words | no.words
                yield Pattern(template, columns, yes.is_opening, words, frozenset(), outside, rows, places)


def _joined(yes: str, no: str, flag: str) -> str | None:
    one, other = (re.findall(r"\{(?:\\.|[^}\\])*\}|\\.|\w+|.", template) for template in (yes, no))
    start, end = "", ""
    while one and other and one[0] == other[0]:
        start, one, other = start + one[0], one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        end, one, other = one[-1] + end, one[:-1], other[:-1]
    sides = "".join(one), "".join(other)
    if not all(sides) and (
        word := re.match(r" ?\w+", end)
    ):  # "{Open?open|not open}" reads better than "{Open?|not }open"
        sides, end = (sides[0] + word[0], sides[1] + word[0]), end[word.end() :]
    return None if re.search("[{?]", "".join(sides)) else f"{start}{{{escape(flag)}?{sides[0]}|{sides[1]}}}{end}"
