"""The built-in planner claims nothing that headers and cells do not show. The tables are invented."""

import tomllib
from pathlib import Path

import pytest

from tests.planner.test_builtin import table, texts

CASES = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=[case["rule"] for case in CASES])
def test_a_row_claims_only_what_is_shown(case):
    assert texts(table(case["table"], case.get("file")))[0] == case["first"]
