"""Shapes that people make, and their look-alikes. Each table is written on one line, with "/" between its rows."""

import csv
import io
import json
import random
import re
from html import escape
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from rowtell.errors import OptionError, TableError
from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from tests.command import run
from tests.read.helpers import flat, noted, read

INPUTS = Path(__file__).parents[1] / "inputs"


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([cell or None for cell in row])
    book.save(file)
    return file.getvalue()


def as_html(rows):
    lines = ("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table>{''.join(lines)}</table>"


def as_markdown(rows):
    width = max(map(len, rows))
    head, *body = ("|" + "|".join(row + [""] * (width - len(row))) + "|" for row in rows)
    return "\n".join([head, "|-" * width + "|", *body])


def table_of(text, **options):
    return read(text.replace("/", "\n"), **options)


def assert_reads(text, expected, **options):
    """The same cells give the same table in each format."""
    rows = list(csv.reader(text.split("/")))
    table = table_of(text, **options)
    assert flat(table) == expected
    for save in (as_xlsx, as_html, as_markdown):
        assert flat(read(save(rows), **options)) == expected, save.__name__
    assert not any(re.search(r" --[a-z].*\. [A-Z]|^[^.]* --[a-z]", note) for note in table.notes)
    return table


@pytest.mark.parametrize(
    ("name", "expected", "note"),
    [
        ("not-a-total.csv", None, None),
        ("blank-row.csv", None, "blank rows"),
        ("not-units.csv", None, "--header-rows"),
        ("cell-like-header.csv", None, None),
        ("na-is-a-value.csv", None, None),
        ("second-table.csv", "Name,City,Job/Ann,Leeds,Nurse/Bob,York,Chef", "--header-line 5"),
        ("side-by-side.csv", "Name,Age,Product,Price/Ann,30,Tea,2.50/Bob,41,Milk,1.10/Cy,25,Jam,3.00", "--block 2"),
        (
            "one-header.csv",
            "Name,Column 2,Column 3,Column 4/Ann,red,Leeds,good/Bob,blue,York,bad/Cy,green,Bath,ok",
            None,
        ),
        (
            "section-rows.xlsx",
            "Dish,Price,Calories,Section/Soup,£5,180,Starters/Olives,£3,120,Starters/Pie,£12,760,Mains"
            "/Risotto,£11,640,Mains/Sorbet,£4,150,Desserts",
            "--no-sections",
        ),
        (
            "transposed.xlsx",
            "Model,Price,Capacity,Colour,Cordless/Kettle One,£25,1 l,white,no/Kettle Two,£32,1.5 l,black,yes"
            "/Kettle Max,£48,2 l,steel,yes",
            "--no-transpose",
        ),
        ("key-value.xlsx", "Supplier,Town,Founded,Staff/Harbour Tools,Northam,1998,42", "--no-transpose"),
        (
            "variant-rows.csv",
            "Product,Brand,Size,Price/Trail jacket,Fellside,S,£80/Trail jacket,Fellside,M,£82"
            "/Trail jacket,Fellside,L,£85/Wool hat,Northknit,S,£15/Wool hat,Northknit,L,£17",
            "--fill-down none",
        ),
        (
            "row-headers.html",
            "Region,Quarter,Sales,Returns/North,Q1,410,12/North,Q2,455,9/South,Q1,300,7/South,Q2,320,5",
            "",
        ),
    ],
)
def test_sample_file(name, expected, note):
    table = read(INPUTS / name)
    assert flat(table) == (expected or "/".join(filter(None, (INPUTS / name).read_text().splitlines())))
    assert table.notes == [] if note is None else not note or noted(table, note)


@pytest.mark.parametrize(
    "text",
    [
        # Named like a total, and even the sum of the rows above.
        "Cereal,Stock/Muesli,10/Oats,15/All Bran,25",
        "Paste,Stock/Mint,10/Herbal,15/Colgate Total,25",
        "Film,Gross/Alien,100/Heat,50/Total Recall,150",
        "Product,Brand,Stock,Sold/Pods,Tide,10,1/Bio,Persil,15,2/All purpose cleaner,Method,25,3",
        "Firm,Country,Sales/Shell,UK,300/Eni,Italy,280/Total,France,580",
        "Firm,Sales/Shell,300/BP,280/Total,900",
        "Product,Price,Qty/Saw,5,1/Awl,3,2/Total Gym,8,3",
        "Name,Mass,Length/Pa,g,m/Bob,42,3/Cy,44,5",
        "Name,Age,Score/Ann,30,5/Bob,41,6/,50,9",
        # A first row that is made of the letters of units.
        "Pupil,Maths,Art/A,C,A/Bob,3,4/Cy,5,6",
        "Dish,Vegan/Soup,Vegan/Pie,Meat/Tart,Vegan",
        "Task,Active/Paint,Active/Sand,Done",
        # Rows with only a name.
        "Name,Age,City/Ann,,/Bob,3,Rome/Cy,4,York/Di,,/Ed,5,Oslo/Flo,6,Bath",
        "Name,Age,City/Ann,,/Bob,3,Rome/Cy,4,York/James,,/Ed,5,Oslo/Flo,6,Bath/Gus,,/Hal,2,Rye/Ivy,7,Ely",
        "Dish,Price,Calories/Soup,5,180/Olives,,/Pie,12,760/Nuts,,/Tart,4,300",
        "Item,Price/Saw,/Awl,4/File,3/Plane,/Vice,20/Rasp,6",
        "Item,Price,Stock/Nails,,/Awl,4,2/File,3,1",
        # Narrow tables.
        "Name,Age/Ann,30/Bob,41/Cy,22",
        "Place type,Rural/Town,no/City,no/County,yes",
        "Setting,Value/Colour,red/Size,12/Start,2024-01-05",
        "Column,Data type/Name,text/Age,integer/City,text",
        "English,French/Name,Nom/Age,Âge/City,Ville",
        "Category,January/Rent,900/Salary,2000/Tax,300",
        "Item,2023,2024/Revenue,$5,$6/Margin,5%,6%/Staff,40,42",
        "Name,Favourite/Ann,7/Bob,blue/Cy,2024-01-01",
        "Department,Manager,City/Sales,Ann,York/Support,Bob,Ely/Staff,Cy,Rye",
        "Item,Cost/Rent,£900/Fuel,unknown/Tax,£30/Phone,£12",
        "Test,Before,After/Weight,80 kg,76 kg/Height,180 cm,180 cm/Pulse,70,66",
        # Names that end like headers, and last rows that begin like notes.
        "Team,Coach,Ground/Leeds City,Ann,Elland/York Town,Bob,Bootham/Derby County,Cy,Pride",
        "Player,Club/Katie Price,Leeds/Jimmy Page,York/Doris Day,Bath",
        "Expense,Paid by/Rent,Ann/Fuel,Bob/Phone,Cy/Parking,Di",
        "Task,Who,When/Budget,Ann,Monday/Website,Bob,Friday/Venue,Cy,today/Delivery,Di,Monday",
        "Part,Made by/Battery,Varta/Camera,Sony/Screen,LG/Memory,Micron",
        "Lot,Price/Desk,20/Lamp,5/3 rows of seats,",
        "Id,Name,Age/1,Ann,3/2,Bob,4/3,,7",
        "Song,Artist/Help,Beatles/Hello,Adele/End of the Road,",
        "Task,Owner/Paint,Ann/Sand,Bob/Order more nails from the supplier before Friday.,",
        # Blanks that may be real.
        "Region,City,People/North,Leeds,8/,York,2/South,Bath,1/,Rye,3",
        "First name,Last name,Gift/Ann,Lee,5/,,10/Bob,Ray,5/,,20",
        "Name,Email,Comment/Ann,a@example.org,Good/,,Slow/Bob,b@example.org,Fine/,,Loud",
        "Patient,Diagnosis,Note,Visit/P1,flu,rest,1/P1,,,2/P2,cut,stitch,1/P2,,,2",
        "Product,Brand,Size/,,S/Hat,Knit,M/,,L",
    ],
)
def test_look_alikes_are_left_alone(text):
    assert_reads(text, text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Age,Score/Ann,30,5/Bob,41,6//Di,sick,away/Ed,33,7/Flo,28,8",
        "Name,City,Job/Ann,Leeds,Nurse/Bob,York,Chef//Cy,Bath,Vet/Di,Ely,Driver",
        "Name,Age,Score,Note/Ann,30,5,/Bob,41,6,///Di,declined,,/Ed,33,7,/Flo,28,8,",
        "Film,Year/Alien,1979/Heat,1995//The Lord of the Rings,",
        "Name,Age,Score/Ann,30,5/Bob,41,6///Cy,left,early/Di,22,4",
        "Name,Age,Score/Ann,30,5/Bob,41,6//Cy,Left,Early/Di,22,4",
        "Name,Age,Score,Note/Ann,30,5,ok/Bob,41,6,ok//Di,sick,away,/Ed,33,7,",
        "Name,Score/Ann,5/Bob,6//Cy,Sick/Di,12/Ed,14",
        "Task,Owner/Paint,Ann/Sand,Bob//Varnish the deck twice,",
        "Job,Pay/Chef,30/Vet,50//Data Analyst,",
    ],
)
def test_rows_after_a_blank_row_are_kept(text):
    assert flat(table_of(text)) == re.sub("/+", "/", text)


