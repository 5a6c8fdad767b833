"""Train the phrase model on the corpus: a phrase for each column, and a noun and subject for each table."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rowtell.models.base import base_named
from rowtell.models.folder import check_replaceable, new_folder
from rowtell.planner.check import Check, Verdict
from rowtell.planner.column import Column
from rowtell.planner.corpus import CorpusTable, read_corpus
from rowtell.planner.lexicon import shipped_lexicon
from rowtell.planner.model import ARCH
from rowtell.planner.prompts import phrase_prompt, phrase_target, table_prompt, table_target
from rowtell.plans import Plan
from rowtell.train.adapter import AdaptedT5, AdapterSettings, Pair
from rowtell.train.architectures import Progress

EPOCHS = 2
# These keep the adapter under 16 MB.
_RANKS = {"flan-t5-small": 32, "flan-t5-base": 16}
_MOST_REPEATS = 6
_UNKNOWN_NOUN_SHARE = 0.15
_LOST_CAPTION_SHARE = 0.4


def train_phrases(
    corpus: Path,
    output: Path,
    *,
    seed: int = 1,
    device: str = "cpu",
    epochs: int | None = None,
    base: str | None = None,
    progress: Progress | None = None,
) -> None:
    """The corpus's held-out tenth is left for measuring."""
    check_replaceable(output)
    base = base or AdapterSettings.base
    base_named(base)
    tables = [table for table in read_corpus(corpus) if not table.is_held_out]
    chance = random.Random(seed)
    rounds = [list(training_pairs(tables, chance)) for _ in range(epochs or EPOCHS)]
    # So few epochs need no dropout.
    settings = AdapterSettings(base, _RANKS[base], learning_rate=1.2e-3, dropout=0.0, seed=seed, device=device)
    model = AdaptedT5(settings)
    model.fit(rounds, progress)
    training = {"tables": len(tables), "phrases": sum(len(table.phrases) for table in tables), "epochs": len(rounds)}
    with new_folder(output, ARCH, model.config | {"training": training | {"seed": seed}}) as folder:
        model.save(folder)


def training_pairs(tables: Sequence[CorpusTable], chance: random.Random) -> Iterator[Pair]:
    """One epoch. Nouns and captions are sometimes hidden, as they are in real tables."""
    uses: Counter[tuple[str, str]] = Counter()
    for table in chance.sample(tables, len(tables)):
        columns = [replace(column, cells=column.cells[:: chance.choice((1, -1))]) for column in table.columns]
        check = Check(shipped_lexicon(), table.noun)
        for column in columns:
            phrase = table.phrases.get(column.name)
            # A phrase that the check rejects would only teach the model to guess.
            if phrase is None or check.verdict(column, phrase) == Verdict.REJECTED:
                continue
            uses[column.header.name, phrase] += 1
            if uses[column.header.name, phrase] <= _MOST_REPEATS:
                noun = Plan.noun if chance.random() < _UNKNOWN_NOUN_SHARE else table.noun
                yield phrase_prompt(noun, column), phrase_target(phrase)
        subject = [columns[table.names.index(name)] for name in table.subject]
        caption = None if chance.random() < _LOST_CAPTION_SHARE else table.caption
        yield table_prompt(caption, _loosely_shuffled(columns, chance)), table_target(table.noun, subject)


def _loosely_shuffled(columns: Sequence[Column], chance: random.Random) -> list[Column]:
    """So that the model reads the headers, and does not learn that the first is the subject."""
    spread = chance.choice((0, 0, 2, 4))
    places = {column.name: position + chance.uniform(0, spread) for position, column in enumerate(columns)}
    return sorted(columns, key=lambda column: places[column.name])
