"""A plan goes to the page as trees, and comes back saying the same."""

import pytest

import rowtell
from rowtell.web.app import EXAMPLES
from rowtell.web.trees import PagePlan, folded, unfolded

BIKES = rowtell.read_table(EXAMPLES / "bikes.csv")
NAMED = {"version": 2, "noun": "bike", "subject": ["Name"]}
PRICE = {"Price": {"phrase": "costs {}", "source": "model", "review": True}}
CELL = {"kind": "cell", "column": "Price"}


def back(page, table=BIKES):
    return folded(PagePlan(**page), table.columns)[0]


def records(plan, table=BIKES):
    return [description.to_dict() for description in rowtell.describe(table, plan=plan)]


def texts(plan):
    return list(rowtell.describe(BIKES, plan=plan).texts())


def with_price_phrase(*words):
    page = unfolded(
        rowtell.Plan.from_data(NAMED | {"sentences": ["{Name} {=Price}."], "columns": PRICE}), BIKES.columns
    )
    page["sentences"][0][2]["sides"] = [list(words)]
    return back(page)


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_drafted_plan_comes_back_with_the_same_records(example):
    table = rowtell.read_table(example)
    plan = rowtell.plan(table, cache=False)
    assert records(back(unfolded(plan, table.columns), table), table) == records(plan, table)


@pytest.mark.parametrize(
    "keys",
    [
        {"sentences": [["Price", "Colour", "Gears"], "{@its} colour is {Colour}."], "columns": PRICE},
        {"sentences": [r"{Name} \[is\] {first: {Colour}|bare}, {Gears#a|b} {@plural?x|y}[ {In stock?|out}]."]},
        {"columns": {"Gears": {"phrase": "has {} grs."}, "In stock": {"phrase": "is here|is gone"}}},
        {"columns": {"Gears": {"kind": "index"}, "Colour": {"quiet": True}, "Category": {}}},
        {"language": "de", "columns": PRICE | {"Colour": {}}},
        {"sentences": ["{Name} is {dear?dear|cheap}."], "computed": {"dear": "Price > 1000"}},
    ],
    ids=["lists", "choices", "no sentences", "unsaid", "German", "computed"],
)
def test_a_written_plan_comes_back_with_the_same_texts(keys):
    plan = rowtell.Plan.from_data(NAMED | keys)
    with pytest.warns(rowtell.RowtellWarning, match="does not name"):
        expected = texts(plan)
        assert texts(back(unfolded(plan, BIKES.columns))) == expected


def test_only_an_edited_sentence_becomes_the_user_s():
    plan = rowtell.Plan(sentences=("{Name} has {and:{Gears} | {Price}}.", "It is {Colour}.")).drafted_by("model")
    page = unfolded(plan, BIKES.columns)
    page["sentences"][1][0] = "It looks "
    edited = back(page)
    assert [edited.source_of(sentence) for sentence in edited.sentences] == ["model", "user"]


def test_edited_words_become_the_column_s_phrase_where_they_can():
    column = with_price_phrase("sells for ", CELL).column("Price")
    assert (column.phrase, column.source, column.review) == ("sells for {}", "user", False)
    plan = with_price_phrase("is dear")
    assert plan.sentences == ("{Name} is dear.",) and "Price" in plan.skip


def test_what_an_edit_has_emptied_is_dropped_and_signs_stay_words():
    sentences = [
        [],
        [{"kind": "optional", "sides": [["Only {words}|"]]}, {"kind": "and", "sides": [[" "], []]}, " ", CELL],
        [{"kind": "yes", "column": "In stock", "sides": [[], [" "]]}],
    ]
    plan, trees = folded(PagePlan(**NAMED, sentences=sentences), BIKES.columns)
    assert trees == [1] and texts(plan)[0].startswith("Only {words}| £1250")
