"""What every planner reads of a table, computed once from its sample. Other rows may differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rowtell.errors import TableError
from rowtell.planner import structure
from rowtell.planner.column import Column
from rowtell.planner.kinds import read_columns
from rowtell.table import Table, suggest_column

__all__ = ["Column", "Profile", "profile_of"]


@dataclass(frozen=True, eq=False)
class Profile:
    columns: tuple[Column, ...]
    sample: tuple[tuple[str, ...], ...] = field(repr=False)
    caption: str | None = None
    file: str | None = None
    """The file's name, without its folder."""
    sheet: str | None = None

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            raise TableError(f"The table has no column {name!r}. {suggest_column(name, list(self._by_name))}")
        return self._by_name[name]

    def rows(self, count: int = 6) -> list[tuple[str, ...]]:
        """A few rows, spread evenly over the sample."""
        last = len(self.sample) - 1
        return [self.sample[at] for at in sorted({n * last // max(count - 1, 1) for n in range(count)}) if last >= 0]

    @cached_property
    def keys(self) -> list[tuple[str, ...]]:
        """The columns that tell the rows apart, each alone, or else the first two or three that do so together."""
        return structure.keys(self.columns)

    @cached_property
    def time(self) -> str | None:
        """The column that says when a row holds, which a date of birth does not."""
        return structure.time_column(self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def profile_of(table: Table, meanings: Mapping[str, str] | None = None) -> Profile:
    """`meanings` gives some columns a text to read in place of their header."""
    columns = read_columns(table.columns, table.sample, meanings, table.decimal)
    return Profile(tuple(columns), table.sample, table.caption, table.path.name if table.path else None, table.sheet)
