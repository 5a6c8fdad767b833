from pathlib import Path

import pytest

from rowtell.read.options import ReadOptions
from rowtell.read.reader import read_table
from rowtell.style.columns import written_about
from rowtell.style.row import Row
from rowtell.style.writing_style import table_style


@pytest.fixture(scope="session")
def catalogue():
    return read_table(Path(__file__).parents[2] / "examples" / "catalogue" / "products.csv", ReadOptions())


@pytest.fixture(scope="session")
def written(catalogue):
    return written_about([(Row(catalogue.columns[:-1], row[:-1]), row[-1]) for row in catalogue.sample if row[-1]])


@pytest.fixture(scope="session")
def style(written):
    return table_style(written)
