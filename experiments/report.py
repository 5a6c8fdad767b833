"""Write the tables and figures of docs/papers.md from the stored runs: `python -m experiments.report`."""

import re
from pathlib import Path

from experiments import claims, tables
from experiments.figures import draw_all

PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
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
    "hardware": tables.hardware,
}


def filled(page: str) -> str:
    """The page with each block from `<!-- NAME -->` to `<!-- end -->` made again."""
    block = re.compile(r"<!-- ([\w-]+) -->\n.*?<!-- end -->", re.DOTALL)
    return block.sub(lambda found: f"<!-- {found[1]} -->\n{TABLES[found[1]]()}\n<!-- end -->", page)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    draw_all(PAGE.with_name("figures"))
