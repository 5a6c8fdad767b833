"""`rowtell plan`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import rowtell
from rowtell.cli import options
from rowtell.cli.console import standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.files import refuse_input


@with_reading_options
def plan(
    file: options.File,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write.")] = None,
    model: options.Model = None,
    subject: options.Subject = None,
    noun: options.Noun = None,
    columns: options.Columns = None,
    tidy: options.Tidy = False,
    repeat_subject: options.RepeatSubject = False,
    target: Annotated[str | None, Option(metavar="COL", help="Take the wording from this column's sentences.")] = None,
    corrections: options.Corrections = None,
    dictionary: options.Dictionary = None,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Print a table's plan as TOML, to read and edit."""
    table = rowtell.read_table(file, **reading_keywords(reading))
    if output:
        refuse_input(output, table.path, table.file_stat, dictionary)
    made = rowtell.plan(
        table,
        model=model,
        subject=subject,
        noun=noun,
        columns=columns,
        tidy=tidy,
        repeat_subject=repeat_subject,
        target=target,
        corrections=corrections,
        dictionary=dictionary,
        cache=not no_cache,
    )
    if output is None or str(output) == "-":
        stream = standard_output()
        stream.write(made.to_toml().encode())
        stream.flush()
    else:
        made.save(output)
