"""Optional parts, lists, choices, pronouns, groups and languages."""

from dataclasses import replace

import pytest

import rowtell
from rowtell import ColumnPlan, Plan, RowtellError, RowtellWarning
from rowtell.render.groups import whole_groups


def described(table, *sentences, options=None, **keys):
    """`table` has a slash between rows, and a semicolon between cells."""
    header, *rows = (line.split(";") for line in table.split("/"))
    plan = Plan(sentences=sentences, **{"noun": "product", "subject": ("Name",) * ("Name" in header)} | keys)
    return list(rowtell.describe([dict(zip(header, row, strict=True)) for row in rows], plan=plan, **options or {}))


def texts(*arguments, **keys):
    return [row.text for row in described(*arguments, **keys)]


def reasons(row):
    return {omission.column: omission.reason for omission in row.omitted}


def test_a_sale_is_computed_and_traced_to_its_columns():
    table = "Name;Colour;Price;Was/Elm;red;99.50;120.00/Oak;;80;80/Ash;;80;/Fir;;80;ask"
    sentence = "{Name}[ in {Colour}] costs ${Price}{sale?, a saving of ${saving}|}."
    rows = described(table, sentence, computed={"sale": "Price < Was", "saving": "Was - Price"})
    assert [row.text for row in rows] == [
        "Elm in red costs $99.50, a saving of $20.50.",
        "Oak costs $80.",
        "Ash costs $80.",
        "Fir costs $80. It has the Was ask.",
    ]
    saving = rows[0].spans[-1]
    assert (rows[0].text[saving.start : saving.end], saving.kind, saving.columns) == (
        "20.50",
        "computed",
        ("Was", "Price"),
    )
    assert [reasons(row).get("Was") for row in rows] == ["computed", "computed", "missing", None]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("It has {and: {A}|{B}|{C}}.", ["It has oak, elm and ash.", "It has elm and ash.", "It has ash."]),
        ("Pick {or: {A}|{B}|{C}}.", ["Pick oak, elm or ash.", "Pick elm or ash.", "Pick ash."]),
        ("At {comma: {A}|{B}|{C}}.", ["At oak, elm, ash.", "At elm, ash.", "At ash."]),
        ("A [{A}] [{B}] box of {C}.", ["An oak elm box of ash.", "An elm box of ash.", "A box of ash."]),
        (
            "[In {A}, ]the {C} is[ by {B}[ and {A}]] here.",
            ["In oak, the ash is by elm and oak here.", "The ash is by elm here.", "The ash is here."],
        ),
        ("{C}, [{B}], [{A}].", ["ash, elm, oak.", "ash, elm.", "ash."]),
    ],
)
def test_what_is_left_reads_well(template, expected):
    assert texts("A;B;C/oak;elm;ash/;elm;ash/;;ash", template) == expected


def test_the_first_that_can_be_said_is_said_and_no_cell_is_lost():
    rows = described("A;B/x;y/;y", "It is {first: {A}|{B}}.")
    assert [row.text for row in rows] == ["It is x. It has the B y.", "It is y."]
    quiet = described("A;B/x;y", "It is {first: {A}|{B}}.", columns={"B": ColumnPlan(quiet=True)})
    assert (quiet[0].text, reasons(quiet[0])) == ("It is x.", {"B": "not_chosen"})


def test_a_dropped_sentence_leaves_its_cells_to_their_phrases_unless_another_says_them():
    table, columns = "Name;A;B;C/Elm;;2;3", {"B": ColumnPlan("costs {}")}
    assert texts(table, "{Name} {A} {B} {C}.", "Its size is {C}.", columns=columns) == ["Elm costs 2. Its size is 3."]


def test_a_sentence_that_has_only_its_subject_left_drops():
    assert texts("Name;A;B/Elm;;2", "{@it}[ has {A}].", "{@it} costs {B}.") == ["Elm costs 2."]


