"""A sentence as a model wrote it, token by token, and its text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, NamedTuple

from rowtell.papers.tokens import Source
from rowtell.train.datasets.example import WORD, Example

_NO_SPACE_BEFORE = frozenset([*".,;:!?%)]", "'s", "’s"])
_NO_SPACE_AFTER = frozenset("([$£€#")
_SPELLING_SAMPLE = 20_000


class Token(NamedTuple):
    text: str
    source: Source | None = None


@dataclass(frozen=True)
class Sentence:
    tokens: list[Token]
    sources: list[Source] = field(default_factory=list)
    attention: list[list[float]] = field(default_factory=list)
    """A weight for each token and each of `sources`, where the model has any."""
    alignment: dict[str, Any] | None = None


class SentenceModel:
    """A row model that knows where each token came from. Subclasses give `write`."""

    spellings: dict[str, str]
    """How the training sentences spell each word that is not all lower case."""

    def write(self, examples: Sequence[Example]) -> list[Sentence]:
        raise NotImplementedError

    def predict(self, examples: Sequence[Example]) -> list[str]:
        return [self.text(*pair) for pair in zip(self.write(examples), examples, strict=True)]

    def text(self, sentence: Sentence, example: Example) -> str:
        if example.tokenised:
            return " ".join(token.text for token in sentence.tokens)
        return self.set_out(sentence)[0]

    def set_out(self, sentence: Sentence) -> tuple[str, list[tuple[int, Source]]]:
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


def learn_spellings(examples: Iterable[Example]) -> dict[str, str]:
    counts: Counter[str] = Counter()
    for example in islice(examples, _SPELLING_SAMPLE):
        if not example.tokenised:
            words = WORD.findall(example.sentence)
            # A sentence's first word says nothing about its usual case.
            counts.update(word for before, word in pairwise(words) if before not in ".!?")
    commonest = {word.lower(): word for word, _ in reversed(counts.most_common())}
    return {lower: word for lower, word in commonest.items() if lower != word}
