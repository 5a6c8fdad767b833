"""Measure wording on real tables. README.md in this folder gives the method."""

import argparse
import warnings
from pathlib import Path

from research.evaluation import scores
from research.evaluation.packets import write_packet
from research.evaluation.replies import advance, validity
from research.evaluation.systems import key_value, system
from research.evaluation.tables import SPLITS, cases
from rowtell import RowtellWarning


def packet(given: argparse.Namespace) -> None:
    """Write a blind packet for a judge in FOLDER, and its key in keys/ beside that folder."""
    named = {name: system(source or name) for name, _, source in (text.partition("=") for text in given.systems)}
    tables = cases(given.data, given.split, given.only)
    write_packet(given.folder, given.split, tables, {"key: value": key_value} | named, given.parts)
    print(*sorted(given.folder.glob("packet-*.md")), sep="\n")


def requests(given: argparse.Namespace) -> None:
    """Write each table's next request in FOLDER, or its plan once the replies there are enough."""
    tables = cases(given.data, given.split, given.only)
    waiting = [path for case in tables for path in advance(case, given.folder, given.language)]
    print(*waiting, f"{len(waiting)} requests wait for a reply.", sep="\n")
    if not waiting:
        totals = {given.folder.name: validity(tables, given.folder, given.language)}
        print(*scores.markdown(totals), sep="\n")
        if given.store:
            scores.store(f"{given.split} replies", totals)


def score(given: argparse.Namespace) -> None:
    """Total the verdicts in a packet's FOLDER."""
    judged = scores.Judged(given.folder)
    print(*scores.markdown(judged.scores()), sep="\n")
    if given.faults and judged.split == "report":
        raise SystemExit("Nothing is tuned on the report tables, so their texts are not shown.")
    for verdict in judged.verdicts:
        if verdict.system == given.faults and not verdict.is_good:
            print(f"\n{verdict.table}: {verdict.false} false, grade {verdict.grade}: {verdict.reason}\n{verdict.text}")
    if given.store:
        scores.store(judged.split, judged.scores())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__, help=run.__doc__) for run in (requests, packet, score)}
    for run, own in parsers.items():
        own.set_defaults(run=run)
        if run is not score:
            own.add_argument("split", choices=SPLITS)
            own.add_argument("--data", type=Path, default=Path("data/real"), help="the folder with tables.jsonl")
            own.add_argument("--only", type=lambda text: text.split(","), default=(), help="file names, as A,B")
        own.add_argument("folder", type=Path)
    parsers[requests].add_argument("--language")
    parsers[packet].add_argument("systems", nargs="+", help="built-in, NAME=FOLDER of plans, or NAME=FILE of texts")
    parsers[packet].add_argument("--parts", type=int, default=1, help="how many judges share the work")
    parsers[score].add_argument("--faults", metavar="SYSTEM", help="show this system's rows that are not good")
    for run in (requests, score):
        parsers[run].add_argument("--store", action="store_true", help="keep the totals in scores.json")
    given = parser.parse_args()
    warnings.simplefilter("ignore", RowtellWarning)
    given.run(given)


if __name__ == "__main__":
    main()
