import csv
from pathlib import Path

import pytest

from rowtell.errors import RowtellWarning, TableError
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.template import escape
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from rowtell.render.renderer import Renderer
from rowtell.style.from_examples import learn_plan


def learn(headers, rows):
    """The plan for a table whose last column holds the examples, and the texts that it gives once saved and loaded."""
    table = table_from_rows(headers, rows, ReadOptions())
    columns = {name: ColumnPlan(f"has {escape(name)} {{}}", "plain") for name in headers}
    default = Plan(columns | {headers[0]: ColumnPlan("is {}", "plain", "name")}, subject=(headers[0],))
    plan = Plan.from_toml(learn_plan(table, headers[-1], default).to_toml())
    return plan, list(Renderer(plan, headers).texts(next(table.source.batches())))


def test_one_example_is_enough():
    example = "Say hello to Rex, a beagle who joined on 5 March 2024 and costs $1,200.50."
    rows = [["Rex", "Beagle", "2024-03-05", "1200.5", "7", example], ["Ada", "Akita", "2023-11-20", "80", "8", ""]]
    plan, texts = learn(["name", "breed", "joined", "fee", "pen", "text"], rows)
    assert texts == [example, "Say hello to Ada, an akita who joined on 20 November 2023 and costs $80.00."]
    assert "pen" in plan.skip


def test_a_blank_cell_falls_back_to_phrases_in_the_writers_words():
    rows = [["Rex", "brown", "3", "Rex is a brown dog that weighs 3 kg."], ["Ada", "", "9", ""]]
    assert learn(["name", "coat", "kg", "text"], rows)[1][1] == "Ada weighs 9 kg."


def test_the_catalogue_gets_both_wordings_of_its_flag():
    with (Path(__file__).parents[2] / "examples" / "catalogue" / "products.csv").open(encoding="utf-8") as file:
        headers, *rows = (row[1:] for row in csv.reader(file))
    _, texts = learn(headers, rows)
    assert texts[0] == rows[0][-1]
    for row, text in zip(rows, texts, strict=True):
        is_safe = row[headers.index("dishwasher_safe")] == "Yes"
        assert ("by hand" if is_safe else "happy in") not in text
        assert "generous" not in text and "Just" not in text


def test_wording_for_one_answer_of_a_flag_is_not_given_to_the_other():
    rows = [["Tarp", "9", "Yes", "Tarp costs £9 and is fully waterproof."], ["Rug", "20", "No", ""]]
    assert learn(["name", "price", "waterproof", "text"], rows)[1][1] == "Rug costs £20. It has waterproof No."


def test_both_answers_of_a_flag_become_a_choice():
    rows = [["Tarp", "Yes", "Tarp is waterproof."], ["Rug", "No", "Rug is not waterproof."]]
    plan, _ = learn(["name", "waterproof", "text"], rows)
    assert plan.sentences == ("{name} is {waterproof?waterproof|not waterproof}.",)


def test_part_of_a_cell_is_never_frozen_into_the_wording():
    rows = [
        ["Ace (band)", "4 of 5", "Hard rock", "Ace is on tour. Ace has 4 stars. Ace plays rock."],
        ["Oasis (group)", "2 of 5", "Britpop", ""],
    ]
    _, texts = learn(["name", "rating", "genre", "text"], rows)
    assert texts[1] == "Oasis is on tour. It has rating 2 of 5 and has genre Britpop."


def test_a_fact_that_one_example_adds_is_left_out():
    rows = [[f"Item{letter}", str(price), f"Item{letter} costs £{price}."] for price, letter in enumerate("abcdef", 10)]
    rows[0][2] += " It won a prize in Milan."
    assert learn(["name", "price", "text"], rows)[0].sentences == ("{name} costs £{price}.",)


def test_a_claim_in_a_lone_example_is_kept_with_a_warning():
    with pytest.warns(RowtellWarning, match="Every row will get 'Free delivery.'"):
        _, texts = learn(["name", "text"], [["Tarp", "Buy Tarp. Free delivery."], ["Rug", ""]])
    assert texts[1] == "Buy Rug. Free delivery."


def test_braces_and_bars_stay_text():
    rows = [["Tarp", "9", r"Tarp | {new} \ 9 in stock"], ["{Rug}", "20", ""]]
    assert learn(["name", "a{b}", "text"], rows)[1][1] == r"{Rug} | {new} \ 20 in stock"


@pytest.mark.parametrize(("sentence", "message"), [("", "'text' is empty"), ("Lovely.", "never mention their rows")])
def test_useless_examples_are_named(sentence, message):
    with pytest.raises(TableError, match=message):
        learn(["name", "text"], [["Tarp", sentence]])
