"""The T5 row model, `--arch t5`: Flan-T5 with an adapter, which writes a sentence with slots for cells."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rowtell.datasets.example import Dataset, Example
from rowtell.errors import OptionError, TableError
from rowtell.metrics.bleu import BleuCounts, bleu_counts
from rowtell.models.engine import Generator, Hypothesis, Search, load_engine
from rowtell.models.folder import ModelFolder
from rowtell.slots.aligned import Library
from rowtell.slots.draft import encode
from rowtell.slots.ranking import Candidates, Ranking
from rowtell.slots.row import Row
from rowtell.slots.writer import Writer, load_writer
from rowtell.table import suggest_column
from rowtell.training.architectures import Progress, TrainOptions, changed
from rowtell.training.t5_examples import lessons

if TYPE_CHECKING:
    from rowtell.training.adapter import AdaptedT5

RANKINGS = [Ranking(reward / 10, consensus) for consensus in (False, True) for reward in (0, 1, 2, 3, 4, 5, 6, 8, 10)]
_TUNING_ROWS = range(100, 1001)


@dataclass(frozen=True)
class T5Settings:
    """What `--set` can change."""

    base: str = "flan-t5-small"
    rank: int = 32
    learning_rate: float = 1.5e-3
    dropout: float = 0.1
    batch_size: int = 8
    epochs: int = 8
    beam: int = 5
    aligned: bool = False


class T5Model:
    def __init__(self, writer: Writer, generator: Generator) -> None:
        self.writer, self.generator = writer, generator

    def predict(self, examples: Sequence[Example]) -> list[str]:
        return [found.best(self.writer.ranking).text for found in self.candidates(examples, self.beams(examples))]

    def beams(self, examples: Sequence[Example]) -> list[list[Hypothesis]]:
        return self.writer.beams(self.generator, [self.row(example) for example in examples])

    def candidates(self, examples: Sequence[Example], beams: Sequence[Sequence[Hypothesis]]) -> list[Candidates]:
        """A score needs a sentence for every row, so where none passes the check, all stay in."""
        return [
            self.writer.passing(row, beam, example.tokenised) or self.writer.unchecked(row, beam, example.tokenised)
            for example, row, beam in zip(examples, map(self.row, examples), beams, strict=True)
        ]

    def row(self, example: Example) -> Row:
        for column in self.writer.style.columns:
            if column not in example.attributes:
                raise TableError(f"The model needs a column {column!r}. {suggest_column(column, example.attributes)}")
        return self.writer.row(example.attributes, example.cells, example.caption)


class TrainedT5(T5Model):
    def __init__(self, writer: Writer, network: "AdaptedT5", settings: dict[str, Any]) -> None:
        super().__init__(writer, network)
        self._network = network
        self.config = {**network.config, "settings": settings}
        self.history: list[dict[str, float]] = []

    def tune(self, dev: Sequence[Example]) -> None:
        """Take the ranking that scores best on these rows."""
        scores = ranking_scores(self.candidates(dev, self.beams(dev)), dev)
        self.history = [{**asdict(ranking), "dev_bleu": score} for ranking, score in scores.items()]
        self.writer = replace(self.writer, ranking=max(scores, key=scores.__getitem__))

    def save(self, folder: Path) -> None:
        self._network.save(folder)
        self.writer.save(folder)


def train(arch: str, dataset: Dataset, options: TrainOptions, progress: Progress | None = None) -> TrainedT5:
    taught = lessons(dataset.train)
    settings = changed(_suited_to(len(taught.drafts)), options.settings)
    settings = replace(settings, epochs=options.epochs or settings.epochs)
    if (
        min(settings.rank, settings.batch_size, settings.beam, settings.learning_rate) <= 0
        or not 0 <= settings.dropout < 1
    ):
        raise OptionError("rank, batch_size, beam and learning_rate must be above 0, and dropout from 0 to under 1.")

    from rowtell.training.adapter import AdaptedT5, AdapterSettings

    shared = {name: getattr(settings, name) for name in ("base", "rank", "learning_rate", "dropout", "batch_size")}
    network = AdaptedT5(AdapterSettings(**shared, seed=options.seed, device=options.device))
    writer = Writer(
        taught.style,
        signs=taught.signs(network.tokenizer),
        reads_caption=bool(dataset.train[0].caption),
        library=Library(taught.drafts) if settings.aligned else None,
    )
    pairs = [(writer.source(row), encode(draft, row, writer.signs)) for row, draft in taught.drafts]
    lengths = sorted(len(network.tokenizer.ids(target)) for _, target in pairs)
    search = Search(settings.beam, max_tokens=math.ceil(lengths[int(len(lengths) * 0.98)] * 1.25) + 8)
    network.fit([pairs] * settings.epochs, progress)
    model = TrainedT5(replace(writer, search=search), network, asdict(settings))
    if not taught.style.columns and len(dataset.dev) >= _TUNING_ROWS.start:
        model.tune(dataset.dev[: _TUNING_ROWS[-1]])
    return model


def load(folder: ModelFolder) -> T5Model:
    return T5Model(load_writer(folder), load_engine(folder))


def ranking_scores(found: Sequence[Candidates], examples: Sequence[Example]) -> dict[Ranking, float]:
    """The BLEU of each ranking. Most agree on most rows, so each distinct choice is counted once."""
    choices = {ranking: [(row, own.best(ranking).text) for row, own in enumerate(found)] for ranking in RANKINGS}
    place = {choice: at for at, choice in enumerate({choice for chosen in choices.values() for choice in chosen})}
    counts: BleuCounts = bleu_counts([text for _, text in place], [examples[row] for row, _ in place])
    return {ranking: counts.score([place[choice] for choice in chosen]) for ranking, chosen in choices.items()}


def _suited_to(examples: int) -> T5Settings:
    batch_size, epochs = (4, 10) if examples <= 100 else (8, 8) if examples <= 1000 else (32, 4)
    return T5Settings(batch_size=batch_size, epochs=epochs)
