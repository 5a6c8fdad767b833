import rowtell


def test_public_tables_are_said_exactly(public_data):
    said, filled = 0, 0
    for path in sorted((public_data / "tables").glob("*.csv")):
        table = rowtell.read_table(path)
        for row, description in zip(table, rowtell.describe(table), strict=True):
            cells = dict(zip(table.columns, row, strict=True))
            spoken = {span.column for span in description.spans}
            assert spoken | {omission.column for omission in description.omitted} == set(table.columns)
            for span in description.spans:
                assert span.kind != "cell" or description.text[span.start : span.end] == cells[span.column]
            said, filled = said + len(spoken), filled + sum(map(bool, row))
    assert said >= 0.85 * filled
