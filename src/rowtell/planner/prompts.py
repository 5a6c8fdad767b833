"""What the phrase model reads and writes. Training and planning both use this."""

import re
import unicodedata
from collections.abc import Sequence

from rowtell.planner.column import Column
from rowtell.plans.template import escape

# One ordinary token of T5's vocabulary. Its <extra_id_N> tokens are too alike to be told apart with frozen embeddings.
SLOT = "•"
NO_SUBJECT = "none"

_TABLE_COLUMNS = 9
_LATER_NAMES = 2
_VALUE_LENGTH = 18
_NAME_LENGTH = 160


def phrase_prompt(noun: str, column: Column) -> str:
    """Short, since both training and planning cost by the token. The kind says most of what a number or date could."""
    header = column.header
    name = _clean(header.text if header.is_question else header.name, _NAME_LENGTH)
    unit = f" in {_clean(header.unit, 24)}" if header.unit else ""
    kind = "decimal" if column.kind == "number" and not column.is_whole else column.kind
    shows_value = column.values and column.kind in ("text", "code", "number", "amount", "time") and kind != "decimal"
    value = f" = {_clean(column.values[0], _VALUE_LENGTH)}" if shows_value else ""
    return f"{_clean(noun, 30)} {kind}{unit}: {name}{value}"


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
    shown = _shown_columns(columns)
    examples = [column for column in shown if column.kind == "text" and column.values][:2]
    listed = ", ".join(
        subject_name(column) + (f" = {_clean(column.values[0], _VALUE_LENGTH)}" if column in examples else "")
        for column in shown
    )
    return f"rows of {_clean(caption or 'table', 60)}: {listed}"


def table_target(noun: str, subject: Sequence[Column]) -> str:
    return f"{noun} | {' + '.join(map(subject_name, subject)) or NO_SUBJECT}"


def subject_name(column: Column) -> str:
    return _clean(column.header.name, 32)


def _shown_columns(columns: Sequence[Column]) -> list[Column]:
    """The first columns, and in a wide table those further on that may name a row."""
    later = [column for column in columns[_TABLE_COLUMNS:] if column.header.has("name") and column.kind == "text"]
    return [column for column in (*columns[:_TABLE_COLUMNS], *later[:_LATER_NAMES]) if column.kind != "index"]


def _clean(text: str, length: int) -> str:
    """Short, and with nothing that could be taken for a slot or a separator."""
    return re.sub(rf"[{SLOT}|]", " ", text[:length]).strip()
