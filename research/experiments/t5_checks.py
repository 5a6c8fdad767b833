"""Judge the test sentences of the T5 runs for truth, and compare the int8 engine with torch.

`python -m research.experiments.t5_checks --data FOLDER --predictions FOLDER [--model DIR]`.
What is stored is not done again.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

import rowtell
from research.experiments.entailment import Judge, fixed_sample, premise
from research.experiments.runner import RESULTS, Run
from research.experiments.t5 import DEV_ROWS, RUNS
from rowtell.files import whole_file
from rowtell.models.folder import open_folder
from rowtell.models.prepare import ADAPTER
from rowtell.style import t5
from rowtell.train.adapter import AdaptedT5, AdapterSettings
from rowtell.train.datasets.example import Example
from rowtell.train.datasets.loading import READERS
from rowtell.train.metrics.bleu import bleu
from rowtell.train.metrics.scores import as_scored
from rowtell.train.plan_model import PlanModel

CHECKS = RESULTS / "t5-checks.json"
JUDGED_ROWS = 100

_judge = cache(Judge)


def stored_checks() -> dict[str, Any]:
    return json.loads(CHECKS.read_bytes()) if CHECKS.exists() else {}


def entailed(texts: Sequence[str], examples: Sequence[Example]) -> float:
    sample = fixed_sample(len(examples), JUDGED_ROWS)
    return _judge().entailed([(premise(examples[row].pairs), as_scored(texts[row], examples[row])) for row in sample])


def with_outside_values(texts: Sequence[str], examples: Sequence[Example]) -> int:
    """How many texts hold a number that their row lacks, or the whole cell of another row. No slot is trusted."""
    values = {as_scored(cell, example) for example in examples for cell in example.cells} - {"", "yes", "no"}
    count = 0
    for text, example in zip(texts, examples, strict=True):
        own = " | ".join(as_scored(cell, example) for cell in example.cells)
        rest = f" {as_scored(text, example)} "
        numbers = set(re.findall(r"\d+", rest)) - set(re.findall(r"\d+", own))
        count += bool(numbers) or any(f" {value} " in rest and value not in own for value in values)
    return count


def of_run(run: Run, test: Sequence[Example], texts: Sequence[str]) -> dict[str, float]:
    found = {"entailed": entailed(texts, test)}
    if run.dataset == "e2e":
        planned = map(as_scored, PlanModel().predict(test), test)
        found["fallbacks"] = sum(text == plan for text, plan in zip(texts, planned, strict=True))
        found["outside_values"] = with_outside_values(texts, test)
    return found


def of_default_plan(test: Sequence[Example]) -> dict[str, float]:
    """The plan is told that the name is the subject, since names repeat too often in E2E for it to see that."""
    rows = [dict(zip(example.attributes, example.cells, strict=True)) for example in test]
    texts = list(rowtell.describe(rows, subject="name", noun="venue").texts())
    return {
        "bleu": bleu(texts, test),
        "entailed": entailed(texts, test),
        "outside_values": with_outside_values(texts, test),
    }


def of_engines(model: Path, dev: Sequence[Example]) -> dict[str, Any]:
    folder = open_folder(model)
    int8, network = t5.T5Model.loaded(folder), AdaptedT5(AdapterSettings(rank=folder.config["rank"]))
    network.set_weights(load_file(folder.file(ADAPTER)))
    ours, theirs = int8.predict(dev), t5.T5Model(int8.writer, network).predict(dev)
    same = sum(one == other for one, other in zip(ours, theirs, strict=True))
    return {"model": model.name, "rows": len(dev), "int8": bleu(ours, dev), "torch": bleu(theirs, dev), "same": same}


def checks(options: argparse.Namespace) -> Iterator[tuple[str, Callable[[], Any]]]:
    read = cache(lambda name: READERS[name](options.data / name))
    for run in RUNS:
        if (path := options.predictions / f"{run.name}.txt").exists():
            test = list(run.draw(read(run.dataset)).test)
            yield run.name, partial(of_run, run, test, path.read_text(encoding="utf-8").splitlines())
            people = f"people/{run.dataset}{'-by-table' * run.draw.by_table}"
            if run.draw.caption:
                yield people, partial(entailed, [example.sentence for example in test], test)
    yield "default-plan/e2e", partial(of_default_plan, read("e2e").test)
    if options.model:
        yield "engines", partial(of_engines, options.model, read("wikitabletext").dev[:DEV_ROWS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--predictions", type=Path, required=True, help="what `experiments.t5 --predictions` filled")
    parser.add_argument("--model", type=Path, help="a model trained on WikiTableText, to run on both engines")
    results = stored_checks()
    for name, check in checks(parser.parse_args()):
        if name not in results:
            results[name] = check()
            print(name, results[name], flush=True)
            with whole_file(CHECKS) as draft:
                draft.write_text(json.dumps(results, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
