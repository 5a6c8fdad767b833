"""Compose a passage for one kind of row. It never sees a cell: it asks what it needs to know of each."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rowtell.english import article
from rowtell.errors import PlanError
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.reading import PRONOUNS
from rowtell.plans.template import (
    Cell,
    Choice,
    Items,
    Optional,
    Part,
    Parts,
    Phrase,
    Word,
    columns_in,
    parse,
    parse_phrase,
)
from rowtell.render import naming
from rowtell.render.binding import Binding
from rowtell.render.grammar import CLOSE, GAP, HOLE, OPEN, SEAM, agreed, closed_up, visible, with_capital, with_one_stop
from rowtell.render.passages import Passage, in_sentences

# What has been written of a row so far.
NOTHING, UNNAMED, NAMED = range(3)
# How far a column is accounted for.
OWED, NOT_CHOSEN, COMPUTED, SAID = range(4)
# A cell's answer to a choice, where 0 is none. SEVERAL is a count other than 0 and 1.
YES, NO, SEVERAL = 1, 2, 3

_POSSESSIVES = {"it": "its", "he": "his", "she": "her", "they": "their", None: "their"}
_MOST_WORK = 2_000_000
_WORK_OF_A_PART = 20

Place = tuple[int, ...]
"""A part's path in its passage. Places sort in the order of the text."""


class Question(NamedTuple):
    column: str
    test: Literal[
        "present", "fits", "answer", "unsaid", "one", "vowel", "stop", "pronoun", "pick", "account", "progress"
    ]


class Mark(NamedTuple):
    """A cell, or the words for a yes or no."""

    place: Place
    column: str
    source: str
    is_hole: bool
    has_capital: bool = False


@dataclass(frozen=True)
class Form:
    """A passage's words for one kind of row."""

    words: tuple[str, ...]
    """What stands before each hole, and after the last."""
    marks: dict[Mark, tuple[int, int]]
    """Where each mark starts and ends among the words alone."""
    accounts: dict[str, int]
    progress: int
    is_kept: bool
    """Whether the plan's sentence was said."""
    plain: tuple[str, ...]
    """The columns that were said after it, because it did not say them."""


@dataclass
class _Draft:
    """Some words, and all that saying them would settle."""

    text: str = ""
    marks: list[Mark] = field(default_factory=list)
    accounts: dict[str, int] = field(default_factory=dict)
    names_the_row: bool = False
    tells: bool = False
    """Whether it says a cell or a side of a choice, besides the row's name."""

    def add(self, other: "_Draft") -> None:
        self.text += other.text
        self.marks += other.marks
        for column, account in other.accounts.items():
            self.accounts[column] = max(account, self.accounts.get(column, OWED))
        self.names_the_row |= other.names_the_row
        self.tells |= other.tells


@dataclass(frozen=True)
class _Voice:
    """Whose words are being said."""

    source: str
    own: str | None = None
    """The column whose phrase it is."""
    is_named: bool = False


class Composer:
    def __init__(self, binding: Binding, sees_all: bool, vary: int | None) -> None:
        """`sees_all` is false if some columns are left out, so that a row with nothing to say need not be empty."""
        self.plan, self.language, self.sees_all, self.vary = binding.plan, binding.language, sees_all, vary
        self.first_name, self.later_name = naming.first_name(self.plan), naming.later_name(self.plan)
        self.skipped = binding.skipped

    def form(self, passage: Passage, ask: Callable[[Question], int]) -> Form:
        return _Composition(self, passage, ask).form()


