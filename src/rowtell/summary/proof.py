"""The rows behind a fact."""

import polars as pl

from rowtell.summary.facts import Fact
from rowtell.summary.fields import Field
from rowtell.summary.periods import Periods
from rowtell.summary.region import Region
from rowtell.summary.result import Statement

ROWS_LISTED = 100


def statement(fact: Fact, text: str) -> Statement:
    region = fact.region
    rows = pl.concat(fact.rows).unique("row", maintain_order=True) if fact.rows else region.first(ROWS_LISTED + 1)
    numbers = tuple(rows["row"]) if region.numbers_rows and rows.height <= ROWS_LISTED else None
    rows = rows.head(ROWS_LISTED)
    fields = [field for field in fact.fields if field.key in rows][:8]
    columns = {("Row",): [str(row) for row in rows["row"]]} if region.numbers_rows else {}
    if any(names := region.names(rows)):
        columns["Name", ""] = [name or "" for name in names]  # type: ignore[index]
    columns |= {(field.name, field.key): _cells(region, field, rows) for field in fields}  # type: ignore[misc]
    cells = (tuple(header[0] for header in columns), *zip(*columns.values(), strict=True))
    where = " AND ".join(region.conditions) or None
    return Statement(
        text, fact.kind, tuple(field.name for field in fact.fields), fact.value, numbers, where, fact.chart, cells
    )


def _cells(region: Region, field: Field, rows: pl.DataFrame) -> list[str]:
    if field.cells in rows:
        return rows[field.cells].fill_null("").to_list()

    def shown(value: float) -> str:
        if field.role == "moment":
            return Periods(region, field, "day").label(int(value))
        return ("no", "yes")[int(value)] if field.role == "flag" else field.unit.replace("#", f"{value:,.15g}", 1)

    return ["" if value is None else shown(value) for value in rows[field.key]]
