"""Generated requests, valid and not, get no 5xx, and every reply fits the OpenAPI schema."""

import copy

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from rowtell.web.app import EXAMPLES, create_app
from rowtell.web.settings import Settings

BIKES = (EXAMPLES / "bikes.csv").read_bytes()
SCHEMA = create_app(Settings(model="none")).openapi()
OPERATIONS = [(path, method) for path, methods in SCHEMA["paths"].items() for method in methods]
CHECKS = [not_a_server_error, response_schema_conformance, status_code_conformance]
EXAMPLES_EACH = 40


@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_schemathesis_finds_no_fault(plain, path, method):
    operation = schemathesis.openapi.from_dict(SCHEMA)[path][method]
    cases = operation.as_strategy()
    if method == "post":
        cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)
    table = plain.upload(BIKES).rpartition("/")[2]

    @settings(max_examples=EXAMPLES_EACH)
    @given(cases)
    def send(case):
        if "{id}" in path:
            case.path_parameters = {"id": table}
        case.call_and_validate(base_url=plain.url, session=plain, checks=CHECKS)

    send()


def test_no_change_to_a_plan_is_a_server_fault(plain):
    """The schema calls a plan any object, so the generated ones stop at its first key. These go deep."""
    table = plain.upload(BIKES)
    draft = plain.post(f"{table}/plan", json={}).json()["plan"]
    names = st.sampled_from(list(draft["columns"]))
    pieces = [
        "{}",
        "|",
        "{",
        "\\",
        " ",
        "a ",
        "is",
        "{Name}",
        "{In stock?a|}",
        "{Colour}",
        "%Y",
        ",.2f",
        "\ud800",
        "date",
    ]
    texts = names | st.lists(st.sampled_from(pieces), max_size=5).map("".join)
    values = (
        texts
        | st.booleans()
        | st.lists(texts | st.lists(names), max_size=3)
        | st.dictionaries(texts, texts, max_size=2)
    )
    top_keys = st.sampled_from(["noun", "subject", "opening", "sentences", "skip", "brief", "tidy", "person"])
    column_keys = st.sampled_from(["phrase", "kind", "label", "values", "duplicate_of", "date_format", "number_format"])
    statuses = set()

    @settings(max_examples=4 * EXAMPLES_EACH)
    @given(
        st.tuples(st.none(), top_keys, values)
        | st.tuples(names, column_keys, values)
        | st.tuples(names, st.just("phrase"), texts)
    )
    def send(change):
        column, key, value = change
        plan = copy.deepcopy(draft)
        (plan["columns"][column] if column else plan)[key] = value
        for route, body in (("check", {}), ("describe", {}), ("export", {"format": "plan"})):
            status = plain.post(f"{table}/{route}", json={"plan": plan, **body}).status_code
            assert status in (200, 422)
            statuses.add(status)

    send()
    assert statuses == {200, 422}
