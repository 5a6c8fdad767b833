import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowtell.read.formats.number_formats import number_format

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 1997, "1997"),
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 0.00001, "0.00001"),
        ("@", 12.5, "12.5"),
        ('General" kg"', -2.5, "-2.5 kg"),
        ("0", 2.5, "3"),
        ("0.00", 1.005, "1.01"),
        ("0.00", -0.001, "0.00"),
        ("0.0#", 2, "2.0"),
        ("#.##", 0.5, ".5"),
        ("00000", 42, "00042"),
        ("#,##0", -1234567, "-1,234,567"),
        ('#,##0.0,,"M"', 12345678, "12.3M"),
        ("0.0%", 0.075, "7.5%"),
        ('0"%"', 7, "7%"),
        ('"$"#,##0.00', -1234.5, "-$1,234.50"),
        ("#,##0.00\\ [$€-407]", 1234.5, "1,234.50 €"),
        ("#,##0;[Red](#,##0)", -5, "(5)"),
        ("0.00;[Red]0.00", -5, "-5.00"),
        ("+0;-0;0", 3, "+3"),
        (ACCOUNTING, 1234.5, "$1,234.50"),
        (ACCOUNTING, -3, "$(3.00)"),
        (ACCOUNTING, 0, "$0.00"),
        ('"Yes";;"No"', 0, "No"),
        ("000-00-0000", 12345678, "012-34-5678"),
        ("[<=9999999]###-####;(###) ###-####", 5551234567, "(555) 123-4567"),
        ("[<=9999999]###-####;(###) ###-####", 1234567, "123-4567"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("0.00E+00", 0.00099999, "1.00E-03"),
        ("##0.0E+0", 12345, "12.3E+3"),
        ("# ?/?", 1.5, "1 1/2"),
        ("# ?/?", 2, "2"),
        ("# ??/16", 0.25, "4/16"),
        ("0.0 \\m", 3, "3.0 m"),
        ("yyyy-mm-dd", 45352, "2024-03-01"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("yyyy-mm-dd", 1e9, "1000000000"),
        ("DD.MM.YY;@", 45352, "01.03.24"),
        ("[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", 45352, "Friday, March 1, 2024"),
        ("m/d/yyyy h:mm AM/PM", 45352.75, "3/1/2024 6:00 PM"),
        ("h:mm", 0.41736111111, "10:01"),
        ("h:mm AM/PM", 0, "12:00 AM"),
        ("mm:ss.0", 61.5 / 86400, "01:01.5"),
        ("[h]:mm", 1.5, "36:00"),
        ("[h]:mm", -0.5, "-12:00"),
    ],
)
def test_what_the_sheet_shows(code, value, shown):
    assert number_format(code)(float(value)) == shown


def test_dates_counted_from_1904():
    assert number_format("yyyy-mm-dd", True)(0.0) == "1904-01-01"


PIECES = [*'0#?.,%/@;"\\_*[]$- 19ymdhse', "E+", "[h]", "[<0]", "[>=5]", "AM/PM", "General", "[Red]", "²", "ſ", "٣"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.floats() | st.floats(-1e5, 1e5), st.booleans())
def test_any_code_gives_a_text(code, value, from_1904):
    assert isinstance(number_format(code, from_1904)(value), str)
