"""What each part of a plan does to the text. The plans are written here, so the planner plays no part."""

import pytest

import rowtell
from rowtell.plans import ColumnPlan, Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows


def described(rows, columns, options=None, decimal=".", **keys):
    """The first column, Name, is the subject unless `keys` says otherwise."""
    columns = {"Name": ColumnPlan("is named {}", kind="name")} | {
        name: ColumnPlan(column) if isinstance(column, str) else column for name, column in columns.items()
    }
    plan = Plan(columns, **{"noun": "house", "subject": ("Name",)} | keys)
    table = table_from_rows(list(columns), rows, ReadOptions(decimal=decimal))
    return list(rowtell.describe(table, plan=plan, **options or {}))


def texts(*arguments, **keys):
    return [row.text for row in described(*arguments, **keys)]


def said(column, *cells, **keys):
    """What is said of each cell of one column."""
    return [text.removeprefix("Elm ") for text in texts([("Elm", cell) for cell in cells], {"X": column}, **keys)]


def reasons(row):
    return {omission.column: omission.reason for omission in row.omitted}


def test_articles_agree_with_each_cell():
    assert said("has a {} door", "oak", "pine", "8 ft", "UPVC") == [
        "has an oak door.",
        "has a pine door.",
        "has an 8 ft door.",
        "has a UPVC door.",
    ]
    assert said("is an {}", "barn") == ["is a barn."]
    assert said("holds vitamin A {}", "oil") == ["holds vitamin A oil."]
    assert said("is type n/a {}", "8") == ["is type n/a 8."]


def test_plurals_agree_with_each_cell():
    assert said("has {} full bathrooms", "1", "2", "0", "1.0", "11") == [
        "has 1 full bathroom.",
        *(f"has {count} full bathrooms." for count in ("2", "0", "1.0", "11")),
    ]


def test_flags_become_words():
    column = ColumnPlan("is for sale|is not for sale", "model", "flag")
    assert said(column, "Yes", "0", "TRUE") == ["is for sale.", "is not for sale.", "is for sale."]
    (row,) = described([("Elm", "n")], {"X": column})
    assert (row.spans[1].kind, row.text[row.spans[1].start : row.spans[1].end]) == ("flag", "is not for sale")


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        (ColumnPlan("is for sale|is not for sale", "model", "flag", "status"), "2"),
        (ColumnPlan("weighs {} kg", "model", "number", "status"), "about 3 lb"),
        (ColumnPlan("was built on {}", "aligned", "date", "status"), "1890"),
        (ColumnPlan("was built in {}", "aligned", "year", "status"), "never"),
    ],
)
def test_a_cell_that_does_not_fit_its_kind_is_said_plainly(column, cell):
    (row,) = described([("Elm", cell)], {"X": column})
    assert "status" in row.text and not {"sale", "kg", "built"} & set(row.text.rstrip(".").split())
    assert (row.spans[1].kind, row.spans[1].source) == ("cell", "plain")


def test_the_users_own_phrase_is_used_for_every_cell():
    assert said(ColumnPlan("weighs {}", kind="number"), "a lot") == ["weighs a lot."]


def test_a_blank_drops_its_phrase():
    columns = {"W": "has a width of {}", "D": "has a depth of {}"}
    rows = described([("Elm", "3", "4"), ("Oak", "", "5")], columns)
    assert [row.text for row in rows] == ["Elm has a width of 3 and has a depth of 4.", "Oak has a depth of 5."]
    assert reasons(rows[1]) == {"W": "missing"}


def test_a_cell_is_never_recased_and_a_full_stop_is_never_doubled():
    assert texts([("eBay", "Acme Inc."), ("de Vries", "Why?")], {"X": "belongs to {}"}) == [
        "eBay belongs to Acme Inc.",
        "de Vries belongs to Why?",
    ]


def test_a_blank_subject_falls_back_to_the_noun():
    assert texts([("", "3")], {"X": "costs {}"}) == ["This house costs 3."]


def test_a_row_with_nothing_to_say_is_still_described():
    named, empty = texts([("Elm", ""), ("", "")], {"X": "costs {}"})
    assert named.startswith("Elm ") and "house" in empty


