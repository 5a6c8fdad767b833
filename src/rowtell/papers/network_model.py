"""A network with all that turns examples into its input, and its ids into sentences."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor

from rowtell.errors import OptionError
from rowtell.models.folder import ModelFolder
from rowtell.papers.nn.batch import END, PAD, UNKNOWN, NumberedRow, RowBatch, collate
from rowtell.papers.nn.network import Network
from rowtell.papers.nn.search import Beam, BeamSettings, beam_search
from rowtell.papers.tokens import CopySource, InputColumn, Vocabulary, columns_of, cut_sentence, token_of
from rowtell.papers.traced import TracedSentence, TracedToken, TracingModel, learn_spellings
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.devices import usable_device
from rowtell.train.loop import LoopSettings, Trainer
from rowtell.train.metrics.bleu import bleu
from rowtell.train.row_model import Progress, TrainOptions, changed

WEIGHTS = "weights.safetensors"
LEARNED = "vocabulary.json"

_USUAL_WIDTH = 10
_MAY_BE_ZERO = {"halve_after", "stop_after", "average", "dropout", "alignment_weight", "inner_rate"}
_LENGTH_PENALTIES = ((1.5, 2.0, 2.5, 3.0), (0.5, 0.0))
_ROWS_TO_CHOOSE_PENALTY = 100

Result = TypeVar("Result")


@dataclass(frozen=True)
class NetworkSettings(LoopSettings):
    """What every network's training and search need. Each architecture adds its own fields."""

    min_count: int = 3
    beam: int = 5
    write_unknown: bool = False

    def suited_to(self, rows: int) -> Self:
        """The defaults for a training set of this size."""
        return self


@dataclass(frozen=True)
class Encoded(NumberedRow):
    example: Example = field(kw_only=True)
    position: int | None = field(kw_only=True)
    """In the training split, for a row to learn from."""
    extra: list[str] = field(kw_only=True)
    """The tokens that the ids from V up stand for."""
    sources: list[list[CopySource | None]] = field(kw_only=True)
    """Parallel to `copyable`."""


