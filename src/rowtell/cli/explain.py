"""`rowtell explain`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from rowtell.errors import OptionError

_SHADES = " ░▒▓█"


def explain(
    data: Annotated[str, Argument(help="A table, or DATASET:FOLDER, as in wikitabletext:data/wtt.")],
    model: Annotated[Path, Option(help="The folder of a Table2Seq, AlignNet or Base model.")],
    row: Annotated[int, Option(min=1, help="The row, counted from 1.")] = 1,
    split: Annotated[str, Option(help="For a dataset: train, dev or test.")] = "test",
    caption: Annotated[str | None, Option(help="The table's title.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also draw it, as .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the explanation as JSON.")] = False,
) -> None:
    """Show where a model looked for each word of a row's sentence, and the alignment that AlignNet chose."""
    from rowtell.models.folder import open_folder
    from rowtell.papers.heat_map import draw_heat_map
    from rowtell.read.options import ReadOptions
    from rowtell.read.reader import read_table
    from rowtell.row_models.describer import load_row_model
    from rowtell.row_models.registry import examples_for
    from rowtell.train.datasets.loading import is_public

    folder = open_folder(model)
    loaded = load_row_model(folder)
    if is_public(data):
        examples = examples_for(folder.trained_on, data, split, caption=caption)
        if row > len(examples):
            raise OptionError(f"The {split} split has no row {row}. Choose one from 1 to {len(examples)}.")
        explanation = {"row": row, **loaded.explain_example(examples[row - 1])}
    else:
        explanation = loaded.explain(read_table(data, ReadOptions(caption=caption)), row)
    if not explanation["attention"]:
        cause = f"A {folder.arch} model has no attention" if explanation["text"] else f"Row {row} is blank"
        raise OptionError(f"{cause}, so there is nothing to explain. Name another.")
    if output:
        draw_heat_map(explanation, output)
    typer.echo(json.dumps(explanation, ensure_ascii=False) if as_json else _shown(explanation))


def _shown(explanation: dict[str, Any]) -> str:
    """A line for each token, shaded under the number of each source."""
    from rowtell.papers.heat_map import source_label

    sources = explanation["sources"]
    lines = [explanation["text"], ""]
    lines += [f"{number:>3} {source_label(source)}" for number, source in enumerate(sources, 1)]
    lines += ["", "".join(f"{number:>3}" for number in range(1, len(sources) + 1))]
    for token, weights in zip(explanation["tokens"], explanation["attention"], strict=True):
        shades = "".join(" " + 2 * _SHADES[round(weight * (len(_SHADES) - 1))] for weight in weights)
        lines.append(f"{shades}  {token['text']}" + ("" if token["source"] is None else f"  ← {token['source'] + 1}"))
    if alignment := explanation["alignment"]:
        lines += ["", f"Aligned, with a score of {alignment['score']:.2f}, to the row of: {alignment['sentence']}"]
        lines += [f"  {pair['column']} → {pair['aligned_to'] or '(nothing)'}" for pair in alignment["columns"]]
    return "\n".join(lines)
