"""Phrases borrowed from known columns: the same header in the corpus, or one of the same pattern."""

import re
from collections.abc import Iterator

from rowtell.english import article, is_past, names_several
from rowtell.planner.column import Column
from rowtell.planner.lexicon import NAME, UNIT, Lexicon, frame_keys
from rowtell.planner.plain import names_a_thing
from rowtell.plans.template import escape


def aligned_phrases(column: Column, lexicon: Lexicon) -> Iterator[str]:
    """Nearest first. None has been checked."""
    runs = list(frame_keys(column))
    # A frame that spells out part of the header, as "number of *" does, is nearer than one that holds it all.
    runs = [*runs[1:], runs[0]]
    for specific in (0, 1):
        for name, keys in runs:
            frame = lexicon.frames.get(keys[specific], "")
            needs_noun = re.search(rf"^has (?:a |the )?{NAME}", frame)
            # By shape alone, a plural may be taken for a verb, or an unknown word for a participle.
            is_guess = specific == 1 and (frame.startswith(NAME) or (frame.startswith("was") and not is_past(name)))
            if frame and not is_guess and (not needs_noun or specific == 0 or names_a_thing(name)):
                yield filled_frame(frame, name, column.header.unit or "")


def filled_frame(frame: str, name: str, unit: str) -> str:
    has_article = not (names_several(name) and f"a {NAME} of" in frame)
    frame = re.sub(rf"\ba {NAME}", f"{article(name)} {NAME}" if has_article else NAME, frame)
    return re.sub(f"{NAME}|{UNIT}", lambda hole: escape(name if hole.group() == NAME else unit), frame)
