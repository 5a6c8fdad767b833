"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[str, Argument(help="A table, or - for standard input.", show_default=False)]
Model = Annotated[str | None, Option(metavar="NAME|DIR", help="A model folder, default, or none.")]
Subject = Annotated[list[str] | None, Option(metavar="COL", help="The column or columns that name a row, or none.")]
Noun = Annotated[str | None, Option(metavar="WORD", help='What one row is, such as "product".')]
Columns = Annotated[list[str] | None, Option(metavar="A,B", help="Say only these columns, and the subject.")]
Tidy = Annotated[bool, Option("--tidy", help="Add thousands separators, round decimals, decode HTML entities.")]
RepeatSubject = Annotated[bool, Option("--repeat-subject", help="Name the row in every sentence.")]
Corrections = Annotated[Path | None, Option(metavar="DIR", help="Reuse the phrases that you edited in these plans.")]
Dictionary = Annotated[Path | None, Option(metavar="FILE", help="A table of column, meaning and unit.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor store a cached plan.")]
