"""HTML output: the table beside its descriptions, in which each value links to its cell. It needs no script."""

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from rowtell.description import Describer, Description
from rowtell.table import Batch, Table

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_PAGE_STYLE = ":root{color-scheme:light dark}body{margin:1.5rem;font-family:system-ui,sans-serif}h1{font-size:1.4rem}"


def report(table: Table, describer: Describer, batches: Iterable[Batch]) -> Iterator[str]:
    """The pieces of a whole page."""
    title = escape(table.caption or "Row descriptions")
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_PAGE_STYLE}{_style()}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
        "<p>Select a marked value to see the cell that it came from.</p>\n"
    )
    yield from _table(table, describer, batches, "")
    if table.notes and not describer.skipped:  # a note may quote a column that was left out
        yield f"<h2>Notes on reading</h2>\n<ul>{''.join(f'<li>{escape(note)}</li>' for note in table.notes)}</ul>\n"
    yield "</body>\n</html>\n"


def html_fragment(table: Table, describer: Describer, batches: Iterable[Batch]) -> str:
    """The table alone, for a notebook. Its ids are its own, so that one page can hold several."""
    prefix = f"t{os.urandom(4).hex()}"
    return f"<style>{_style()}</style>\n" + "".join(_table(table, describer, batches, prefix))


def _style() -> str:
    return Path(__file__).with_name("report.css").read_text(encoding="utf-8")


def _table(table: Table, describer: Describer, batches: Iterable[Batch], prefix: str) -> Iterator[str]:
    numbers = {name: number for number, name in enumerate(table.columns, 1) if name not in describer.skipped}
    heads = "".join(f'<th scope="col">{escape(name)}</th>' for name in ("Row", "Description", *numbers))
    yield f'<table class="rowtell">\n<thead><tr>{heads}</tr></thead>\n<tbody>\n'
    for batch in batches:
        described = zip(describer.descriptions(batch), zip(*batch.shown, strict=True), strict=True)
        yield "".join(_row(description, cells, numbers, prefix) for description, cells in described)
    yield "</tbody>\n</table>\n"


def _row(description: Description, cells: Sequence[str], numbers: dict[str, int], prefix: str) -> str:
    key = f"{prefix}r{description.row}c"
    shown = "".join(f'<td id="{key}{at}" dir="auto">{escape(cells[at - 1])}</td>' for at in numbers.values())
    text = _marked(description, numbers, key)
    return f'<tr><th scope="row">{description.row}</th><td class="text">{text}</td>{shown}</tr>\n'


def _marked(description: Description, numbers: dict[str, int], key: str) -> str:
    text, pieces, done = description.text, [], 0
    for span in sorted(description.spans, key=lambda span: (span.start, -span.end)):
        column = next((name for name in span.columns or (span.column,) if name in numbers), None)
        if column is not None and span.kind != "header" and done <= span.start < span.end:
            link = f'<a href="#{key}{numbers[column]}" title="{escape(column)}" dir="auto">'
            pieces += [escape(text[done : span.start]), link, escape(text[span.start : span.end]), "</a>"]
            done = span.end
    return "".join(pieces) + escape(text[done:])
