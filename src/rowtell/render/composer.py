"""Compose a passage for one kind of row: its sentence, and then the cells that it left unsaid."""

from collections.abc import Callable, Sequence

from rowtell.english import article
from rowtell.plans.template import (
    Choice,
    Parts,
    Word,
    parse,
)
from rowtell.render import naming
from rowtell.render.drafts import NAMED, NOT_CHOSEN, UNNAMED, Draft, Form, Place, Question, form_of
from rowtell.render.grammar import (
    HOLE,
    OPEN,
    agreed,
    closed_up,
    visible,
    with_capital,
    with_capitals_after_stops,
    with_one_stop,
)
from rowtell.render.passages import Passage, in_sentences
from rowtell.render.speaker import Speaker, Voice, Wording


def composed(wording: Wording, passage: Passage, ask: Callable[[Question], int]) -> Form:
    return _Composition(wording, passage, lambda column, test: ask(Question(column, test))).form()


class _Composition:
    def __init__(self, wording: Wording, passage: Passage, ask: Callable[..., int]) -> None:
        self._wording, self._plan, self._passage, self._ask = wording, wording.plan, passage, ask
        self._is_english = wording.language.is_english
        self._speaker, self._whole = Speaker(wording, passage, ask), Draft()

    def form(self) -> Form:
        sentence = self._passage.sentence
        if sentence is None:
            is_kept = self._speaker.progress != NAMED and self._closing()
        elif isinstance(sentence, str):
            voice = self._voice(self._plan.source_of(sentence))
            is_kept = self._keep(
                self._speaker.sequence(parse(sentence), (0,), voice), isinstance(parse(sentence)[0], str)
            )
        else:
            is_kept = self._phrases(sentence, (0,), most := self._passage.most_phrases)
            if most and not is_kept and not self._is_english:
                self._pairs([name for name in sentence if self._is_owed(name)][:most], (0, 3))
        self._whole.add(Draft(accounts=dict.fromkeys(self._speaker.wordless, NOT_CHOSEN)))
        plain = [name for name in self._passage.owed if self._is_owed(name)]
        for at, columns in enumerate(in_sentences(self._passage.owed) if plain else ()):
            self._phrases(columns, (1, at, 0), only_owed=True)
            if not self._is_english:
                self._pairs(columns, (1, at, 1))
        return form_of(self._whole, self._speaker.progress, is_kept, tuple(plain))

    def _voice(self, source: str) -> Voice:
        return Voice(source, is_named=self._speaker.progress == NAMED and not self._plan.repeat_subject)

    def _keep(self, draft: Draft | None, starts_with_words: bool = False, needs_stop: bool = False) -> bool:
        """Finish a sentence and add it to the passage, unless nothing of it is left."""
        if draft is None or not visible(draft.text).strip():
            return False
        holes = [mark for mark in draft.marks if mark.is_hole]

        def ask(hole: int, test: str) -> bool:
            name = holes[hole].column
            is_label = name in self._plan.subject or self._plan.column(name).kind in ("id", "code", "index")
            return not (test == "one" and is_label) and bool(self._ask(name, test))

        text = closed_up(with_capitals_after_stops(draft.text))
        text = text if starts_with_words or text[0] == OPEN else with_capital(text)
        text = with_one_stop(agreed(text, ask) if self._is_english else text, ask, needs_stop)
        if visible(text)[:1] == HOLE and self._plan.column(holes[0].column).case == "lower":
            draft.marks[draft.marks.index(holes[0])] = holes[0]._replace(has_capital=True)
        self._whole.add(draft.worded(f" {text}" if self._speaker.progress else text))
        has_name = draft.names_the_row or not self._has_name()
        self._speaker.progress = NAMED if has_name else max(self._speaker.progress, UNNAMED)
        return True

    def _phrases(self, columns: Sequence[str], at: Place, most: int | None = None, only_owed: bool = False) -> bool:
        items: list[Draft] = []
        for number, name in enumerate(columns):
            is_said = any(name in item.accounts for item in items) or (only_owed and not self._is_owed(name))
            if not is_said and len(items) != most:
                item = self._speaker.phrase(name, (*at, 2, number), Voice("plain", is_named=True))
                items += [item] if item and item.tells else []
        if not items:
            return False
        draft = self._speaker.sequence((Word("it"), " "), at, self._voice("plain"))
        assert draft
        draft.add(self._speaker.joined(items, "and"))
        return self._keep(draft, needs_stop=True)

    def _pairs(self, columns: Sequence[str], at: Place) -> None:
        pairs = [naming.plain_pair(self._plan, name) for name in columns]
        for number, (name, pair) in enumerate(zip(columns, pairs, strict=True)):
            if self._is_owed(name) and not self._speaker.progress and self._has_name():
                self._keep(self._speaker.sequence((Word("name"),), (*at, -1), Voice("plain")), needs_stop=True)
            if self._is_owed(name):
                self._keep(self._speaker.sequence(pair, (*at, number), Voice("plain", name)), needs_stop=True)

    def _closing(self) -> bool:
        plan, noun = self._plan, self._plan.noun
        has_name = self._has_name()
        parts: Parts
        if not self._is_english:
            parts = (Word("name"),) if has_name or not self._speaker.progress else ()
        elif has_name:
            is_bare = not plan.opening and all(plan.column(name).kind in ("name", "text") for name in plan.subject)
            is_a = f" is {article(noun)} {noun}" if is_bare and noun != "entry" else " is listed"
            parts = (Word("name"), Choice(None, (" are listed",), (is_a,), "plural"))
        else:
            parts = (
                f"nothing is listed for this {noun}" if self._wording.sees_all else f"{article(noun)} {noun} is listed",
            )
        return self._keep(self._speaker.sequence(parts, (0,), Voice("plain")), needs_stop=True)

    def _has_name(self) -> bool:
        return any(self._ask(name, "present") for name in self._plan.subject)

    def _is_owed(self, name: str) -> bool:
        is_open = name not in self._whole.accounts and self._ask(name, "present") and not self._ask(name, "account")
        return bool(is_open) and not self._speaker.is_needless(name)
