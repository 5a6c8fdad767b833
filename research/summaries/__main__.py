"""Have summaries of real tables judged blind, and total the verdicts. docs/summaries.md gives the method."""

import argparse
import csv
import io
import json
import random
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from research.evaluation.packets import key_file
from research.evaluation.scores import markdown
from research.evaluation.tables import SPLITS, Case, cases
from rowtell.api.summaries import Summary, summarize

_HERE = Path(__file__).parent
_VERDICT = re.compile(r"^\W*(\d+[ab])\W+([FXM]+) +(useful|no)\b(.*)", re.MULTILINE)


def narrated(case: Case, ours: Summary) -> list[str]:
    """pynarrator's sentences. It must be told a measure, how to combine it and the groups, so it is given ours."""
    import pandas
    from pynarrator import narrate_descriptive

    groups = [one for one in ours if one.kind in ("group totals", "group means")]
    if not groups:
        return []
    measure, dimension = groups[0].columns
    frame = pandas.DataFrame(list(case.table), columns=list(case.table.columns))
    frame[measure] = pandas.to_numeric(frame[measure].str.replace(r"[,$£€%]", "", regex=True), errors="coerce")
    dimensions = list(dict.fromkeys([dimension, *(one.columns[0] for one in ours if one.kind == "share")]))[:2]
    how = "sum" if groups[0].kind == "group totals" else "average"
    # Its own opening calls an average a total.
    opening = f"{'Total' if how == 'sum' else 'Average'} {{measure}} is {{total}}."
    try:
        return list(narrate_descriptive(frame, measure, dimensions, how, template_total=opening, simplify=True))
    except (KeyError, IndexError, TypeError, ValueError):
        return []


def packet(given: argparse.Namespace) -> None:
    """Write a blind packet for a judge in FOLDER, and its key in keys/ beside that folder."""
    if key_file(given.folder).exists():
        raise SystemExit(f"{given.folder} already has a key, which its verdicts need. Name another folder.")
    key: dict[str, Any] = {}
    tables = cases(given.data, given.split, given.only)
    pages = ["\n".join(_page(number, case, key)) for number, case in enumerate(tables, 1)]
    for folder in (given.folder, key_file(given.folder).parent):
        folder.mkdir(parents=True, exist_ok=True)
    key_file(given.folder).write_text(json.dumps({"split": given.split, "summaries": key}), encoding="utf-8")
    for part in range(1, given.parts + 1):
        closing = f"Save your answer beside this file, as `verdicts-{part}.txt`.\n"
        text = "\n".join([(_HERE / "judging.md").read_text(encoding="utf-8"), closing, *pages[part - 1 :: given.parts]])
        (given.folder / f"packet-{part}.md").write_text(text, encoding="utf-8")


def _page(number: int, case: Case, key: dict[str, Any]) -> Iterator[str]:
    ours, cells = summarize(case.table), io.StringIO()
    csv.writer(cells, lineterminator="\n").writerows([case.table.columns, *case.table])
    yield f"## Table {number}: {case.name}\n\nA row is {case.row}."
    yield from (f"- {column}: {meaning}" for column, meaning in case.meanings.items())
    yield f"\n```csv\n{cells.getvalue()}```\n"
    systems = [("Rowtell", [one.text for one in ours]), ("pynarrator", narrated(case, ours))]
    systems = [system for system in systems if system[1]]
    for letter, (name, sentences) in zip("ab", random.sample(systems, len(systems)), strict=False):
        key[f"{number}{letter}"] = {
            "system": name,
            "table": case.name,
            "sentences": sentences,
            "both": len(systems) > 1,
        }
        yield f"### Summary {number}{letter}\n"
        yield from (f"{place}. {sentence}" for place, sentence in enumerate(sentences, 1))
        yield ""


def score(given: argparse.Namespace) -> None:
    """Total the verdicts in a packet's FOLDER. Of the tune tables, also show Rowtell's faults."""
    key = json.loads(key_file(given.folder).read_bytes())
    answers = "\n".join(path.read_text(encoding="utf-8") for path in sorted(given.folder.glob("verdicts*.txt")))
    verdicts = {id: {"marks": marks, "said": said, "why": why} for id, marks, said, why in _VERDICT.findall(answers)}
    judged = {id: summary | verdicts.get(id, {"marks": ""}) for id, summary in key["summaries"].items()}
    if missing := [id for id, one in judged.items() if len(one["marks"]) != len(one["sentences"])]:
        raise SystemExit(f"These summaries lack a mark for each sentence: {', '.join(missing)}.")
    ours = [one for one in judged.values() if one["system"] == "Rowtell"]
    sets = {"Rowtell": ours, "Rowtell, where pynarrator applies": [one for one in ours if one["both"]]}
    sets["pynarrator"] = [one for one in judged.values() if one["system"] == "pynarrator"]
    scores = {name: _totals(own) for name, own in sets.items() if own}
    print(*markdown(scores), sep="\n")
    for one in ours if key["split"] == "tune" else ():
        faults = [f"{mark} {text}" for mark, text in zip(one["marks"], one["sentences"], strict=True) if mark != "M"]
        if faults or one["said"] == "no":
            print(f"\n{one['table']}: {one['said']}:{one['why']}", *faults, sep="\n")
    if given.store:
        (_HERE / f"{key['split']}_scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")


def _totals(judged: list[dict[str, Any]]) -> dict[str, Any]:
    marks = "".join(one["marks"] for one in judged)
    useful = sum(one["said"] == "useful" and "F" not in one["marks"] for one in judged)
    return {
        "Tables": len(judged),
        "Sentences": len(marks),
        "False": marks.count("F"),
        "Meaningful %": round(100 * marks.count("M") / len(marks), 1),
        "Useful %": round(100 * useful / len(judged), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    making, scoring = (commands.add_parser(run.__name__, help=run.__doc__) for run in (packet, score))
    making.add_argument("split", choices=SPLITS)
    making.add_argument("--data", type=Path, default=Path("data/real"), help="the folder with tables.jsonl")
    making.add_argument("--only", type=lambda text: text.split(","), default=(), help="file names, as A,B")
    making.add_argument("--parts", type=int, default=1, help="how many judges share the work")
    scoring.add_argument("--store", action="store_true", help="keep the totals beside this file")
    for own, run in ((making, packet), (scoring, score)):
        own.add_argument("folder", type=Path)
        own.set_defaults(run=run)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    given.run(given)


if __name__ == "__main__":
    main()