class NetworkModel(TracingModel):
    settings_class: ClassVar[type[Any]]
    network: Network
    copies = True
    most_rows = (256, 2048)
    """In one search, on a CPU and on a GPU. Wide rows go fewer at a time."""

    def __init__(self, settings: NetworkSettings, learned: dict[str, Any]) -> None:
        """`learned` is what `survey` and the subclass found in the training rows, as it is stored in JSON."""
        self.settings, self.learned = settings, learned
        self.words = Vocabulary(learned["words"])
        self.spellings = learned["spellings"]
        self.search = BeamSettings(
            settings.beam, learned["max_length"], learned["length_penalty"], settings.write_unknown
        )
        self.history: list[dict[str, float]] = []

    @classmethod
    def trained(cls, dataset: Dataset, options: TrainOptions, progress: Progress | None, **variant: Any) -> Self:
        settings, device = cls.settings_for(len(dataset.train), options, **variant), usable_device(options.device)
        torch.manual_seed(options.seed)
        model = cls.untrained(settings, dataset, options.vectors)
        model.network.to(device)
        trainer = Trainer(model, dataset, options.seed)
        trainer.run(progress)
        model.history = trainer.position.history
        model._choose_length_penalty(trainer.dev)
        return model

    @classmethod
    def settings_for(cls, rows: int, options: TrainOptions, **variant: Any) -> Any:
        epochs = {} if options.epochs is None else {"epochs": options.epochs}
        settings = changed(cls.settings_class(**variant).suited_to(rows), {**options.settings, **epochs})
        for name, value in asdict(settings).items():
            if type(value) in (int, float) and not (value > 0 or (value == 0 and name in _MAY_BE_ZERO)):
                raise OptionError(f"{name} cannot be {value}. Give a number above 0.")
            if name in ("dropout", "average") and value >= 1:
                raise OptionError(f"{name} cannot be {value}. Give a number below 1.")
        return settings

    @classmethod
    def untrained(cls, settings: Any, dataset: Dataset, vectors: Path | None) -> Self:
        raise NotImplementedError

    @classmethod
    def loaded(cls, folder: ModelFolder, **parts: Any) -> Self:
        """`parts` are what else the subclass is built from."""
        learned = json.loads(folder.file(LEARNED).read_bytes())
        model = cls(cls.settings_class(**folder.config["settings"]), learned, **parts)
        model.network.load_state_dict(load_file(folder.file(WEIGHTS)))
        return model

    @property
    def config(self) -> dict[str, Any]:
        return {"settings": asdict(self.settings), "search": asdict(self.search)}

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def encode(self, example: Example, position: int | None = None) -> Encoded:
        """A row to write about, or, with its position in the training split, one to learn from."""
        raise NotImplementedError

    def batch_of(self, rows: Sequence[Encoded]) -> RowBatch:
        return collate(rows, self.device)

    def network_for(self, rows: Sequence[Encoded]) -> Network:
        return self.network

    def learn(self, rows: Sequence[Encoded]) -> Tensor:
        """Add the gradient of these rows' mean loss, and return that loss."""
        loss = self.network_for(rows).losses(self.batch_of(rows)).mean()
        loss.backward()
        return loss.detach()

    def greedy_bleu(self, rows: Sequence[Encoded]) -> float:
        return self._bleu(rows, self.beams(rows, replace(self.search, beam=1)), 0.0)

    def _bleu(self, rows: Sequence[Encoded], beams: Sequence[Beam], length_penalty: float) -> float:
        return bleu(self.texts(rows, beams, length_penalty), [row.example for row in rows])

    def _choose_length_penalty(self, dev: Sequence[Encoded]) -> None:
        """From 1, go up in halves while dev BLEU rises, or else down."""
        if len(dev) < _ROWS_TO_CHOOSE_PENALTY or self.settings.beam == 1:
            return
        beams = self.beams(dev, self.search)
        chosen = start = self.search.length_penalty
        best = self._bleu(dev, beams, start)
        for penalties in _LENGTH_PENALTIES:
            for penalty in penalties:
                if (score := self._bleu(dev, beams, penalty)) <= best:
                    break
                best, chosen = score, penalty
            if chosen != start:
                break
        self.search = replace(self.search, length_penalty=chosen)
        self.learned["length_penalty"] = chosen

    def write(self, examples: Sequence[Example]) -> list[TracedSentence]:
        return self._in_batches([self.encode(example) for example in examples], self.traced)

    def predict(self, examples: Sequence[Example]) -> list[str]:
        texts = []
        for start in range(0, len(examples), 5000):
            rows = [self.encode(example) for example in examples[start : start + 5000]]
            texts += self.texts(rows, self.beams(rows, self.search), self.search.length_penalty)
        return texts

    def beams(self, rows: Sequence[Encoded], search: BeamSettings) -> list[Beam]:
        return self._in_batches(rows, lambda some: beam_search(self.network_for(some), self.batch_of(some), search))

    def texts(self, rows: Sequence[Encoded], beams: Sequence[Beam], length_penalty: float) -> list[str]:
        return [
            self.text(self.sentence(row, beam.best(length_penalty), None), row.example)
            for row, beam in zip(rows, beams, strict=True)
        ]

    def traced(self, rows: Sequence[Encoded]) -> list[TracedSentence]:
        """One batch's sentences with their attention, which tells equal cells apart."""
        network, batch = self.network_for(rows), self.batch_of(rows)
        found = [beam.best(self.search.length_penalty) for beam in beam_search(network, batch, self.search)]
        target = collate([NumberedRow({}, (), [*ids, END]) for ids in found], self.device).target
        attention = network(replace(batch, target=target)).attention.cpu()
        kinds = attention.split([kind.size(1) for kind in batch.copyable], 2)
        return [
            self.sentence(row, ids, torch.cat([k[i, :, : len(s)] for k, s in zip(kinds, row.sources, strict=True)], 1))
            for i, (row, ids) in enumerate(zip(rows, found, strict=True))
        ]

    @torch.no_grad()
    def _in_batches(self, rows: Sequence[Encoded], work: Callable[[list[Encoded]], list[Result]]) -> list[Result]:
        """Work on batches of like width, and give the results in the rows' order."""
        self.network.eval()
        cells = self.most_rows[self.device.type != "cpu"] * _USUAL_WIDTH
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index].copyable[0]))
        results: dict[int, Result] = {}
        while len(results) < len(rows):
            size = max(1, cells // max(_USUAL_WIDTH, len(rows[order[len(results)]].copyable[0])))
            chosen = order[len(results) : len(results) + size]
            results |= zip(chosen, work([rows[index] for index in chosen]), strict=True)
        return [results[index] for index in range(len(rows))]

    def save(self, folder: Path) -> None:
        save_file({name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}, folder / WEIGHTS)
        (folder / LEARNED).write_text(json.dumps(self.learned, ensure_ascii=False), encoding="utf-8")

    def row(
        self,
        example: Example,
        inputs: dict[str, NDArray],
        things: Sequence[Sequence[TracedToken | None]],
        position: int | None,
    ) -> Encoded:
        """Number the things that can be copied, kind by kind, and the sentence if it is to be learned."""
        extra: dict[str, int] = {}

        def number(token: str) -> int:
            return self.words.ids.get(token) or extra.setdefault(token, len(self.words) + len(extra))

        copyable = tuple([number(thing.text) if thing else PAD for thing in kind] for kind in things)
        target = []
        if position is not None:
            known = extra if self.copies else {}
            tokens = cut_sentence(example, (thing.text for kind in things for thing in kind if thing and thing.source))
            target = [*(self.words.ids.get(token) or known.get(token, UNKNOWN) for token in tokens), END]
        sources = [[thing.source if thing else None for thing in kind] for kind in things]
        return Encoded(inputs, copyable, target, example=example, position=position, extra=list(extra), sources=sources)

    def sentence(self, row: Encoded, ids: list[int], attention: Tensor | None) -> TracedSentence:
        places = zip((i for kind in row.copyable for i in kind), (s for kind in row.sources for s in kind), strict=True)
        shown = [(place, word, source) for place, (word, source) in enumerate(places) if source]
        weights = [] if attention is None else attention[: len(ids), [place for place, _, _ in shown]].tolist()
        tokens = []
        for step, word in enumerate(ids):
            text = self.words.tokens[word] if word < len(self.words) else row.extra[word - len(self.words)]
            equal = [index for index, (_, other, _) in enumerate(shown) if other == word]
            if word < len(self.words):
                # A header that the examples use as an ordinary word is spelled as they spell it.
                equal = [index for index in equal if shown[index][2].kind != "header"]
            if weights:
                equal.sort(key=weights[step].__getitem__, reverse=True)
            tokens.append(TracedToken(text, shown[equal[0]][2] if equal else None))
        return TracedSentence(tokens, [source for _, _, source in shown], weights)


def things_of(example: Example, columns: Sequence[InputColumn], headers: bool) -> list[list[TracedToken | None]]:
    """What can be copied from a row: its cells, and perhaps its headers."""
    things: list[list[TracedToken | None]] = [[TracedToken(column.token, column.source) for column in columns]]
    if headers:
        named = ((column.header, token_of(column.header.text, example) if column.header else "") for column in columns)
        things.append([TracedToken(token, header) if token else None for header, token in named])
    return things


def survey(
    dataset: Dataset, settings: NetworkSettings, headers: bool
) -> tuple[dict[str, Any], Counter[str], Counter[str]]:
    """One pass over the training rows: what every network must know of them, and the counts of cells and attributes."""
    words: Counter[str] = Counter()
    cells: Counter[str] = Counter()
    attributes: Counter[str] = Counter()
    lengths = []
    for example in dataset.train:
        columns = columns_of(example, dataset.word_per_cell)
        units = (thing.text for kind in things_of(example, columns, headers) for thing in kind if thing)
        tokens = cut_sentence(example, units)
        words.update(tokens)
        cells.update(column.token for column in columns)
        attributes.update(column.attribute for column in columns)
        lengths.append(len(tokens))
    learned = {
        "words": Vocabulary.of(words, settings.min_count).tokens,
        "spellings": learn_spellings(dataset.train),
        "length_penalty": 1.0,
        "word_per_cell": dataset.word_per_cell,
        # AlignNet's limit of 20, unless over one sentence in a hundred is longer.
        "max_length": max(20, sorted(lengths)[len(lengths) * 99 // 100] + 1),
    }
    return learned, cells, attributes
