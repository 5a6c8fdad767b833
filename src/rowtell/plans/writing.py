"""From a Plan to plain data, and to commented TOML."""

import json
import re
from dataclasses import fields
from typing import Any

from rowtell.plans.plan import FORMAT_VERSION, ColumnPlan, Plan
from rowtell.plans.reading import stamp

_HEAD = "# A Rowtell plan. Edit it, then run: rowtell describe FILE --plan THIS_FILE"
_COMMENTS = {
    "noun": "What one row is, and the columns that name it.",
    "opening": "How a row is named.",
    "person": 'A person is never called "it".',
    "repeat_subject": "Name the row in every sentence.",
    "tidy": "Add thousands separators, round long decimals and decode HTML entities.",
    "fallback": "The phrase model could not be had, so rules worded this plan.",
    "sentences": (
        'In order. Each is a list of columns whose phrases share a sentence, or a template: "{Name} costs {Price}."\n'
        "A column that is in none comes last."
    ),
    "brief": "--brief says the first three of these that a row has.",
    "skip": "Columns to leave out.",
}
_COLUMNS_COMMENT = """\
# A phrase follows the subject, with {} for the cell. A yes/no column has two: "if yes|if no".
# Look first at those marked for review. Editing a phrase makes its source "user"; the stamp shows the edit.
# A column may also have: number_format = ",.2f", date_format = "%-d %B %Y", values = { FT = "full-time" }"""
_ALWAYS_SHOWN = ("noun", "subject", "person", "repeat_subject", "tidy", "sentences", "brief", "skip")


def plan_data(plan: Plan) -> dict[str, Any]:
    """What `plan_from_data` reads: only lists, dicts, texts and flags."""
    data: dict[str, Any] = {"version": FORMAT_VERSION}
    for key in ("noun", "subject", "opening", "person", "repeat_subject", "tidy", "fallback"):
        data[key] = getattr(plan, key)
    data |= {"sentences": plan.sentences, "brief": plan.brief, "skip": plan.skip}
    data = {key: _plain(value) for key, value in data.items() if value or key in _ALWAYS_SHOWN}
    return data | {"columns": {name: _column_data(column) for name, column in plan.columns.items()}}


def plan_toml(plan: Plan) -> str:
    data = plan_data(plan)
    lines = [_HEAD]
    for key, value in data.items():
        if key in _COMMENTS:
            lines += ["", *(f"# {line}" for line in _COMMENTS[key].splitlines())]
        if key == "sentences" and value:
            lines += ["sentences = [", *(f"    {_value(sentence)}," for sentence in value), "]"]
        elif key != "columns":
            lines.append(f"{key} = {_value(value)}")
    lines += ["", _COLUMNS_COMMENT]
    for name, column in data["columns"].items():
        lines += ["", f"[columns.{_key(name)}]", *(f"{key} = {_value(value)}" for key, value in column.items())]
    return "\n".join(lines) + "\n"


def _column_data(column: ColumnPlan) -> dict[str, Any]:
    data = {field.name: _plain(value) for field in fields(column) if (value := getattr(column, field.name))}
    return data if column.source == "user" else data | {"stamp": stamp(column.phrase)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return dict(value) if hasattr(value, "keys") else value


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, str) and ('"' in value or "\\" in value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    # JSON's texts, flags and lists are also TOML's, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
