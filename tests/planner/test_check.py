import pytest
from research.evaluation.calibration import false_phrase_verdicts

from rowtell.planner.check import Check, Verdict
from rowtell.planner.column import read_columns
from rowtell.planner.lexicon import shipped_lexicon


@pytest.mark.parametrize(
    ("noun", "header", "cells", "phrase"),
    [
        ("shop", "city", ("Leeds", "Bath"), "is located in {}"),
        ("product", "price", ("19", "25"), "costs {}"),
        ("parcel", "weight_kg", ("2.5", "4"), "weighs {} kg"),
        ("employee", "age", ("34", "51"), "is {} years old"),
        ("employee", "manager", ("Ann Lee", "Bo Chan"), "is managed by {}"),
        ("employee", "dob", ("1990-01-05", "1984-02-11"), "was born on {}"),
        ("order", "ship_date", ("2024-01-05", "2024-02-11"), "was shipped on {}"),
        ("order", "is_paid", ("yes", "no"), "is paid|is not paid"),
        ("town", "pop_2020", ("5100", "880"), "has a population of {} in 2020"),
        ("town", "school_count", ("5", "8"), "has {} schools"),
    ],
)
def test_a_good_phrase_is_sound(noun, header, cells, phrase):
    (column,) = read_columns([header], [[cell] for cell in cells])
    assert list(Check(shipped_lexicon(), noun).findings(column, phrase)) == []


def test_no_known_false_phrase_is_sound():
    verdicts = false_phrase_verdicts(shipped_lexicon())
    assert len(verdicts) > 50
    assert [phrase for phrase, verdict in verdicts.items() if verdict == Verdict.SOUND] == []


@pytest.mark.parametrize("phrase", ["has a size", "has {} of {}", "has a size of {Other}", "size of {}", "has a {", ""])
def test_a_malformed_phrase_is_rejected(phrase):
    (column,) = read_columns(["size"], [["3"], ["4"]])
    assert Check(shipped_lexicon(), "box").verdict(column, phrase) == Verdict.REJECTED
