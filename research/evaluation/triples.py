"""Public sets of facts with sentences, read as one-row tables. Rowtell is trained on none of them."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from rowtell.train.datasets.example import Example

Entry = tuple[Sequence[Sequence[str]], Sequence[str]]
"""Triples of subject, relation and object, and the sentences that people wrote for them."""


def examples(name: str, data: Path) -> list[Example]:
    """The entries whose facts share one subject and repeat no relation, which are those that a row can hold."""
    found = []
    for triples, sentences in SETS[name](data):
        subjects, relations, objects = zip(*triples, strict=True)
        headers = ("name", *relations)
        is_row = len(set(subjects)) == 1 and len({header.lower() for header in headers}) == len(headers)
        if is_row and sentences and all(objects) and not subjects[0].startswith("["):
            found.append(Example(headers, (subjects[0], *objects), tuple(sentences)))
    return found


def _rel2text(data: Path) -> Iterator[Entry]:
    for record in json.loads((data / "rel2text/dev.json").read_bytes())["data"]:
        yield [[part.strip() for part in re.split("<head>|<rel>|<tail>", record["in"])[1:]]], [record["out"]]


def _dart(data: Path) -> Iterator[Entry]:
    for record in json.loads((data / "dart/dart-v1.1.1-full-dev.json").read_bytes()):
        yield record["tripleset"], [note["text"] for note in record["annotations"] if note["source"].startswith("Wiki")]


def _webnlg(data: Path) -> Iterator[Entry]:
    for path in sorted((data / "webnlg/dev").glob("*/*.xml")):
        for entry in ElementTree.parse(path).iter("entry"):
            triples = [(triple.text or "").replace("_", " ").split(" | ", 2) for triple in entry.iter("mtriple")]
            yield (
                [[part.strip('" ') for part in triple] for triple in triples],
                [lex.text or "" for lex in entry.iter("lex")],
            )


SETS = {"Rel2Text": _rel2text, "DART": _dart, "WebNLG": _webnlg}
