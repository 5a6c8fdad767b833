"""Split text into words, numbers and signs."""

import re
import tomllib
from pathlib import Path

_LISTS = {
    name: tuple(words.split())
    for name, words in tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8")).items()
}
CELL_MARKERS = _LISTS["cell_markers"]
SHORT_MARKERS = _LISTS["short_markers"]
SIGN_MARKERS = _LISTS["sign_markers"]
NUMBER_WORDS = _LISTS["number_words"]
FUNCTION_WORDS = frozenset(_LISTS["function_words"])
BOUND = frozenset(_LISTS["bound"])
FRAMING, MEASURING, COMPARING, NEGATIONS, DETERMINERS, CONNECTORS = (
    frozenset(_LISTS[name]) for name in ("framing", "measuring", "comparing", "negations", "determiners", "connectors")
)

TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|\S")
"""A number with its separators is one token, so that 5 is never found in 5.5 or in 1,500."""


def tokens(text: str) -> list[str]:
    return [token.lower() for token in TOKEN.findall(text)]


def is_content(token: str) -> bool:
    return token[0].isalnum() and token not in FUNCTION_WORDS


def is_quantity(token: str) -> bool:
    # "One" is more often a pronoun than a count.
    return token[0].isdigit() or (token in NUMBER_WORDS and token != "one")


def starts_sentence(before: str) -> bool:
    """Whether the word that follows this text is the first of a sentence."""
    return re.search(r"""(?:^|[.!?]["”’)]?\s)["“‘(\s]*$""", before) is not None
