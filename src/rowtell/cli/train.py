"""`rowtell train`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from rowtell.errors import OptionError

if TYPE_CHECKING:
    from rowtell.train.datasets.example import Dataset
    from rowtell.train.row_model import RowModel

_SAMPLES = 3
_SCORED_ROWS = 500


def train(
    data: Annotated[str, Argument(help="A table with --target, or DATASET:FOLDER, as in wikitabletext:data/wtt.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    arch: Annotated[
        str,
        Option(
            help="t5, table2seq, table2seq++ or alignnet; or a baseline: template, copy-every-cell, tc-nlm, "
            "random-copying, base, base+targ-copy, base+maml."
        ),
    ] = "t5",
    target: Annotated[str | None, Option(help="The table's column of example sentences.")] = None,
    caption: Annotated[str | None, Option(help="The table's title.")] = None,
    no_caption: Annotated[bool, Option("--no-caption", help="Hide captions from the model.")] = False,
    unseen: Annotated[int | None, Option(help="Train on N rows that leave over 80% of attributes unseen.")] = None,
    sample: Annotated[int | None, Option(help="Train on N random rows.")] = None,
    by_table: Annotated[bool, Option("--by-table", help="Split again, so that no table is in two splits.")] = False,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Seeds the draw and the training.")] = 1,
    epochs: Annotated[int | None, Option(min=1, help="By default it suits the architecture and the data.")] = None,
    vectors: Annotated[Path | None, Option(help="Word vectors in GloVe's text format, for AlignNet and Base.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting, as in copying=false.")
    ] = None,
    device: Annotated[str, Option(help="A PyTorch device, such as cuda.")] = "cpu",
) -> None:
    """Train a model on rows with example sentences. After a kill, the same command goes on where it stopped."""
    from rowtell.models.folder import check_replaceable
    from rowtell.row_models.registry import save_model, train_model, trainable
    from rowtell.train.datasets.loading import Draw, load_dataset
    from rowtell.train.row_model import TrainOptions

    changes, draw = _changes(settings or []), Draw(unseen, sample, by_table, not no_caption, seed)
    check_replaceable(output)
    trainable(arch)
    dataset = draw(load_dataset(data, target, seed, caption))
    with _progress() as progress:
        model = train_model(arch, dataset, TrainOptions(seed, device, epochs, vectors, changes), progress)
    save_model(model, arch, dataset, {"draw": asdict(draw), "target": target}, output)
    _show_samples(model, dataset)
    typer.echo(f"Saved the model in {output}. Use it with: rowtell describe FILE --model {output}")


def _changes(settings: list[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise OptionError(f"--set {setting} has no value. Write it as NAME=VALUE.")
    return {name.replace("-", "_"): value for name, value in (setting.split("=", 1) for setting in settings)}


@contextmanager
def _progress() -> Iterator[Callable[[int, int, float], None]]:
    """A bar on a terminal, and otherwise a line for each tenth of the work."""
    from rich.console import Console
    from rich.progress import Progress

    console, tenths = Console(stderr=True), set[int]()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Preparing", total=None)

        def show(done: int, total: int, loss: float) -> None:
            bar.update(task, description=f"Training, loss {loss:5.2f}", completed=done, total=total)
            if not console.is_terminal and 10 * done // total not in tenths:
                tenths.add(10 * done // total)
                typer.echo(f"Step {done} of {total}, loss {loss:.2f}", err=True)

        yield show


def _show_samples(model: "RowModel", dataset: "Dataset") -> None:
    from rowtell.train.metrics.scores import score

    held_out = dataset.dev[:_SCORED_ROWS]
    predictions = model.predict(held_out)
    for example, prediction in list(zip(held_out, predictions, strict=True))[:_SAMPLES]:
        typer.echo(f"Example: {example.sentence}\nModel:   {prediction}\n")
    scores = score(predictions, held_out)
    typer.echo(
        f"Trained on {len(dataset.train)} rows. On {scores.rows} held out: BLEU {scores.bleu:.1f}, "
        f"chrF {scores.chrf:.1f}, PARENT {scores.parent:.1f}. "
        f"Copying every cell gives BLEU {scores.copy_every_cell:.1f}."
    )
