"""`rowtell summarize`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from rowtell.api import summaries
from rowtell.cli import options
from rowtell.cli.console import standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.files import refuse_input


@with_reading_options
def summarize(
    file: options.File,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write.")] = None,
    format: Annotated[
        str | None, Option(metavar="|".join(summaries.FORMATS), help="By default, what -o's suffix says.")
    ] = None,
    by: Annotated[str | None, Option(metavar="COL", help="A paragraph for each value of this column.")] = None,
    length: Annotated[str, Option(metavar="|".join(summaries.LENGTHS), help="How much to say.")] = "medium",
    columns: options.Columns = None,
    rows: Annotated[str | None, Option(metavar="1-30", help="Only these rows. Two or three are compared.")] = None,
    where: Annotated[str | None, Option(metavar="SQL", help="Only rows that meet this, as in 'Price < 50'.")] = None,
    plan: Annotated[Path | None, Option(metavar="FILE", help="Take nouns, labels and units from this plan.")] = None,
    subject: options.Subject = None,
    noun: options.Noun = None,
    date_order: Annotated[str | None, Option(metavar="dmy|mdy", help="How to read a date like 01/02/2024.")] = None,
    corrections: options.Corrections = None,
    dictionary: options.Dictionary = None,
    llm: options.Llm = None,
    reply: options.Reply = None,
    headers_only: options.HeadersOnly = False,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Say what a table holds, and what stands out in it."""
    target = standard_output() if output is None or str(output) == "-" else output
    format = summaries.summary_format(target, format)
    if output:
        refuse_input(output, plan, dictionary, *(reply or ()))
    summaries.summarize(
        file,
        by=by,
        length=length,
        columns=columns,
        rows=rows,
        where=where,
        plan=plan,
        subject=subject,
        noun=noun,
        date_order=date_order,
        corrections=corrections,
        dictionary=dictionary,
        llm=llm,
        reply=reply,
        headers_only=headers_only,
        cache=not no_cache,
        **reading_keywords(reading),
    ).write(target, format)
