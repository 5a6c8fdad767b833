"""A plan's top level. docs/plans.md describes each key."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from rowtell.errors import PlanError
from rowtell.files import whole_file
from rowtell.plans.column import ColumnPlan, stamp
from rowtell.plans.migration import FORMAT_VERSION
from rowtell.plans.reading import PRONOUNS, plan_fields
from rowtell.plans.sql import sql_columns
from rowtell.plans.template import references
from rowtell.plans.toml import data_of_toml, toml_of_data

MAX_PLAN_BYTES = 16 << 20
_ALWAYS_SHOWN = ("noun", "subject", "sentences", "brief", "skip", "columns")
_NO_SECTION = ColumnPlan(source="plain")

Sentence = tuple[str, ...] | str
"""A template, or the columns whose phrases share a sentence."""


@dataclass(frozen=True)
class Plan:
    """How a table's rows are worded. Make one with `rowtell.plan`, or `Plan.load` one that was saved."""

    columns: Mapping[str, ColumnPlan] = field(default_factory=dict)
    noun: str = "entry"
    subject: tuple[str, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    brief: Sentence = ()
    skip: tuple[str, ...] = ()
    opening: str | None = None
    person: bool = False
    repeat_subject: bool = False
    tidy: bool = False
    fallback: bool = False
    """Whether a model should have worded this plan, or part of it, and did not."""
    language: str = "en"
    nouns: str | None = None
    pronoun: str | None = None
    group_by: tuple[str, ...] = ()
    computed: Mapping[str, str] = field(default_factory=dict)
    source: str = "user"
    """Who drafted the sentences that `stamps` marks. Any other sentence is the user's."""
    stamps: tuple[str, ...] = ()

    def column(self, name: str) -> ColumnPlan:
        """A column needs no section."""
        return self.columns.get(name, _NO_SECTION)

    def drafted_by(self, source: str) -> "Plan":
        """The plan with its templates marked as a planner's, so that later edits show."""
        templates = [text for text in (*self.sentences, self.brief) if isinstance(text, str)]
        columns = {name: column.as_drafted() for name, column in self.columns.items()}
        return replace(self, columns=columns, source=source, stamps=tuple(dict.fromkeys(map(stamp, templates))))

    def source_of(self, template: str) -> str:
        return self.source if stamp(template) in self.stamps else "user"

    def inputs(self, name: str) -> tuple[str, ...]:
        """The table's columns behind a computed column. A table's own column stands for itself."""
        if name not in self.computed:
            return (name,)
        found, waiting = {}, [name]
        while waiting:
            if (column := waiting.pop()) not in found:
                found[column] = column in self.computed
                waiting += reversed(sql_columns(self.computed[column])) if found[column] else ()
        return tuple(column for column, is_computed in found.items() if not is_computed)

    def named_columns(self) -> Iterator[tuple[str, str]]:
        """Each column of the table that the plan names, with the place that names it."""
        return ((column, place) for column, place in self._names() if column not in self.computed)

    def _names(self) -> Iterator[tuple[str, str]]:
        for key in ("subject", "skip", "group_by"):
            yield from ((column, key) for column in getattr(self, key))
        numbered = [(f"sentence {number}", sentence) for number, sentence in enumerate(self.sentences, 1)]
        for place, sentence in (*numbered, ("opening", self.opening or ()), ("brief", self.brief)):
            yield from ((column, place) for column in (references(sentence) if isinstance(sentence, str) else sentence))
        for name, sql in self.computed.items():
            yield from ((column, f"computed.{name}") for column in sql_columns(sql))
        for name, column in self.columns.items():
            yield name, "columns"
            for phrase in filter(None, (column.phrase, *column.runners_up)):
                yield from ((other, f"the phrase of {name!r}") for other in references(phrase))
            if column.duplicate_of is not None:
                yield column.duplicate_of, f"duplicate_of under {name!r}"
        if self.pronoun and self.pronoun not in PRONOUNS:
            yield self.pronoun, "pronoun"

    def to_data(self) -> dict[str, Any]:
        """The file's keys as lists, dicts, texts and flags, less those that hold their default."""
        data = {"version": FORMAT_VERSION, **_changed_fields(self, _ALWAYS_SHOWN)}
        return data | {"columns": {name: _column_data(column) for name, column in self.columns.items()}}

    @staticmethod
    def from_data(data: Any, name: str = "The plan") -> "Plan":
        """The checked plan in the data of any format version. An error starts with `name`."""
        return Plan(**plan_fields(data, name))

    def to_toml(self) -> str:
        return toml_of_data(self.to_data())

    @staticmethod
    def from_toml(text: str, name: str = "The plan") -> "Plan":
        return Plan.from_data(data_of_toml(text, name), name)

    def save(self, path: str | os.PathLike[str]) -> None:
        with whole_file(Path(path)) as draft:
            draft.write_bytes(self.to_toml().encode())

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Plan":
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_PLAN_BYTES + 1)
            if len(data) > MAX_PLAN_BYTES:
                raise PlanError(f"{path} is over {MAX_PLAN_BYTES >> 20} MB, so it is no plan. Name a plan's TOML file.")
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
        except OSError as error:
            raise PlanError(f"Cannot read the plan {path}: {error.strerror}. Make one with `rowtell plan`.") from error
        except UnicodeDecodeError as error:
            raise PlanError(f"The plan {path} is not UTF-8 text. Save it as UTF-8.") from error
        return Plan.from_toml(text, f"The plan {path}")


def _column_data(column: ColumnPlan) -> dict[str, Any]:
    data = _changed_fields(column, ("source",) if column.phrase else ())
    return data if column.source == "user" else data | {"stamp": stamp(column.phrase)}


def _changed_fields(record: Plan | ColumnPlan, always: tuple[str, ...]) -> dict[str, Any]:
    values = ((item.name, getattr(record, item.name), item.default) for item in fields(record))
    return {name: _plain(value) for name, value, default in values if name in always or (value and value != default)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value
