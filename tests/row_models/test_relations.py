import re
from pathlib import Path

import pytest

import rowtell
from rowtell.description import Span
from rowtell.errors import RowtellNote
from rowtell.models.folder import open_folder
from rowtell.row_models.registry import save_model, train_model
from rowtell.row_models.relations import follows_headers
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.row_model import RowText, TrainOptions

CELLS = {"Name": "Ada", "Home town": "Oslo", "Season": "1995", "Goals": "7", "Points": "21", "Director": "Bo Lund"}


def written(template):
    text, spans = "", []
    for at, part in enumerate(re.split("[{}]", template)):
        if at % 2:
            spans.append(Span(part, len(text), len(text) + len(CELLS[part]), "cell", "row_model"))
        text += CELLS[part] if at % 2 else part
    return RowText(text, tuple(spans))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("{Name} lives in {Home town}.", "{Home town} lives in {Name}."),
        ("{Name} is from {Home town}.", "{Name} died in {Home town}."),
        ("{Name} scored {Goals} goals in {Season}.", "{Name} was founded in {Season}."),
        ("{Name} had {Goals} goals and {Points} points.", "{Name} had {Points} goals and {Goals} points."),
        ("The goals of {Name} were {Goals}.", "The goals of {Name} were {Season}."),
        ("{Name} was directed by {Director}.", "{Name} directed {Director}."),
        ("{Director} directed {Name}.", "{Director} was directed by {Name}."),
        ("{Name} {Goals}", "{Name} is {Goals}."),
    ],
)
def test_a_relation_needs_its_header(true, false):
    assert follows_headers(written(true))
    assert not follows_headers(written(false))


def model_of(tmp_path, *examples):
    dataset = Dataset("toy", examples, examples, [])
    save_model(train_model("template", dataset, TrainOptions()), "template", dataset, {}, tmp_path / "model")
    return open_folder(tmp_path / "model").path


FOUNDED = Example(("Team", "Season"), ("Ash", "1990"), ("Ash was founded in 1990.",))
SCORED = Example(("Team", "Goals"), ("Ash", "3"), ("Ash scored 3 goals.",))
ROWS = [
    {"Team": "Elm", "Season": "", "Goals": "4", "Coach": "Ada"},
    {"Team": "Fir", "Season": "", "Goals": "9", "Coach": "Bo"},
    {"Team": "Oak", "Season": "1995", "Goals": "", "Coach": "Cy"},
]


def test_a_wrong_relation_falls_back_and_is_counted_among_rows_that_are_not_neighbours(tmp_path):
    model = model_of(tmp_path, FOUNDED, SCORED, Example(("Town",), ("Oslo",), ("Oslo.",)))
    with pytest.warns(RowtellNote, match="failed its check in 1 of 2 rows"):
        kept, fallen = rowtell.describe(ROWS, model=model, where="Team <> 'Fir'")
    assert (kept.row, kept.text, kept.fallback) == (1, "Elm scored 4 goals.", False)
    assert (fallen.row, fallen.fallback) == (3, True)
    assert "founded" not in fallen.text and "1995" in fallen.text


def test_a_model_is_believed_about_the_table_that_it_learned_from(tmp_path):
    (found,) = rowtell.describe(ROWS, model=model_of(tmp_path, FOUNDED), rows=3)
    assert (found.text, found.fallback) == ("Oak was founded in 1995.", False)


def test_a_stored_network_describes_a_table_as_it_did():
    model = Path(__file__).parents[1] / "papers" / "samples" / "table2seq-1"
    assert list(rowtell.describe([{"Name": "Rex", "Home Town": "Oslo"}], model=model).texts()) == ["Rex lives in Oslo."]
