import re
from dataclasses import replace

import pytest

from rowtell.models.engine import Hypothesis
from rowtell.style.check import fault
from rowtell.style.columns import written_about
from rowtell.style.draft import decode
from rowtell.style.mending import stock_of
from rowtell.style.ranking import Candidates, Ranking
from rowtell.style.row import Row
from rowtell.style.slot_filling import fill
from rowtell.style.words import CELL_MARKERS, SHORT_MARKERS
from rowtell.style.writer import Writer, general_row
from rowtell.style.writing_style import WritingStyle, table_style
from rowtell.train.row_model import RowText

MUG = ("Moss", "Mug", "Enamel", "Ivory", "300", "", "No", "Wales", "12")
GOOD = "Meet <0>, a <3> <2> <1> that holds <4> ml. Made in <7> and best washed by hand. Yours for £ • <8>."


def marked(text):
    return re.sub(r"<(\d)>", lambda number: CELL_MARKERS[int(number[1])], text)


def draft(text, row):
    return decode(marked(text), row)


def test_a_true_sentence_passes_and_is_written_in_the_style(style):
    row = Row(style.columns, MUG)
    assert fault(draft(GOOD, row), row, style) is None
    assert fill(draft(GOOD, row), row, style).text == (
        "Meet Moss, an ivory enamel mug that holds 300 ml. Made in Wales and best washed by hand. Yours for £12.00."
    )


def test_every_example_passes_its_own_check(written, style):
    assert {fault(example.draft(), example.row, style) for example in written} == {None}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("that holds <4> ml", ", <5> cm across", "unknown slot"),
        ("Yours for", "It holds <4> ml. Yours for", "repeated slot"),
        ("<4>", "350", "number"),
        ("<4>", "300", "number"),
        ("<4>", "two", "number"),
        ("<7>", "Portugal", "name"),
        ("<2>", "stoneware", "word"),
        ("<3>", "⁇", "word"),
        ("<4> ml", "<4> cm", "relation"),
        ("<7> and best washed by hand", "the dishwasher", "relation"),
        ("best washed by hand", "happy in the dishwasher", "untrue wording"),
        ("Yours for", "Just", "untrue wording"),
        (GOOD, "Best washed by hand.", "no cell"),
    ],
)
def test_an_untrue_sentence_is_rejected(style, old, new, expected):
    row = Row(style.columns, MUG)
    assert fault(draft(GOOD.replace(old, new), row), row, style) == expected


def test_the_words_that_state_a_flag_get_its_span(style):
    row = Row(style.columns, MUG)
    sentence = fill(draft(GOOD, row), row, style)
    flags = [(use.column, sentence.text[use.start : use.end]) for use in sentence.spans if use.kind == "flag"]
    assert flags == [("dishwasher_safe", "best washed by hand")]


def test_a_failing_sentence_gives_way_to_one_from_the_examples(written, style):
    writer = Writer(style, stock=stock_of([(example.row, example.draft()) for example in written], ""))
    row = Row(style.columns, (*MUG[:6], "Yes", "", MUG[8]))
    beam = [Hypothesis(marked(GOOD.replace("<7>", "hand")), -1.0)]
    assert writer.passing(row, beam).best(writer.ranking).text == (
        "Meet Moss, an ivory enamel mug that holds 300 ml. Happy in the dishwasher. Yours for £12.00."
    )


def test_an_answer_that_no_example_has_gets_no_sentence(written):
    style = table_style([example for example in written if example.row.cells[6] == "Yes"])
    text = GOOD.replace("best washed by hand", "happy in the dishwasher")
    yes, no = (Row(style.columns, (*MUG[:6], answer, *MUG[7:])) for answer in ("Yes", "No"))
    assert fault(draft(text, yes), yes, style) is None
    assert fault(draft(text, no), no, style) is not None


def test_habits_of_the_writer_are_allowed():
    rows = [Row(("name", "stars", "rooms"), (f"Inn{chr(97 + n)}", str(n % 3 + 2), str(10 + n))) for n in range(12)]
    text = "{} scores {} out of 5 on Roomly and has {} rooms. Book {} now."
    style = table_style(written_about([(row, text.format(*row.cells, row.cells[0])) for row in rows]))
    row = Row(style.columns, ("Solo", "4", "1"))
    good = draft(text.format("<0>", "<1>", "<2>", "<0>"), row)
    assert fault(good, row, style) is None
    assert fill(good, row, style).text == "Solo scores 4 out of 5 on Roomly and has 1 room. Book Solo now."
    assert fault(draft("<0> scores 5 out of 5.", row), row, style) == "number"


