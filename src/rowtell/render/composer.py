"""Compose a plan's sentences for one combination of cell states. No cell's text is seen here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rowtell.english import article
from rowtell.plans import Plan
from rowtell.plans.template import Parts, Slot, parse, references
from rowtell.render.cell_states import MISFIT, NO, PRESENT, STOP, UNSAID, VARIANT, YES
from rowtell.render.clauses import Clause, statements, with_owned
from rowtell.render.layout import Sentence, Start
from rowtell.render.naming import Naming, naming
from rowtell.render.pieces import FlagWords, Hole, Pieces, agreed, closed_up, finished

States = Mapping[str, int]


class Composer:
    def __init__(self, plan: Plan, phrases: Mapping[str, Sequence[str]], sees_all: bool) -> None:
        """`phrases` gives each column's phrase, and after it any others that may take its place.

        `sees_all` is false if some columns are left out, so that a row with nothing to say need not be empty.
        """
        self._plan, self._phrases, self._sees_all = plan, phrases, sees_all

    def needs(self, sentence: Sentence) -> list[str]:
        """The columns whose states or cells the sentence can use."""
        joined = [other for column in sentence.columns for text in self._phrases[column] for other in references(text)]
        return list(
            dict.fromkeys([*self._plan.subject, *sentence.columns, *joined, *references(sentence.template or "")])
        )

    def with_starts(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """Give each sentence a start that differs from the one before, going by a row with no blanks."""
        recent: list[Start] = ["noun", "noun"]
        last_verb = ""
        for number, sentence in enumerate(sentences):
            states = dict.fromkeys(self.needs(sentence), PRESENT | YES)
            clauses = self._clauses(sentence, states)
            first = clauses[0].pieces[0] if clauses else ""
            verb = (first.text if isinstance(first, FlagWords) else str(first)).partition(" ")[0]
            is_awkward = any(clause.reads_better_owned for clause in clauses)
            start: Start = "pronoun"
            if number == 0:
                start = "noun"
            elif (recent[-1] != "possessive" or is_awkward) and clauses and statements(clauses, "its", states):
                start = "possessive"
            elif recent[-1] == "pronoun":
                start = "also" if verb == last_verb and verb in ("has", "had") and recent[-2] != "also" else "noun"
            elif recent[-1] == "also":
                start = "noun"
            recent, last_verb = [recent[-1], start], verb
            yield replace(sentence, start=start)

    def compose(self, sentence: Sentence, states: States, is_named: bool) -> tuple[Pieces, bool]:
        """The sentence, and whether the row has been named by its end."""
        names = naming(self._plan, states)
        if sentence.template and (filled := self._filled(sentence.template, states)):
            return filled, is_named or set(names.columns) <= set(references(sentence.template))
        clauses = self._clauses(sentence, states)
        if not clauses:
            return [], is_named
        if is_named and not self._plan.repeat_subject:
            pieces = self._following(clauses, names, sentence.start, states)
        else:
            pieces = [*names.setting, *self._naming(clauses, names, states)]
        return finished(agreed(pieces, states), states), True

    def closing(self, states: States) -> Pieces:
        """What to say of a row that no sentence has named."""
        names, noun = naming(self._plan, states), self._plan.noun
        if names.name:
            says = f" is {article(noun)} {noun}" if names.is_bare and noun != Plan.noun else " is listed"
            pieces = [*names.setting, *names.name, says]
        elif not self._sees_all:
            pieces = [*names.setting, f"{article(noun)} {noun} is listed"]
        elif names.setting:
            pieces = [*names.setting, "nothing else is listed"]
        else:
            pieces = [f"nothing is listed for this {noun}"]
        return finished(agreed(pieces, states), states)

    @property
    def _owner(self) -> str:
        return "their" if self._plan.person else "its"

    def _naming(self, clauses: list[Clause], names: Naming, states: States) -> Pieces:
        """A sentence that names the row, after its setting."""
        if names.setting and not names.name and (impersonal := statements(clauses, "the", states)):
            return impersonal
        name = names.name or [f"this {self._plan.noun}"]
        if all(clause.reads_better_owned for clause in clauses):
            return ["for ", *name, ", ", *with_owned([], clauses, "the")]
        return with_owned(name, clauses, self._owner)

    def _following(self, clauses: list[Clause], names: Naming, start: Start, states: States) -> Pieces:
        """A sentence after the one that named the row."""
        plan = self._plan
        if names.setting and not names.name and (impersonal := statements(clauses, "the", states)):
            return impersonal
        if start == "possessive" and (owned := statements(clauses, self._owner, states)):
            return owned
        who: Pieces = ["it"]
        if plan.person or start == "noun":
            who = names.name if names.name and names.is_bare else [f"the {plan.noun}"]
        return with_owned(who, clauses, self._owner, also=start == "also")

    def _clauses(self, sentence: Sentence, states: States) -> list[Clause]:
        clauses: list[Clause] = []
        said: set[str] = set()
        for column in sentence.columns:
            if states[column] & PRESENT and column not in said and len(clauses) != sentence.limit:
                clauses.append(Clause(self._phrase(column, states)))
                said.update(piece.column for piece in clauses[-1].pieces if not isinstance(piece, str))
        return clauses

    def _phrase(self, column: str, states: States) -> Pieces:
        state, planned = states[column], self._plan.column(column)
        sides = parse(self._phrases[column][state // VARIANT])
        pieces: Pieces | None = None
        if len(sides) == 1 and not (state & MISFIT and planned.source != "user"):
            pieces = _with_holes(_without_blank_units(sides[0], states), column, planned.source, states)
        elif len(sides) == 2 and state & (YES | NO):
            first, *rest = sides[bool(state & NO)]
            if (
                isinstance(first, str)
                and (others := _with_holes(tuple(rest), column, planned.source, states)) is not None
            ):
                pieces = [FlagWords(column, planned.source, first), *others]
        has = "had" if self._phrases[column][0].startswith("had ") else "has"
        return pieces or [f"{has} {planned.label or column} recorded as ", Hole(column, "plain")]

    def _filled(self, template: str, states: States) -> Pieces | None:
        pieces = _with_holes(parse(template)[0], "", "user", states)
        if not pieces:
            return None
        pieces = agreed(pieces, states)
        if len(pieces) > 1 and pieces[-1] == "." and isinstance(pieces[-2], Hole) and states[pieces[-2].column] & STOP:
            pieces.pop()
        return pieces


def _with_holes(parts: Parts, own: str, source: str, states: States) -> Pieces | None:
    """The parts as pieces, or None if one needs a cell that the row does not have."""
    pieces: Pieces = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(part)
            continue
        column = part.column or own
        if not states[column] & (YES | NO if part.choice else PRESENT | UNSAID):
            return None
        pieces.append(
            FlagWords(column, source, part.choice[bool(states[column] & NO)]) if part.choice else Hole(column, source)
        )
    return closed_up(pieces)


def _without_blank_units(parts: Parts, states: States) -> Parts:
    """ "{} {Currency}" still reads well when the currency is blank."""
    own = parts.index(Slot())
    if parts[own + 1 : own + 2] == (" ",) and isinstance(unit := parts[own + 2], Slot) and not states[str(unit.column)]:
        return parts[: own + 1] + parts[own + 3 :]
    return parts
