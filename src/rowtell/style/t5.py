"""The T5 row model, `--arch t5`: Flan-T5 with an adapter, which writes a sentence with slots for cells."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rowtell.errors import OptionError
from rowtell.models.engine import Generator, Hypothesis, Search, load_engine
from rowtell.models.folder import ModelFolder
from rowtell.style.draft import encode
from rowtell.style.mending import Stock, stock_of
from rowtell.style.ranking import Candidates, Ranking
from rowtell.style.row import Row
from rowtell.style.t5_examples import lessons
from rowtell.style.writer import Writer, load_writer
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.metrics.bleu import bleu_counts
from rowtell.train.plan_model import PlanModel
from rowtell.train.row_model import Progress, RowModel, RowText, TrainOptions, changed

if TYPE_CHECKING:
    from rowtell.train.adapter import AdaptedT5

_REWARDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 1.75, 2.0)
_SCHEDULES = [(70, 4, 10), (140, 4, 7), (300, 8, 6), (2000, 8, 4), (math.inf, 32, 3)]
"""For up to so many examples: the batch size and the epochs."""
_TUNING_ROWS = range(100, 1001)
_POSITIVE = ("rank", "batch_size", "epochs", "beam", "patience", "learning_rate")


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
    patience: int = 2


class T5Model(RowModel):
    def __init__(self, writer: Writer, generator: Generator) -> None:
        self.writer, self.generator = writer, generator
        self._known_beams: dict[Search, dict[Row, list[Hypothesis]]] = {}

    @classmethod
    def trained(cls, dataset: Dataset, options: TrainOptions, progress: Progress | None) -> "TrainedT5":
        if options.vectors:
            raise OptionError("t5 has its own word vectors. Leave out --vectors.")
        taught = lessons(dataset.train)
        settings = changed(_suited_to(len(taught.drafts)), options.settings)
        settings = replace(settings, epochs=options.epochs or settings.epochs)
        if min(getattr(settings, name) for name in _POSITIVE) <= 0 or not 0 <= settings.dropout < 1:
            raise OptionError(f"{', '.join(_POSITIVE)} must be above 0, and dropout from 0 to under 1.")

        from rowtell.train.adapter import AdaptedT5, AdapterSettings

        shared = {name: getattr(settings, name) for name in ("base", "rank", "learning_rate", "dropout", "batch_size")}
        network = AdaptedT5(AdapterSettings(**shared, seed=options.seed, device=options.device))
        signs = taught.signs(network.tokenizer)
        writer = Writer(
            taught.style,
            signs=signs,
            stock=stock_of(taught.drafts, signs) if taught.style.columns else Stock(),
            reads_caption=bool(dataset.train[0].caption),
        )
        pairs = [(writer.source(row), encode(draft, row, writer.signs)) for row, draft in taught.drafts]
        lengths = sorted(len(network.tokenizer.ids(target)) for _, target in pairs)
        max_tokens = math.ceil(lengths[int(len(lengths) * 0.98)] * 1.25) + 8
        search = Search(settings.beam, max_tokens, patience=settings.patience)
        checkpoint = network.fit([pairs] * settings.epochs, progress)
        model = TrainedT5(replace(writer, search=search), network, asdict(settings))
        if not taught.style.columns and len(dataset.dev) >= _TUNING_ROWS.start:
            model.history = model.tune(dataset.dev)
        checkpoint.delete()
        return model

    @classmethod
    def loaded(cls, folder: ModelFolder) -> "T5Model":
        return T5Model(load_writer(folder), load_engine(folder))

    @property
    def needed_columns(self) -> tuple[str, ...]:
        return self.writer.style.columns

    def candidates(self, examples: Sequence[Example]) -> list[list[RowText]]:
        rows = [self.row(example) for example in examples]
        passing = map(self.writer.passing, rows, self.writer.beams(self.generator, rows))
        return [found.ranked(self.writer.ranking) if found else [] for found in passing]

    def predict(self, examples: Sequence[Example]) -> list[str]:
        """Where no sentence passes the check, a row of the model's own table gets the built-in planner's.

        A row of the papers' data keeps the model's best sentence, since the score is to be the model's.
        """
        examples = list(examples)
        passing, beams = self.passing(examples), self.beams(examples)
        planned = PlanModel().predict(examples) if self.writer.style.columns and not all(passing) else None
        return [
            planned[index]
            if planned and not found
            else (found or self._unchecked(example, beam)).best(self.writer.ranking).text
            for index, (example, found, beam) in enumerate(zip(examples, passing, beams, strict=True))
        ]

    def tune(self, dev: Sequence[Example]) -> list[dict[str, float]]:
        """Take the ranking that scores best on the first of these rows, and return the score of each."""
        dev = dev[: _TUNING_ROWS[-1]]
        passing, beams = self.passing(dev), self.beams(dev)
        found = [own or self._unchecked(example, beam) for own, example, beam in zip(passing, dev, beams, strict=True)]
        # A patient search finds longer and less likely sentences, which only a larger reward can choose.
        rewards = [reward for reward in _REWARDS if reward <= self.writer.search.patience]
        rankings = [Ranking(reward, consensus) for consensus in (False, True) for reward in rewards]
        scores, share = ranking_scores(rankings, found, dev), sum(map(bool, passing)) / len(dev)
        self.writer = replace(self.writer, ranking=max(scores, key=scores.__getitem__))
        return [{**asdict(ranking), "dev_bleu": bleu, "dev_passing": share} for ranking, bleu in scores.items()]

    def beams(self, examples: Sequence[Example]) -> list[list[Hypothesis]]:
        """Dev rows are asked for twice, to tune and to report, so beams are kept."""
        rows = [self.row(example) for example in examples]
        known = self._known_beams.setdefault(self.writer.search, {})
        new = [row for row in rows if row not in known]
        known.update(zip(new, self.writer.beams(self.generator, new), strict=True))
        return [known[row] for row in rows]

    def passing(self, examples: Sequence[Example]) -> list[Candidates | None]:
        beams = zip(examples, self.beams(examples), strict=True)
        return [self.writer.passing(self.row(example), beam, example.tokenised) for example, beam in beams]

    def _unchecked(self, example: Example, beam: Sequence[Hypothesis]) -> Candidates:
        return self.writer.unchecked(self.row(example), beam, example.tokenised)

    def row(self, example: Example) -> Row:
        self.check_columns(example.attributes)
        return self.writer.row(example.attributes, example.cells, example.caption)


class TrainedT5(T5Model):
    def __init__(self, writer: Writer, network: "AdaptedT5", settings: dict[str, Any]) -> None:
        super().__init__(writer, network.fastest())
        self._network = network
        self.config = {**network.config, "settings": settings}
        self.history: list[dict[str, float]] = []

    def save(self, folder: Path) -> None:
        self._network.save(folder)
        self.writer.save(folder)


def ranking_scores(
    rankings: Sequence[Ranking], found: Sequence[Candidates], examples: Sequence[Example]
) -> dict[Ranking, float]:
    """The BLEU of each ranking. Most agree on most rows, so each distinct choice is counted once."""
    choices = {ranking: [(row, own.best(ranking).text) for row, own in enumerate(found)] for ranking in rankings}
    place = {choice: at for at, choice in enumerate({choice for chosen in choices.values() for choice in chosen})}
    counts = bleu_counts([text for _, text in place], [examples[row] for row, _ in place])
    return {ranking: counts.score([place[choice] for choice in chosen]) for ranking, chosen in choices.items()}


def _suited_to(examples: int) -> T5Settings:
    batch_size, epochs = next((size, epochs) for most, size, epochs in _SCHEDULES if examples <= most)
    return T5Settings(batch_size=batch_size, epochs=epochs)