def test_a_model_for_any_table_may_use_part_of_a_cell():
    style = WritingStyle(frozenset({"played"}))
    row = general_row(("Band", "Venue"), ("Żar (band)", "Albert Hall, London"), ())
    good = decode(f"{SHORT_MARKERS[0]} played in london .", row)
    assert fault(good, row, style) is None
    sentence = fill(good, row, style)
    assert sentence.text == "Żar played in London."
    assert [
        (use.kind, row.cells[row.headers.index(use.column)][use.cell_start : use.cell_end]) for use in sentence.spans
    ] == [
        ("part", "Żar"),
        ("part", "London"),
    ]
    assert fault(draft("<2> played in paris .", row), row, style) == "word"
    assert fault(draft("<2> played in 1975 .", row), row, style) == "number"


def test_a_likelier_sentence_that_fails_loses_to_one_that_passes(style):
    writer, row = Writer(style), Row(style.columns, MUG)
    false, true = Hypothesis(marked(GOOD.replace("<7>", "Japan")), -1.0), Hypothesis(marked(GOOD), -9.0)
    assert "Wales" in writer.passing(row, [false, true]).best(writer.ranking).text
    assert writer.passing(row, [false]) is None


def test_rankings_prefer_the_likely_the_long_or_the_agreed():
    texts = ["x won", "x won the cup in may", "x won the cup in may easily", "x won the cup", "so x won the cup in may"]
    beam = Candidates([RowText(text) for text in texts], [-1.0, -1.3, -1.4, -1.3, -1.5])
    plain = Ranking(length_reward=0, consensus=False)
    assert beam.best(plain).text == texts[0]
    assert beam.best(replace(plain, length_reward=0.5)).text == texts[2]
    assert beam.best(replace(plain, consensus=True)).text == texts[1]


def test_a_model_for_any_table_rewards_a_closing_mark_as_a_word():
    row = general_row(("film",), ("Raffles",), ())
    beam = [Hypothesis(marked("who directed <2>"), -1.0), Hypothesis(marked("who directed <2>?"), -1.5)]
    found = Writer(WritingStyle(frozenset())).unchecked(row, beam)
    assert found.best(Ranking(length_reward=0.4)).text == "Who directed Raffles"
    assert found.best(Ranking(length_reward=0.6)).text == "Who directed Raffles?"


def inn_style(slips):
    """Twenty inns, of which the first few dear ones are called "cheap" too."""
    prices = ["dear"] * 16 + ["cheap"] * 4
    rows = [Row(("name", "price"), (f"Inn{chr(97 + n)}", price)) for n, price in enumerate(prices)]
    texts = ["{} is {} and cheap." if n < slips else "{} is {} and quiet." for n in range(len(rows))]
    return table_style(written_about([(row, text.format(*row.cells)) for row, text in zip(rows, texts, strict=True)]))


def test_a_value_that_a_few_examples_let_slip_is_not_said_of_other_rows():
    style = inn_style(slips=2)
    row = Row(style.columns, ("Solo", "dear"))
    assert fault(draft("<0> is <1> and quiet.", row), row, style) is None
    assert fault(draft("<0> is <1> and cheap.", row), row, style) == "untrue wording"


def test_a_value_that_the_writer_says_by_habit_is_a_plain_word():
    style = inn_style(slips=16)
    row = Row(style.columns, ("Solo", "dear"))
    assert fault(draft("<0> is <1> and cheap.", row), row, style) is None


def test_a_value_that_stands_in_for_a_blank_cell_is_not_said_against_a_filled_one():
    kinds = ["", "", "", "", "tent", "cabin", "cabin", "hut", "hut", "hut"] * 2
    rows = [Row(("name", "kind"), (f"Camp{chr(97 + n)}", kind)) for n, kind in enumerate(kinds)]
    # One slip, about the last hut, keeps the word from being tied to a blank cell alone.
    said = [kind or "cabin" for kind in kinds[:-1]] + ["cabin"]
    style = table_style(
        written_about([(row, f"{row.cells[0]} is a {kind}.") for row, kind in zip(rows, said, strict=True)])
    )
    blank, hut = (Row(style.columns, ("Solo", kind)) for kind in ("", "hut"))
    assert fault(draft("<0> is a cabin.", blank), blank, style) is None
    assert fault(draft("<0> is a cabin.", hut), hut, style) == "untrue wording"