class _Composition:
    def __init__(self, composer: Composer, passage: Passage, ask: Callable[[Question], int]) -> None:
        self._composer, self._plan, self._passage = composer, composer.plan, passage
        self._is_english = composer.language.is_english
        self._ask: Callable[..., int] = lambda column, test: ask(Question(column, test))
        self._progress = self._ask("", "progress")
        self._whole, self._work = _Draft(), 0

    def form(self) -> Form:
        sentence = self._passage.sentence
        if sentence is None:
            is_kept = self._progress != NAMED and self._closing()
        elif isinstance(sentence, str):
            voice = self._voice(self._plan.source_of(sentence))
            is_kept = self._keep(self._sequence(parse(sentence), (0,), voice), isinstance(parse(sentence)[0], str))
        else:
            is_kept = self._phrases(sentence, (0,), self._passage.most_phrases)
        plain = [name for name in self._passage.owed if self._is_owed(name)]
        for at, columns in enumerate(in_sentences(self._passage.owed) if plain else ()):
            self._phrases(columns, (1, at, 0), only_owed=True)
            if not self._is_english:
                self._pairs(columns, (1, at, 1))
        return _form(self._whole, self._progress, is_kept, tuple(plain))

    def _voice(self, source: str) -> _Voice:
        return _Voice(source, is_named=self._progress == NAMED and not self._plan.repeat_subject)

    def _keep(self, draft: _Draft | None, starts_with_words: bool = False, needs_stop: bool = False) -> bool:
        """Finish a sentence and add it to the passage, unless nothing of it is left."""
        if draft is None or not visible(draft.text).strip():
            return False
        holes = [mark for mark in draft.marks if mark.is_hole]

        def ask(hole: int, test: str) -> bool:
            name = holes[hole].column
            is_label = name in self._plan.subject or self._plan.column(name).kind in ("id", "code", "index")
            return not (test == "one" and is_label) and bool(self._ask(name, test))

        text = closed_up(draft.text)
        text = text if starts_with_words or text[0] == OPEN else with_capital(text)
        text = with_one_stop(agreed(text, ask) if self._is_english else text, ask, needs_stop)
        if visible(text)[:1] == HOLE and self._plan.column(holes[0].column).case == "lower":
            draft.marks[draft.marks.index(holes[0])] = holes[0]._replace(has_capital=True)
        self._whole.add(replace(draft, text=f" {text}" if self._progress else text))
        has_name = draft.names_the_row or not any(self._ask(name, "present") for name in self._plan.subject)
        self._progress = NAMED if has_name else max(self._progress, UNNAMED)
        return True

    def _phrases(self, columns: Sequence[str], at: Place, most: int | None = None, only_owed: bool = False) -> bool:
        items: list[_Draft] = []
        for number, name in enumerate(columns):
            is_said = any(name in item.accounts for item in items) or (only_owed and not self._is_owed(name))
            if not is_said and len(items) != most:
                item = self._phrase(name, (*at, 2, number), _Voice("plain", is_named=True))
                items += [item] if item and item.tells else []
        if not items:
            return False
        draft = self._sequence((Word("it"), " "), at, self._voice("plain"))
        assert draft
        draft.add(self._joined(items, "and"))
        return self._keep(draft, needs_stop=True)

    def _pairs(self, columns: Sequence[str], at: Place) -> None:
        pairs = [naming.plain_pair(self._plan, name) for name in columns]
        for number, (name, pair) in enumerate(zip(columns, pairs, strict=True)):
            if self._is_owed(name):
                self._keep(self._sequence(pair, (*at, number), _Voice("plain", name)), needs_stop=True)

    def _closing(self) -> bool:
        plan, noun = self._plan, self._plan.noun
        has_name = any(self._ask(name, "present") for name in plan.subject)
        parts: Parts
        if not self._is_english:
            parts = (Word("name"),) if has_name or not self._progress else ()
        elif has_name:
            is_bare = not plan.opening and all(plan.column(name).kind in ("name", "text") for name in plan.subject)
            is_a = f" is {article(noun)} {noun}" if is_bare and noun != "entry" else " is listed"
            parts = (Word("name"), Choice(None, (" are listed",), (is_a,), "plural"))
        else:
            parts = (
                f"nothing is listed for this {noun}"
                if self._composer.sees_all
                else f"{article(noun)} {noun} is listed",
            )
        return self._keep(self._sequence(parts, (0,), _Voice("plain")), needs_stop=True)

    def _is_owed(self, name: str) -> bool:
        is_open = name not in self._whole.accounts and not self._ask(name, "account")
        return is_open and bool(self._ask(name, "present")) and not self._is_needless(name)

    def _is_needless(self, name: str) -> bool:
        """Whether the cell only numbers its row, or repeats another."""
        column = self._plan.column(name)
        original = column.duplicate_of if column.duplicate_of not in (None, *self._composer.skipped) else None
        if original and original not in self._plan.subject:
            source = self._plan.column(original)
            original = None if source.duplicate_of or source.kind == "index" or source.quiet else original
        return (
            name not in self._plan.subject
            and bool(column.kind == "index" or original)
            and bool(self._ask(name, "unsaid"))
        )

    def _sequence(self, parts: Parts, at: Place, voice: _Voice) -> _Draft | None:
        """None if a part cannot be said, or if all that could say something has dropped and only the name is left."""
        whole, is_complete = _Draft(), True
        for number, part in enumerate(parts):
            self._work += len(part) if isinstance(part, str) else _WORK_OF_A_PART
            if self._work > _MOST_WORK:
                raise PlanError(f"Sentence {self._passage.number or 1} of the plan makes too much text. Shorten it.")
            if isinstance(part, str):
                whole.text += part
            elif draft := self._part(
                part, (*at, number), replace(voice, is_named=True) if whole.names_the_row else voice
            ):
                whole.add(draft)
            else:
                is_complete = False
        if is_complete and GAP in whole.text and not whole.tells and len(at) == 1:
            is_complete = any(isinstance(part, str) and re.search(r"\w", part) for part in parts)
        return whole if is_complete else None

    def _part(self, part: Part, at: Place, voice: _Voice) -> _Draft | None:
        match part:
            case Cell(column):
                return self._cell(column or voice.own or "", at, voice)
            case Phrase(column):
                return self._phrase(column, at, voice)
            case Word(name):
                return self._word(name, at, voice)
            case Optional(parts):
                draft = self._sequence(parts, at, voice)
                is_empty = draft is None or (GAP in draft.text and not draft.tells and not draft.names_the_row)
                return _Draft(GAP) if is_empty else draft
            case Choice():
                return self._choice(part, at, voice)
        assert isinstance(part, Items)
        return self._items(part, at, voice)

    def _cell(self, name: str, at: Place, voice: _Voice) -> _Draft | None:
        if not self._ask(name, "present") or self._is_taken_out(name, voice):
            return None
        if voice.source not in ("user", "subject") and voice.own != name and not self._fits(name):
            return None
        is_name = voice.source == "subject"
        draft = self._stating(Mark(at, name, voice.source, True), HOLE)
        is_when = self._plan.column(name).kind in MOMENT_KINDS and len(self._plan.subject) > 1
        return replace(draft, names_the_row=name in self._plan.subject and not is_when, tells=not is_name)

    def _is_taken_out(self, name: str, voice: _Voice) -> bool:
        """A phrase that the user wrote wins over the words that a planner's sentence has for that cell."""
        column = self._plan.column(name)
        is_drafted = voice.source not in ("user", "subject") and voice.own is None
        is_reworded = column.source == "user" and column.phrase is not None and not column.quiet
        return is_drafted and is_reworded and name not in self._plan.subject and name not in self._plan.computed

    def _fits(self, name: str) -> bool:
        return self._plan.column(name).kind not in ("number", *MOMENT_KINDS) or bool(self._ask(name, "fits"))

    def _stating(self, mark: Mark, text: str) -> _Draft:
        account = COMPUTED if mark.column in self._plan.computed else SAID
        return _Draft(text, [mark], dict.fromkeys(self._plan.inputs(mark.column), account), tells=True)

    def _phrase(self, name: str, at: Place, voice: _Voice) -> _Draft | None:
        column = self._plan.column(name)
        if not self._ask(name, "present") or self._is_needless(name):
            return None
        fits = (column.source == "user" and column.phrase is not None) or self._fits(name)
        if column.phrase and fits:
            others = column.runners_up if column.source != "user" and self._composer.vary is not None else ()
            parts = Items("vary", tuple(map(parse_phrase, (column.phrase, *others))))
            if draft := self._items(parts, (*at, 0), _Voice(column.source, name, voice.is_named)):
                return draft
        plain = naming.plain_phrase(self._plan, name, fits and not column.phrase)
        return self._sequence(plain, (*at, 1), _Voice("plain", name)) if self._is_english else None

    def _word(self, word: str, at: Place, voice: _Voice) -> _Draft | None:
        plan = self._plan
        if word == "noun":
            return _Draft(f"{SEAM}{plan.nouns if plan.nouns and self._is_plural() else plan.noun}{SEAM}")
        if word != "name" and voice.is_named and self._is_english:
            pronoun = self._pronoun()
            if word == "its" or pronoun:
                return _Draft(_POSSESSIVES[pronoun] if word == "its" else pronoun or "")
        is_again = word != "name" and self._progress == NAMED and not plan.repeat_subject
        parts = self._composer.later_name if is_again else self._composer.first_name
        draft = self._sequence(parts, (*at, is_again), _Voice("subject"))
        assert draft
        text = closed_up(draft.text).replace(GAP, SEAM) + (f"{SEAM}'s" if word == "its" else SEAM)
        return replace(draft, text=SEAM + text, names_the_row=True, tells=False)

    def _pronoun(self) -> str | None:
        """None for a person who is neither he nor she, and so is named again."""
        pronoun = self._plan.pronoun
        if pronoun and pronoun not in PRONOUNS:
            pronoun = (None, *PRONOUNS)[self._ask(pronoun, "pronoun")]
        return pronoun if pronoun in ("he", "she") else None if self._plan.person else pronoun or "it"

    def _is_plural(self) -> bool:
        return self._pronoun() == "they"

    def _choice(self, choice: Choice, at: Place, voice: _Voice) -> _Draft | None:
        name = choice.column or voice.own or ""
        if choice.test != "yes":
            holds = self._is_plural() if choice.test == "plural" else self._ask(name, "one")
            draft = self._sequence(choice.yes if holds else choice.no, (*at, not holds), voice)
            return draft and replace(draft, text=f"{SEAM}{draft.text}{SEAM}" if draft.text else GAP)
        kind = self._plan.column(name).kind
        answer = 0 if self._is_taken_out(name, voice) else self._ask(name, "answer")
        if answer == SEVERAL and (kind == "flag" or (choice.column is None and kind not in ("number", "amount"))):
            answer = 0
        if not answer:  # an empty side claims nothing, so it suits a row whose answer is unknown
            return None if choice.yes and choice.no else _Draft(GAP)
        taken, other = (choice.no, choice.yes) if answer == NO else (choice.yes, choice.no)
        side = self._sequence(taken, (*at, 1 + (answer == NO)), voice)
        if side is None:
            return None
        words = re.match(f"[^{HOLE}{OPEN}]*", side.text)[0]  # type: ignore[index]
        draft = self._stating(Mark((*at, 0), name, voice.source, False), f"{OPEN}{words}{CLOSE}")
        draft.add(replace(side, text=side.text[len(words) :] + ("" if taken else GAP)))
        draft.add(_Draft(accounts=self._accounts(columns_in(other), NOT_CHOSEN)))
        if not taken:  # the plan has no words for this answer, whatever becomes of the sentence
            self._whole.add(_Draft(accounts=dict.fromkeys(draft.accounts, NOT_CHOSEN)))
        return replace(draft, tells=bool(taken))

    def _accounts(self, names: Iterable[str], account: int) -> dict[str, int]:
        return {column: account for name in names for column in self._plan.inputs(name)}

    def _items(self, part: Items, at: Place, voice: _Voice) -> _Draft | None:
        numbers = list(range(len(part.items)))
        if part.joiner == "vary" and self._composer.vary is not None and len(numbers) > 1:
            first = self._ask(f"{self._composer.vary} {self._passage.sentence} {at}", "pick") % len(numbers)
            numbers = numbers[first:] + numbers[:first]
        items: list[_Draft] = []
        for number in numbers:
            draft = self._sequence(part.items[number], (*at, number), voice)
            if (
                draft
                and part.joiner in ("first", "vary")
                and (draft.tells or GAP not in draft.text or visible(draft.text).strip())
            ):
                return replace(draft, text=f"{SEAM}{draft.text}{SEAM}")
            if draft and visible(draft.text).strip():
                items.append(draft)
                voice = replace(voice, is_named=True) if draft.names_the_row else voice
        return self._joined(items, part.joiner) if items else None

    def _joined(self, items: Sequence[_Draft], joiner: str) -> _Draft:
        separators = [", " if joiner == "comma" else " "] * len(items)
        if joiner in ("and", "or"):
            separators = self._composer.language.separators(len(items), joiner)
        whole = _Draft()
        for separator, item in zip(("", *separators), items, strict=False):
            whole.add(replace(item, text=f"{separator}{SEAM}{item.text}{SEAM}"))
        return whole


def _form(whole: _Draft, progress: int, is_kept: bool, plain: tuple[str, ...]) -> Form:
    words, marks, length = [""], {}, 0
    waiting, opened = iter(whole.marks), None
    for piece in re.split(f"([{HOLE}{OPEN}{CLOSE}])", whole.text.replace(GAP, "").replace(SEAM, "")):
        if piece == HOLE:
            marks[next(waiting)] = (length, length)
            words.append("")
        elif piece == OPEN:
            opened = (next(waiting), length)
        elif piece == CLOSE:
            assert opened
            marks[opened[0]] = (opened[1], length)
        else:
            words[-1] += piece
            length += len(piece)
    return Form(tuple(words), marks, whole.accounts, progress, is_kept, plain)
