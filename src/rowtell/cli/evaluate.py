"""`rowtell evaluate`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from rowtell.errors import OptionError

if TYPE_CHECKING:
    from rowtell.train.metrics.scores import Scores


def evaluate(
    data: Annotated[str, Argument(help="A table with --target, or DATASET:FOLDER, as in wikitabletext:data/wtt.")],
    model: Annotated[
        str | None, Option(metavar="DIR", help="A model folder. With no --model or --plan, the built-in planner.")
    ] = None,
    plan: Annotated[Path | None, Option(metavar="FILE", help="Score this plan.")] = None,
    split: Annotated[str, Option(help="train, dev or test. A table's test split is all its rows.")] = "test",
    target: Annotated[str | None, Option(help="The table's column of sentences. By default, as in training.")] = None,
    caption: Annotated[str | None, Option(help="The table's title.")] = None,
    predictions: Annotated[Path | None, Option(help="Write each prediction here, one a line, as scored.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every score as JSON.")] = False,
) -> None:
    """Score a row model, a plan or the built-in planner against reference sentences: BLEU-4, chrF and PARENT."""
    from rowtell.files import whole_file
    from rowtell.models.folder import open_folder
    from rowtell.plans import Plan
    from rowtell.row_models.registry import examples_for, load_model
    from rowtell.train.metrics.scores import as_scored, score
    from rowtell.train.plan_model import PlanModel

    if model and plan:
        raise OptionError("--model and --plan are two things to score. Give one.")
    folder = None if model in (None, "default", "none") else open_folder(Path(model or ""))
    trained_on = folder.trained_on if folder else {}
    writer = load_model(folder) if folder and folder.writes_rows else PlanModel(Plan.load(plan) if plan else None)
    examples = examples_for(trained_on, data, split, target, caption)
    sentences = writer.predict(examples)
    if predictions:
        with whole_file(predictions) as draft:
            draft.write_text("".join(f"{line}\n" for line in map(as_scored, sentences, examples)), encoding="utf-8")
    seen = trained_on.get("attributes")
    scores = score(sentences, examples, None if seen is None else set(seen))
    typer.echo(json.dumps(asdict(scores), indent=2) if as_json else _report(scores, split))


def _report(scores: "Scores", split: str) -> str:
    low, high = scores.bleu_interval
    lines = [
        f"Rows             {scores.rows} ({split})",
        f"BLEU-4           {scores.bleu:.2f}  (95% interval {low:.2f} to {high:.2f})",
        f"Signature        {scores.signature}",
        f"Copy every cell  {scores.copy_every_cell:.2f}  (BLEU-4 with no model)",
        f"BLEU, 13a        {scores.bleu_13a:.2f}",
        f"chrF             {scores.chrf:.2f}",
        f"PARENT           {scores.parent:.2f}  "
        f"(precision {scores.parent_precision:.2f}, recall {scores.parent_recall:.2f})",
    ]
    if scores.by_unseen_count:
        lines += ["", "Unseen attributes   Rows  BLEU-4"]
        lines += [f"{count:<17} {part.rows:>6}  {part.bleu:>6.2f}" for count, part in scores.by_unseen_count.items()]
    return "\n".join(lines)
