"""A column as a summary sees it."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rowtell.english import names_several
from rowtell.language import Language
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.template import references
from rowtell.render.formats import cell_format
from rowtell.summary.figures import shortened


@cache
def words() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def has_word(name: str, among: Iterable[str]) -> bool:
    return not set(words()[name].split()).isdisjoint(among)


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    at: int
    role: str
    """One of "measure", "category", "flag", "moment" and "other"."""
    label: str
    plan: ColumnPlan
    """With the kind, unit, aggregate, date order and decimal mark filled in."""
    words: tuple[str, ...] = ()
    weight: float = 0
    """How much a reader is likely to care."""
    is_said: bool = True
    keeps_cells: bool = False
    is_flow: bool = False
    is_time: bool = False
    is_period: bool = False
    unit_column: str | None = None
    holds_units: str | None = None
    """Either "currency" or "unit", if its cells are those."""
    no_value: float | None = None
    """A number such as -999 that stands for none."""
    parts: tuple[str, ...] = ()
    year: tuple[str, str] | None = None
    """For one of a column for each year: what they share, and its year."""
    unit: str = field(default="#", compare=False)
    """The unit's pattern. A region settles it where the cells, or another column, show it."""

    @property
    def key(self) -> str:
        """The typed column of its values."""
        return f"v{self.at}" if self.role in ("measure", "flag", "moment") else self.cells

    @property
    def cells(self) -> str:
        return f"c{self.at}"

    @property
    def filled(self) -> str:
        return f"f{self.at}"

    @property
    def units(self) -> str:
        return f"u{self.at}"

    @property
    def sql(self) -> str:
        return '"' + self.name.replace('"', '""') + '"'

    def verb(self, one: str, several: str) -> str:
        return several if names_several(self.label) and self.label[0] != "“" else one

    def shown(self, cell: str) -> str:
        text = shortened((cell_format(self.plan, False, ".", Language()) or str)(cell) or cell)
        return f"“{text}”" if re.search(r",|;| and |^\W*$|^[a-z]", text) else text


def is_fraction(column: ColumnPlan) -> bool:
    """Whether the plan shows 0.25 as 25%."""
    return (column.number_format or "").endswith("%")


def naming_columns(plan: Plan) -> set[str]:
    named = (*plan.subject, *references(plan.opening or ""))
    return {column for name in named for column in plan.inputs(name)} - set(plan.skip)
