from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowtell.errors import RowtellWarning, TableError
from rowtell.plans import ColumnPlan, Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table, table_from_rows
from rowtell.render.renderer import Renderer
from rowtell.style.from_examples import learn_plan


def learned(table, person=False):
    """The plan for a table whose last column holds the examples, and the texts that it gives once saved and loaded."""
    name, *others, target = table.columns
    flags = {header for at, header in enumerate(table.columns) if {row[at] for row in table.sample} & {"Yes", "No"}}
    columns = {header: ColumnPlan(kind="flag" if header in flags else "text", source="plain") for header in others}
    default = Plan(columns | {name: ColumnPlan(kind="name", source="plain")}, subject=(name,), person=person)
    plan = Plan.from_toml(learn_plan(table, target, default).to_toml())
    return plan, list(Renderer(plan, table).texts(next(table.source.batches())))


def learn(headers, *rows, person=False):
    """Cells stand between semicolons."""
    return learned(table_from_rows(headers.split(";"), [row.split(";") for row in rows], ReadOptions()), person)


def test_one_example_is_enough():
    example = "Say hello to Rex, a beagle who joined on 5 March 2024 and costs $1,200.50."
    plan, texts = learn(
        "name;breed;joined;fee;pen;text", f"Rex;Beagle;2024-03-05;1200.5;7;{example}", "Ada;Akita;2023-11-20;80;8;"
    )
    assert texts == [example, "Say hello to Ada, an akita who joined on 20 November 2023 and costs $80.00."]
    assert "pen" in plan.skip
    assert not any(column.values for column in plan.columns.values())


def test_examples_that_disagree():
    _, texts = learned(read_table(Path(__file__).parents[1] / "inputs" / "examples-disagree.csv", ReadOptions()))
    assert texts == [
        "Meet Ash, a sweater. On sale for $89, down from $120.",
        "Meet Elm, a bag. On sale for $64, down from $80.",
        "Meet Oak, a mug. Yours for $16.",
        "Meet Fir, a lantern. Yours for $110.",
    ]


def test_the_catalogue_is_written_as_its_examples_are(catalogue):
    plan, texts = learned(catalogue)
    examples = [(row[-1], text) for row, text in zip(catalogue.sample, texts, strict=True) if row[-1]]
    others = (" is our ", "generous", "comes from", "Just")
    commonest = [pair for pair in examples if not any(words in pair[0] for words in others)]
    assert len(commonest) > 10 and all(example == text for example, text in commonest)
    assert not any(words in text for text in texts for words in others)
    assert not any(column.values for column in plan.columns.values())


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Ash is a cosy, hand-made mug at £9.", "Oak is an airy jug at £12.", "Fir is an urn at £5."),
        ("Ash is a mug and sells out fast.", "Oak is a jug.", "Fir is an urn."),
        ("Ash is lovely and costs £9.", "Oak costs £12.", "Fir costs £5."),
        ("Ash, a great gift, costs £9.", "Oak, our best, costs £12. Buy now!", "Fir costs £5."),
        ("Ash costs £9. It won a prize in Milan.", "Oak costs £12.", "Fir costs £5."),
        ("Ash is a tall mug.", "Oak is a jug.", "Fir is an urn."),
        ("Ash is a mug. It costs $9.", "Oak is a jug. It costs €12.", "Fir is an urn. It has the price 5."),
        ("Ash is a mug. She made it.", "Oak is a jug. He made it.", "Fir is an urn."),
    ],
)
def test_words_that_only_some_examples_have_go_to_no_other_row(first, second, expected):
    assert learn("name;type;price;text", f"Ash;Mug;9;{first}", f"Oak;Jug;12;{second}", "Fir;Urn;5;")[1][2] == expected


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "cosy ", "big, bold "]),
            st.sampled_from(["", " and sparkles", ", which glows", ". Truly rare"]),
            st.booleans(),
        ),
        min_size=2,
        max_size=5,
    )
)
def test_no_word_reaches_every_row_unless_every_example_has_it(choices):
    rows = [
        f"N{'abcde'[at]};Mug{'abcde'[at]};{at + 10};{'Yes' if vegan else 'No'};"
        f"N{'abcde'[at]} is a {colouring}mug{'abcde'[at]} that costs £{at + 10}{ending}."
        for at, (colouring, ending, vegan) in enumerate(choices)
    ]
    _, texts = learn("name;type;price;vegan;text", *rows, "Fir;Urn;5;Yes;", "Yew;Jug;7;No;")
    assert "£5" in texts[-2] and "£7" in texts[-1]
    for word in ("cosy", "bold", "sparkles", "glows", "rare"):
        for text, answer in zip(texts[-2:], (";Yes;", ";No;"), strict=True):
            alike = [row for row in rows if answer in row] or rows
            assert word not in text or all(word in row for row in alike)


@pytest.mark.parametrize(
    ("examples", "sentence"),
    [
        (("Ash is vegan.", "Oak is not vegan.", ""), "{name} is {vegan?vegan|not vegan}."),
        (("Ash is a vegan dish.", "Oak is a dish.", ""), "{name} is a{vegan? vegan|} dish."),
        (
            (
                "Ash costs £9 and suits everyone.",
                "Oak costs £12 and contains meat.",
                "Elm costs £3 and suits everyone.",
            ),
            "{name} costs £{price} and {vegan?suits everyone|contains meat}.",
        ),
        (
            ("Ash costs £9 and is lovely.", "Oak costs £12 and is sturdy.", ""),
            "{name} costs £{price}.",
        ),
    ],
)
def test_examples_that_differ_with_a_yes_or_no_become_a_choice(examples, sentence):
    rows = map("".join, zip(("Ash;9;Yes;", "Oak;12;No;", "Elm;3;Yes;"), examples, strict=True))
    assert learn("name;price;vegan;text", *rows)[0].sentences == (sentence,)


