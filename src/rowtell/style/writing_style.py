"""What a set of example sentences shows of how their writer words a row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from rowtell.style.draft import DraftToken, draft_tokens
from rowtell.style.finding import Written
from rowtell.style.restating import AS_IS, FORMS
from rowtell.style.row import Row
from rowtell.style.ties import Tie, find_ties, flag_columns, stray_values, value_key
from rowtell.style.words import is_content, is_quantity, tokens

_HABIT_SHARE = 0.15
"""The share of the examples that makes something a habit of the writer, and not a fact about one row."""
_SURE = 3
"""The uses that it takes to trust a way of saying something."""


@dataclass(frozen=True)
class WritingStyle:
    words: frozenset[str]
    """The wording: the words that stand in the examples outside their cells."""
    columns: tuple[str, ...] = ()
    """The columns, if the examples all come from one table. The other fields are known only then."""
    forms: tuple[str, ...] = ()
    """How each column's cells are written."""
    constants: frozenset[str] = frozenset()
    """The numbers and names that are wording, each after its word: "of 5" from "out of 5"."""
    neighbours: frozenset[str] = frozenset()
    """The pairs of tokens that hold a slot: "weighs {3}", "{3} kg"."""
    sequels: dict[str, list[str]] = field(default_factory=dict)
    """All that follows a pair of tokens, where the examples leave no doubt: after "made in" comes only the country."""
    parts: frozenset[str] = frozenset()
    """The parts of cells that the examples use, as `part_keys` names them."""
    repeated: frozenset[int] = frozenset()
    """The columns that the examples state twice."""
    ties: dict[str, Tie] = field(default_factory=dict)
    """The condition that a row must meet for each phrase to be true of it."""
    untaught: frozenset[str] = frozenset()
    """The answers of yes/no columns, as "6:no", that too few examples have for their wording to be known."""

    def form(self, column: int) -> str:
        return self.forms[column] if self.forms else AS_IS


def general_style(examples: Sequence[Written]) -> WritingStyle:
    """The style of examples from many tables."""
    words = {token.text for e in examples for token in _wording(e) if token.text not in e.row.cell_words}
    return WritingStyle(frozenset(word for word in words if not is_quantity(word)))


def table_style(examples: Sequence[Written]) -> WritingStyle:
    """The style of examples from one table."""
    words: Counter[str] = Counter()
    constants: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    repeats: Counter[int] = Counter()
    neighbours: set[str] = set()
    sequels: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        found = list(draft_tokens(example.draft()))
        pairs = list(zip([DraftToken(""), *found], [*found, DraftToken("")], strict=True))
        neighbours |= {f"{a.text} {b.text}" for a, b in pairs if a.column is not None or b.column is not None}
        constants.update({f"{a.text} {b.text}" for a, b in pairs if b.is_name or (b.text and is_quantity(b.text))})
        for context, sequel in trigrams(found):
            sequels[context][sequel] += 1
        own = {token.text for token in _wording(example)}
        words.update(own - example.row.cell_words)
        parts.update({key for word in own for key in part_keys(word, example.row)[:1]})
        repeats.update(column for column, n in Counter(m.slot.column for m in example.mentions).items() if n > 1)
    habit = max(3, len(examples) * _HABIT_SHARE)
    return WritingStyle(
        words=frozenset(word for word, count in words.items() if count > 1),
        columns=examples[0].row.headers,
        forms=column_forms(examples),
        constants=frozenset(pair for pair, count in constants.items() if count >= habit),
        neighbours=frozenset(neighbours),
        sequels={context: sorted(seen) for context, seen in sequels.items() if seen.total() >= _SURE * len(seen)},
        parts=frozenset(key for key, count in parts.items() if count > 1),
        repeated=frozenset(column for column, count in repeats.items() if count >= habit),
        ties=stray_values(examples, _HABIT_SHARE) | find_ties(examples),
        untaught=_untaught(examples),
    )


def _untaught(examples: Sequence[Written]) -> frozenset[str]:
    rows = [example.row for example in examples]
    seen = Counter(answer for row in rows for answer in answers(row))
    # A column of 0 and 1 that the sentences quote is a count, and its slot keeps it true.
    quoted = Counter(mention.slot.column for example in examples for mention in example.mentions)
    flags = [column for column in flag_columns(rows) if quoted[column] < len(rows) / 2]
    return frozenset(key for column in flags for word in ("yes", "no") if seen[key := f"{column}:{word}"] < _SURE)


def answers(row: Row) -> set[str]:
    return {f"{column}:{value_key(cell)}" for column, cell in enumerate(row.cells)}


def column_forms(examples: Sequence[Written]) -> tuple[str, ...]:
    """For each column, the plainest form that explains the most of its mentions."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for mention in example.mentions:
            votes[mention.slot.column].update(mention.forms)
    return tuple(max(FORMS, key=votes[column].__getitem__) for column in range(len(examples[0].row.headers)))


def trigrams(found: Sequence[DraftToken]) -> list[tuple[str, str]]:
    """Each pair of tokens, with the token after it or "" at the end."""
    texts = [*(token.text for token in found), ""]
    return [(f"{first} {second}", third) for first, second, third in zip(texts, texts[1:], texts[2:], strict=False)]


def part_keys(word: str, row: Row) -> list[str]:
    """Where the row holds a word: its column, and for a number its place too, since "3 out of 5" has two."""
    return [
        f"{column}:{words.index(word)}" if is_quantity(word) else str(column)
        for column, words in enumerate(map(tokens, row.cells) if word in row.cell_words else ())
        if word in words
    ]


def _wording(example: Written) -> list[DraftToken]:
    return [token for token in draft_tokens(example.draft()) if token.column is None and is_content(token.text)]
