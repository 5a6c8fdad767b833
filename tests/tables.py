"""Awkward tables and plans for property tests, and what must hold of any description."""

from hypothesis import strategies as st

from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.column import KINDS, SOURCES
from rowtell.plans.sql import sql_name
from rowtell.plans.template import (
    JOINERS,
    WORDS,
    Cell,
    Choice,
    Items,
    Optional,
    Phrase,
    Word,
    escape,
    reference,
    written,
)
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows

_SIGNS = [
    "{",
    "}",
    "{}",
    "{0}",
    "%s",
    "%",
    "\\",
    "\\n",
    "|",
    "?",
    "[",
    "]",
    "@",
    "=",
    "and:",
    '"',
    "'",
    "<extra_id_0>",
    "</s>",
    "&amp;",
    "#",
    ".",
]
_WORDS = ["name", "id", "date", "price", "is_open", "a", "an", "of", "größe", "東京", "اسم", "🙂", "e\u0301", "ß", " "]
_CELLS = ["", "", "1", "0", "2", "8", "-1", "1234.5678", "yes", "no", "NA", "2024-03-01", "2019", "Inc.", "apple", "n"]

awkward = st.lists(st.sampled_from(_SIGNS + _WORDS), min_size=1, max_size=3).map("".join) | st.text(max_size=6)
cells = st.sampled_from(_CELLS) | awkward


@st.composite
def tables(draw, most_columns=6):
    headers = draw(st.lists(awkward, min_size=1, max_size=most_columns))
    pools = [st.sampled_from(draw(st.lists(cells, min_size=1, max_size=4))) for _ in headers]
    return table_from_rows(headers, draw(st.lists(st.tuples(*pools), min_size=1, max_size=6)), ReadOptions())


def template_parts(names, words=None):
    """Parts of every kind, nested, over these columns."""
    words = words or st.sampled_from(["a ", " and ", ", ", " rooms", "An ", "(", ".", " ", "[x]", "?", "#1", "é|"])
    leaves = words | st.builds(Cell, names) | st.builds(Phrase, names) | st.builds(Word, st.sampled_from(WORDS))

    def nested(inner):
        some = st.lists(inner, max_size=3).map(tuple)
        optional = st.builds(lambda cell, rest: Optional((*rest, cell)), st.builds(Cell, names), some)
        choice = st.builds(Choice, names, some, some, st.sampled_from(["yes", "yes", "one"]))
        return optional | choice | st.builds(Items, st.sampled_from(JOINERS), st.lists(some, min_size=2, max_size=3))

    return st.lists(st.recursive(leaves, nested, max_leaves=5), min_size=1, max_size=4).map(tuple)


@st.composite
def made_plans(draw):
    """A plan that a person might write, which uses any feature on any column, and its table."""
    table = draw(tables(most_columns=7))
    own = st.sampled_from(table.columns)
    few = st.lists(own, max_size=2, unique=True).map(tuple)
    shapes = st.sampled_from(["{} < {}", "{} - {}", "{} / {}", "coalesce({}, {})", "upper({}) = {}"])
    computed = {
        f"worked {at}": draw(shapes).format(sql_name(draw(own)), sql_name(draw(own)))
        for at in range(draw(st.integers(0, 2)))
    }
    names = st.sampled_from([*table.columns, *computed])

    def phrase(name):
        label, other = escape(name), draw(own)
        shapes = [f"has a {label} of {{}}", "has {} rooms", "is a {} thing", "was made in {}", 'says "{}"', "{}"]
        shapes += [f"is {label}|is not {label}", f"costs {{}} {reference(other)}", f"costs {{}}[ {reference(other)}]"]
        return draw(st.sampled_from(shapes))

    def column(name):
        keys = [{}, {}, {"number_format": ",.1f"}, {"values": {"1": "one's \\ {}", "yes": "a lot."}}, {"case": "lower"}]
        keys += [{"duplicate_of": draw(own)}, {"list": "."}, {"html": True}, {"ordinal": True}, {"quiet": True}]
        wording = draw(
            st.sampled_from([{}, {"phrase": phrase(name)}, {"phrase": phrase(name), "runners_up": (phrase(name),)}])
        )
        source, kind = draw(st.sampled_from(SOURCES)), draw(st.sampled_from(KINDS))
        return ColumnPlan(source=source, kind=kind, **wording, **draw(st.sampled_from(keys)))

    language = draw(st.sampled_from(["en", "en", "en", "de"]))
    templates = (
        template_parts(names)
        .map(written)
        .map(lambda text: text.replace("{@its}", "{@it}" if language == "de" else "{@its}"))
    )
    sentences = [f"Then {text}." for text in draw(st.lists(templates, max_size=2))]
    sentences += draw(st.lists(templates.filter(str.strip), max_size=1))
    sentences.insert(draw(st.integers(0, len(sentences))), tuple(draw(st.lists(names, max_size=4, unique=True))))
    plan = Plan(
        {name: column(name) for name in table.columns},
        noun=draw(st.sampled_from(["entry", "item {0}", "100%"])),
        subject=draw(few),
        sentences=tuple(sentences),
        brief=draw(few),
        skip=draw(st.just(()) | few),
        computed=computed,
        language=language,
        pronoun=draw(st.sampled_from([None, None, "they", "she", table.columns[0]])),
        **{key: draw(st.booleans()) for key in ("person", "repeat_subject", "tidy")},
    )
    return plan.drafted_by("plain") if draw(st.booleans()) else plan, table


def assert_faithful(description, row):
    """`row` maps each column to its cell, or to None."""
    text, spans = description.text, description.spans
    assert text and text == text.strip() and "\n" not in text
    assert [span.start for span in spans] == sorted(span.start for span in spans)
    for span in spans:
        assert 0 <= span.start <= span.end <= len(text)
        if span.kind == "computed":
            assert span.columns and set(span.columns) <= set(row)
            continue
        assert row[span.column]
        if span.kind != "flag":
            assert (text[span.start : span.end] == row[span.column]) == (span.kind == "cell")
    reasons = {omission.column: omission.reason for omission in description.omitted}
    assert sorted([*{span.column for span in spans if span.kind != "computed"}, *reasons]) == sorted(row)
    assert all(row[name] or reason in ("skipped", "missing") for name, reason in reasons.items())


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
