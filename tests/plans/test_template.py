import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowtell.plans.template import (
    Cell,
    Choice,
    Items,
    Optional,
    Phrase,
    TemplateError,
    Word,
    escape,
    parse,
    parse_phrase,
    phrase_fault,
    reference,
    references,
    template_fault,
    written,
)
from tests.tables import template_parts

SIGNS = "{}[]|\\?#@=: a"
names = st.text(SIGNS, min_size=1, max_size=5) | st.sampled_from(["and: x", "@name", "@plural", "Paid?", "Order #"])


@pytest.mark.parametrize(
    ("template", "parts"),
    [
        ("{A}[ in {B}].", (Cell("A"), Optional((" in ", Cell("B"))), ".")),
        ("{Weight [kg]} [sic]", (Cell("Weight [kg]"), " [sic]")),
        ("{Paid??yes {A}|}", (Choice("Paid?", ("yes ", Cell("A")), ()),)),
        ("{Order #?a|b}", (Choice("Order #", ("a",), ("b",)),)),
        ("{N#box|boxes}", (Choice("N", ("box",), ("boxes",), "one"),)),
        ("{and: {A} | {=B} }", (Items("and", ((Cell("A"),), (Phrase("B"),))),)),
        ("{@It} {@plural?are|is}", (Word("it"), " ", Choice(None, ("are",), ("is",), "plural"))),
    ],
)
def test_syntax(template, parts):
    assert parse(template) == parts


def test_a_phrase_of_two_sides_is_a_choice():
    assert parse_phrase("is open | is shut") == (Choice(None, ("is open",), ("is shut",)),)
    assert all(map(phrase_fault, ["is open", "is {}|is not", "a|b|c", "|a"]))


@given(names, st.text(SIGNS))
def test_any_header_and_any_words_can_be_written(name, words):
    assert parse(f"x{escape(words)}{reference(name)}") == (f"x{words}", Cell(name))
    assert parse(written((Choice(name, (f"{words}.",), ()),))) == (Choice(name, (f"{words}.",), ()),)
    assert references(written((Phrase(name), Choice(name, (f"{words}.",), (), "one")))) == [name]


def test_a_question_mark_in_an_optional_part_does_not_change_a_choice_by_count():
    parts = (Choice("N", (Optional(("a?", Cell("B"))), "?"), (), "one"),)
    assert parse(written(parts)) == parts


@given(template_parts(names))
def test_a_template_survives_being_written(parts):
    once = parse(f"x{written(parts)}x")
    assert parse(written(once)) == once


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*SIGNS, "{A}", "{A?", "{and:", "{@it}", "\n"]), max_size=12).map("".join))
def test_any_text_is_a_template_or_is_refused_with_its_place(text):
    try:
        parts = parse(text)
    except TemplateError as error:
        assert "\n" not in str(error) and ("at character" in str(error) or "outside braces" in str(error))
    else:
        assert parse(written(parts)) == parts


def test_deep_nesting_is_refused():
    assert "nested over" in template_fault("[" * 5000 + "{A}" + "]" * 5000)
