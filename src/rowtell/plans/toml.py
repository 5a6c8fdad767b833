"""A plan's data as a TOML file, with comments for the person who edits it."""

import json
import re
import tomllib
from typing import Any

from rowtell.errors import PlanError

_HEAD = "A Rowtell plan. Edit it, then run: rowtell describe FILE --plan THIS_FILE"
# In the order of the file.
_COMMENTS = {
    "version": "",
    "language": "",
    "noun": "What one row is, and the columns that name it.",
    "nouns": "",
    "subject": "",
    "opening": "How a row is named.",
    "person": 'A person is never called "it".',
    "pronoun": "",
    "repeat_subject": "Name the row in every sentence.",
    "group_by": "Neighbouring rows that agree in these columns are one thing.",
    "tidy": "Add thousands separators, remove float noise and decode HTML entities.",
    "fallback": "A model should have worded this plan, and rules worded some or all of it.",
    "sentences": """{Price} is a cell, and {=Price} is that column's phrase. [ … ] drops when a cell in it is blank.
{Used?used|new} chooses by a yes or no. {and: …|…} lists what is left. {@name}, {@it} and {@its} speak of the row.
A cell that no sentence says is said by its phrase.""",
    "brief": "What --brief says: a sentence, or the first three of some columns that a row has.",
    "skip": "Columns to leave out.",
    "source": "Who drafted the sentences. The stamps show which of them you have edited.",
    "stamps": "",
    "computed": "Columns that are worked out from others, in SQL.",
    "columns": """A phrase follows the subject, with {} for the cell. A yes/no column has two: "if yes|if no".
Look first at those marked for review. Editing a phrase makes its source "user"; the stamp shows the edit.
A column may also have: number_format = ",.2f", date_format = "%-d %B %Y", values = { FT = "full-time" }""",
}


def data_of_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise PlanError(f"{name} is not valid TOML: {error}. Correct it, or make a new plan.") from error


def toml_of_data(data: dict[str, Any]) -> str:
    lines = [f"# {_HEAD}"]
    for key in filter(data.__contains__, _COMMENTS):
        if _COMMENTS[key]:
            lines += ["", *(f"# {line}" for line in _COMMENTS[key].splitlines())]
        if key == "sentences" and data[key]:
            lines += ["sentences = [", *(f"    {_value(sentence)}," for sentence in data[key]), "]"]
        elif key == "computed":
            lines += ["[computed]", *_pairs(data[key])]
        elif key == "columns":
            for name, column in data[key].items():
                lines += ["", f"[columns.{_key(name)}]", *_pairs(column)]
        else:
            lines += _pairs({key: data[key]})
    return "\n".join(lines) + "\n"


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, str) and ('"' in value or "\\" in value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    # JSON's texts, flags and lists are also TOML's, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
