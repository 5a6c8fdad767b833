import gzip
import io
import json

import openpyxl
import pytest

import rowtell
from rowtell.web.app import EXAMPLES

BIKES = EXAMPLES / "bikes.csv"
PETS = {"caption": "pets", "columns": ["Name", "Age"], "rows": [["Rex", "3"], ["Tib 🐈", None]]}
PLAN = {"version": 1, "noun": "pet", "subject": ["Name"], "columns": {"Age": {"phrase": "is {} years old"}}}


def texts(reply):
    assert reply.status_code == 200, reply.text
    return [record["text"] for record in reply.json()["descriptions"]]


def numbered(count):
    return "\n".join(["Name,Age", *(f"Pet{row},{row * 7}" for row in range(1, count + 1))]).encode()


def test_describe_gives_the_library_s_records(plain):
    table = [dict(zip(PETS["columns"], row, strict=True)) for row in PETS["rows"]]
    expected = [one.to_dict() for one in rowtell.describe(table, caption="pets", cache=False)]
    assert plain.post("/v1/describe", json=PETS).json() == {"descriptions": expected}
    assert not expected[0]["fallback"]


def test_a_json_number_keeps_its_digits(plain):
    body = """{"columns": ["Sum"], "rows": [[12345678901234567.89], [1.10], [1e3], [1e999999999]],
               "plan": {"version": 2, "sentences": ["{Sum}"]}}"""
    reply = plain.post("/v1/describe", data=body, headers={"Content-Type": "application/json"})
    assert texts(reply) == ["12345678901234567.89", "1.10", "1000", "1E+999999999"]


def test_a_window_words_its_rows_as_their_whole_groups_do(plain):
    sizes = [("Tee", "S"), ("Tee", "M"), ("Cap", "M"), ("Cap", "L"), ("Tee", "XL")]
    plan = {
        "version": 2,
        "group_by": ["Name"],
        "sentences": ["{Name} has {count} sizes: {Size}."],
        "computed": {"count": "count(Size)"},
    }
    said = ["Tee has 2 sizes: S and M.", "", "Cap has 2 sizes: M and L.", "", "Tee has 1 size: XL."]
    reply = plain.post("/v1/describe", json={"columns": ["Name", "Size"], "rows": sizes, "plan": plan})
    assert texts(reply) == said and reply.json()["descriptions"][0]["spans"][1]["columns"] == ["Size"]
    table = plain.upload("\n".join(["Name,Size", *map(",".join, sizes)]))
    for first in range(1, 6):
        reply = plain.post(f"{table}/describe", json={"plan": plan, "first_row": first, "count": 2})
        assert texts(reply) == said[first - 1 : first + 1]


def test_an_upload_takes_reading_options(plain):
    table = plain.upload("Rex;NA\nTib;9\n".encode("utf-16-le"), encoding="utf-16-le", header_rows=0, missing="")
    first, _ = plain.post(f"{table}/describe", json={}).json()["descriptions"]
    assert "NA" in first["text"]
    assert plain.post("/v1/tables", data=b"a,b", params={"encoding": "none such"}).status_code == 422


def test_a_plan_is_followed_as_json_or_as_toml(plain):
    toml = 'version = 1\nnoun = "pet"\nsubject = ["Name"]\n[columns.Age]\nphrase = "is {} years old"'
    for plan in (PLAN, toml):
        assert texts(plain.post("/v1/describe", json=PETS | {"plan": plan})) == [
            "Rex is 3 years old.",
            "Tib 🐈 is a pet.",
        ]


def test_a_drafted_plan_can_be_edited_and_sent_back(plain):
    plan = plain.post("/v1/plan", json=PETS | {"subject": [], "noun": "animal"}).json()["plan"]
    assert (plan["subject"], plan["noun"]) == ([], "animal")
    plan["columns"]["Age"]["phrase"] = "has lived {} years"
    (record, _) = plain.post("/v1/describe", json=PETS | {"plan": plan}).json()["descriptions"]
    assert "animal" in record["text"] and "has lived 3 years" in record["text"]
    assert {span["column"]: span["source"] for span in record["spans"]}["Age"] == "user"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": [["Rex"]]}, "Row 1 has 1 cells for 2 columns"),
        ({"columns": []}, "columns: List should have at least 1"),
        ({"rows": "Rex"}, "rows: Input should be a valid list"),
        ({"plan": PLAN | {"subject": ["Nmae"]}}, "Did you mean 'Name'"),
        ({"plan": {"version": 1, "\ud800": 1}}, "is not a known key"),
        ({"plan": "plan.toml"}, "not valid TOML"),
        ({"model": "none"}, "model: Extra inputs are not permitted"),
    ],
)
def test_a_bad_request_is_told_its_fault_in_one_line(plain, change, cause):
    reply = plain.post("/v1/describe", json=PETS | change)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"] and "\n" not in reply.json()["detail"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[]", b"[" * 100_000, b"9" * 10_000], ids=len)