@pytest.mark.parametrize("keys", [{"skip": ("Y",)}, {"brief": ("X",), "options": {"brief": True}}])
def test_a_row_is_not_called_empty_when_its_cells_were_left_out(keys):
    assert "othing" not in texts([("", "", "3")], {"X": "costs {}", "Y": "weighs {}"}, **keys)[0]


def test_the_row_is_named_by_the_first_sentence_that_has_anything_to_say():
    columns = {f"C{number}": f"scores {{}} in round {number}" for number in range(20)}
    assert texts([("Elm", *[""] * 19, "7")], columns) == ["Elm scores 7 in round 19."]


def test_a_person_is_never_called_it_and_the_subject_can_be_repeated():
    arguments = [("Ann", "3", "4")], {"X": "earns {}", "Y": "spends {}"}
    keys = {"sentences": (("X",), ("Y",))}
    assert "It " not in texts(*arguments, person=True, **keys)[0]
    assert texts(*arguments, options={"repeat_subject": True}, **keys) == ["Ann earns 3. Ann spends 4."]


def test_an_id_takes_the_noun_and_an_opening_replaces_it():
    columns = {"Name": ColumnPlan("has the id {}", kind="id"), "X": "costs {}"}
    assert texts([("17", "3")], columns) == ["House 17 costs 3."]
    assert texts([("17", "3")], columns, noun="iPad") == ["iPad 17 costs 3."]
    assert texts([("17", "3"), ("", "4")], columns, opening="lot no. {Name}") == [
        "Lot no. 17 costs 3.",
        "This house costs 4.",
    ]


def test_a_duplicate_is_omitted_only_where_it_is_one():
    columns = {"X": "costs {}", "Y": ColumnPlan("sells for {}", duplicate_of="X")}
    same, other = described([("Elm", "3", "3"), ("Oak", "3", "4")], columns)
    assert (same.text, reasons(same)) == ("Elm costs 3.", {"Y": "duplicate"})
    assert "sells for 4" in other.text
    assert texts([("Elm", "3", "3")], columns, skip=("X",)) == ["Elm sells for 3."]


def test_the_original_of_a_duplicate_is_said_even_with_no_section():
    plan = Plan({"Y": ColumnPlan("sells for {}", duplicate_of="X")})
    (row,) = rowtell.describe([{"X": "3", "Y": "3"}], plan=plan)
    assert [span.column for span in row.spans] == ["X"]


def test_an_index_is_omitted_only_where_it_is_a_number():
    number, word = described([("Elm", "0"), ("Oak", "total")], {"X": ColumnPlan("has the index {}", kind="index")})
    assert reasons(number) == {"X": "index"}
    assert "total" in word.text


def test_a_unit_column_joins_its_amount():
    columns = {"Price": "costs {}[ {Currency}]", "Currency": "is priced in {}"}
    assert texts([("Elm", "3", "EUR"), ("Oak", "4", ""), ("Ash", "", "GBP")], columns) == [
        "Elm costs 3 EUR.",
        "Oak costs 4.",
        "Ash is priced in GBP.",
    ]


def test_a_template_is_followed_and_gives_way_to_phrases_where_a_cell_is_blank():
    columns = {"Kind": "is a {}", "Rooms": "has {} rooms"}
    rows = [("Elm", "inn", "1"), ("Oak", "barn", "3"), ("Ash", "", "2")]
    assert texts(rows, columns, sentences=("{Name}: a {Kind} with {Rooms} rooms!",)) == [
        "Elm: an inn with 1 room!",
        "Oak: a barn with 3 rooms!",
        "Ash has 2 rooms.",
    ]


