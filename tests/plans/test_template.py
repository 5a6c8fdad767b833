import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowtell.plans.template import Slot, escape, parse, phrase_fault, reference, references, template_fault

signs = st.text("{}|\\?a 中", min_size=1).filter(lambda text: text == text.strip())


def test_slots_and_sides():
    assert parse("costs {} {Currency}") == (("costs ", Slot(), " ", Slot("Currency")),)
    assert parse("is open | is shut") == (("is open",), ("is shut",))
    assert parse("{Done??is done|}") == ((Slot("Done?", ("is done", "")),),)
    assert parse(r"is in C:\files as {}") == ((r"is in C:\files as ", Slot()),)
    assert references("{B} and {A?x|y} and {B} and {}") == ["B", "A"]


@given(signs)
def test_any_text_can_be_escaped_and_any_column_named(text):
    assert parse(escape(text)) == ((text,),)
    assert parse(f"has {reference(text)}") == (("has ", Slot(text)),)


@pytest.mark.parametrize("phrase", ["costs", "{} or {}", "a|b|c", "is {}|is not", "is open|", "has {", "}", "a\n{}"])
def test_faulty_phrases(phrase):
    assert phrase_fault(phrase)


@pytest.mark.parametrize("template", ["", " ", "costs {}", "a|b", "{Price"])
def test_faulty_templates(template):
    assert template_fault(template)
