"""Phrases borrowed from known columns: the same header in the corpus, or one of the same pattern."""

import re
from collections.abc import Iterator

from rowtell.english import article, names_several
from rowtell.planning.column import Column
from rowtell.planning.lexicon import NAME, UNIT, Lexicon, frame_keys, known_key
from rowtell.planning.plain import names_a_thing
from rowtell.plans.template import escape


def aligned_phrases(column: Column, lexicon: Lexicon) -> Iterator[str]:
    """Nearest first. None has been checked."""
    if phrase := lexicon.known.get(known_key(column)):
        yield phrase
    if column.header.is_question:
        return
    runs = list(frame_keys(column))
    # A frame that spells out part of the header, as "number of *" does, is nearer than one that holds it all.
    runs = [*runs[1:], runs[0]]
    for specific in (0, 1):
        for name, keys in runs:
            frame = lexicon.frames.get(keys[specific], "")
            needs_noun = re.search(rf"^has (?:a |the )?{NAME}", frame)
            is_guess = specific == 1 and frame.startswith(("is <", "was <name> in")) and column.kind == "text"
            if frame and not is_guess and (not needs_noun or specific == 0 or names_a_thing(name)):
                yield _filled(frame, name, column.header.unit or "")


def _filled(frame: str, name: str, unit: str) -> str:
    has_article = not (names_several(name) and f"a {NAME} of" in frame)
    frame = re.sub(rf"\ba {NAME}", f"{article(name)} {NAME}" if has_article else NAME, frame)
    return re.sub(f"{NAME}|{UNIT}", lambda hole: escape(name if hole.group() == NAME else unit), frame)
