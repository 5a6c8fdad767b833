"""Write the tables and figures of docs/papers.md from the stored runs: `python -m research.experiments.report`."""

from pathlib import Path

from research.experiments import claims, tables
from research.experiments.figures import draw_all
from research.experiments.records import with_tables

PAGE = Path(__file__).parents[2] / "docs" / "papers.md"
TABLES = {
    "wikitabletext": lambda: tables.full_data("wikitabletext", "The paper"),
    "by-table": lambda: tables.full_data("by-table", None),
    "simplequestions": lambda: tables.full_data("simplequestions", "The paper, full set"),
    "wikibio": lambda: tables.full_data("wikibio", "The paper, full set"),
    "unseen": lambda: tables.few_shot("unseen"),
    "random": lambda: tables.few_shot("random"),
    "unseen-no-caption": lambda: tables.few_shot("unseen-no-caption"),
    "claims": claims.claims,
    "gains": claims.gains_by_size,
    "50-epochs": claims.longer_training,
    "hardware": tables.hardware,
}


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), TABLES), encoding="utf-8")
    draw_all(PAGE.with_name("figures"))
