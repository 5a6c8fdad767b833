"""Measure the check both ways, and the choice of subject and noun, on corpus tables that nothing was derived from."""

import json
from collections import Counter

from research.evaluation.tables import HERE
from rowtell.planner.check import Check, Verdict
from rowtell.planner.column import read_columns
from rowtell.planner.corpus import read_corpus
from rowtell.planner.learning import derive_lexicon
from rowtell.planner.lexicon import Lexicon


def false_phrase_verdicts(lexicon: Lexicon) -> dict[str, Verdict]:
    verdicts = {}
    for record in map(json.loads, (HERE / "false_phrases.jsonl").read_bytes().splitlines()):
        names = [record["header"], *record.get("beside", [])]
        column = read_columns(names, [[cell] * len(names) for cell in record["cells"]])[0]
        verdicts[f"{record['header']}: {record['phrase']}"] = Check(lexicon, record["noun"]).verdict(
            column, record["phrase"]
        )
    return verdicts


def check_scores() -> list[dict[str, object]]:
    tables = read_corpus(HERE.parent / "corpus")
    lexicon = derive_lexicon([table for table in tables if not table.is_held_out])
    good = [
        Check(lexicon, table.noun).verdict(column, phrase)
        for table in tables
        if table.is_held_out
        for column, phrase in table.worded
    ]
    kinds = {"Good, from held-out tables": good, "Known to be false": list(false_phrase_verdicts(lexicon).values())}
    return [
        {"Phrases": name, "Count": len(verdicts)}
        | {f"{verdict.name.title()} %": 100 * Counter(verdicts)[verdict] / len(verdicts) for verdict in Verdict}
        for name, verdicts in kinds.items()
    ]
