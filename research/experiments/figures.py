"""The figures of docs/papers.md."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from research.experiments.claims import DRAW_NAMES
from research.experiments.papers import SIZES
from research.experiments.records import Record, by_seed, paired
from research.experiments.tables import NAMES

_MODELS = ("alignnet", "base")


def draw_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    figures = {"unseen-attributes": _unseen_attributes, "unseen-share": _unseen_share, "learning-curves": _curves}
    # With a fixed salt and no date, the same runs give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "rowtell", "svg.fonttype": "none", "font.size": 9}):
        for name, draw in figures.items():
            draw().savefig(folder / f"{name}.svg", metadata={"Date": None})


def _parts(records: Iterable[Record], kind: str) -> dict[str, tuple[float, float]]:
    """Each part's rows in a run, and its BLEU weighted by rows."""
    listed, found = list(records), {}
    for key in sorted({key for record in listed for key in record["test"][kind]}):
        parts = [record["test"][kind][key] for record in listed if key in record["test"][kind]]
        rows = [part["rows"] for part in parts]
        found[key] = (sum(rows) / len(listed), float(np.average([part["bleu"] for part in parts], weights=rows)))
    return found


def _unseen_attributes() -> Figure:
    figure = Figure((8, 2.8), layout="constrained")
    splits = {"wikitabletext": "The official split", "by-table": "Split by table"}
    for axes, (experiment, title) in zip(figure.subplots(1, 2, sharey=True), splits.items(), strict=True):
        for offset, label in enumerate(("table2seq", "table2seq++", "template", "copy-every-cell")):
            if parts := _parts(by_seed(experiment, label).values(), "by_unseen_count"):
                places, heights = np.arange(len(parts)) + (offset - 1.5) * 0.2, [bleu for _, bleu in parts.values()]
                axes.bar(places, heights, 0.2, label=NAMES[label], color=f"C{offset}")
        axes.set_xticks(range(len(parts)), [f"{key}\n{rows:.0f} rows" for key, (rows, _) in parts.items()])
        axes.set(title=title, xlabel="Unseen attributes in the row")
    figure.axes[0].set_ylabel("Test BLEU-4")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def _unseen_share() -> Figure:
    figure = Figure((8, 2.8), layout="constrained")
    found = {name: [pair for size in SIZES for pair in paired(name, size, *_MODELS).values()] for name in DRAW_NAMES}
    found = {name: pairs for name, pairs in found.items() if pairs}
    panels = figure.subplots(1, len(found), sharey=True, squeeze=False)[0]
    for axes, (experiment, pairs) in zip(panels, found.items(), strict=True):
        for side, label in enumerate(_MODELS):
            parts = _parts((pair[side] for pair in pairs), "by_unseen_share")
            shown = {float(share): bleu for share, (rows, bleu) in parts.items() if rows >= 20}
            axes.plot(list(shown), list(shown.values()), marker="o", label=NAMES[label])
        axes.set(title=DRAW_NAMES[experiment], xlabel="Unseen share of the row's attributes")
    figure.axes[0].set_ylabel("Test BLEU-4")
    figure.axes[0].legend()
    return figure


def _curves() -> Figure:
    figure = Figure((8, 2.6), layout="constrained")
    for axes, size in zip(figure.subplots(1, len(SIZES), sharey=True), SIZES, strict=True):
        pairs = paired("unseen", size, *_MODELS).values()
        for side, label in enumerate(_MODELS):
            curves = np.array([pair[side]["history"]["dev_bleu"] for pair in pairs])
            epochs, middle, deviation = np.arange(1, curves.shape[1] + 1), curves.mean(0), curves.std(0)
            axes.plot(epochs, middle, label=NAMES[label])
            axes.fill_between(epochs, middle - deviation, middle + deviation, alpha=0.2)
        axes.set(title=f"{size} rows", xlabel="Epoch")
    figure.axes[0].set_ylabel("Dev BLEU-4, greedy")
    figure.axes[0].legend()
    return figure
