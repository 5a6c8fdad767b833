import io

from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table


def read(source, **options):
    """A str is a file's text here, not its path."""
    return read_table(source.encode() if isinstance(source, str) else source, ReadOptions(**options))


def cells(table):
    return [list(table.columns), *map(list, table)]


def flat(table):
    """The table on one line: "Name,Age/Ann,3"."""
    return "/".join(",".join(cell or "" for cell in row) for row in cells(table))


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def upload(data, name=None):
    file = io.BytesIO(data)
    file.name = name
    return file


def numbered(batches):
    """Each row with its number and line, in order."""
    rows = [
        (batch.first_row + at, line, *row)
        for batch in batches
        for at, (line, row) in enumerate(zip(batch.lines, zip(*batch.cells, strict=True), strict=True))
    ]
    return sorted(rows, key=lambda row: row[0])
