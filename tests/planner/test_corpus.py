import json
from pathlib import Path

import pytest

from rowtell import RowtellError
from rowtell.planner.corpus import read_corpus
from rowtell.planner.learning import common_words_text, derive_lexicon, lexicon_text
from rowtell.planner.lexicon import LEXICON
from rowtell.planner.vocabulary import DATA

ROOT = Path(__file__).parents[2]
GOOD = {"caption": None, "noun": "box", "subject": None, "columns": ["a", "b"], "rows": [["1", "2"]], "phrases": {}}


@pytest.fixture(scope="module")
def corpus():
    return read_corpus(ROOT / "research" / "corpus")


def test_the_corpus_is_valid_and_large(corpus):
    assert len({table.names for table in corpus}) >= 2_000
    assert sum(len(table.phrases) for table in corpus) >= 20_000


def test_the_shipped_lexicon_is_the_corpus_s(corpus):
    cure = "run: python -m rowtell.planner.learning corpus"
    assert (DATA / "common_words.txt").read_text(encoding="utf-8") == common_words_text(corpus), cure
    is_current = LEXICON.read_text(encoding="utf-8") == lexicon_text(derive_lexicon(corpus))
    assert is_current, cure


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"phrases": {"a": "has an a"}}, "exactly one"),
        ({"phrases": {"c": "has {}"}}, "is no column"),
        ({"phrases": {"a": "has {}", "b": "has {}"}}, "same phrase"),
        ({"rows": [["1"]]}, "one cell for each"),
        ({"noun": None}, "not a table"),
    ],
)
def test_the_validator_names_the_line_and_the_fault(tmp_path, change, fault):
    (tmp_path / "part.jsonl").write_text(f"{json.dumps(GOOD)}\n{json.dumps(GOOD | change)}\n")
    with pytest.raises(RowtellError, match=f"line 2: .*{fault}"):
        read_corpus(tmp_path)