@pytest.mark.parametrize(
    ("template", "if_yes", "if_no"),
    [
        ("{Name} is a {X?old|new} {Y}.", "Elm is an old inn.", "Elm is a new inn."),
        ("{Name} is a {X?grand|} {Y}.", "Elm is a grand inn.", "Elm is an inn."),
        ("{Name} is a {X?big|} old {Y}.", "Elm is a big old inn.", "Elm is an old inn."),
        ("{X?Sadly|} the {Y} is {Name}.", "Sadly the inn is Elm.", "The inn is Elm."),
        ("{Name} is a {Y} {X?too|}.", "Elm is an inn too.", "Elm is an inn."),
        ("{Name}, {Y}. {X?Sold!|}", "Elm, inn. Sold!", "Elm, inn."),
    ],
)
def test_a_template_chooses_words_by_a_flag(template, if_yes, if_no):
    rows = [("Elm", "yes", "inn"), ("Elm", "no", "inn")]
    assert texts(rows, {"X": "is x|is not x", "Y": "is {}"}, sentences=(template,)) == [if_yes, if_no]


def test_a_sentence_of_no_words_leaves_no_gap():
    columns = {"X": "is x|is not x", "Y": "costs {}"}
    assert texts([("Elm", "no", "3")], columns, sentences=("{X?Sold!|}", ("Y",), "{X?Sold!|}")) == ["Elm costs 3."]


def test_a_value_map_changes_only_its_cells():
    column = ColumnPlan("needs a {} worker", "model", "number", values={"1": "occasional", "FT": "full-time"})
    rows = described([("Elm", cell) for cell in ("1", "FT", "80")], {"X": column})
    assert [row.text[10:-8] for row in rows] == ["an occasional", "a full-time", "an 80"]
    assert [row.spans[1].kind for row in rows] == ["formatted", "formatted", "cell"]


@pytest.mark.parametrize(
    ("format", "cell", "expected"),
    [
        (",.2f", "1234.565", "1,234.57"),
        (".1%", "0.256", "25.6%"),
        (",", "1e5", "100,000"),
        (".2", "1234.5", "1234.50"),
        (".1f", "-0.01", "0.0"),
        (",", "12345678901234567890123456789", "12,345,678,901,234,567,890,123,456,789"),
        (",.2f", "00123", "00123"),
        (",.2f", "ask", "ask"),
    ],
)
def test_number_formats(format, cell, expected):
    assert said(ColumnPlan("is {}", number_format=format), cell) == [f"is {expected}."]


def test_a_number_format_keeps_the_tables_decimal_mark():
    assert said(ColumnPlan("is {}", number_format=",.2f"), "1234,5", decimal=",") == ["is 1.234,50."]


def test_a_date_format_never_guesses_an_ambiguous_date():
    column = ColumnPlan("is {}", date_format="%A %-d %b %Y, %-H:%M 100%%")
    assert said(column, "2024-03-01T00:05", "01/02/2024", "2024-13-01") == [
        "is Friday 1 Mar 2024, 0:05 100%.",
        "is 01/02/2024.",
        "is 2024-13-01.",
    ]


@pytest.mark.parametrize(
    ("kind", "cell", "expected"),
    [
        ("number", "1234567.891", "1,234,567.891"),
        ("number", "0.00012345", "0.00012345"),
        *(("number", exact, exact) for exact in ("1.105", "99.999", "18.535", "99.999999", "3.14159265358979", "1e5")),
        ("number", ".73199999", "0.732"),
        ("number", "1.100000023841858", "1.1"),
        ("number", "0.30000000000000004", "0.3"),
        ("number", "1200.0", "1,200"),
        ("year", "2005.0", "2005"),
        ("code", "2.0", "2.0"),
        ("date", "2024-03-01 00:00:00", "2024-03-01"),
        ("date", "2024-03-01 00:00:00+02:00", "2024-03-01 00:00:00+02:00"),
        ("timestamp", "2024-03-01 00:00:00", "2024-03-01 00:00:00"),
        ("number", "2.5", "2.5"),
        ("year", "2019", "2019"),
        ("id", "123456", "123456"),
        ("amount", "51.507351", "51.507351"),
        ("text", "R&amp;D &#233;&nbsp;x", "R&D é x"),
        ("text", "&copyright; &#27; &#129; &#0;", "&copyright; &#27; &#129; &#0;"),
    ],
)
def test_tidy(kind, cell, expected):
    assert said(ColumnPlan("is {}", kind=kind), cell, options={"tidy": True}) == [f"is {expected}."]
    assert said(ColumnPlan("is {}", kind=kind), cell) == [f"is {cell}."]