@pytest.mark.parametrize(
    "second",
    [
        "Product,Colour,Maker/Tea,green,Tetley/Jam,red,Hartley",
        "Vehicles/Make,Model,Owner/Ford,Ka,Ann",
        "Team,Wins,Losses/Reds,3,1/Blues,2,2",
        "Name,Q1,Q2/Ann,3,1/Bob,2,2",
        "Planet,Moons,Rings/Mars,2,0/Earth,1,0",
        "Fruit,Taste/Lime,sour/Plum,sweet",
        "Stadt,Einwohner/Ulm,120/Kiel,240",
    ],
)
def test_a_second_table_is_set_aside_and_can_be_read(second):
    first = "Name,City,Job/Ann,Leeds,Nurse/Bob,York,Chef"
    table = assert_reads(f"{first}//{second}", first)
    line = int(re.search(r"--header-line (\d+)", table.notes[0])[1])
    assert flat(table_of(f"{first}//{second}", header_line=line)) == second.removeprefix("Vehicles/")
    assert not table.aside


@pytest.mark.parametrize(
    ("text", "left", "right"),
    [
        ("Name,Age,,Product,Price/Ann,30,,Tea,2/Bob,41,,Jam,3/,,,Pie,4", "Ann,30/Bob,41", "Tea,2/Jam,3/Pie,4"),
        ("Name,Age,,Product,Price/Ann,30,,Tea,2/Bob,41,,Jam,3/Cy,9,,,", "Ann,30/Bob,41/Cy,9", "Tea,2/Jam,3"),
        ("Name,Age,,,Name,Age/Ann,30,,,Cy,2/Bob,41,,,Di,3", "Ann,30/Bob,41", "Cy,2/Di,3"),
        ("Name,Age,,,/Ann,30,,Product,Price/Bob,41,,Tea,2/Cy,9,,Jam,3", "Ann,30/Bob,41/Cy,9", "Tea,2/Jam,3"),
    ],
)
def test_tables_side_by_side(text, left, right):
    assert noted(assert_reads(text, f"Name,Age/{left}"), "--block 2")
    assert flat(table_of(text, block=2)).partition("/")[2] == right
    assert len(table_of(text, block=0).columns) == 4
    with pytest.raises(TableError, match="2 tables"):
        table_of(text, block=3)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Age,,City,Phone/Ann,30,,York,123/Bob,41,,Ely,456/Cy,9,,,",
        "Name,Q1,Q2,,Q3,Q4/Ann,1,2,,3,4/Bob,5,6,,7,9",
    ],
)
def test_a_spacer_column_parts_nothing(text):
    assert noted(assert_reads(text, re.sub(r"(?<=\w),,", ",", text)), "Joined")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Item,Price/FRUIT,/Apple,1/Pear,2/Quince,/Plum,3/ODDS AND ENDS,/Twine,3",
            "Item,Price,Section/Apple,1,FRUIT/Pear,2,FRUIT/Quince,,FRUIT/Plum,3,FRUIT/Twine,3,ODDS AND ENDS",
        ),
        (
            "Name,Role,Desk/Engineering,,/Ann,dev,1/Bob,dev,2/Sales,,/Cy,rep,3",
            "Name,Role,Desk,Section/Ann,dev,1,Engineering/Bob,dev,2,Engineering/Cy,rep,3,Sales",
        ),
        (
            "Name,Desk/Leeds office,/Ann,1/Bob,2/Paris office,/Cy,3",
            "Name,Desk,Section/Ann,1,Leeds office/Bob,2,Leeds office/Cy,3,Paris office",
        ),
        (
            "Time,Talk/Hall,/09:00,Maps/10:00,Tides/Annex,/09:00,Knots",
            "Time,Talk,Section/09:00,Maps,Hall/10:00,Tides,Hall/09:00,Knots,Annex",
        ),
        (
            "Tool,Qty/Shed:,/Saw,1/Awl,2/Loft:,/Vice,3",
            "Tool,Qty,Section/Saw,1,Shed/Awl,2,Shed/Vice,3,Loft",
        ),
        (
            "Tool,Qty/Shed,/Saw,1/Awl,2/,/Loft,/Vice,3",
            "Tool,Qty,Section/Saw,1,Shed/Awl,2,Shed/Vice,3,Loft",
        ),
        (
            "Place,Tool,Qty/Shed,,/,Saw,1/,Awl,2/Loft,,/,Vice,3",
            "Place,Tool,Qty/Shed,Saw,1/Shed,Awl,2/Loft,Vice,3",
        ),
        (
            "Done,Tool,Qty/,SHED,/,Saw,1/,Awl,2/,LOFT,/,Vice,3",
            "Done,Tool,Qty,Section/,Saw,1,SHED/,Awl,2,SHED/,Vice,3,LOFT",
        ),
        (
            "Dish,Price/FOOD,/SOUPS,/Leek,4/PIES,/Fish,9/DRINK,/TEAS,/Mint,2",
            "Dish,Price,Section/Leek,4,FOOD / SOUPS/Fish,9,FOOD / PIES/Mint,2,DRINK / TEAS",
        ),
    ],
)
def test_section_headings(text, expected):
    assert_reads(text, expected)
    assert flat(table_of(text, sections=False, fill_down=())) == text.replace("/,/", "/")


