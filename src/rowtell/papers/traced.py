"""A sentence as a model wrote it, token by token, and its text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, NamedTuple

from rowtell.description import Span
from rowtell.papers.tokens import CopySource
from rowtell.train.datasets.example import WORD, Example
from rowtell.train.row_model import RowModel, RowText

_NO_SPACE_BEFORE = frozenset([*".,;:!?%)]", "'s", "’s"])
_NO_SPACE_AFTER = frozenset("([$£€#")
_SPELLING_SAMPLE = 20_000


class TracedToken(NamedTuple):
    text: str
    source: CopySource | None = None


@dataclass(frozen=True)
class TracedSentence:
    tokens: list[TracedToken]
    sources: list[CopySource] = field(default_factory=list)
    attention: list[list[float]] = field(default_factory=list)
    """A weight for each token and each of `sources`, where the model has any."""
    alignment: dict[str, Any] | None = None


class TracingModel(RowModel):
    """A row model that knows where each token came from. Subclasses give `write`."""

    spellings: dict[str, str]
    """How the training sentences spell each word that is not all lower case."""

    def write(self, examples: Sequence[Example]) -> list[TracedSentence]:
        raise NotImplementedError

    def predict(self, examples: Sequence[Example]) -> list[str]:
        return [self.text(*pair) for pair in zip(self.write(examples), examples, strict=True)]

    def candidates(self, examples: Sequence[Example]) -> list[list[RowText]]:
        """Of a row with no cells, nothing true can be said."""
        written = iter(self.write([example for example in examples if any(example.cells)]))
        found = []
        for example in examples:
            text, copies = self.set_out(next(written)) if any(example.cells) else ("", [])
            found.append([RowText(text, tuple(_span(example, start, source) for start, source in copies))])
        return found

    def text(self, sentence: TracedSentence, example: Example) -> str:
        if example.tokenised:
            return " ".join(token.text for token in sentence.tokens)
        return self.set_out(sentence)[0]

    def set_out(self, sentence: TracedSentence) -> tuple[str, list[tuple[int, CopySource]]]:
        """The sentence as ordinary text, and where each copied token starts in it. Copies keep the row's spelling."""
        text, copies, joined, opening = "", [], True, True
        for token in sentence.tokens:
            if not joined and (token.source or token.text not in _NO_SPACE_BEFORE):
                text += " "
            if token.source:
                copies.append((len(text), token.source))
                text += token.source.text
            else:
                words = " ".join(self.spellings.get(word, word) for word in token.text.split())
                text += words[:1].upper() + words[1:] if opening else words
            joined = not token.source and token.text in _NO_SPACE_AFTER
            opening = not token.source and token.text in (".", "!", "?")
        return text, copies


def _span(example: Example, start: int, source: CopySource) -> Span:
    end, position = start + len(source.text), source.column - len(example.caption)
    if position < 0:
        return Span(None, start, end, "caption", "row_model")
    within = (source.start, source.start + len(source.text)) if source.kind == "part" else ()
    return Span(example.attributes[position], start, end, source.kind, "row_model", *within)


def learn_spellings(examples: Iterable[Example]) -> dict[str, str]:
    counts: Counter[str] = Counter()
    for example in islice(examples, _SPELLING_SAMPLE):
        if not example.tokenised:
            words = WORD.findall(example.sentence)
            # A sentence's first word says nothing about its usual case.
            counts.update(word for before, word in pairwise(words) if before not in ".!?")
    commonest = {word.lower(): word for word, _ in reversed(counts.most_common())}
    return {lower: word for lower, word in commonest.items() if lower != word}
