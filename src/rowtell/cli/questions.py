"""`rowtell questions`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from rowtell.api import summaries
from rowtell.cli import options
from rowtell.cli.console import standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.files import refuse_input


@with_reading_options
def questions(
    file: options.File,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write the JSONL.")] = None,
    columns: options.Columns = None,
    rows: Annotated[str | None, Option(metavar="1-30", help="Only these rows: 5, 1-30, 100- or 1-3,7.")] = None,
    where: Annotated[str | None, Option(metavar="SQL", help="Only rows that meet this, as in 'Price < 50'.")] = None,
    plan: Annotated[Path | None, Option(metavar="FILE", help="Take nouns, labels and units from this plan.")] = None,
    subject: options.Subject = None,
    noun: options.Noun = None,
    corrections: options.Corrections = None,
    dictionary: options.Dictionary = None,
    llm: options.Llm = None,
    reply: options.Reply = None,
    headers_only: options.HeadersOnly = False,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Write questions that a table answers, each with its answer and cells, as JSONL."""
    if output:
        refuse_input(output, plan, dictionary, *(reply or ()))
    summaries.questions(
        file,
        columns=columns,
        rows=rows,
        where=where,
        plan=plan,
        subject=subject,
        noun=noun,
        corrections=corrections,
        dictionary=dictionary,
        llm=llm,
        reply=reply,
        headers_only=headers_only,
        cache=not no_cache,
        **reading_keywords(reading),
    ).write(standard_output() if output is None or str(output) == "-" else output)
