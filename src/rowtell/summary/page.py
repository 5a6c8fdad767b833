"""A summary as HTML, with no script. Each sentence links to its rows."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path

from rowtell.summary.charts import svg
from rowtell.summary.result import Statement

Paragraphs = Sequence[Sequence[Statement]]


def page(title: str, paragraphs: Paragraphs, notes: Sequence[str]) -> str:
    said = "".join(f"<p>{escape(note)}</p>\n" for note in notes)
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>:root{{color-scheme:light dark}}body{{margin:1.5rem}}</style>\n"
        f'</head>\n<body class="rowtell-summary">\n<h1>{escape(title)}</h1>\n'
        f'<p class="hint">Select a sentence to see the rows behind it.</p>\n'
        f"{_body(paragraphs, '')}{said}</body>\n</html>\n"
    )


def fragment(paragraphs: Paragraphs) -> str:
    """For a notebook. Its ids are its own, so that one page can hold several."""
    return f'<div class="rowtell-summary">{_body(paragraphs, f"t{os.urandom(4).hex()}")}</div>'


def _body(paragraphs: Paragraphs, prefix: str) -> str:
    pieces = [f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>\n"]
    for number, paragraph in enumerate(paragraphs, 1):
        keyed = [(f"{prefix}s{number}-{place}", statement) for place, statement in enumerate(paragraph, 1)]
        links = " ".join(f'<a href="#{key}">{escape(statement.text)}</a>' for key, statement in keyed)
        charts = "".join(_figure(key, statement) for key, statement in keyed)
        pieces.append(f'<section><p>{links}</p><div class="charts">{charts}</div></section>\n')
        pieces += (_rows(key, statement) for key, statement in keyed)
    return "".join(pieces)


def _figure(key: str, statement: Statement) -> str:
    if statement.chart is None:
        return ""
    caption = f'<figcaption><a href="#{key}">{escape(statement.chart.title)}</a></figcaption>'
    return f"<figure>{caption}{svg(statement.chart)}</figure>"


def _rows(key: str, statement: Statement) -> str:
    header, *rows = statement.cells
    heads = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join("<tr>" + "".join(f'<td dir="auto">{escape(cell)}</td>' for cell in row) + "</tr>" for row in rows)
    chosen = f" Filter: <code>{escape(statement.where)}</code>." if statement.where else ""
    some = "" if statement.rows is not None else f" These are the first {len(rows)} of its rows."
    return (
        f'<aside id="{key}"><p><b>{escape(statement.text)}</b>{some}{chosen}</p>'
        f"<table><thead><tr>{heads}</tr></thead><tbody>{body}</tbody></table></aside>\n"
    )
