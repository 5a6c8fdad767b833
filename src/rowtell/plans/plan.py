"""The plan's data types. docs/plans.md describes each field."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rowtell.errors import PlanError
from rowtell.files import whole_file
from rowtell.plans.template import escape

FORMAT_VERSION = 1
MAX_PLAN_BYTES = 16 << 20
MOMENT_KINDS = ("date", "timestamp", "time", "period", "year")
KINDS = ("text", "name", "id", "code", "number", "amount", "flag", *MOMENT_KINDS, "index")
SOURCES = ("model", "aligned", "plain", "user")

Sentence = tuple[str, ...] | str
"""The columns whose phrases share a sentence, or a template for a whole sentence."""


@dataclass(frozen=True)
class ColumnPlan:
    phrase: str
    source: str = "user"
    kind: str = "text"
    label: str = ""
    """The header in words. Empty means the header as it is."""
    runners_up: tuple[str, ...] = ()
    review: bool = False
    duplicate_of: str | None = None
    number_format: str | None = None
    date_format: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """How a table's rows are worded. Make one with `rowtell.plan`, or `Plan.load` one that was saved."""

    columns: Mapping[str, ColumnPlan]
    noun: str = "entry"
    subject: tuple[str, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    brief: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    opening: str | None = None
    person: bool = False
    repeat_subject: bool = False
    tidy: bool = False
    fallback: bool = False
    """Whether the phrase model should have worded this plan, and could not be had."""

    def column(self, name: str) -> ColumnPlan:
        """A plan written by hand may name a column that it has no section for."""
        return self.columns.get(name) or ColumnPlan(f"has the {escape(name)} {{}}", "plain")

    def to_toml(self) -> str:
        from rowtell.plans.writing import plan_toml

        return plan_toml(self)

    @staticmethod
    def from_toml(text: str) -> "Plan":
        from rowtell.plans.reading import parse_plan

        return parse_plan(text, "The plan")

    def save(self, path: str | os.PathLike[str]) -> None:
        with whole_file(Path(path)) as draft:
            draft.write_bytes(self.to_toml().encode())

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Plan":
        from rowtell.plans.reading import parse_plan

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
        return parse_plan(text, f"The plan {path}")
