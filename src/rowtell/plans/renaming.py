"""A template or an SQL expression, with other names for its columns."""

import re
from collections.abc import Mapping
from dataclasses import replace

from rowtell.plans.sql import TOKEN, sql_columns, sql_name
from rowtell.plans.template import (
    Cell,
    Choice,
    Items,
    Optional,
    Part,
    Parts,
    Phrase,
    parse,
    parse_phrase,
    references,
    template_fault,
    written,
)


def renamed_template(text: str, names: Mapping[str, str]) -> str:
    """`text` is a sentence or a phrase, and `names` has each of its columns."""
    if all(names[name] == name for name in references(text)):
        return text

    def renamed(parts: Parts) -> Parts:
        return tuple(map(one, parts))

    def one(part: Part) -> Part:
        match part:
            case Cell(str(column)) | Phrase(column):
                return replace(part, column=names[column])
            case Optional(parts):
                return Optional(renamed(parts))
            case Choice(column, yes, no, test):
                return Choice(column and names[column], renamed(yes), renamed(no), test)
            case Items(joiner, items):
                return Items(joiner, tuple(map(renamed, items)))
        return part

    return written(renamed(parse_phrase(text) if template_fault(text) else parse(text)))


def renamed_sql(sql: str, names: Mapping[str, str]) -> str:
    changed = {name: names[name] for name in sql_columns(sql) if names[name] != name}

    def renamed(token: re.Match[str]) -> str:
        name = token["word"] or (token["name"] or "").replace('""', '"')
        is_call = token["word"] and sql[token.end() :].lstrip().startswith("(")
        return f" {sql_name(changed[name])}" if name in changed and not is_call else token[0]

    return TOKEN.sub(renamed, sql).strip()
