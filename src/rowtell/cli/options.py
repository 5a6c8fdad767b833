"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[str, Argument(help="A table, or - for standard input.", show_default=False)]
Model = Annotated[str | None, Option(metavar="DIR", help="The folder of a row model.")]
Subject = Annotated[list[str] | None, Option(metavar="COL", help="The column or columns that name a row, or none.")]
Noun = Annotated[str | None, Option(metavar="WORD", help='What one row is, such as "product".')]
Columns = Annotated[list[str] | None, Option(metavar="A,B", help="Say only these columns, and the subject.")]
Tidy = Annotated[bool, Option("--tidy", help="Add thousands separators, drop float noise, decode HTML entities.")]
RepeatSubject = Annotated[bool, Option("--repeat-subject", help="Name the row in every sentence.")]
Corrections = Annotated[Path | None, Option(metavar="DIR", help="Reuse the wording of these saved plans.")]
Dictionary = Annotated[Path | None, Option(metavar="FILE", help="A table of column, meaning and unit.")]

_LLM = "With a language model"
Llm = Annotated[
    str | None,
    Option(metavar="MODEL", help="Have this model, at OPENAI_BASE_URL, word the table.", rich_help_panel=_LLM),
]
Request = Annotated[
    bool, Option("--request", help="Print what a model would be sent, to paste into any chat.", rich_help_panel=_LLM)
]
Reply = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Take a model's answer to that request.", rich_help_panel=_LLM)
]
Style = Annotated[str | None, Option(metavar="TEXT", help='Such as "friendly shop copy".', rich_help_panel=_LLM)]
Language = Annotated[str | None, Option(metavar="CODE", help="Such as de, fr or es.", rich_help_panel=_LLM)]
Example = Annotated[
    list[str] | None, Option(metavar="TEXT", help="A description whose wording to follow.", rich_help_panel=_LLM)
]
HeadersOnly = Annotated[bool, Option("--headers-only", help="Send no cell, range or code.", rich_help_panel=_LLM)]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor store the model's reply.", rich_help_panel=_LLM)]