def test_sections_under_a_row_of_units():
    text = "Tool,Mass/,kg/SHED,/Saw,1/Awl,2/LOFT,/Vice,3"
    assert flat(table_of(text)) == "Tool,Mass (kg),Section/Saw,1,SHED/Awl,2,SHED/Vice,3,LOFT"


def test_sections_with_a_header_each():
    table = table_of("Shed,/Tool,Qty/Saw,1/Awl,2/,/Loft,/Tool,Qty/Vice,3")
    assert (flat(table), table.caption) == ("Tool,Qty,Section/Saw,1,Shed/Awl,2,Shed/Vice,3,Loft", None)


def test_headings_that_span_the_table():
    rows = "<tr><th colspan=2>{}</th></tr><tr><td>{}</td><td>1</td></tr>"
    page = f"<table><tr><th>Tool</th><th>Qty</th></tr>{rows.format('Shed', 'Saw')}{rows.format('Loft', 'Awl')}</table>"
    assert flat(read(page)) == "Tool,Qty,Section/Saw,1,Shed/Awl,1,Loft"


def test_doubtful_headings_stay_rows_until_asked():
    text = "Tool,Qty/Shed,/Saw,1/Awl,2/Loft,/Vice,3"
    assert noted(assert_reads(text, text), "--sections")
    assert_reads(text, "Tool,Qty,Section/Saw,1,Shed/Awl,2,Shed/Vice,3,Loft", sections=True)