def test_a_count_chooses_and_a_cell_that_cannot_is_still_said():
    assert texts("Name;Qty/Elm;12/Oak;0/Ash;-2", "{Name} is {Qty?in stock|sold out}.") == [
        "Elm is in stock.",
        "Oak is sold out.",
        "Ash has the Qty -2.",
    ]
    with pytest.warns(RowtellWarning, match="Sentence 1 chooses by 'Qty'"):
        texts("Name;Qty/Elm;many", "{Name} is {Qty?in stock|sold out}.")


def test_the_side_not_taken_is_accounted_for():
    (row,) = described("Name;Sold;Price/Elm;yes;3", "{Name} {Sold?is sold|costs {Price}}.")
    assert (row.text, reasons(row)) == ("Elm is sold.", {"Price": "not_chosen"})


def test_flags_with_nothing_to_say_leave_a_list():
    sentence = "{@it} has {and: {Wifi?wifi|}|{Pool?a pool|}}."
    assert texts("Name;Wifi;Pool/Elm;y;y/Oak;n;y/Ash;n;n", sentence) == [
        "Elm has wifi and a pool.",
        "Oak has a pool.",
        "Ash is a product.",
    ]


def test_a_skipped_column_is_not_given_away_by_a_computation():
    keys = {"computed": {"margin": "Price - Cost"}, "skip": ("Cost",)}
    assert texts("Name;Price;Cost/Elm;5;3", "{Name} costs {Price}[, earning {margin}].", **keys) == ["Elm costs 5."]


def test_a_pronoun_waits_until_the_row_is_named():
    sentences = "{@it} costs {A}.", "{@its} size is {B}.", "{@it} {@plural?weigh|weighs} {C}."
    assert texts("Name;A;B;C/Elm;1;2;3/Oak;;2;3/;;;3", *sentences) == [
        "Elm costs 1. Its size is 2. It weighs 3.",
        "Oak's size is 2. It weighs 3.",
        "This product weighs 3.",
    ]
    assert texts("Name;A;B;C/Shorts;;2;3", *sentences, pronoun="they")[0].endswith("They weigh 3.")


def test_a_column_gives_a_persons_pronoun():
    columns = {"Sex": ColumnPlan(values={"F": "she", "M": "he"}, quiet=True)}
    sentences = "{@it} earns {A}.", "{@it} likes {@its} {B}."
    assert texts("Name;Sex;A;B/Ann;F;1;job/Kim;X;2;car", *sentences, person=True, pronoun="Sex", columns=columns) == [
        "Ann earns 1. She likes her job.",
        "Kim earns 2. Kim likes their car.",
    ]


def test_the_number_that_names_a_row_is_no_count():
    assert texts("Name;A/1;x", "Shop {Name} sells {A}.") == ["Shop 1 sells x."]


def test_a_lower_cased_cell_gets_a_capital_only_at_the_start():
    columns = {"B": ColumnPlan(case="lower")}
    assert texts("A;B/Very;RED/;RED", "[{A} ]{B} paint.", columns=columns) == ["Very red paint.", "Red paint."]


def test_alternatives_vary_only_by_a_seed():
    table, sentence = "A" + "/1" * 30, "It {vary: costs|is|sells for} {A}."
    assert set(texts(table, sentence)) == {"It costs 1."}
    assert len(set(texts(table, sentence, options={"vary": 0}))) == 3
    assert texts(table, sentence, options={"vary": 0, "rows": "9-"}) == texts(table, sentence, options={"vary": 0})[8:]


def test_the_users_phrase_wins_over_a_drafted_sentence_but_not_over_their_own():
    plan = Plan({"P": ColumnPlan("sells for {}")}, subject=("N",), sentences=("{N} is a bike[ that costs {P}].",))
    said = [
        next(rowtell.describe([{"N": "Elm", "P": 3}], plan=one).texts()) for one in (plan.drafted_by("plain"), plan)
    ]
    assert said == ["Elm is a bike. It sells for 3.", "Elm is a bike that costs 3."]


VARIANTS = "Key;Name;Size;Price;Qty/a;Elm;S;5;1/a;;M;7;0/a;;L;7;4/b;Oak;S;3;2/a;Elm;XL;9;1"
GROUPED = {
    "group_by": ("Key",),
    "skip": ("Key",),
    "computed": {"low": "min(Price)", "varies": "count(DISTINCT Price) > 1", "stock": "sum(Qty)"},
}
VARIANT_SENTENCE = "{Name} comes in {Size} {varies?from|at} {low}, with {stock} units left."


