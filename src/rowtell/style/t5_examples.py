"""Turn a dataset's training rows into drafts to learn from, and say what is wrong with them."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowtell.errors import ModelError, RowtellWarning
from rowtell.models.engine import Tokenizer
from rowtell.style.check import outside_value
from rowtell.style.columns import NEVER_MENTIONED, written_about
from rowtell.style.draft import GLUE, Draft, draft_tokens, joined, sentences
from rowtell.style.finding import find_cells
from rowtell.style.row import Row, Slot
from rowtell.style.words import SIGN_MARKERS
from rowtell.style.writer import general_row
from rowtell.style.writing_style import WritingStyle, general_style, table_style
from rowtell.train.datasets.example import Example

FEWEST_EXAMPLES = 9
"""What is left of 10 when one is held out."""
_USE_A_PLAN = "`rowtell plan FILE --target COL` learns from fewer"


@dataclass(frozen=True)
class Lessons:
    style: WritingStyle
    drafts: list[tuple[Row, Draft]]

    def signs(self, tokenizer: Tokenizer) -> str:
        """The commonest characters of the wording that would not come through the tokeniser."""
        counts = Counter(
            sign for _, draft in self.drafts for piece in draft if isinstance(piece, str) for sign in piece
        )
        lost = [s for s, _ in counts.most_common() if s == GLUE or tokenizer.text(tokenizer.ids(f"a{s}a")) != f"a{s}a"]
        return "".join(lost[: len(SIGN_MARKERS)]) if self.style.columns else ""


def lessons(examples: Sequence[Example]) -> Lessons:
    if len(examples) < FEWEST_EXAMPLES:
        raise ModelError(f"There are too few examples: write at least 10, and 50 if you can. {_USE_A_PLAN}.")
    attributes = examples[0].attributes
    if len(set(attributes)) == len(attributes) and all(example.attributes == attributes for example in examples):
        return _of_one_table(examples)
    rows = (general_row(example.attributes, example.cells, example.caption) for example in examples)
    written = [find_cells(row, example.sentence.lower()) for row, example in zip(rows, examples, strict=True)]
    return Lessons(general_style(written), [(example.row, example.draft()) for example in written])


def _of_one_table(examples: Sequence[Example]) -> Lessons:
    written = written_about([(Row(example.attributes, example.cells), example.sentence) for example in examples])
    if not written:
        raise ModelError(NEVER_MENTIONED)
    style = table_style(written)
    drafts, outside = [], []
    for example in written:
        kept = []
        for index, sentence in enumerate(sentences(example.draft())):
            if not (value := outside_value(list(draft_tokens(sentence)), example.row, style)):
                kept.append(sentence)
                continue
            outside.append(value)
            if index == 0:  # what follows the first sentence cannot stand alone
                break
        if any(isinstance(piece, Slot) for piece in joined(kept)):
            drafts.append((example.row, joined(kept)))
    _report(len(examples), sum(not example.mentions for example in written), outside, len(drafts))
    return Lessons(style, drafts + _rare_cases(drafts))


def _rare_cases(drafts: list[tuple[Row, Draft]]) -> list[tuple[Row, Draft]]:
    """The examples with a cell that is seldom missing, or seldom there. They are taught twice."""
    states = [set(enumerate(map(bool, row.cells))) for row, _ in drafts]
    counts = Counter(state for own in states for state in own)
    return [
        pair for pair, own in zip(drafts, states, strict=True) if min(map(counts.__getitem__, own)) < len(drafts) / 7
    ]


def _report(examples: int, silent: int, outside: list[str], usable: int) -> None:
    problems = []
    if silent:
        problems.append(f"{silent} of {examples} examples never mention their row")
    if outside:
        shown = ", ".join(map(repr, list(dict.fromkeys(outside))[:3]))
        problems.append(f"{len(outside)} sentences hold a number or name that is not in their row ({shown})")
    if usable < FEWEST_EXAMPLES:
        raise ModelError(f"{' and '.join(problems)}, which leaves too few. Write more from the cells alone.")
    if problems:
        warnings.warn(f"{' and '.join(problems)}. Training leaves them out.", RowtellWarning, stacklevel=2)