def turned(text):
    return "/".join(map(",".join, zip(*(row.split(",") for row in text.split("/")), strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        "Plan,Basic,Pro/Price,$5,$9/Users,1,5/Storage,10 GB,50 GB/Support,email,phone",
        "Name,Ann,Bob,Cy/Age,30,41,22/City,York,Ely,Rye/Joined,2020-01-05,2021-03-04,2019-07-01",
        "Name,Ann,Bob/City,York,Ely/Job,Nurse,Chef/Department,Care,Kitchen",
        "Name,Ann,Bob/Age,30,41/Height,170,181/Salary,900,950",
        "Model,Ka,Fiesta/Price,£900,£950/Weight,900 kg,980 kg/Doors,3,5",
        "Date,2024-01-01,2024-01-02/Venue,York,Ely/Score,3,1/Visits,200,310",
        "Model,Phone X,Phone Y/Weight,150 g,180 g/Screen,6 in,7 in/Colour,black,blue",
        "Name,Ann Lee/Date of birth,1990-04-02/Email,ann@example.org/Department,Sales",
        "Invoice,1001/Customer,Acme/Due date,2024-05-01/Amount,£120",
    ],
)
def test_transposed_tables(text):
    assert assert_reads(text, turned(text)).transposed
    assert flat(table_of(text, transpose=False, header_line=1)) == text


def test_a_page_that_marks_its_rows_names():
    page = "<table><tr><th>Boat<td>Mist<tr><th>Hull<td>oak<tr><th>Masts<td>2</table>"
    assert flat(read(page)) == "Boat,Hull,Masts/Mist,oak,2"


def test_figures_beside_names_of_columns_get_a_hint():
    text = "fleet,Lisbon,Biscay/ships,12,14/tons_burden,7737,6567/sailors,1293,863"
    assert noted(assert_reads(text, text), "use --transpose")


def test_a_second_table_of_common_headers_needs_no_blank_row():
    assert_reads("Name,Age/Ann,30/Bob,41/Product,Price/Tea,2/Jam,3", "Name,Age/Ann,30/Bob,41")
    assert_reads(text := "Item,Qty/Saw,1/Awl,4/Battery,some/File,2/Vice,3", text)


def test_a_second_table_makes_no_stripes():
    first = "Fleet,Hulls,Guns/Lisbon,12,14/Biscay,7,6/Castile,3,8"
    assert_reads(f"{first}//Make,Model,Owner/Ford,Ka,Ann/Fiat,Uno,Bob", first)


def test_a_form_under_a_header():
    assert_reads("Property,Value/Name,Rex/Breed,Collie/Age,4", "Name,Breed,Age/Rex,Collie,4")


def test_blank_rows_in_a_transposed_table_lose_nothing():
    text = "Model,One,Two/Price,£25,£32//Capacity,1 l,2 l/Colour,white,black//Maker,Brand,Store/Cordless,no,yes"
    assert flat(table_of(text)) == turned(text.replace("//", "/"))


def test_a_form_with_a_title_and_a_note():
    table = table_of("Boat survey,/,/Hull:,oak/Keel:,12 m/Masts:,2/Notes:,sound/,/Source: the yard,")
    assert (flat(table), table.caption) == ("Hull,Keel,Masts,Notes/oak,12 m,2,sound", "Boat survey")
    assert list(table.aside.values()) == [("Source: the yard", "", "", "")]


def test_a_shape_that_cannot_be_told_stops():
    text = "Modell,Eins,Zwei/Preis,25 €,32 €/Farbe,weiß,rot/Inhalt,1 l,2 l"
    with pytest.raises(TableError, match=r"first column.*--transpose.*--no-transpose"):
        table_of(text)
    assert_reads(text, turned(text), transpose=True)
    assert_reads(text, text, transpose=False)


def test_transpose_on_request():
    assert_reads("Price,25,25/Weight,3,4", "Price,Weight/25,3/25,4", transpose=True)
    assert_reads("Feature,A,B/Price,1,2", "Name,Price/A,1/B,2", transpose=True)
    assert_reads("Field,Value/Hull,oak/Masts,2", "Hull,Masts/oak,2", transpose=True)
    records = [{"Model": "Price", "A": 1, "B": 2}, {"Model": "Gears", "A": 3, "B": None}]
    for source in (records, json.dumps(records), pl.DataFrame(records)):
        assert flat(read(source, transpose=True)) == "Model,Price,Gears/A,1,3/B,2,"
    with pytest.raises(TableError, match="5,000 columns"):
        read(pl.DataFrame({"a": range(6000), "b": 1}), transpose=True)
    with pytest.raises(OptionError, match="--names"):
        table_of("a,b/c,d", transpose=True, names=("x", "y"))
    assert read(INPUTS / "transposed.xlsx").place is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Order,Customer,Item,Qty/A1,Ann,Lamp,2/,,Rug,1/A2,Bob,Lamp,1",
            "Order,Customer,Item,Qty/A1,Ann,Lamp,2/A1,Ann,Rug,1/A2,Bob,Lamp,1",
        ),
        (
            "Product,Brand,Size,Note/Coat,Fell,S,new/,,M,/Hat,,S,/,,L,old",
            "Product,Brand,Size,Note/Coat,Fell,S,new/Coat,Fell,M,/Hat,,S,/Hat,,L,old",
        ),
        (
            "Handle,Title,Body,Tags,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Price,Image"
            "/coat,Coat,Warm,wool,Size,S,Colour,red,80,a.png/coat,,,,,M,,blue,82,/hat,Hat,Soft,,Size,S,,,15,/hat,,,,,L,,,17,",
            "Handle,Title,Body,Tags,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Price,Image"
            "/coat,Coat,Warm,wool,Size,S,Colour,red,80,a.png/coat,Coat,Warm,wool,Size,M,Colour,blue,82,"
            "/hat,Hat,Soft,,Size,S,,,15,/hat,Hat,Soft,,Size,L,,,17,",
        ),
        (
            "Wine,Maker,Year,Price/Red,Ayo,2019,10/,,2020,11/Dry,Bel,2018,9/,,2020,12",
            "Wine,Maker,Year,Price/Red,Ayo,2019,10/Red,Ayo,2020,11/Dry,Bel,2018,9/Dry,Bel,2020,12",
        ),
        (
            "Order,Customer,Total,Item/A1,Ann,30,Lamp/A1,,,Rug/A2,Bob,9,Mug",
            "Order,Customer,Total,Item/A1,Ann,30,Lamp/A1,Ann,,Rug/A2,Bob,9,Mug",
        ),
    ],
)
def test_variant_rows(text, expected):
    table = assert_reads(text, expected)
    assert "/".join(map(",".join, table.sample)) == expected.partition("/")[2]
    assert_reads(text, text, fill_down=("none",))