def test_neighbouring_rows_with_one_key_are_one_thing():
    rows = described(VARIANTS, VARIANT_SENTENCE, **GROUPED)
    assert [row.text for row in rows] == [
        "Elm comes in S, M and L from 5, with 5 units left.",
        "",
        "",
        "Oak comes in S at 3, with 2 units left.",
        "Elm comes in XL at 9, with 1 unit left.",
    ]
    assert set(reasons(rows[1]).values()) == {"grouped"}


def test_a_chosen_row_brings_its_group_and_a_condition_comes_before_grouping():
    assert (
        texts(VARIANTS, VARIANT_SENTENCE, options={"rows": 2}, **GROUPED)
        == texts(VARIANTS, VARIANT_SENTENCE, **GROUPED)[:3]
    )
    assert "in S and L from" in texts(VARIANTS, VARIANT_SENTENCE, options={"where": "Qty > 0"}, **GROUPED)[0]


def test_a_flag_that_differs_in_a_group_is_neither_yes_nor_no():
    (text, _) = texts("Name;Sold/Elm;yes/Elm;no", "{Name} is {Sold?sold|for sale}.", group_by=("Name",))
    assert text == "Elm has the Sold yes and no."


def test_a_group_is_a_duplicate_or_one_only_if_each_of_its_cells_is():
    columns = {"X": ColumnPlan("costs {}"), "Y": ColumnPlan("sells for {}", duplicate_of="X")}
    (text, _) = texts("Name;X;Y/Elm;3;3/Elm;;4", "{Name} is new.", columns=columns, group_by=("Name",))
    assert text == "Elm is new. It costs 3 and sells for 3 and 4."
    (text, _) = texts("Name;N/Elm;1/Elm;many", "{Name} has {N#a room|{N} rooms}.", group_by=("Name",))
    assert text == "Elm has 1 and many rooms."


def test_no_batch_cuts_a_group():
    (batch,) = rowtell.read_table([{"k": key} for key in "aabbbbbc"]).source.batches()
    regrouped = whole_groups((batch.cut(at, at + 3) for at in (0, 3, 6)), [0])
    assert [some.rows for some in regrouped] == [[1, 2], [3, 4, 5, 6, 7], [8]]


def test_no_english_rule_touches_another_language():
    columns = {
        "Preis": ColumnPlan(kind="amount"),
        "Tag": ColumnPlan(date_format="%-d. %B %Y"),
        "Rang": ColumnPlan(ordinal=True),
        "Teile": ColumnPlan(list=","),
    }
    sentence = "{@it} geht an {Kunde}: {N} autos, {N#Stück|Stücke}, {Teile} für {Preis} am {Tag}, Platz {Rang}"
    table = "Name;Kunde;N;Teile;Preis;Tag;Rang;Farbe/Elm;Bosch;1;a,b,c;€1,475.5;2024-03-01;2;rot"
    assert texts(table, sentence, language="de", columns=columns | {"Farbe": ColumnPlan()}) == [
        "Elm geht an Bosch: 1 autos, Stück, a, b und c für €1.475,5 am 1. März 2024, Platz 2. Farbe: rot."
    ]


def test_a_computed_number_takes_its_languages_marks():
    assert texts("A;B/1.5;x", "{half} {or: {B}|{A}}", language="fr", computed={"half": "A / 2"}) == ["0,75 x ou 1.5"]


def test_a_plan_cannot_make_a_huge_text():
    plan = Plan(subject=("A",), opening="{A}" + "x" * 20_000, sentences=("{@name}" * 500,))
    with pytest.raises(RowtellError, match="too much text"):
        list(rowtell.describe([{"A": "1"}], plan=plan))
    assert next(rowtell.describe([{"A": "1"}], plan=replace(plan, sentences=("{@name}",))).texts())


