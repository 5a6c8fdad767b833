"""Check the arguments of the public functions, and read the files that they name."""

import csv
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from rowtell.errors import OptionError
from rowtell.language import language_fault
from rowtell.plans import Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from rowtell.table import Table

PathLike = str | os.PathLike[str]
Names = str | Sequence[str]
Replies = PathLike | Sequence[PathLike]

_LONGEST_WISH, _LONGEST_REPLY_FILE = 2000, 1 << 20


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    for name in given.keys() - known:
        close = get_close_matches(name, known, n=1)
        raise OptionError(
            f"There is no option {name!r}. {f'Did you mean {close[0]!r}?' if close else 'See docs/python.md.'}"
        )
    settings: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in given.items()}
    if isinstance(settings.get("sheet"), int):
        settings["sheet"] = str(settings["sheet"])
    return ReadOptions(**settings)


def split_list(text: str) -> list[str]:
    """Items between commas. One that holds a comma goes in double quotes."""
    return [item.strip() for item in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])]


def column_names(table: Table, given: Names) -> tuple[str, ...]:
    """Each item is a column's name, or several with commas between."""
    items = [given] if isinstance(given, str) else given
    names = [name for item in items for name in ([item] if item in table.columns else split_list(str(item)))]
    for name in names:
        table.position(name)
    return tuple(dict.fromkeys(names))


def subject_names(table: Table, given: Names | None) -> tuple[str, ...] | None:
    if given is None:
        return None
    is_none = (given == "none" or list(given) == ["none"]) and "none" not in table.columns
    return () if is_none else column_names(table, given)


def checked_noun(noun: str | None) -> str | None:
    if noun is not None and not (noun.strip() and noun.isprintable()):
        raise OptionError('The noun must be a word or two that say what one row is, such as "product".')
    return noun and " ".join(noun.split())


def row_ranges(rows: str | range | int | None) -> tuple[range, ...] | None:
    """Rising ranges of row numbers that do not overlap."""
    if rows is None:
        return None
    ranges = [rows] if isinstance(rows, range) else [_row_range(part) for part in str(rows).split(",")]
    if not all(part and part.start >= 1 and part.step == 1 for part in ranges):
        raise OptionError(f"Cannot choose the rows {rows!r}. Rows count from 1, as in 1-30, 5, 100- or 1-3,7.")
    merged: list[range] = []
    for part in sorted(ranges, key=lambda part: part.start):
        if merged and part.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, part.stop))
        else:
            merged.append(part)
    return tuple(merged)


def _row_range(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,15})\s*(?:(-)\s*([0-9]{0,15}))?\s*", text)
    if not found:
        return range(0)
    return range(int(found[1]), int(found[3] or found[1]) + 1 if found[3] or not found[2] else sys.maxsize)


def given_plan(plan: Plan | PathLike) -> Plan:
    """A plan that was built or changed in Python can have any mistake that a file can."""
    if isinstance(plan, Plan):
        return Plan.from_data(plan.to_data())
    if not isinstance(plan, str | os.PathLike):
        raise OptionError(f"A {type(plan).__name__} is not a plan. Give a Plan, or the path of a saved one.")
    return Plan.load(plan)


def load_corrections(folder: PathLike | None) -> dict[str, Plan]:
    """Each plan by its file's name."""
    if folder is None:
        return {}
    path = Path(folder)
    files = [path] if path.is_file() else sorted(path.glob("*.toml"))
    if not files:
        raise OptionError(f"{path} holds no plans. Name a folder of .toml files that `rowtell plan` wrote.")
    return {file.name: Plan.load(file) for file in files}


def load_replies(given: Replies | None) -> list[str]:
    """A text is the reply itself, and a path is its file."""
    replies = [] if given is None else [given] if isinstance(given, str | os.PathLike) else given
    return [reply if isinstance(reply, str) else _reply_in(Path(reply)) for reply in replies]


def _reply_in(path: Path) -> str:
    import chardet

    try:
        with path.open("rb") as file:
            data = file.read(_LONGEST_REPLY_FILE)
    except OSError as error:
        raise OptionError(f"Cannot read the reply {path}: {error.strerror}. Save the model's reply there.") from error
    among = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    if encoding := chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among)["encoding"]:
        return data.decode(encoding, errors="replace")
    raise OptionError(f"The reply {path} is not text. Save the model's reply as plain text.")


def checked_wish(option: str, wish: str) -> str:
    if not isinstance(wish, str) or len(wish) > _LONGEST_WISH:
        raise OptionError(f"--{option} takes a text of at most {_LONGEST_WISH:,} characters. Shorten it.")
    return " ".join(wish.split())


def checked_language(code: str | None) -> str:
    if code is not None and (fault := language_fault(str(code))):
        raise OptionError(f"--language {fault}.")
    return code or "en"


def refuse_options(reason: str, **options: Any) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise OptionError(f"--{name.replace('_', '-')} has no effect here: {reason}. Leave it out.")


def load_meanings(source: Any, table: Table) -> dict[str, str]:
    """For each column that a data dictionary explains, its meaning with its unit in brackets."""
    if source is None:
        return {}
    dictionary = read_table(source, ReadOptions(header_rows=1))
    headers = [header.lower() for header in dictionary.columns]
    if "column" not in headers or not {"meaning", "unit"}.intersection(headers):
        raise OptionError("A dictionary needs the headers column and meaning, and may have unit. Rename its headers.")
    by_lower_case = {name.lower(): name for name in table.columns} | {name: name for name in table.columns}
    meanings = {}
    for row in dictionary:
        entry = dict(zip(headers, row, strict=True))
        key = entry["column"] or ""
        if name := by_lower_case.get(key) or by_lower_case.get(key.lower()):
            meaning = re.sub(r"^(?:the|an?) |\.$", "", entry.get("meaning") or name, flags=re.IGNORECASE) or name
            meanings[name] = f"{meaning} [[{unit}]]" if (unit := entry.get("unit")) else meaning
    if not meanings:
        raise OptionError("The dictionary explains none of this table's columns. Check the names in its column field.")
    return meanings
