import pytest

from rowtell.errors import ModelError, RowtellWarning
from rowtell.style.row import Slot
from rowtell.style.t5_examples import lessons
from rowtell.train.datasets.example import Example

NAMES = "Ash Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Yew".split()  # noqa: SIM905


def examples(sentence="{} costs £{}."):
    rows = [(name, str(price), f"K{price * 7}") for price, name in enumerate(NAMES, 20)]
    return [Example(("name", "price", "code"), row, (sentence.format(*row),)) for row in rows]


def wording(draft):
    return "".join(piece if isinstance(piece, str) else "_" for piece in draft)


def test_a_model_needs_only_the_columns_that_its_examples_use():
    taught = lessons(examples())
    assert taught.style.columns == ("name", "price")
    assert [wording(draft) for _, draft in taught.drafts] == ["_ costs £_."] * len(NAMES)


def test_too_few_examples_are_named():
    with pytest.raises(ModelError, match=r"too few examples.*rowtell plan"):
        lessons(examples()[:4])


def test_sentences_that_never_mention_their_row_are_named():
    with pytest.raises(ModelError, match="never mention their rows"):
        lessons(examples("A lovely thing."))
    with pytest.raises(ModelError, match="8 of 12 examples never mention their row"):
        lessons(examples()[:4] + examples("A lovely thing.")[4:])


def test_a_sentence_with_an_outside_fact_is_left_out_with_a_warning():
    mixed = examples("{} costs £{}. Sold since 1984.")[:1] + examples()[1:]
    with pytest.warns(RowtellWarning, match=r"not in their row \('1984'\)"):
        taught = lessons(mixed)
    assert wording(taught.drafts[0][1]) == "_ costs £_."


def test_a_description_of_several_sentences_stays_one_draft():
    assert lessons(examples("Buy {}. Just £{}.")).drafts[0][1] == ("Buy ", Slot(0), ". Just £", Slot(1), ".")


def test_examples_from_many_tables_teach_a_model_for_any_table():
    mixed = [Example((f"h{n}",), (name,), (f"{name} won in Oslo",), ("Oslo",)) for n, name in enumerate(NAMES)]
    taught = lessons(mixed)
    assert (taught.style.columns, taught.style.words) == ((), {"won"})
    assert wording(taught.drafts[0][1]) == "_ won in _"