def test_a_phrase_that_ends_in_a_stop_ends_its_sentence():
    columns = {"A": ColumnPlan("weighs {} lbs.")}
    assert (
        texts("Name;A/Elm;3", "{@it} {=A}.", columns=columns)
        == texts("Name;A/Elm;3", ("A",), columns=columns)
        == ["Elm weighs 3 lbs."]
    )


def test_a_price_is_not_lost_with_its_sentence_because_it_also_fed_a_choice():
    computed = {"sale": "Price < Was"}
    assert texts("Name;Price;Was/;5;5", "{Name} costs {Price}{sale?, on sale|}.", computed=computed) == [
        "This product has the Price 5."
    ]


def test_a_name_that_is_computed_from_the_subject_names_the_row():
    computed = {"clean": "replace(Name, '-', '')"}
    assert texts("Name;A/-Elm;3", "{clean} is old.", "{@it} costs {A}.", computed=computed) == [
        "Elm is old. It costs 3."
    ]


def test_a_count_of_one_can_be_said_in_words():
    assert texts("N/1/2", "For {N#a night|{N} nights}.") == ["For a night.", "For 2 nights."]


def test_the_first_of_a_french_month():
    columns = {"A": ColumnPlan(date_format="%-d %B")}
    assert texts("A/2024-03-01/2024-03-02", "Le {A}.", language="fr", columns=columns) == ["Le 1er mars.", "Le 2 mars."]


@pytest.mark.parametrize("sentence", [("A", "B"), "{@it} {and: {=A}|{=B}}."])
def test_a_phrase_can_have_nothing_to_say_for_one_side(sentence):
    columns = {"A": ColumnPlan("{?|is sold out}"), "B": ColumnPlan("costs {}")}
    assert texts("Name;A;B/Elm;yes;3/Oak;no;4", sentence, columns=columns) == [
        "Elm costs 3.",
        "Oak is sold out and costs 4.",
    ]


def test_a_sentence_can_name_the_row_only_where_it_must():
    arguments = "Name;A;B/Elm;1;2/Oak;;2", "{@it} costs {A}.", "{@repeat?At {@name}, the|The} wind is {B}."
    assert texts(*arguments) == ["Elm costs 1. The wind is 2.", "At Oak, the wind is 2."]
    assert texts(*arguments, repeat_subject=True)[0] == "Elm costs 1. At Elm, the wind is 2."


def test_a_point_that_may_group_thousands_is_not_made_a_decimal_comma():
    keys = {"language": "de", "columns": {"A": ColumnPlan(kind="number")}}
    assert texts("A/18.535/4.120", "{A}", **keys) == ["18.535", "4.120"]
    assert texts("A/18.535/4.12", "{A}", **keys) == ["18,535", "4,12"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{C} ([{A}][, {B}]) is here.", ["c (a, b) is here.", "c (b) is here.", "c is here."]),
        ('{C} "[{A}]" ([{B}], [{A}]).', ['c "a" (b, a).', "c (b).", "c."]),
        ("{C} – [{A}] – [{B}].", ["c – a – b.", "c – b.", "c."]),
        ("[{A}] / [{B}]: the {C}", ["a / b: the c", "b: the c", "The c"]),
    ],
)
def test_no_sign_is_left_over_from_a_dropped_part(template, expected):
    assert texts("A;B;C/a;b;c/;b;c/;;c", template) == expected


def test_a_template_can_hold_two_sentences():
    assert texts("Name;A;B/Elm;Acme Inc.;3", "{Name} is by {A}. {@it} is new![ {@its} size is {B}...]") == [
        "Elm is by Acme Inc. It is new! Its size is 3..."
    ]


@pytest.mark.parametrize(
    "sentence", ["is {A?|not }used", "is{A?|n't} used", "is {A?no longer |}sold", "has {A#one|many}"]
)
def test_a_blank_cell_claims_nothing(sentence):
    assert texts("Name;A/Elm;", f"{{Name}} {sentence}.") == ["Elm is a product."]


