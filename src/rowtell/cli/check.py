"""`rowtell check`"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import rowtell
from rowtell.cli import options
from rowtell.cli.console import printable, standard_output
from rowtell.cli.reading import reading_keywords, with_reading_options
from rowtell.read.notes import counted

if TYPE_CHECKING:
    from rowtell.planner.findings import Report


@with_reading_options
def check(
    plan: Annotated[Path, Argument(help="A plan's file.", show_default=False)],
    file: options.File,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    **reading: Any,
) -> None:
    """Run a plan over a whole table, and report what reading a few rows would miss."""
    report = rowtell.check(plan, file, **reading_keywords(reading))
    lines = [json.dumps(report.to_dict(), ensure_ascii=False)] if as_json else map(printable, _lines(report))
    stream = standard_output()
    stream.write("".join(f"{line}\n" for line in lines).encode())
    stream.flush()


def _lines(report: "Report") -> Iterator[str]:
    yield f"{counted(report.rows, 'row')} described, {counted(len(report.findings), 'finding')}."
    for finding in report.findings:
        yield f"- {finding.message}"
        if finding.rows:
            cells = f": {', '.join(map(repr, finding.cells))}" if finding.cells else ""
            yield f"  In {counted(finding.count, 'row')}, such as {', '.join(map(str, finding.rows))}{cells}"
    for sentence in report.sentences:
        yield ""
        yield f"Sentence {sentence.number}, dropped in {counted(sentence.dropped, 'row')}"
        for form in sentence.forms:
            yield f"  {form.pattern}  ({counted(form.count, 'row')})"
            yield from (f"    {row}: {text}" for row, text in zip(form.rows, form.samples, strict=True))
