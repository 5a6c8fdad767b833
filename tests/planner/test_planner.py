import io

import pytest

import rowtell

NAMES = ["Ann Lee", "Bo Chan", "Cy Ford", "Di Shah", "Ed Ruiz", "Flo Kent"]


def table(text):
    return rowtell.read_table(io.StringIO(text))


def rows(header, *columns):
    return table("\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]))


@pytest.fixture(params=["none", None], ids=["rules", "model"])
def model(request):
    return request.param


@pytest.mark.parametrize(
    ("header", "columns", "subject"),
    [
        ("emp_id,dept,full_name", [range(101, 107), ["HR", "IT"] * 3, NAMES], ("full_name",)),
        ("order_id,customer_name,total", [range(101, 107), NAMES, [9, 8, 7, 9, 8, 7]], ("order_id",)),
        (
            "first_name,last_name,age",
            [*zip(*map(str.split, NAMES), strict=True), range(30, 36)],
            ("first_name", "last_name"),
        ),
        ("date,visitors", [[f"2021-03-0{day}" for day in range(1, 7)], [5, 9, 4, 4, 8, 1]], ("date",)),
        (
            "country,year,output",
            [["Chad", "Peru"] * 3, [2001, 2001, 2002, 2002, 2003, 2003], [1.5] * 6],
            ("country", "year"),
        ),
        ("dose,response", [[1.5, 2.5, 3, 4, 5, 6], [0.2, 0.4, 0.5, 0.7, 0.8, 0.9]], ()),
    ],
)
def test_subject(model, header, columns, subject):
    assert rowtell.plan(rows(header, *columns), model=model).subject == subject


def test_one_odd_cell_does_not_make_an_amount_the_subject(model):
    plan = rowtell.plan(table("city,price\nLeeds,3.5\nLeeds,inf\nBath,4.25\n"), model=model)
    assert "price" not in plan.subject


def test_a_currency_column_joins_its_amount(model):
    texts = list(rowtell.describe(table("item,price,currency\nLamp,20,EUR\nDesk,,SEK\n"), model=model).texts())
    assert "20 EUR" in texts[0]
    assert texts[0].count("EUR") == 1
    assert "SEK" in texts[1]


def test_an_index_and_a_copy_are_omitted_with_their_reasons(model):
    data = rows(",name,display,score", range(6), NAMES, NAMES, [3, 1, 4, 1, 5, 9])
    first = next(iter(rowtell.describe(data, model=model, subject="name")))
    assert {(o.column, o.reason) for o in first.omitted} == {("Column 1", "index"), ("display", "duplicate")}


def test_flags_that_agree_by_chance_are_both_said(model):
    data = rows("name,vegan,spicy", NAMES, ["yes", "no"] * 3, ["yes", "no"] * 3)
    assert all(not row.omitted for row in rowtell.describe(data, model=model))


def test_no_two_columns_share_a_phrase(model):
    plan = rowtell.plan(
        table("name,city,town,unit cost,Unit_Cost\nAsh,Leeds,Otley,3,4\nElm,Bath,Box,5,6\n"), model=model
    )
    assert len({column.phrase for column in plan.columns.values()}) == 5


def test_siblings_get_parallel_wording(model):
    plan = rowtell.plan(table("shop,sales_2019,sales_2020,sales_2021\nAsh,10,20,30\nElm,15,25,35\n"), model=model)
    assert len({plan.columns[f"sales_{year}"].phrase.replace(str(year), "") for year in (2019, 2020, 2021)}) == 1


def test_no_unit_is_guessed_and_none_is_lost(model):
    plan = rowtell.plan(table("name,speed,weight,depth_cm\nAsh,10,20,30\nElm,15,25,35\n"), model=model)
    assert plan.columns["speed"].phrase.endswith("{}")
    assert plan.columns["weight"].phrase.endswith("{}")
    assert "{} cm" in plan.columns["depth_cm"].phrase


def test_an_opaque_header_is_kept_and_marked(model):
    column = rowtell.plan(table("name,XQZR\nAsh,10.5\nElm,15.1\n"), model=model).columns["XQZR"]
    assert "XQZR" in column.phrase
    assert column.review


def test_a_category_is_folded_into_the_opening(model):
    data = table("company,staff,industry\nBolt,10,Insurance\nArc,20,Mining\n")
    assert next(rowtell.describe(data, model=model).texts()).startswith("Bolt is an Insurance company")


def test_a_person_is_never_it(model):
    data = table("employee,a,b,c,d,e,f\nAnn Lee,1,2,3,4,5,6\nBo Chan,7,8,9,10,11,12\n")
    words = next(rowtell.describe(data, model=model).texts()).lower().split()
    assert {"it", "its", "he", "she", "his", "her"}.isdisjoint(words)


def test_a_past_date_opens_the_sentence_and_sets_the_tense(model):
    def first(year):
        data = rows("date,humidity", [f"{year}-03-0{day}" for day in range(1, 7)], range(40, 46))
        return next(rowtell.describe(data, model=model).texts())

    assert first(2021) == "On 2021-03-01, the humidity was 40."
    assert first(2041) == "On 2041-03-01, the humidity is 40."


def test_a_slot_token_in_a_header_or_cell_stays_text(model):
    (row,) = rowtell.describe([{"name": "Ash", "size • {}": "a • b | c"}], model=model, subject="name")
    assert row.text.count("a • b | c") == 1


def test_the_model_words_what_rules_cannot():
    plan = rowtell.plan(table("title,sculptor,unveiled\nDawn,Ann Lee,1999\nDusk,Bo Chan,2004\n"))
    assert "model" in {column.source for column in plan.columns.values()}
    assert not plan.fallback
