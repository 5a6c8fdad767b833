"""WebNLG (Gardent et al. 2017) and DART (Nan et al. 2021): sets of triples, each read as one row."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rowtell.errors import TableError
from rowtell.train.datasets.example import SPLITS, Dataset, Example, for_split

_DART_CONTEXT = "[TABLECONTEXT]"
_DART_TITLE = "[TITLE]"

_Entry = tuple[Sequence[Sequence[str]], Sequence[str]]
"""Triples of subject, relation and object, and the texts that people wrote for them."""


def read_webnlg(folder: Path) -> Dataset:
    """Read every XML file under `train`, `dev` and `test`. A split that is not there is empty."""
    files = {split: sorted((folder / split).rglob("*.xml")) for split in SPLITS}
    if not any(files.values()):
        raise TableError(f"{folder} has no XML files under train, dev or test. Name WebNLG's folder `en`.")
    # The test folder also holds the reverse task, from texts to triples.
    wanted = ([path for path in paths if "semantic-parsing" not in path.name] for paths in files.values())
    return _dataset("webnlg", ((entry for path in paths for entry in _webnlg_entries(path)) for paths in wanted))


def read_dart(folder: Path) -> Dataset:
    """Read `dart-*-train.json`, `-dev.json` and `-test.json`. A split that is not there is empty."""
    files = [max(folder.glob(f"dart-*-{split}.json"), default=None) for split in SPLITS]
    if not any(files):
        raise TableError(f"{folder} has no file like dart-v1.1.1-full-dev.json. Name the folder of DART's JSON files.")
    return _dataset("dart", (_dart_entries(path) if path else () for path in files))


def _dataset(name: str, splits: Iterable[Iterable[_Entry]]) -> Dataset:
    rows = ([_example(triples, texts) for triples, texts in entries if triples] for entries in splits)
    train, dev, test = map(for_split, SPLITS, rows)
    return Dataset(name, train, dev, test)


def _example(triples: Sequence[Sequence[str]], texts: Sequence[str]) -> Example:
    """The row is about the subject that is no object. Another subject's name goes before its relation."""
    titles = [value for _, relation, value in triples if relation == _DART_TITLE]
    facts = [triple for triple in triples if triple[1] != _DART_TITLE]
    objects = {value for _, _, value in facts}
    subjects = [subject for subject, _, _ in facts if subject != _DART_CONTEXT]
    root = next((subject for subject in subjects if subject not in objects), None)
    if root is None and len(subjects) == len(facts) > 0:
        root = subjects[0]
    pairs = [("name", root)] if root else []
    for subject, relation, value in facts:
        pairs.append((relation if subject in (root, _DART_CONTEXT) else f"{subject} {relation}", value))
    pairs = pairs or [("title", titles.pop(0))]
    references = tuple(filter(None, (" ".join(text.split()) for text in texts)))
    return Example(tuple(name for name, _ in pairs), tuple(cell for _, cell in pairs), references, tuple(titles[:1]))


def _webnlg_entries(path: Path) -> Iterator[_Entry]:
    from lxml import etree

    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise TableError(f"Line {error.lineno} of {path} is not XML. Fetch the file again.") from error
    for entry in root.iter("entry"):
        triples = [(triple.text or "").replace("_", " ").split(" | ", 2) for triple in entry.iter("mtriple")]
        if any(len(triple) != 3 for triple in triples):
            raise TableError(f"The entry at line {entry.sourceline} of {path} has a broken triple. Fetch it again.")
        texts = [lex.text or "" for lex in entry.iter("lex") if lex.get("lang", "en") in ("en", "")]
        yield [[part.strip('" ') for part in triple] for triple in triples], texts


def _dart_entries(path: Path) -> list[_Entry]:
    try:
        return [
            (
                [(subject.strip(), relation.strip(), value.strip()) for subject, relation, value in entry["tripleset"]],
                [note["text"] for note in entry["annotations"]],
            )
            for entry in json.loads(path.read_bytes())
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TableError(f"{path} is not a list of DART's triple sets. Fetch the file again.") from error
