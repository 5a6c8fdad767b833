"""Recompute the automatic scores, total the stored verdicts, and list what still needs one.

    python -m research.evaluation --data FOLDER

FOLDER holds tables/, rel2text/, dart/ and webnlg/. The invented and sealed sets and the check need none.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import rowtell
from research.evaluation.systems import plain_plan, unranked_plan
from research.evaluation.tables import Case, cases
from research.evaluation.verdicts import Item, Store, phrase_items, row_item, sheet

PARTS = ("dev", "invented", "sealed", "check", "automatic")
Record = dict[str, object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--model", action="append", default=[], help="another phrase model to judge beside the default")
    parser.add_argument("--answers", type=Path, action="append", default=[], help="a judge's answers, to store")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        print(f"\n### {part}\n")
        if part == "check":
            from research.evaluation.calibration import check_scores

            print(markdown(check_scores()))
        elif part == "automatic":
            from research.evaluation.automatic import automatic_scores

            print(markdown(automatic_scores(arguments.data)))
        else:
            judged(part, cases(part, arguments.data), arguments.model, arguments.answers)


def judged(set_name: str, tables: Sequence[Case], models: Sequence[str], answers: Sequence[Path]) -> None:
    plans = {"Rowtell": [rowtell.plan(case.table) for case in tables]}
    plans |= {Path(model).name: [rowtell.plan(case.table, model=model) for case in tables] for model in models}
    plans["`--model none`"] = [rowtell.plan(case.table, model="none") for case in tables]
    own_subjects = list(plans)
    for name, reworded in {"The model, with no check or reranking": unranked_plan, "`plain` alone": plain_plan}.items():
        plans[name] = [reworded(case.table, plan) for case, plan in zip(tables, plans["Rowtell"], strict=True)]
    phrases = {
        name: [item for pair in zip(tables, made, strict=True) for item in phrase_items(*pair)]
        for name, made in plans.items()
    }
    rows = {name: list(map(row_item, tables, made)) for name, made in plans.items()}
    every = [item for items in (*phrases.values(), *rows.values()) for item in items]
    store = Store(set_name)
    for path in answers:
        store.add(every, path)
    print(markdown([{"System": name, **_totals(store, phrases[name], rows[name])} for name in plans]))
    print(markdown([{"System": name, **_structure(tables, plans[name])} for name in own_subjects]))
    if waiting := [item for item in every if store.verdict(item) is None]:
        print(f"{len({item.id for item in waiting})} items need a verdict. See evaluation/judging.md.", file=sys.stderr)
        print("\n".join(sheet(tables, waiting)))


def _totals(store: Store, phrases: Sequence[Item], rows: Sequence[Item]) -> Record:
    """An item with no verdict counts against the system."""
    tally = store.tally(phrases)
    return {
        "Phrases": len(phrases),
        "True %": 100 * (tally["natural"] + tally["stiff"]) / len(phrases),
        "Natural %": 100 * tally["natural"] / len(phrases),
        "Garbled": tally["garbled"],
        "False": tally["false"] + tally["unit"],
        "Guessed units": tally["unit"],
        "Not judged": tally[None],
        "Rows that flow %": 100 * store.tally(rows)["flows"] / len(rows),
    }


def _structure(tables: Sequence[Case], plans: Sequence[rowtell.Plan]) -> Record:
    pairs = list(zip(tables, plans, strict=True))
    nouns = [plan.noun.split()[-1] in {noun.split()[-1].lower() for noun in case.nouns} for case, plan in pairs]
    return {
        "Right subject %": 100 * sum(set(plan.subject) in case.subjects for case, plan in pairs) / len(pairs),
        "Listed noun %": 100 * sum(nouns) / len(pairs),
        'Noun left as "entry" %': 100 * sum(plan.noun == rowtell.Plan.noun for plan in plans) / len(pairs),
        "Plain cells, median table %": 100 * statistics.median(_plain_shares(pairs)),
    }


def _plain_shares(pairs: Sequence[tuple[Case, rowtell.Plan]]) -> Iterator[float]:
    for case, plan in pairs:
        sources = [span.source for row in rowtell.describe(case.table, plan=plan) for span in row.spans]
        yield sources.count("plain") / len(sources)


def markdown(records: Sequence[Record]) -> str:
    cells = [[f"{value:.1f}" if isinstance(value, float) else str(value) for value in r.values()] for r in records]
    return "".join(f"| {' | '.join(line)} |\n" for line in (records[0], ["---"] * len(records[0]), *cells))


if __name__ == "__main__":
    main()
