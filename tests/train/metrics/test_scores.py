import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from rowtell.train.datasets.example import Example
from rowtell.train.datasets.wikitabletext import read_wikitabletext
from rowtell.train.metrics.bleu import bleu, bleu_counts
from rowtell.train.metrics.chrf import chrf
from rowtell.train.metrics.parent import parent
from rowtell.train.metrics.scores import as_scored, copy_every_cell, score

EXAMPLES = [
    Example(("Name", "Town"), ("Ada", "St. Ives"), ("Ada lives in St. Ives, by the sea.", "Ada is from St. Ives.")),
    Example(("Team", "Year"), ("Ajax", "1995"), ("Ajax won the cup in 1995.", "In 1995 the cup went to Ajax.")),
]
PREDICTIONS = ["Ada lives in St. Ives.", "Ajax won the cup in May 1995."]


def test_the_scores_equal_sacrebleus_own():
    streams = list(zip(*(example.references for example in EXAMPLES), strict=True))
    split = [[as_scored(text, EXAMPLES[0]) for text in texts] for texts in (PREDICTIONS, *streams)]
    scores = score(PREDICTIONS, EXAMPLES)
    assert scores.bleu == pytest.approx(sacrebleu.corpus_bleu(split[0], split[1:], tokenize="none").score)
    assert scores.bleu_13a == pytest.approx(sacrebleu.corpus_bleu(PREDICTIONS, streams, lowercase=True).score)
    assert scores.chrf == pytest.approx(sacrebleu.CHRF(lowercase=True).corpus_score(PREDICTIONS, streams).score)
    assert scores.signature.startswith("nrefs:2|case:lc|eff:no|tok:none|smooth:none")


TEXT = st.lists(st.sampled_from([*"aB1 .,-(/'\\é", " a b c d ", "&amp;", "&quot;", "<skipped>"]), max_size=14).map(
    "".join
)


@settings(max_examples=60)
@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4))
def test_any_texts_get_sacrebleus_counts_and_chrf(rows):
    predictions, *streams = zip(*rows, strict=True)
    examples = [Example((), (), row[1:]) for row in rows]
    theirs = sacrebleu.BLEU(lowercase=True, smooth_method="none", force=True).corpus_score(predictions, streams)
    ours = bleu_counts(predictions, examples, "13a")
    assert ours.counts.sum(0).tolist() == [theirs.sys_len, theirs.ref_len, *theirs.counts, *theirs.totals]
    assert ours.score() == pytest.approx(theirs.score)
    expected = sacrebleu.CHRF(lowercase=True).corpus_score(predictions, streams).score
    assert chrf(predictions, examples) == pytest.approx(expected)


def test_punctuation_is_split_off_unless_the_source_did_it():
    text = "Who's paid $1,200.50 (up-front)?"
    assert as_scored(text, Example((), ())) == "who 's paid $ 1,200.50 ( up-front ) ?"
    assert as_scored(text, Example((), (), tokenised=True)) == text.lower()


def test_the_interval_holds_the_score_and_narrows_with_more_rows():
    few, many = (bleu_counts(PREDICTIONS * times, EXAMPLES * times) for times in (5, 80))
    assert few.interval()[0] < many.interval()[0] < many.score() < many.interval()[1] < few.interval()[1]


def test_rows_are_grouped_by_their_unseen_attributes():
    scores = score(PREDICTIONS, EXAMPLES, seen={"name", "town", "year"})
    assert {key: part.rows for key, part in scores.by_unseen_share.items()} == {"0.0": 1, "0.5": 1}
    assert scores.by_unseen_count["1"].bleu == pytest.approx(bleu(PREDICTIONS[1:], EXAMPLES[1:]))


def test_parent_worked_by_hand():
    example = Example(("x", "y"), ("a", "e z"), ("a b c d",))
    # "e" is in the row only: it is right as a word, and each longer n-gram that ends in it is right by its share.
    precision = (1 * (3 + 1 / 2) / 4 * (2 + 1 / 3) / 3 * (1 + 1 / 4) / 2) ** (1 / 4)
    recall = (1 * (1 + 1 / 2) / 2) ** (1 / 2)
    expected = (precision, recall, 2 * precision * recall / (precision + recall))
    assert parent(["a b c d e"], [example]) == pytest.approx([100 * value for value in expected])
    assert parent([""], [example])[2] == 0


def test_copying_every_cell_of_wikitabletext(public_data):
    test = read_wikitabletext(public_data / "wikitabletext").test
    assert round(bleu(list(map(copy_every_cell, test)), test), 2) == 25.53
    assert round(bleu([" ".join(example.cells) for example in test], test), 2) == 15.40