def test_fill_down_on_request():
    text = "Sales region,City,People/North,Leeds,8/,York,/NA,Ely,2/,Rye,3"
    assert noted(table_of(text), "--fill-down 'Sales region'")
    expected = "Sales region,City,People/North,Leeds,8/North,York,/NA,Ely,2/NA,Rye,3"
    assert_reads(text, expected, fill_down=("Sales region",))
    records = [{"a": None, "b": 1}, {"a": "x", "b": 2}, {"a": None, "b": 3}]
    for source in (records, iter(records), json.dumps(records), pl.DataFrame(records)):
        assert flat(read(source, fill_down=("a",))) == "a,b/,1/x,2/x,3"
    with pytest.raises(TableError, match="Did you mean 'City'"):
        table_of(text, fill_down=("city",))


@pytest.mark.parametrize("options", [{}, {"fill_down": ("Product", "Brand")}])
def test_a_long_stream_is_filled_across_its_batches(options, monkeypatch):
    rows = [(f"Coat {at // 7}", f"Maker {at // 7} " + "x" * 600, f"size {at % 7}") for at in range(35_000)]
    lines = (",".join(row if at % 7 == 0 else ("", "", row[2])) for at, row in enumerate(rows))
    data = "\n".join(["Product,Brand,Size", *lines]).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    table = read_table("-", ReadOptions(**options))
    assert list(table) == rows
    assert set(table.sample) <= set(rows)


