"""The real LibreOffice saves what Rowtell reads, and opens what Rowtell writes."""

import csv
import shutil
import subprocess

import pytest
import xlsxwriter

from tests.read.helpers import cells, noted, read
from tests.write.test_output import written

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice (soffice) is not installed")


def converted(folder, format, *files):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", folder / "saved", *files]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return [folder / "saved" / f"{file.stem}.{format.partition(':')[0]}" for file in files]


@pytest.fixture
def pumps(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pumps.xlsx") as book:
        sheet, style = book.add_worksheet(), book.add_format
        struck, raised, lowered = style({"font_strikeout": True}), style({"font_script": 1}), style({"font_script": 2})
        sheet.write_row(0, 0, ["Pump", "Price", "Hours", "Sales", "Change", "Manual", "Cost", "Since"])
        for row, name in enumerate(["Aqua", "Brook"], 1):
            sheet.write(row, 0, name)
            sheet.write(row, 3, row * 1_250_400, style({"num_format": "0,"}))
            sheet.write(row, 4, 1 - row, style({"num_format": '0.0;[Red]0.0;"-"'}))
            sheet.write_url(row, 5, f"https://example.com/{row}", string="Open")
            sheet.write(row, 6, 9)
            sheet.write(row, 7, 45351 + row, style({"num_format": "yyyy-mm-dd"}))
        sheet.write_rich_string("B2", struck, "£40", " £29")
        sheet.write("B3", 90, struck)
        sheet.write_rich_string("C2", "10", raised, "4")
        sheet.write_rich_string("C3", "101", lowered, "2")
        sheet.set_column("G:G", options={"hidden": True})
        sheet.autofilter("A1:H3")
    return tmp_path / "pumps.xlsx"


@pytest.mark.parametrize("format", ["xlsx", "xls", "ods"])
def test_every_format_that_it_saves_reads_alike(tmp_path, pumps, format):
    comma, zero = ("", "0") if format == "ods" else (",", "0.0")
    table = read(*converted(tmp_path, format, pumps))
    assert cells(table) == [
        ["Pump", "Price", "Hours", "Sales", "Change", "Manual", "Since"],
        ["Aqua", "£29", "10⁴", f"1{comma}250{comma}400", zero, "Open (https://example.com/1)", "2024-03-01"],
        ["Brook", None, "101₂", f"2{comma}500{comma}800", "-1.0", "Open (https://example.com/2)", "2024-03-02"],
    ]
    assert noted(table, "struck text") and noted(table, "hidden columns")


def test_it_opens_a_copy_and_a_new_workbook_and_runs_no_cell(tmp_path, pumps):
    values = [{"Value": value} for value in ("=1+1", "007", "0.10", "<r>x</r>")]
    outputs = {"copy.xlsx": (pumps, "xlsx"), "new.xlsx": (values, "xlsx"), "text.csv": (values[:1], "csv")}
    for name, (source, format) in outputs.items():
        (tmp_path / name).write_bytes(written(read(source), format))
    saved = converted(tmp_path, "csv:Text - txt - csv (StarCalc):44,34,76", *(tmp_path / name for name in outputs))
    copy, new, text = (list(csv.reader(file.read_text(encoding="utf-8").splitlines())) for file in saved)
    assert [row[-1][:12] for row in copy] == ["description", "Aqua £29 10⁴", "Brook 101₂ 2"]
    assert new == [["Value", "description"], *([row["Value"]] * 2 for row in values)]
    assert text[1] == ["'=1+1"] * 2
