"""JSON in the shapes that tables take, and JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from rowtell.errors import TableError
from rowtell.read.formats.columns import value_text
from rowtell.read.formats.records import read_records, rows_of_columns, table_from_records, unique_keys
from rowtell.read.formats.text import Text
from rowtell.read.grid import Grid
from rowtell.read.layout.kinds import cell_kind
from rowtell.read.layout.names import unique_names
from rowtell.read.layout.sheets import chosen_table
from rowtell.read.layout.tables import table_from_grid
from rowtell.read.limits import too_deep
from rowtell.read.notes import Tally, add_note, listed
from rowtell.read.options import ReadOptions
from rowtell.table import Table

_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_SPACE = re.compile(r"[\s\x00]*")
_CHUNK = 1 << 18
_DEEPEST_LIST = 4
# Decimal keeps the digits as they were written: 0.10 stays 0.10.
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False, object_pairs_hook=unique_keys)


def read(text: Text, options: ReadOptions) -> Table:
    if _has_a_record_a_line(text, options.input_format == "jsonl"):
        return table_from_records(partial(_lines, text, options.skip_bad_rows), text.content.once, options, text.notes)
    values = _values(_FENCE.sub("", text.whole()))
    document = values[0] if len(values) == 1 and options.input_format != "jsonl" else values
    if not isinstance(document, dict):
        return _from_list(document, options, text.notes)
    if (framed := _framed_columns(document)) or not (lists := dict(_lists(document, "", 0))):
        return read_records(framed or _keyed_rows(document, text.notes) or document, options, text.notes)
    names = list(lists)

    def table(at: int) -> Table:
        if others := [key for key in document if not any(f"{name}.".startswith(f"{key}.") for name in names)]:
            add_note(text.notes, f"Set aside the keys beside {names[at]!r}: {listed(others)}.")
        return _from_list(lists[names[at]], options, text.notes)

    longest = sorted(range(len(names)), key=lambda at: (names[at] == "schema.fields", -len(lists[names[at]])))
    return chosen_table(names, "list", longest, table, options)


def _has_a_record_a_line(text: Text, is_named_so: bool) -> bool:
    first, line_end, rest = text.start.lstrip().partition("\n")
    if not line_end or not first.startswith("{"):
        return is_named_so and not text.content.is_whole
    try:
        _DECODER.decode(first)
    except (ValueError, ArithmeticError, RecursionError):
        return is_named_so and len(first.strip()) > 1
    return is_named_so or bool(rest.strip())


def _lines(text: Text, skip_bad_rows: bool) -> Iterator[tuple[int, Any]]:
    tally, number = Tally(), 0
    for chunk in text.chunks(_CHUNK):
        for line in text.checked(chunk, number + 1)[:-1].split("\n"):
            number += 1
            try:
                yield from ((number, value) for value in _values(line, number))
            except TableError as error:
                if not skip_bad_rows:
                    raise TableError(f"{error} To leave such lines out, use --skip-bad-rows.") from error
                tally.add("Skipped lines that are not JSON: {}.", number)
    tally.report(text.notes)


def _values(text: str, first_line: int = 1) -> list[Any]:
    """Every JSON value in the text. Tools such as jq print one after another."""
    values, position = [], 0
    try:
        while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = _DECODER.raw_decode(text, position)
            values.append(value)
    except json.JSONDecodeError as error:
        place = f"Line {first_line + error.lineno - 1}, column {error.colno}"
        raise TableError(f"{place} is not valid JSON: {_fault(error)}.") from error
    except RecursionError:
        raise too_deep() from None
    except (ValueError, ArithmeticError) as error:
        raise TableError("The JSON holds a number with too many digits. Write it as a string.") from error
    return values


def _fault(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 2]
    if (before.endswith(",") and after[:1] in ("]", "}")) or "trailing comma" in error.msg:
        return "a comma has nothing after it. Take the comma out"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments. Take the comment out"
    if not after or "Unterminated" in error.msg:
        return "it is cut short. Get a whole copy"
    return f"{error.msg.removesuffix(' at').lower()}. Mend it there"


def _from_list(items: Any, options: ReadOptions, notes: list[str]) -> Table:
    if not isinstance(items, list):
        raise TableError("The JSON is a single value, not a table. Give a list of objects.")
    if len(items) == 1 and isinstance(items[0], list) and any(isinstance(item, dict) for item in items[0]):
        items = items[0]
    if items and all(isinstance(item, list) for item in items):
        rows = [[value_text(value) for value in item] for item in items]
        return table_from_grid(Grid(rows, range(1, len(rows) + 1), options, notes))
    if not any(isinstance(item, dict) for item in items):
        items = [{"value": item} for item in items]
    return read_records([{} if item is None else item for item in items], options, notes)


def _framed_columns(document: dict[str, Any]) -> dict[str, list[Any]]:
    """The columns of {"columns": [...], "data": [[...], ...]} and its like."""
    names = next((document[key] for key in ("columns", "headers", "header", "fields") if key in document), None)
    rows = next((document[key] for key in ("data", "rows", "values") if key in document), None)
    if not isinstance(names, list) or not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        return {}
    keys = unique_names(value_text(name.get("name", name) if isinstance(name, dict) else name) for name in names)
    for number, row in enumerate(rows, 1):
        if len(row) > len(keys):
            raise TableError(f"Row {number} has {len(row)} cells for {len(keys)} columns. Give one for each column.")
    columns = {key: [row[at] if at < len(row) else None for row in rows] for at, key in enumerate(keys)}
    is_labelled = isinstance(labels := document.get("index", []), list) and len(labels) == len(rows)
    return {key: labels, **columns} if is_labelled and (key := _label_key("index", labels, keys)) else columns


def _lists(document: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """The lists of objects, or of lists, that an envelope such as {"result": {"items": [...]}} holds."""
    is_columns = rows_of_columns(document) and not all(map(_is_table, document.values()))
    if len(document) > 1 and (is_columns or _is_keyed(document)):
        return
    for key, value in document.items():
        if _is_table(value):
            yield prefix + key, value
        elif isinstance(value, dict) and depth < _DEEPEST_LIST:
            yield from _lists(value, f"{prefix}{key}.", depth + 1)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict | list) for item in value)


def _is_keyed(document: dict[str, Any]) -> bool:
    """Whether the values are all objects with much the same keys."""
    if not document or not all(isinstance(value, dict) for value in document.values()):
        return False
    first, *others = (value.keys() for value in document.values())
    return bool(first) and all(2 * len(keys & first) >= max(1, min(len(keys), len(first))) for keys in others)


def _keyed_rows(document: dict[str, Any], notes: list[str]) -> list[dict[str, Any]]:
    """The rows of {"ann": {"age": 3}, ...}, or of pandas' {"age": {"ann": 3, ...}, ...}."""
    if not _is_keyed(document):
        return []
    if len(document) == 1 and (inner := _keyed_rows(next(iter(document.values())), notes)):
        return inner
    turned: dict[str, dict[str, Any]] = {}
    for key, record in document.items():
        for label, value in record.items():
            turned.setdefault(label, {})[key] = value
    lead = _likeness_to_rows(turned) - _likeness_to_rows(document)
    if len(document) == 1 and not all(map(str.isdigit, turned)):
        return []
    rows = turned if lead > 0 else document
    if abs(lead) < 1:
        add_note(notes, f"Took {listed(list(rows), 3)} for the rows. If they are the columns, use --transpose.")
    name = _label_key("key", list(rows), document if rows is turned else turned)
    return [{name: label, **record} if name else record for label, record in rows.items()]


def _likeness_to_rows(records: dict[str, dict[str, Any]]) -> float:
    """A row mixes kinds of values, and its key is a number or a name. A column does neither."""
    keys = list(records)[:50]
    kinds = [{cell_kind(value_text(value)) for value in records[key].values()} - {""} for key in keys]
    is_numbered = all(map(str.isdigit, keys)) and not all(len(key) == 4 and key[0] in "12" for key in keys)
    mixes = 2 * sum(len(one) > 1 for one in kinds) > len(keys)
    return 4 * is_numbered + 2 * mixes + 0.5 * all(key[:1].isupper() for key in keys)


def _label_key(key: str, labels: list[Any], taken: Collection[str]) -> str | None:
    """A name for the column of labels, unless they are only pandas' row numbers. 1001 and 1002 may be order numbers."""
    if set(map(str, labels)) == set(map(str, range(len(labels)))):
        return None
    return unique_names([*taken, key])[-1] if key in taken else key
