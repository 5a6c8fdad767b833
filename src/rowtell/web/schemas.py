"""The bodies of requests and replies, from which the OpenAPI schema is made."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rowtell.description import Reason, SpanKind
from rowtell.plans import Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from rowtell.table import Table

RowNumber = Annotated[int, Field(ge=1, le=10**12, description="Rows count from 1.")]
_PLAN = "A plan as JSON, or the text of its TOML file."


def read_plan(plan: dict[str, Any] | str) -> Plan:
    return Plan.from_toml(plan) if isinstance(plan, str) else Plan.from_data(plan)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _WithPlan(Body):
    plan: dict[str, Any] | str | None = Field(None, description=_PLAN)

    def given_plan(self) -> Plan | None:
        return None if self.plan is None else read_plan(self.plan)


class _WithTable(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"caption": "pets", "columns": ["Name", "Age"], "rows": [["Rex", "3"]]}]}
    )
    caption: str | None = Field(None, max_length=1000)
    columns: list[str] = Field(min_length=1)
    rows: list[list[Any]] = Field(description="One cell for each column. A number keeps its digits; null is missing.")

    def table(self) -> Table:
        return table_from_rows(self.columns, self.rows, ReadOptions(caption=self.caption))


class WithSubject(Body):
    subject: list[str] | None = Field(None, description="The columns that name a row. Null lets Rowtell choose.")
    noun: str | None = Field(None, max_length=100, description="What one row is. Null lets Rowtell choose.")


class DescribeRequest(_WithTable, _WithPlan):
    pass


class PlanRequest(_WithTable, WithSubject):
    pass


class TablePlanRequest(WithSubject):
    pass


class CheckRequest(Body):
    plan: dict[str, Any] | str = Field(description=_PLAN)


class WindowRequest(_WithPlan):
    first_row: RowNumber = 1
    count: int = Field(25, ge=1, le=10_000)


class ExportRequest(_WithPlan):
    format: Literal["csv", "xlsx", "jsonl", "text", "plan"]


class ExplainRequest(Body):
    row: RowNumber


class UploadQuery(BaseModel):
    """Apart from the name, these are the reading options of `rowtell describe`."""

    name: str = Field("", max_length=255, description="The file's name. Its ending hints at its format.")
    sheet: str | None = Field(None, max_length=255, description="A sheet's name or number.")
    input_format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quote: str | None = None
    decimal: str | None = None
    header_line: int | None = Field(None, le=10**6)
    header_rows: int | None = Field(None, le=10**6)
    transpose: bool | None = None
    sections: bool | None = None
    block: int | None = None
    fill_down: list[str] | None = Field(None, description="Repeat it for several columns. An empty one names none.")
    missing: list[str] | None = Field(None, description="Repeat it for several texts. An empty one names none.")
    keep_totals: bool = False
    keep_notes: bool = False
    keep_hidden: bool = False
    skip_bad_rows: bool = False

    def options(self) -> ReadOptions:
        given = self.model_dump(exclude={"name"})
        given |= {key: tuple(filter(None, value)) for key, value in given.items() if isinstance(value, list)}
        return ReadOptions(**given)


class Refusal(BaseModel):
    detail: str = Field(description="One line that names the cause and the cure.")
    sheets: list[str] = Field([], description="The sheets of a file, if one of them cannot be read.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    model: str = Field(description="The model's architecture, or none.")
    row_model: bool = Field(description="Whether the model writes whole sentences, and so makes no plans.")
    needs_token: bool


class Span(BaseModel):
    column: str | None
    start: int = Field(description="Offsets count code points.")
    end: int
    kind: SpanKind
    source: str
    cell_start: int | None = None
    cell_end: int | None = None
    columns: list[str] = Field([], description="The table's columns behind a computed value.")


class Omission(BaseModel):
    column: str
    reason: Reason


class Record(BaseModel):
    row: int
    line: int | None
    text: str
    fallback: bool
    spans: list[Span]
    omitted: list[Omission]


class Described(BaseModel):
    descriptions: list[Record]


class Window(Described):
    rows: list[list[str]] = Field(description="The described rows' cells, as the file shows them.")


class Planned(BaseModel):
    plan: dict[str, Any] = Field(description="The keys of a plan's TOML file.")


class StoredTable(BaseModel):
    id: str
    digest: str = Field(description="The SHA-256 of the file.")
    columns: list[str]
    row_count: int
    caption: str | None
    sheet: str | None
    sheets: list[str]
    notes: list[str] = Field(description="What the reader set aside or guessed.")
    exported_rows: int | None = Field(description="How many rows the export in progress has done.")


class Explanation(BaseModel):
    row: int
    text: str
    tokens: list[dict[str, Any]]
    sources: list[dict[str, Any]]
    attention: list[list[float]] = Field(description="attention[t][s] is the weight of sources[s] at tokens[t].")
    alignment: dict[str, Any] | None