def test_a_long_file_has_sections_and_keeps_its_total():
    items = [f"Tool {at} {'x' * 90},2" for at in range(6000)]
    table = read("\n".join(["Tool,Qty", "SHED,", *items[:20], "LOFT,", *items[20:]]))
    assert [row[2] for row in table] == ["SHED"] * 20 + ["LOFT"] * 5980
    table = read("\n".join(["Tool,Qty", *items, "Total,12000", "Source: us"]))
    assert len(list(table)) == 6000
    assert table.aside == {6002: ("Total", "12000"), 6003: ("Source: us", "")}


def test_totals_and_notes_stay_on_the_table():
    table = table_of("Firm,Sales/Shell,300/BP,280/Total,580//Source: ONS, Eurostat, others")
    assert table.aside == {4: ("Total", "580"), 6: ("Source: ONS", "Eurostat, others")}


def test_hidden_cells_are_not_among_the_rows_set_aside():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Firm", "Cost", "Sales"), ("A", 1, 300), ("B", 2, 280), ("C", 0, 0), ("Total", 3, 580)]:
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[4].hidden = True
    book.save(file)
    assert read(file.getvalue()).aside == {5: ("Total", "580")}


def test_one_name_over_several_columns():
    assert flat(table_of("Product,,/Tea,3,4/Jam,5,6")) == "Product,Column 2,Column 3/Tea,3,4/Jam,5,6"
    assert flat(table_of("Pets,,/Rex,dog,big/Tom,cat,small")) == "Pets,Column 2,Column 3/Rex,dog,big/Tom,cat,small"
    assert table_of("Staff,,/Name,City,Job/Ann,York,Vet").caption == "Staff"
    text = "Name,,/Ann,York,Vet/Bob,Ely,Chef"
    with pytest.raises(TableError, match="--header-line 1 or --header-line 2"):
        table_of(text)
    assert flat(table_of(text, header_line=1)) == "Name,Column 2,Column 3/Ann,York,Vet/Bob,Ely,Chef"


