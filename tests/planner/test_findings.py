import json

import rowtell
from rowtell import ColumnPlan, Plan
from tests.command import output_of

TABLE = b"""Name,Type,Price,Was,Size,Used,Note,Secret
The Elm,FT,$5,9,3,yes,,x
Oak,PT,6,ask,big,maybe,,y
Ash,XX,,2,4,no,,z
"""
PLAN = Plan(
    {"Type": ColumnPlan(values={"FT": "full-time"}), "Size": ColumnPlan("is {} m", "plain", "number")},
    subject=("Name",),
    sentences=("The {Name} is {Type} at ${Price}[, down {cut}].", "{@it} {=Size}{Used? and used|}.", "Note: {Note}"),
    computed={"cut": "Was - Price"},
)


def test_each_kind_of_finding():
    found = rowtell.check(PLAN, TABLE).findings
    assert [(one.kind, one.sentence, one.column, one.rows, one.cells) for one in found] == [
        ("never_said", None, "Secret", [], []),
        ("always_dropped", 3, None, [], []),
        ("plain", 1, "Type", [3], []),
        ("plain", 1, "Was", [2, 3], []),
        ("plain", 2, "Used", [2], []),
        ("unmapped", None, "Type", [2, 3], ["PT", "XX"]),
        ("misfit", None, "Size", [2], ["big"]),
        ("misfit", None, "Used", [2], ["maybe"]),
        ("uncomputed", None, "cut", [2], []),
        ("doubled", 1, None, [1], ["The The"]),
    ]


def test_a_doubled_sign():
    (found,) = rowtell.check(Plan(sentences=("It costs ${Price}.",)), [{"Price": "$5"}, {"Price": "6"}]).findings
    assert (found.kind, found.count, found.rows) == ("doubled", 1, [1])


def test_each_form_of_a_sentence_is_counted_and_shown():
    first, _, third = rowtell.check(PLAN, TABLE).sentences
    assert (first.dropped, third.dropped, third.forms) == (1, 3, [])
    assert (first.forms[1].pattern, first.forms[1].samples) == (
        "The {Name} is {Type} at ${Price}. It has the Was {Was}.",
        ["The Oak is PT at $6. It has the Was ask."],
    )


def test_a_cells_own_repeats_are_no_finding():
    plan = Plan(sentences=("It is in {Place}, in-house.",))
    assert not rowtell.check(plan, [{"Place": "Bora Bora"}, {"Place": "inland"}]).findings


def test_the_command_prints_the_same_for_people_and_programs(tmp_path):
    PLAN.save(tmp_path / "plan.toml")
    arguments = "check", tmp_path / "plan.toml", "-"
    assert json.loads(output_of(*arguments, "--json", input=TABLE.decode())) == rowtell.check(PLAN, TABLE).to_dict()
    assert "In 2 rows, such as 2, 3: 'PT', 'XX'" in output_of(*arguments, input=TABLE.decode())
