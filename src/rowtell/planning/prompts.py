"""What the phrase model reads and writes. Training and planning both use this."""

import re
import unicodedata
from collections.abc import Sequence

from rowtell.planning.column import Column
from rowtell.plans.template import escape

# One ordinary token of T5's vocabulary. Its <extra_id_N> tokens are too alike to be told apart with frozen embeddings.
SLOT = "•"
NO_SUBJECT = "none"

_NEIGHBOURS = 4
_TABLE_COLUMNS = 16
_VALUE_LENGTH = 28
_NAME_LENGTH = 160


def phrase_prompt(noun: str, columns: Sequence[Column], position: int) -> str:
    column = columns[position]
    header = column.header
    nearest = sorted(
        range(max(0, position - 4), min(len(columns), position + 5)), key=lambda other: abs(other - position)
    )
    neighbours = ", ".join(_clean(columns[other].header.name, 24) for other in sorted(nearest[1 : _NEIGHBOURS + 1]))
    name = _clean(header.text if header.is_question else header.name, _NAME_LENGTH)
    unit = f" | unit: {_clean(header.unit, 24)}" if header.unit else ""
    values = "; ".join(_clean(value, _VALUE_LENGTH) for value in column.values[:2])
    return f"{_clean(noun, 30)} | {column.kind}: {name}{unit} | values: {values} | beside: {neighbours}"


def phrase_target(phrase: str) -> str:
    return phrase.replace("{}", SLOT).replace("|", " | ")


def phrase_from(output: str, column: Column) -> str:
    """The model's output as a phrase, with signs such as "m²" put back as the header has them."""
    phrase = "|".join(escape(side.strip()) for side in output.split("|")).replace(SLOT, "{}")
    for word in (*column.header.words, *(column.header.unit or "").split()):
        if (flattened := unicodedata.normalize("NFKC", word)) != word:
            phrase = phrase.replace(flattened, escape(word))
    return phrase


def table_prompt(caption: str | None, columns: Sequence[Column]) -> str:
    shown = "; ".join(
        f"{_clean(column.header.name, 32)} = {_clean(column.values[0], 20)}"
        if column.values and column.kind not in ("number", "amount", "flag")
        else _clean(column.header.name, 32)
        for column in _shown_columns(columns)
    )
    return f"what is one row? | title: {_clean(caption or '', 100)} | {shown}"


def table_target(noun: str, subject: Sequence[Column]) -> str:
    return f"{noun} | {' + '.join(map(subject_name, subject)) or NO_SUBJECT}"


def subject_name(column: Column) -> str:
    return _clean(column.header.name, 32)


def _shown_columns(columns: Sequence[Column]) -> list[Column]:
    """The first columns, and in a wide table those further on that may name a row."""
    later = [column for column in columns[_TABLE_COLUMNS:] if column.header.has("name") and column.kind == "text"]
    return [column for column in (*columns[:_TABLE_COLUMNS], *later[:4]) if column.kind != "index"]


def _clean(text: str, length: int) -> str:
    """Short, and with nothing that could be taken for a slot or a separator."""
    return re.sub(rf"[{SLOT}|]", " ", text[:length]).strip()
