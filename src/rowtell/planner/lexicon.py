"""What the corpus has shown about words: which may stand for, or be added to, a header's, and in what frames."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from rowtell.english import is_plural
from rowtell.planner.column import Column
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import DATA

LEXICON = DATA / "lexicon.json"
NAME, UNIT = "<name>", "<unit>"
_LONGEST_AFFIX = 2


@dataclass(frozen=True)
class Lexicon:
    """Words are held as stems. Each key starts with a column's family of kinds."""

    stands_for: dict[str, list[str]]
    """A header word, and the words or slot signatures that have taken its place."""
    licenses: dict[str, list[str]]
    """A header word, and the words that have been added beside it."""
    flag_verbs: dict[str, list[str]]
    """The last word of a flag's header, and how its phrases have started: "is", "is a", "has"."""
    counted: list[str]
    """Words that have followed a count with no plural ending: "staff"."""
    divisors: list[str]
    """Words that have followed "per"."""
    short_in: dict[str, list[str]]
    """A header word of a few letters, and the nouns of the tables that have spelled it out: "w" for a team."""
    shapes: dict[str, dict[str, int]]
    """A whole header or its main word, and how usual each shape is among its phrases, from 1 to 3."""
    verbs: list[str]
    verb_nouns: dict[str, list[str]]
    """A verb that few kinds of row have had without their header saying it, and those rows' nouns."""
    nouns: list[str]
    """The last word of each noun that a row has had."""
    subjects: dict[str, float]
    """A whole header, and how often it has named the rows of its tables."""
    known: dict[str, str]
    """A whole header, and the phrase that most tables gave it."""
    frames: dict[str, str]
    """A header's pattern, and the frame that most of its phrases have: "was <name> on {}"."""


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(**json.loads(LEXICON.read_bytes()))


def family(column: Column) -> str:
    return {"amount": "number", "code": "text", "index": "text", "timestamp": "time", "period": "year"}.get(
        column.kind, column.kind
    )


def known_key(column: Column) -> str:
    return f"{column.kind}: {column.header.name.lower()} [{column.header.unit or ''}]"


def frame_keys(column: Column) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each run of the header's words that a frame could hold, with its key by last word and its key by shape."""
    words, unit = column.header.words, column.header.unit
    kind = family(column) if column.kind != "number" or unit or not column.is_whole else "count"
    unit_shape = "" if not unit else "%" if unit == "%" else "$" if unit in "$£€" else "unit"
    for start in range(min(_LONGEST_AFFIX, len(words) - 1) + 1):
        for end in range(len(words), max(start, len(words) - _LONGEST_AFFIX - 1), -1):
            pattern = " ".join([*words[:start], "*", *words[end:]]).lower()
            last = words[end - 1].lower()
            shape = (
                "plural"
                if is_plural(last)
                else "-ed"
                if re.search("[^e]ed$", last)
                else "digit"
                if last[-1].isdigit()
                else "word"
            )
            size = "long" if end - start > 4 or not all(word[0].isalnum() for word in words[start:end]) else "short"
            prefix = f"{kind} {unit_shape}: {pattern}"
            yield joined(words[start:end]), (f"{prefix} = {last} {size}", f"{prefix} ~ {shape} {size}")


def flag_verb(terms: list[str]) -> str:
    first = {"was": "is", "had": "has"}.get(terms[0], terms[0])
    return "is a" if first == "is" and terms[1:2] in (["a"], ["an"], ["the"]) else first
