"""Awkward tables and plans for property tests, and what must hold of any description."""

from hypothesis import strategies as st

from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.column import KINDS, SOURCES
from rowtell.plans.template import escape, reference
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows

_SIGNS = ["{", "}", "{}", "{0}", "%s", "%", "\\", "\\n", "|", "?", '"', "'", "<extra_id_0>", "</s>", "&amp;", "#", "."]
_WORDS = ["name", "id", "date", "price", "is_open", "a", "an", "of", "größe", "東京", "اسم", "🙂", "e\u0301", "ß", " "]
_CELLS = ["", "", "1", "0", "2", "8", "-1", "1234.5678", "yes", "no", "NA", "2024-03-01", "2019", "Inc.", "apple", "n"]

awkward = st.lists(st.sampled_from(_SIGNS + _WORDS), min_size=1, max_size=3).map("".join) | st.text(max_size=6)
cells = st.sampled_from(_CELLS) | awkward


@st.composite
def tables(draw, most_columns=6):
    headers = draw(st.lists(awkward, min_size=1, max_size=most_columns))
    pools = [st.sampled_from(draw(st.lists(cells, min_size=1, max_size=4))) for _ in headers]
    return table_from_rows(headers, draw(st.lists(st.tuples(*pools), min_size=1, max_size=6)), ReadOptions())


@st.composite
def made_plans(draw):
    """A plan that a person might write, which uses any feature on any column, and its table."""
    table = draw(tables(most_columns=11))
    names = st.sampled_from(table.columns)
    few = st.lists(names, max_size=2, unique=True).map(tuple)

    def phrase(name):
        own, other = escape(name), draw(names)
        shapes = [f"has a {own} of {{}}", "has {} rooms", "is a {} thing", "was made in {}", 'says "{}"', "{}"]
        shapes += [f"is {own}|is not {own}", f"costs {{}} {reference(other)}", f"is a {{{escape(other)}?old|}} {{}}"]
        return draw(st.sampled_from(shapes))

    def column(name):
        return ColumnPlan(
            phrase(name),
            draw(st.sampled_from(SOURCES)),
            draw(st.sampled_from(KINDS)),
            runners_up=(phrase(name),) * draw(st.integers(0, 1)),
            duplicate_of=draw(st.none() | st.none() | names),
            number_format=draw(st.sampled_from([None, None, None, ",.1f"])),
            values=draw(st.sampled_from([{}, {}, {"1": "one's \\ {}", "yes": "a lot."}])),
        )

    order, size = draw(st.permutations(table.columns)), draw(st.integers(1, 5))
    sentences = [tuple(order[start : start + size]) for start in range(0, len(order) - 1, size)]
    for first, second in draw(st.lists(st.tuples(names, names), max_size=2)):
        templates = [f"A {reference(first)} met {reference(second)}.", f"{{{escape(first)}?It is so.|}}"]
        sentences.insert(draw(st.integers(0, len(sentences))), draw(st.sampled_from(templates)))
    plan = Plan(
        {name: column(name) for name in table.columns},
        noun=draw(st.sampled_from(["entry", "item {0}", "100%"])),
        subject=draw(few),
        sentences=tuple(sentences),
        brief=draw(few),
        skip=draw(st.just(()) | few),
        person=draw(st.booleans()),
        repeat_subject=draw(st.booleans()),
        tidy=draw(st.booleans()),
    )
    return plan, table


def assert_faithful(description, row):
    """`row` maps each column to its cell, or to None."""
    text, spans = description.text, description.spans
    assert text and text == text.strip() and "\n" not in text
    assert [span.start for span in spans] == sorted(span.start for span in spans)
    for span in spans:
        assert row[span.column] and 0 <= span.start <= span.end <= len(text)
        if span.kind != "flag":
            assert (text[span.start : span.end] == row[span.column]) == (span.kind == "cell")
    reasons = {omission.column: omission.reason for omission in description.omitted}
    assert sorted([*{span.column for span in spans}, *reasons]) == sorted(row)
    assert all(reason == "skipped" or (reason == "missing") == (not row[name]) for name, reason in reasons.items())


PETS = "Name,Species,Age (years),Weight (kg),Vaccinated\nRex,dog,3,12000.456,yes\nTom,cat,1,,no\nZoë,eel,8,0.4,yes\n"

LONG_PLAN = """
version = 1
noun = "order"
subject = ["id"]
columns.id = { phrase = "has the id {}", kind = "id" }
columns.item.phrase = "is for a {}"
columns.count.phrase = "has {} units"
columns.note.phrase = "says {}"
"""


def long_csv(rows, changed=None):
    """Text for LONG_PLAN. `changed` maps a row's number to the line that takes its place."""
    items, notes = ("egg", "pear", ""), ("", '"é, and ""so"" on"', "x" * 150, "fine.")
    lines = {row: f"{row},{items[row % 3]},{row % 7},{notes[row % 4]}" for row in range(1, rows + 1)}
    return "id,item,count,note\n" + "\n".join((lines | (changed or {})).values()) + "\n"
