"""From a table and its plan to a region."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rowtell.errors import OptionError
from rowtell.language import is_english
from rowtell.plans import Plan
from rowtell.summary.naming import Namer
from rowtell.summary.queries import Queries, stored
from rowtell.summary.region import Region
from rowtell.summary.roles import fields_of
from rowtell.summary.values import Typer
from rowtell.table import Batch, Table


class Reading:
    """How a table's cells are read as values. `doubts` holds a question for each column that could be read two ways."""

    def __init__(
        self, table: Table, plan: Plan, by: str | None = None, date_order: str | None = None, is_guessed: bool = False
    ) -> None:
        if not is_english(plan.language):
            raise OptionError(
                f"Summaries, standings and questions are in English, but this plan's language is {plan.language!r}. "
                "Give an English plan, or none."
            )
        if by is not None:
            table.position(by)
        self.doubts: dict[str, str] = {}
        self.fields = fields_of(table, plan, self.doubts.__setitem__, by, date_order)
        self.typer, self.namer = Typer(self.fields, plan, table), Namer(plan, table, is_guessed)

    def region(self, queries: Queries) -> Region:
        return Region(queries, self.fields, self.namer)

    @contextmanager
    def region_of(self, batches: Iterable[Batch]) -> Iterator[Region]:
        labels = [field.cells for field in self.fields if field.role == "category"]
        with stored(self.typer.empty, map(self.typer, batches), labels) as queries:
            yield self.region(queries)