def test_one_is_one_however_it_is_written():
    assert texts("N/1.0/2.0", "For {N#a night|{N} nights}.") == ["For a night.", "For 2.0 nights."]
    columns = {"N": ColumnPlan(values={"1": "one"})}
    assert texts("N/1", "There {N#is|are} {N} rooms.", columns=columns) == ["There is one room."]


@pytest.mark.parametrize("words", ["Q{N} sales rose", "It is ${N} plus taxes", "Level {N} employees get it"])
def test_a_number_that_counts_nothing_leaves_a_plural(words):
    assert texts("N/1", words) == [words.replace("{N}", "1")]


def test_another_language_has_its_own_yes_no_and_entry():
    arguments = "Name;G;P/Elm;Ja;3/;nein;4/Oak;offen;4", "{@it} ist {G?gefährlich|harmlos}.", "Teuer: {teuer}."
    assert texts(*arguments, language="de", noun="entry", computed={"teuer": "P > 3"}) == [
        "Elm ist gefährlich. Teuer: nein.",
        "Eintrag ist harmlos. Teuer: ja.",
        "Oak. G: offen. Teuer: ja.",
    ]


def test_a_brief_text_in_another_language_says_cells():
    assert texts("Name;A/Elm;1", "{Name} hat {A}.", language="de", options={"brief": True}) == ["Elm. A: 1."]


def test_a_cell_that_gives_the_pronoun_is_not_said_as_well():
    keys = {"pronoun": "Sex", "person": True, "columns": {"Sex": ColumnPlan(values={"F": "she"})}}
    assert texts("Name;Sex;A/Ann;F;1/Kim;X;2", "{@it} earns {A}.", **keys) == [
        "Ann earns 1.",
        "Kim earns 2. Kim has the Sex X.",
    ]


def test_a_computed_subject_names_the_row():
    keys = {"subject": ("loud",), "computed": {"loud": "upper(A)"}}
    assert texts("A;B/elm;3", "{loud} is old.", "{@it} costs {B}.", **keys) == ["ELM is old. It costs 3."]


def test_a_point_that_may_group_thousands_is_not_rounded_or_computed_with():
    arguments, keys = ("A/1.200", "{twice}"), {"language": "de", "computed": {"twice": "A * 2"}}
    assert texts("A/1.200", "{A}", language="de", columns={"A": ColumnPlan(number_format=".0f")}) == ["1.200"]
    assert texts(*arguments, **keys, columns={"A": ColumnPlan(decimal=",")}) == ["2400"]
    with pytest.raises(RowtellError, match="may group thousands"):
        texts(*arguments, **keys)


def test_a_check_finds_a_cell_that_is_no_ordinal():
    plan = Plan({"A": ColumnPlan(ordinal=True)}, sentences=("It came {A}.",))
    assert [(one.kind, one.cells) for one in rowtell.check(plan, {"A": ["2", "DNF"]}).findings] == [("misfit", ["DNF"])]


def test_a_phrase_that_is_changed_in_python_is_the_users():
    columns = {"P": ColumnPlan("costs {}", "plain", review=True)}
    drafted = Plan(columns, subject=("N",), sentences=("{N} is a bike[ at {P}].",)).drafted_by("plain")
    for plan in (drafted, Plan.from_toml(drafted.to_toml())):
        assert replace(plan.columns["P"], label="price").source == "plain"
        edited = replace(plan, columns={"P": replace(plan.columns["P"], phrase="sells for {}")})
        assert next(rowtell.describe([{"N": "Elm", "P": 3}], plan=edited).texts()) == "Elm is a bike. It sells for 3."
        assert Plan.from_toml(edited.to_toml()) == edited


def test_tidy_adds_no_comma_beside_a_point_that_may_group_thousands():
    keys = {"tidy": True, "columns": {"A": ColumnPlan(kind="number")}}
    assert texts("A/18.535/2100", "{A}", **keys) == ["18.535", "2100"]
    assert texts("A/18.5/2100", "{A}", **keys) == ["18.5", "2,100"]


def test_a_plural_row_has_a_plural_noun():
    assert texts("A/1", "{@it} cost {A}.", pronoun="they", noun="pair") == ["These pairs cost 1."]
