"""Rows as the plan names them."""

from collections import Counter
from dataclasses import replace

import polars as pl

from rowtell.english import plural, singular
from rowtell.planner.header import read_header
from rowtell.plans import Plan
from rowtell.render.renderer import Renderer, Style
from rowtell.summary.fields import naming_columns
from rowtell.table import Batch, Table

# It keeps the name from starting a sentence, where it would get a capital.
_BEFORE = "Of "


def _is_borne_out(plan: Plan) -> bool:
    """Whether a column names or numbers one such thing in each row. A file of "grants" may count them by field."""
    own = plan.noun.lower().split()
    headers = [[singular(word) for word in read_header(name).lower_words] for name in naming_columns(plan)]
    is_named = any(singular(own[-1]) in header or header in (["name"], ["title"]) for header in headers)
    return is_named and not {"and", "or"} & set(own)


class Namer:
    def __init__(self, plan: Plan, table: Table, is_guessed: bool) -> None:
        """`is_guessed` says that no person or model chose the plan's noun."""
        self.noun, self.nouns = plan.noun, plan.nouns or plural(plan.noun)
        if is_guessed and not _is_borne_out(plan):
            numbers = [plan.column(name).label for name in plan.subject if plan.column(name).kind == "id"]
            self.noun = "entry"
            plan = plan if plan.opening else replace(plan, noun=next(filter(None, numbers), "entry"), nouns=None)
        self.positions = sorted(map(table.position, naming_columns(plan)))
        names = Counter(tuple(row[at] for at in self.positions) for row in table.sample)
        self.shared = {cells for cells, count in names.items() if count > 1 and any(cells)}
        """The naming cells that several sampled rows have."""
        self._width = len(table.columns)
        self._renderer = Renderer(replace(plan, brief=_BEFORE + "{@name}", group_by=()), table, Style(brief=True))

    def of_batch(self, batch: Batch) -> pl.Series:
        """Null for a row whose naming cells are all blank."""
        names = self._renderer.texts(batch).str.strip_prefix(_BEFORE)
        is_named = pl.any_horizontal(pl.lit(False), *(pl.col(str(at)).is_not_null() for at in self.positions))
        return batch.frame.select(pl.when(is_named).then(names)).to_series()

    def are_shared(self, rows: pl.DataFrame) -> list[bool]:
        return [
            tuple(row[f"c{at}"] or "" for at in self.positions) in self.shared for row in rows.iter_rows(named=True)
        ]

    def of_typed(self, rows: pl.DataFrame) -> list[str | None]:
        if rows.is_empty():
            return []
        blank = pl.repeat(None, rows.height, dtype=pl.String, eager=True)
        own = {at: rows[f"c{at}"] for at in self.positions if f"c{at}" in rows}
        frame = pl.DataFrame([own.get(at, blank).alias(str(at)) for at in range(self._width)])
        return self.of_batch(Batch(frame, frame, rows.select("row", line="row"))).to_list()