@pytest.mark.parametrize(
    ("text", "is_value"),
    [
        ("Team,Region/Liquid,NA/Furia,Brazil/Tigers,Korea", True),
        ("Team,From/Liquid,NA/Fnatic,EU/Tigers,Korea", True),
        ("Office,Area/Austin,NA/Berlin,Europe/Lima,South America", True),
        ("Given,Surname/Li,NA/Ann,Lee/Bob,Ray", True),
        ("Land,Code/Namibia,NA/Norway,NO/France,FR", True),
        ("Bird,Sex/Gull,NA/Tern,female/Auk,male", False),
        ("Team,Region,Wins/Liquid,NA,NA/Furia,Brazil,2/Tigers,Korea,3", False),
    ],
)
def test_na_is_a_value_among_names_and_regions(text, is_value):
    table = table_of(text)
    assert next(iter(table))[1] == ("NA" if is_value else None)
    assert noted(table, "'NA' as a missing cell") != is_value


def test_the_command_takes_the_shapes_as_flags():
    flags = ["--no-transpose", "--no-sections", "--block", "0", "--fill-down", "Product", "--format", "csv"]
    rows = list(csv.reader(run("describe", INPUTS / "variant-rows.csv", *flags).stdout.splitlines()))
    assert rows[2][:3] == ["", "", "M"]
    assert "Trail jacket" in rows[2][-1] and "Fellside" not in rows[2][-1]


def test_no_cell_of_any_grid_is_lost_unreported():
    chance = random.Random(13)
    texts = ["Name", "Price", "Size", "Total", "SOUPS", "Ann", "red", "Shed:", "1", "2", "3", "£5", "2024"]
    choices = [{}, {}, {}, {"transpose": True}, {"sections": True}, {"block": 0}, {"header_rows": 0}]
    for _ in range(400):
        width, blanks = chance.randint(2, 6), chance.choice([2, 8, 20])
        rows = [chance.choices(texts + [""] * blanks, k=width) for _ in range(chance.randint(1, 8))]
        rows = [row[:cut] + [""] * (width - cut) for row in rows for cut in chance.choices([0, 1, *[width] * 4])]
        try:
            table = read("\n".join(map(",".join, rows)), delimiter=",", **chance.choice(choices))
        except TableError:
            continue
        kept = flat(table) + (table.caption or "")
        lost = {cell for row in rows for cell in row if cell.rstrip(":") not in kept}
        assert not lost or noted(table, "Set aside"), rows
