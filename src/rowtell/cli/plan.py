"""`rowtell plan`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import rowtell
from rowtell.api.arguments import refuse_options
from rowtell.api.functions import plan_requests
from rowtell.cli import options
from rowtell.cli.console import say, standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.errors import OutputError
from rowtell.files import refuse_input, whole_file
from rowtell.plans.column import stamp
from rowtell.plans.plan import MAX_PLAN_BYTES

_BETWEEN_REQUESTS = f"\n{'=' * 40} next request {'=' * 40}\n\n"


@with_reading_options
def plan(
    file: options.File,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file of -o, though it may hold edits.")] = False,
    model: options.Model = None,
    subject: options.Subject = None,
    noun: options.Noun = None,
    columns: options.Columns = None,
    brief: Annotated[bool, Option("--brief", help="Have a language model word the brief sentence too.")] = False,
    tidy: options.Tidy = False,
    repeat_subject: options.RepeatSubject = False,
    target: Annotated[str | None, Option(metavar="COL", help="Take the wording from this column's sentences.")] = None,
    corrections: options.Corrections = None,
    dictionary: options.Dictionary = None,
    llm: options.Llm = None,
    request: options.Request = False,
    reply: options.Reply = None,
    style: options.Style = None,
    language: options.Language = None,
    example: options.Example = None,
    headers_only: options.HeadersOnly = False,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Print a table's plan as TOML, to read and edit."""
    table = rowtell.read_table(file, **reading_keywords(reading))
    output = None if str(output) == "-" else output
    if output:
        refuse_input(output, table.path, table.file_stat, dictionary, *(reply or ()))
        if llm and not force:  # before the model is paid
            _refuse_edited(output)
    wishes: dict[str, Any] = {
        "subject": subject,
        "noun": noun,
        "columns": columns,
        "brief": brief,
        "target": target,
        "dictionary": dictionary,
        "reply": reply,
        "style": style,
        "language": language,
        "example": example,
        "headers_only": headers_only,
    }
    if request:
        refuse_options("--request prints what would be sent", model=model, corrections=corrections)
        text = _BETWEEN_REQUESTS.join(requests := plan_requests(table, **wishes))
        if len(requests) != 1:
            several = f"Ask these {len(requests)} requests one by one, and give --reply for each, in order."
            say("Note", several if requests else "Nothing is left to ask. Leave out --request to get the plan.")
    else:
        made = rowtell.plan(
            table,
            model=model,
            tidy=tidy,
            repeat_subject=repeat_subject,
            corrections=corrections,
            cache=not no_cache,
            llm=llm,
            **wishes,
        )
        text = made.to_toml()
    if output is None:
        stream = standard_output()
        stream.write(text.encode())
        stream.flush()
    elif text:
        if not force:
            _refuse_edited(output, text)
        with whole_file(output) as draft:
            draft.write_bytes((text if request else text + _seal(text)).encode())


def _seal(text: str) -> str:
    """A last line by which any edit shows, even one to a comment."""
    return f"\n# `rowtell plan -o` replaces this file only while it is unedited: {stamp(text)}\n"


def _refuse_edited(path: Path, new_text: str = "") -> None:
    if not path.is_file():
        return
    with path.open(encoding="utf-8", errors="replace") as file:
        old = file.read(MAX_PLAN_BYTES)
    text = old[: -len(_seal(""))]
    if old not in ("", new_text, text + _seal(text)):
        raise OutputError(f"{path} may hold edits, which would be lost. Name another file, or add --force.")
