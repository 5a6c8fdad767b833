from statistics import median

import pytest

import rowtell


@pytest.mark.usefixtures("phrase_model")
def test_public_tables_are_said_exactly_and_mostly_not_plainly(public_data):
    said, filled, plain_shares = 0, 0, []
    for path in sorted((public_data / "tables").glob("*.csv")):
        table = rowtell.read_table(path)
        sources = []
        for row, description in zip(table, rowtell.describe(table), strict=True):
            cells = dict(zip(table.columns, row, strict=True))
            spoken = {span.column for span in description.spans}
            assert spoken | {omission.column for omission in description.omitted} == set(table.columns)
            for span in description.spans:
                assert span.kind == "flag" or description.text[span.start : span.end] == cells[span.column]
            said, filled = said + len(spoken), filled + sum(map(bool, row))
            sources += [span.source for span in description.spans]
        plain_shares.append(sources.count("plain") / len(sources))
    assert said >= 0.85 * filled
    assert median(plain_shares) <= 1 / 3