def test_wording_for_one_answer_of_a_flag_is_not_given_to_the_other():
    _, texts = learn("name;price;waterproof;text", "Tarp;9;Yes;Tarp costs £9 and is fully waterproof.", "Rug;20;No;")
    assert texts == ["Tarp costs £9 and is fully waterproof.", "Rug costs £20. It has the waterproof No."]


def test_examples_that_differ_with_a_blank_become_an_optional_part():
    rows = ("Rex;Pug;Leeds;Rex is a pug now living in Leeds.", "Ada;Akita;;Ada is an akita.")
    plan, _ = learn("name;breed;town;text", *rows, "Bo;Husky;York;Bo is a husky now living in York.")
    assert plan.sentences == ("{name} is a {breed}[ now living in {town}].",)


def test_words_in_the_place_of_a_blank_go_to_blank_rows_alone():
    rows = ("Ash;Leeds;Meet Ash. Ships from Leeds.", "Oak;;Meet Oak. Ships direct.", "Yew;;Meet Yew. Ships direct.")
    _, texts = learn("name;town;text", *rows, "Fir;York;", "Elm;;")
    assert texts[3:] == ["Meet Fir. Ships from York.", "Meet Elm. Ships direct."]


def test_a_blank_that_no_example_shows_drops_only_its_own_words():
    _, texts = learn("name;coat;kg;text", "Rex;brown;3;Rex is a brown dog that weighs 3 kg.", "Ada;;9;", "Bo;amber;;")
    assert texts[1:] == ["Ada is a dog that weighs 9 kg.", "Bo is an amber dog."]


def test_a_sentence_that_cannot_be_said_leaves_phrases_in_the_writers_words():
    _, texts = learn("name;breed;kg;text", "Rex;pug;3;Rex is a pug and weighs 3 kg.", "Ada;;9;")
    assert texts[1] == "Ada weighs 9 kg."


def test_a_comparison_is_made_only_where_it_holds():
    rows = ("Ash;89;120;Ash costs $89, down from $120.", "Elm;99;80;", "Yew;1;2;", "Oak;16;;")
    assert learn("name;price;was;text", *rows)[1][1:] == [
        "Elm costs $99. It has the was 80.",
        "Yew costs $1, down from $2.",
        "Oak costs $16.",
    ]


def test_a_value_that_two_columns_hold_is_not_guessed():
    _, texts = learn("name;stock;rating;text", "Ash;4;4;Meet Ash. It has 4 stars.", "Oak;30;2;")
    assert "stars" not in texts[1]


def test_a_persons_pronoun_goes_to_no_other_row():
    _, texts = learn("name;age;text", "Ada;36;Meet Ada. She is 36 and likes her job.", "Bob;41;", person=True)
    assert texts[1] == "Meet Bob. Bob is 41 and likes their job."


def test_a_count_of_one_is_not_frozen():
    _, texts = learn("name;count;text", "Ash;1;Ash has 1 gear.", "Oak;3;Oak has 3 gears.", "Fir;7;")
    assert texts == ["Ash has 1 gear.", "Oak has 3 gears.", "Fir has 7 gears."]


def test_part_of_a_cell_is_never_frozen_into_the_wording():
    first = "Ace (band);4 of 5;Hard rock;Ace is on tour. Ace has 4 stars. Ace plays rock."
    _, texts = learn("name;rating;genre;text", first, "Oasis (group);2 of 5;Britpop;")
    assert texts[1] == "Oasis is on tour. It has the rating 2 of 5 and has the genre Britpop."


@pytest.mark.parametrize(
    ("cell", "written", "other", "expected", "keys"),
    [
        ("Sea Green", "sea green", "PVC", "PVC", {"case": "lower", "values": {"PVC": "PVC"}}),
        ("OLD OAK", "Old Oak", "RED PINE", "Red Pine", {"case": "title"}),
        ("2", "2nd", "112", "112th", {"ordinal": True}),
        ("0.15", "15%", "0.4", "40%", {"number_format": ".0%"}),
        ("1200.5", "1,200.50", "3.125", "3.125", {"number_format": ","}),
        ("full_time", "full time", "Casual", "casual", {"case": "lower", "values": {"full_time": "full time"}}),
    ],
)
def test_a_cell_is_written_by_a_format_and_never_rounded(cell, written, other, expected, keys):
    plan, texts = learn("name;x;text", f"Ash;{cell};Ash is {written} now.", f"Oak;{other};")
    assert texts[1] == f"Oak is {expected} now."
    data = plan.to_data()["columns"]["x"]
    assert {key: data[key] for key in data.keys() - {"phrase", "source", "stamp"}} == keys


def test_a_claim_in_a_lone_example_is_kept_with_a_warning():
    with pytest.warns(RowtellWarning, match="Every row will get 'Free delivery.'"):
        _, texts = learn("name;text", "Tarp;Buy Tarp. Free delivery.", "Rug;")
    assert texts[1] == "Buy Rug. Free delivery."


def test_braces_and_bars_stay_text():
    _, texts = learn("name;a{b};text", r"Tarp;9;Tarp | {new} [x] \ 9 in stock", "{Rug};20;")
    assert texts[1] == r"{Rug} | {new} [x] \ 20 in stock"


@pytest.mark.parametrize(("sentence", "message"), [("", "'text' is empty"), ("Lovely.", "never mention their rows")])
def test_useless_examples_are_named(sentence, message):
    with pytest.raises(TableError, match=message):
        learn("name;text", f"Tarp;{sentence}")
