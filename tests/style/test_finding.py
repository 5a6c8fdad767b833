import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowtell.style.columns import written_about
from rowtell.style.draft import decode, encode, sentences
from rowtell.style.finding import find_cells, find_cells_together
from rowtell.style.restating import restated
from rowtell.style.row import MARKER, Row, Slot
from rowtell.style.slot_filling import fill
from rowtell.style.words import CELL_MARKERS
from rowtell.style.writing_style import WritingStyle, column_forms


def row_of(*cells):
    return Row(tuple("abcdefgh"[: len(cells)]), cells)


def shown(written):
    return "".join(piece if isinstance(piece, str) else f"<{piece.column}>" for piece in written.draft())


@pytest.mark.parametrize(
    ("cells", "sentence", "expected"),
    [
        (("5",), "It rose 5.5 to 1,500 and 15, then 5.", "It rose 5.5 to 1,500 and 15, then <0>."),
        (("York", "New York"), "From New York to York.", "From <1> to <0>."),
        (("Lamp",), "A clamp, two lamps and a lamp.", "A clamp, two lamps and a <0>."),
        (("A", "IN"), "A pupil in IN got a grade A.", "A pupil in <1> got a grade <0>."),
        (("No",), "It needs no batteries.", "It needs no batteries."),
        (("3", "25"), "3kg for £25", "<0>kg for £<1>"),
        (("Rex", "3"), "Rex is 3. Rex has 3 legs.", "<0> is <1>. <0> has 3 legs."),
        (("Ace (band)",), "Ace formed in Sheffield.", "<0> formed in Sheffield."),
    ],
)
def test_cells_are_found_whole(cells, sentence, expected):
    assert shown(find_cells(row_of(*cells), sentence)) == expected


def test_other_examples_settle_which_column_a_value_is():
    rows = [("4", "9"), ("3", "7"), ("2", "8"), ("5", "6"), ("4", "4"), ("3", "5")]
    found = find_cells_together([(row_of(a, b), f"Lasts {b} hours, out of 5 it scores {a}.") for a, b in rows])
    assert {shown(written) for written in found} == {"Lasts <1> hours, out of 5 it scores <0>."}


@pytest.mark.parametrize(
    ("cell", "text", "other", "expected"),
    [
        ("Sea Green", "sea green", "LED Strip", "LED strip"),
        ("24.5", "24.50", "3.125", "3.125"),
        ("1200", "1,200", "1234567.5", "1,234,567.5"),
        ("0.15", "15%", "0.075", "7.5%"),
        ("3", "three", "40", "40"),
        ("2", "2nd", "112", "112th"),
        ("2024-03-05", "5 March 2024", "soon", "soon"),
        ("full_time", "full time", "on_call", "on call"),
    ],
)
def test_a_form_is_learned_and_never_changes_a_value(cell, text, other, expected):
    (form,) = column_forms(find_cells_together([(row_of(cell), f"It is {text} now.")]))
    assert (restated(cell, form), restated(other, form)) == (text, expected)


def test_each_example_survives_the_trip_through_the_model_text(written, style):
    for example in written:
        text = encode(example.draft(), example.row)
        assert not any(character.isdigit() for character in text)
        assert fill(decode(text, example.row), example.row, style).text == example.sentence


def test_signs_that_the_model_lacks_travel_as_markers():
    row, draft = row_of("40", "60"), ("• ", Slot(0), "×", Slot(1), " m² {x}")
    text = encode(draft, row, "×²•{}")
    assert text.replace("•", "").isascii()
    assert decode(text, row, "×²•{}") == draft


@given(st.lists(st.text("aA •|(") | st.sampled_from([*CELL_MARKERS[:3], "Ｍischung", "x (y)"]), min_size=1, max_size=4))
def test_nothing_in_a_row_is_taken_for_a_marker(cells):
    row = Row(tuple(cells), tuple(cells))
    assert sorted(MARKER.findall(row.source(any_table=False))) == sorted(row.slots)


@pytest.mark.parametrize("cell", ["北京 {0} <b>", CELL_MARKERS[0], "a • b", "iPhone", "x@y.org"])
def test_a_cell_comes_out_as_it_went_in(cell):
    row = row_of(cell)
    sentence = fill(decode(f"{CELL_MARKERS[0]} is here.", row), row, WritingStyle(frozenset(), ("a",)))
    assert sentence.text.lower() == f"{cell} is here.".lower()
    assert sentence.text[1 : len(cell)] == cell[1:]


def test_sentences_are_cut_only_at_their_ends():
    draft = ("By J. Smith at No. ", Slot(0), ". Approx. twice that. ", Slot(1), " too.")
    assert sentences(draft) == [
        ("By J. Smith at No. ", Slot(0), "."),
        (" Approx. twice that.",),
        (" ", Slot(1), " too."),
    ]


def test_a_wide_table_keeps_only_the_columns_that_are_spoken_of():
    headers = tuple(f"c{column}" for column in range(120))
    rows = [Row(headers, tuple(str(1000 * number + column) for column in range(120))) for number in range(1, 5)]
    written = written_about([(row, f"From {row.cells[3]} to {row.cells[111]}.") for row in rows])
    assert written[0].row.headers == ("c3", "c111")
