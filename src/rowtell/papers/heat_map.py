"""Draw an explanation's attention as a picture."""

import warnings
from pathlib import Path
from typing import Any

from rowtell.errors import OptionError
from rowtell.extras import require
from rowtell.files import whole_file

_FORMATS = ("png", "svg", "pdf")
_LABEL_LENGTH = 40


def source_label(source: dict[str, Any]) -> str:
    name = {"caption": "caption", "header": "header"}.get(source["kind"], source["column"])
    return _cut(f"[{name}] {source['text']}")


def draw_heat_map(explanation: dict[str, Any], path: Path) -> None:
    kind = path.suffix[1:].lower()
    if kind not in _FORMATS:
        raise OptionError(f"Cannot draw {path}. End its name in .png, .svg or .pdf.")
    require("train", "matplotlib")
    from matplotlib.figure import Figure

    words, labels = (
        [_cut(token["text"]) for token in explanation["tokens"]],
        list(map(source_label, explanation["sources"])),
    )
    figure = Figure(figsize=(1 + 0.4 * len(words), 1 + 0.3 * len(labels)))
    axes = figure.subplots()
    axes.imshow(list(zip(*explanation["attention"], strict=True)), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    # Between two dollar signs, a cell would be read as a formula.
    axes.set_xticks(range(len(words)), words, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    with whole_file(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(draft, format=kind, bbox_inches="tight", dpi=150)


def _cut(text: str) -> str:
    return text if len(text) <= _LABEL_LENGTH else text[: _LABEL_LENGTH - 1] + "…"
