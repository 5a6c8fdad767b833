"""The word lists that reading uses, and whether a label is on one."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

_FILE = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
WORDS = {name: frozenset(items) for name, items in _FILE.items()}
_FIELDS = ("fields", "things", "people", "variants", "region_heads", "value_heads", "field_heads")
_QUALIFIER = re.compile(r"[(\[]| (?:of|in|per|by|at|on) ")
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")


def is_listed(label: str, *lists: str) -> bool:
    """Whether a list has the label's main word: "price" in "Unit prices (£)", and "date" in "Date of birth"."""
    parts = _WORD.findall(_QUALIFIER.split(label[:60])[0])
    word = parts[-1].lower() if 0 < len(parts) <= 4 else ""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return any(not WORDS[name].isdisjoint(forms) for name in lists)


def opens_with(text: str, *lists: str) -> bool:
    return any(text.partition(" ")[0].lower().rstrip(":.") in WORDS[name] for name in lists)


def is_field(label: str) -> bool:
    """Whether the label is one that columns commonly have."""
    return is_listed(label, *_FIELDS)


def is_total_label(label: str) -> bool:
    return bare(label) in WORDS["totals"]


def is_summary_label(label: str) -> bool:
    """Whether the label could be that of a total or an average: "Total", "All", "UK total", "Mean"."""
    parts = bare(label).replace(":", " ").split()
    ends = {bare(label), *parts[:1], *parts[-1:]}
    return any(not WORDS[name].isdisjoint(ends) for name in ("totals", "maybe_totals", "averages"))


def bare(label: str) -> str:
    return label[:80].lower().strip(" \t\n:*.")


def share(labels: Sequence[str], test: Callable[[str], object]) -> float:
    return len(list(filter(test, labels))) / max(len(labels), 1)
