"""Choose rows by a SQL condition."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rowtell.errors import OptionError
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.sql import AGGREGATES, SqlError, nodes_in, parse_sql, sql_columns
from rowtell.render.batch_cells import BatchCells
from rowtell.render.binding import Binding
from rowtell.table import Batch, Table, suggest_column

_CONDITION = "\0where"


class RowFilter:
    """It can use a plan's computed columns, date orders and decimal marks, and the columns that the plan skips."""

    def __init__(self, where: str, table: Table, plan: Plan | None = None) -> None:
        plan = plan or Plan()
        try:
            names = sql_columns(where)
        except SqlError as error:
            raise OptionError(f"The condition of --where {error}.") from error
        for name in names:
            if name not in table.columns and name not in plan.computed:
                cure = f"{suggest_column(name, table.columns)} A text goes in single quotes."
                raise OptionError(f"The condition of --where names {name!r}, which is no column. {cure}")
        computed = _needed({**plan.computed, _CONDITION: where})
        if any(node.kind in AGGREGATES for sql in computed.values() for node in nodes_in(parse_sql(sql))):
            raise OptionError(
                "The condition of --where sees one row at a time. Leave out min, max, sum, avg and count."
            )
        columns = {
            name: replace(column, phrase=None, runners_up=(), duplicate_of=None)
            for name, column in plan.columns.items()
            if name in table.columns
        }
        self._binding = Binding(
            Plan(dict.fromkeys(table.columns, ColumnPlan()) | columns, computed=computed, language=plan.language), table
        )

    def __call__(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            kept = BatchCells(self._binding, batch).value(_CONDITION).read("flag").fill_null(False)
            if kept.any():
                yield batch.filter(kept)


def _needed(computed: dict[str, str]) -> dict[str, str]:
    needed = {_CONDITION}
    for name in reversed(computed):
        needed.update(sql_columns(computed[name]) if name in needed else ())
    return {name: sql for name, sql in computed.items() if name in needed}