def test_a_body_that_is_no_json_object_is_refused(plain, body):
    reply = plain.post("/v1/describe", data=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422) and reply.json()["detail"]


def test_no_request_names_a_file(plain, tmp_path):
    (tmp_path / "table.csv").write_text("Private,Age\nRex,3\n")
    rowtell.Plan({}, subject=("Name",)).save(tmp_path / "plan.toml")
    assert plain.post("/v1/describe", json=PETS | {"plan": str(tmp_path / "plan.toml")}).status_code == 422
    assert plain.get(plain.upload(numbered(3), name=str(tmp_path / "table.csv"))).json()["columns"] == ["Name", "Age"]
    assert "Private" not in plain.post("/v1/tables", data=str(tmp_path / "table.csv")).text
    assert plain.get("/static/%2e%2e%2fapp.py").status_code == 404


def test_any_window_of_an_upload_is_described(plain):
    table = plain.upload(gzip.compress(numbered(30_000)), name="pets.csv.gz")
    assert plain.get(table).json()["row_count"] == 30_000
    for first, count in [(1, 1), (499, 4), (11_990, 1200), (29_999, 25), (30_001, 25)]:
        reply = plain.post(f"{table}/describe", json={"plan": PLAN, "first_row": first, "count": count})
        rows = range(first, min(first + count, 30_001))
        assert texts(reply) == [f"Pet{row} is {row * 7} years old." for row in rows]
        assert reply.json()["rows"] == [[f"Pet{row}", str(row * 7)] for row in rows]
        assert [(one["row"], one["line"]) for one in reply.json()["descriptions"]] == [(row, row + 1) for row in rows]
    assert plain.delete(table).status_code == 204
    assert plain.get(table).status_code == 404


@pytest.mark.parametrize("format", ["csv", "jsonl", "text"])
def test_an_export_is_what_the_library_writes(plain, format):
    expected = io.BytesIO()
    rowtell.describe(BIKES, model="none", cache=False).write(expected, format)
    table = plain.upload(BIKES.read_bytes(), name=BIKES.name)
    assert plain.post(f"{table}/export", json={"format": format}).content == expected.getvalue()


def test_a_workbook_comes_back_whole_with_one_more_column(plain):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Other"])
    sheet = book.create_sheet("Pets")
    for row in (["Name", "Age"], ["Rex", 3], ["Tib", 9]):
        sheet.append(row)
    book.save(file)
    table = plain.upload(file.getvalue(), sheet="Pets")
    assert plain.get(table).json()["sheets"] == ["Sheet", "Pets"]
    copy = openpyxl.load_workbook(
        io.BytesIO(plain.post(f"{table}/export", json={"format": "xlsx", "plan": PLAN}).content)
    )
    assert (copy["Sheet"]["A1"].value, copy["Pets"]["C3"].value) == ("Other", "Tib is 9 years old.")
    assert copy.active.title == "Pets"


def test_a_file_that_is_no_table_is_refused(plain):
    assert "a PDF" in plain.post("/v1/tables", data=b"%PDF-1.7").json()["detail"]
    assert plain.post("/v1/tables", data=b"").status_code == 422
    assert plain.post("/v1/tables", files={"file": numbered(3)}).status_code == 415
    late_fault = plain.post("/v1/tables", data=gzip.compress(numbered(200_000))[:-20])
    assert late_fault.status_code == 422


def test_a_row_model_describes_and_explains_but_makes_no_plan(serve, alignnet, teams):
    client = serve(alignnet, row_model_rows=10)
    assert client.get("/v1/health").json()["row_model"]
    table = client.upload(teams)
    expected = list(rowtell.describe(teams, model=alignnet).texts())
    assert texts(client.post(f"{table}/describe", json={"first_row": 3, "count": 2})) == expected[2:4]
    exported = client.post(f"{table}/export", json={"format": "jsonl"}).text.splitlines()
    assert [json.loads(line)["text"] for line in exported] == expected
    explained = client.post(f"{table}/explain", json={"row": 4}).json()
    assert explained["text"] == expected[3]
    assert {"column": "Year", "aligned_to": "Year"} in explained["alignment"]["columns"]
    assert client.post(f"{table}/explain", json={"row": 31}).status_code == 422
    assert client.post(f"{table}/describe", json={"count": 11}).status_code == 413
    assert client.post(f"{table}/plan", json={}).status_code == 409
    assert texts(client.post("/v1/describe", json=PETS | {"plan": PLAN}))[0] == "Rex is 3 years old."
