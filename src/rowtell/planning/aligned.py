"""Phrases borrowed from known columns: the same header in the corpus, or one of the same pattern."""

import re
from collections.abc import Iterator

from rowtell.cells import CURRENCY_SIGNS
from rowtell.english import article, is_past, names_several
from rowtell.planning.column import Column
from rowtell.planning.lexicon import NAME, UNIT, Lexicon, frame_keys, known_key
from rowtell.planning.plain import names_a_thing
from rowtell.planning.splitting import joined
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
            # By shape alone, a plural may be taken for a verb, or an unknown word for a participle.
            is_guess = specific == 1 and (frame.startswith(NAME) or (frame.startswith("was") and not is_past(name)))
            if frame and not is_guess and (not needs_noun or specific == 0 or names_a_thing(name)):
                yield _filled(frame, name, column.header.unit or "")
    yield from _by_form(column)


def _by_form(column: Column) -> Iterator[str]:
    """The corpus's usual frames, for a header too long or too rare to have a pattern of its own."""
    header = column.header
    name, first = escape(header.name), header.words[0].lower()
    rest = escape(joined(header.words[1:]))
    amount = _amount(header.unit)
    if column.kind == "flag":
        if rest and first in ("is", "was", "can"):
            yield f"{first} {rest}|{first} not {rest}"
        elif rest and first == "has" and names_several(rest):
            yield f"has {rest}|does not have {rest}"
    elif column.kind == "number" and header.lower_words[:2] == ("number", "of") and not header.unit:
        yield f"has {{}} {rest.removeprefix('of ')}"
    elif column.kind == "number" and len(header.words) == 3 and header.words[1] == "/" and not header.unit:
        left, _, right = map(escape, header.words)
        yield _filled(f"has a {NAME} of {{}}", f"{left} per {right}", "")
        yield f"has {article(left)} {left}-to-{right} ratio of {{}}"
    elif header.unit == "%" and names_several(name) and " of " in header.text.lower():
        yield f"has {amount} of {name}"
    elif column.kind in ("text", "code") and names_a_thing(name) and not column.is_prose:
        yield f"has the {name} {{}}"
    elif names_a_thing(name):
        yield _filled(f"has a {NAME} of ", header.name, "") + amount
    elif header.unit:
        yield f"has {amount} in {name}" if names_several(name) else f"has a value of {amount} for {name}"


def _amount(unit: str | None) -> str:
    if not unit:
        return "{}"
    sign, _, scale = escape(unit).partition(" ")
    if sign in CURRENCY_SIGNS:
        return f"{sign}{{}} {scale}".strip()
    return "{}%" if unit == "%" else f"{{}} {escape(unit)}"


def _filled(frame: str, name: str, unit: str) -> str:
    has_article = not (names_several(name) and f"a {NAME} of" in frame)
    frame = re.sub(rf"\ba {NAME}", f"{article(name)} {NAME}" if has_article else NAME, frame)
    return re.sub(f"{NAME}|{UNIT}", lambda hole: escape(name if hole.group() == NAME else unit), frame)
