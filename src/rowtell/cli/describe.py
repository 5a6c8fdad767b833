"""`rowtell describe`"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import rowtell
from rowtell.cli import options
from rowtell.cli.console import row_progress, standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.files import refuse_input
from rowtell.write.output import FORMATS, output_format


@with_reading_options
def describe(
    file: options.File,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write.")] = None,
    format: Annotated[str | None, Option(metavar="|".join(FORMATS), help="By default, what -o's suffix says.")] = None,
    plan: Annotated[Path | None, Option(metavar="FILE", help="Follow this saved plan.")] = None,
    model: options.Model = None,
    subject: options.Subject = None,
    noun: options.Noun = None,
    columns: options.Columns = None,
    rows: Annotated[str | None, Option(metavar="1-30", help="Only these rows: 5, 1-30, 100- or 1-3,7.")] = None,
    where: Annotated[str | None, Option(metavar="SQL", help="Only rows that meet this, as in 'Price < 50'.")] = None,
    brief: Annotated[bool, Option("--brief", help="One sentence a row, from its most telling columns.")] = False,
    tidy: options.Tidy = False,
    repeat_subject: options.RepeatSubject = False,
    vary: Annotated[int | None, Option(metavar="SEED", help="Vary the wording where the plan has a choice.")] = None,
    standing: Annotated[bool, Option("--standing", help="Add where a row ranks, if that is notable.")] = False,
    corrections: options.Corrections = None,
    dictionary: options.Dictionary = None,
    llm: options.Llm = None,
    reply: options.Reply = None,
    style: options.Style = None,
    language: options.Language = None,
    example: options.Example = None,
    headers_only: options.HeadersOnly = False,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Describe each row of a table."""
    target = standard_output() if output is None or str(output) == "-" else output
    format = output_format(target, format)
    if output:
        refuse_input(output, plan, dictionary, *(reply or ()))
    table = rowtell.read_table(file, **reading_keywords(reading))
    descriptions = rowtell.describe(
        table,
        plan=plan,
        model=model,
        subject=subject,
        noun=noun,
        columns=columns,
        rows=rows,
        where=where,
        brief=brief,
        tidy=tidy,
        repeat_subject=repeat_subject,
        vary=vary,
        standing=standing,
        corrections=corrections,
        dictionary=dictionary,
        cache=not no_cache,
        llm=llm,
        reply=reply,
        style=style,
        language=language,
        example=example,
        headers_only=headers_only,
    )
    # A row model is slow, so it gets a bar however few the rows.
    expected = table.source.estimated_rows if descriptions.plan else None
    with row_progress(expected, output is not None or not sys.stdout.isatty()) as progress:
        descriptions.write(target, format, progress=progress)