def test_a_date_format_adds_no_time_and_keeps_the_zone():
    column = ColumnPlan("is {}", date_format="%-d %B %Y at %H:%M")
    assert said(column, "2024-03-01", "2024-03-01T23:30-05:00", "2024-03-01 09:00:00Z") == [
        "is 2024-03-01.",
        "is 1 March 2024 at 23:30 UTC-05:00.",
        "is 1 March 2024 at 09:00 UTC.",
    ]


@pytest.mark.parametrize(
    ("keys", "cell", "expected"),
    [
        ({"case": "title"}, "BANK OF AMERICA'S O'BRIEN-LEE", "Bank of America's O'Brien-Lee"),
        ({"case": "lower"}, "Braided USB Cable A4", "braided USB cable A4"),
        ({"case": "lower"}, "Type A Adapter", "type A adapter"),
        ({"case": "sentence"}, "PETROLEUM ENGINEERING", "Petroleum engineering"),
        ({"case": "upper"}, "gb", "GB"),
        *(({"ordinal": True}, word[:-2], word) for word in ("1st", "2nd", "3rd", "11th", "112th", "21st")),
        ({"ordinal": True}, "DNF", "DNF"),
        ({"pad": 5}, "501", "00501"),
        ({"list": ";", "values": {"S": "small"}}, "S; M;;L", "small, M and L"),
        ({"list": ","}, "M", "M"),
        (
            {"html": True},
            "<p>Soft &amp; <b>warm</b></p><ul><li>2 m<sup>2</sup></li><li><s>9</s>8 kg</ul>",
            "Soft & warm. 2 m². 8 kg",
        ),
        ({"html": True}, '$<span style="text-decoration: line-through">9</span>8', "$8"),
        ({"html": True}, "<table><tr><th>Size<td>4<tr><th>Fit<td>slim</table>", "Size 4. Fit slim"),
        ({"html": True}, "<script>x</script>a < b", "a < b"),
        ({"date_order": "mdy", "date_format": "%-d %B %Y"}, "01/02/2024", "2 January 2024"),
        ({"date_order": "dmy", "date_format": "%-d %B %Y"}, "01.02.2024", "1 February 2024"),
        ({"date_order": "dmy", "date_format": "%Y"}, "01/02/24", "01/02/24"),
        ({"decimal": ",", "number_format": ".1f"}, "1.234,56", "1234,6"),
    ],
)
def test_how_a_cell_is_written(keys, cell, expected):
    assert said(ColumnPlan("is {}", **keys), cell) == [f"is {expected}."]


def test_a_word_that_only_looks_plural_keeps_its_s():
    assert said("has {} trans", "1") == ["has 1 trans."]


def test_tidying_does_not_make_a_misfit_fit():
    assert "kg" not in said(ColumnPlan("weighs {} kg", "model", "number"), "P&amp;P", options={"tidy": True})[0]


def test_brief_says_the_first_three_that_a_row_has():
    columns = {name: f"scores {{}} in {name}" for name in "ABCDE"}
    rows = [("Elm", "1", "2", "3", "4", "5"), ("Oak", "1", "2", "3", "", "5")]
    full, sparse = described(rows, columns, {"brief": True}, brief=("E", "D", "C", "B"))
    assert [span.column for span in full.spans] == ["Name", "E", "D", "C"]
    assert [span.column for span in sparse.spans] == ["Name", "E", "C", "B"]
    assert reasons(sparse) == {"A": "not_chosen", "D": "missing"}
    assert full.text.count(".") == 1


def test_vary_picks_among_runners_up_by_its_seed():
    column = ColumnPlan("costs {}", "model", runners_up=("sells for {}",))
    first, again, other = (said(column, *["3"] * 40, options={"vary": seed}) for seed in (0, 0, 1))
    assert first == again != other
    assert set(first) == {"costs 3.", "sells for 3."}
    assert set(said(column, *["3"] * 40)) == {"costs 3."}


def test_vary_leaves_the_users_phrase_alone():
    column = ColumnPlan("costs {}", "user", runners_up=("sells for {}",))
    assert set(said(column, *["3"] * 40, options={"vary": 1})) == {"costs 3."}
