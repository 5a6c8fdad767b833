"""A draft: wording with slots in it. This turns one into the text that the model writes, and back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rowtell.style.row import MARKER, Row, Slot, escaped
from rowtell.style.words import SIGN_MARKERS, TOKEN, starts_sentence

Draft = tuple[str | Slot, ...]

UNKNOWN = Slot(-1)
"""What the model wrote where the row has no such cell."""
GLUE = "•"
"""Stands where a marker touches the text beside it, as in £25 or 3kg: a marker is one token only after a space."""


def encode(draft: Draft, row: Row, signs: str = "") -> str:
    """`signs` are characters that the model cannot write, such as ×. Each gets a marker of its own."""
    markers: dict[str | Slot, str] = {slot: marker for marker, slot in row.slots.items()}
    markers.update(zip(signs, SIGN_MARKERS, strict=False))
    text, after_marker = "", False
    for piece in draft:
        for part in filter(
            None, re.split(f"([{re.escape(signs)}])", piece) if signs and isinstance(piece, str) else [piece]
        ):
            if isinstance(part, Slot) or part in markers:
                text += f" {GLUE} {markers[part]}" if text[-1:].strip() else markers[part]
            else:
                text += (f" {GLUE} " if after_marker and part[0].isalnum() else "") + escaped(part).replace(GLUE, "-")
            after_marker = part in markers
    return text.strip()


def decode(text: str, row: Row, signs: str = "") -> Draft:
    sign_of = dict(zip(SIGN_MARKERS, signs, strict=False))
    first, *rest = MARKER.split(re.sub(f" ?{GLUE} ?", "", text.strip()))
    pieces: list[str | Slot] = []
    wording = first
    for marker, following in zip(rest[::2], rest[1::2], strict=True):
        if marker in sign_of:
            wording += sign_of[marker] + following
        else:
            pieces += [wording, row.slots.get(marker, UNKNOWN)]
            wording = following
    return (*pieces, wording)


@dataclass(frozen=True, slots=True)
class DraftToken:
    text: str
    """A word of the wording in lower case, or "{3}" for a slot of column 3."""
    column: int | None = None
    is_name: bool = False
    """Whether it has a capital that the start of a sentence does not explain."""


def draft_tokens(draft: Draft) -> Iterator[DraftToken]:
    before = ""
    for piece in draft:
        if isinstance(piece, Slot):
            yield DraftToken(f"{{{piece.column}}}", piece.column)
            before += "cell"
            continue
        for match in TOKEN.finditer(piece):
            word = match[0]
            has_capital = word != word.lower() and word != "I"
            is_name = has_capital and not starts_sentence(before + piece[: match.start()])
            yield DraftToken("a" if word.lower() == "an" else word.lower(), None, is_name)
        before += piece


def sentences(draft: Draft) -> list[Draft]:
    """Cut a draft after each full stop that a capital or a slot follows. Joined, the parts are the draft again."""
    parts: list[list[str | Slot]] = [[]]
    for index, piece in enumerate(draft):
        if isinstance(piece, Slot):
            parts[-1].append(piece)
            continue
        slot_next = "| $" if index + 1 < len(draft) else ""
        first, *rest = re.split(rf"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:No|St|Dr|Mr|Ms)\.)(?= [A-Z]{slot_next})", piece)
        parts[-1].append(first)
        parts += [[start] for start in rest]
    return [tuple(part) for part in parts]


def joined(parts: Iterable[Draft]) -> Draft:
    pieces: list[str | Slot] = []
    for piece in (piece for part in parts for piece in part):
        if isinstance(piece, str) and pieces and isinstance(last := pieces[-1], str):
            pieces[-1] = last + piece
        else:
            pieces.append(piece)
    return tuple(pieces)
