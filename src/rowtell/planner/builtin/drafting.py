"""From a row and its columns to their sentences, starting with the one that says what the row is."""

from collections.abc import Sequence
from dataclasses import replace

from rowtell.english import article
from rowtell.planner.builtin import together
from rowtell.planner.builtin.clauses import Clause, clause_of, filled, slot
from rowtell.planner.builtin.nouns import HAPPENINGS, UNKNOWN
from rowtell.planner.builtin.roles import roles_of
from rowtell.planner.builtin.rows import Row, reading_of
from rowtell.planner.builtin.sentences import grouped, said, sentences_of
from rowtell.planner.builtin.together import listed
from rowtell.planner.column import Column
from rowtell.planner.profile import Profile
from rowtell.planner.vocabulary import word_list
from rowtell.plans.template import reference, references

_MOST_BEFORE, _MOST_AFTER = 3, 2


class Draft:
    """Each column's own clause, and then sentences for any of the columns."""

    def __init__(self, profile: Profile, row: Row) -> None:
        self._profile, self._row = profile, row
        others = [column for column in profile.columns if column not in row.subject]
        self.units = together.unit_columns(others)
        self._cells = {column: slot(column) for column in profile.columns}
        self._cells |= {host: f"{slot(host)}[ {reference(unit.name)}]" for host, unit in self.units.items()}
        self.roles = roles_of([*others, *row.subject], row)
        self.clauses = {c: clause_of(c, self._cells[c], self.roles.get(c), row) for c in profile.columns}

    def sentences(self, columns: Sequence[Column], opens: bool) -> list[str]:
        """`opens` is whether these are a row's first sentences."""
        row = self._row
        units = [self.units[column] for column in columns if column in self.units]
        free = [column for column in columns if column not in units]
        if opens and row.when:
            free = _unsaid(free, row.lead)
        places = list(together.addresses(free, row))
        introduction = self._introduction(free, [after for _, after in places if after]) if opens else None
        free = _unsaid(free, introduction or "")
        clauses = [clause for clause, after in places if not (introduction and after and after in introduction)]
        free = _unsaid(free, *(clause.text for clause in clauses))
        clauses += self._joint_clauses(free)
        free = _unsaid(free, *(clause.text for clause in clauses))
        own = together.with_parts([self.clauses[column] for column in free])
        clauses += together.in_families(own, self._profile.families)
        if row.shape == "fixture" and opens:
            return self._fixture(clauses)
        if introduction:
            return self._introduced(introduction, clauses)
        return sentences_of(clauses, row, row.lead if opens else "")

    def _joint_clauses(self, free: Sequence[Column]) -> list[Clause]:
        row, when = self._row, self._row.when
        if (reading := reading_of(self._profile.columns)) and reading[1] in free and row.shape == "series":
            text = f"{reference(reading[0].name)} {'was' if row.is_past else 'is'} {self._cells[reading[1]]}"
            return [Clause("sentence", text, topic="event")]
        has_when = when is not None and set(when.columns) <= set(free) and row.shape != "fixture"
        roles = {column: self.roles[column] for column in free if column in self.roles}
        clauses = list(together.patterned(roles, self._cells, has_when, row))
        if when and has_when and not any(when.text in clause.text for clause in clauses):
            is_own = not row.tags.isdisjoint(HAPPENINGS) or row.shape != "named"
            if row.shape != "series" and (len(when.columns) > 1 or (is_own and when.preposition != "in")):
                clauses.append(Clause("verb", f"is dated {when.text}", topic="event"))
        return clauses

    def _introduction(self, free: Sequence[Column], places: Sequence[str]) -> str | None:
        """ "Dune is a red gravel bike from Leeds", if that tells more than the name does."""
        row = self._row
        roles = sorted(((self.roles[c], c) for c in free if c in self.roles), key=lambda pair: pair[0].order)
        before, heads, after = (
            [filled(role.entry[key], column, self._cells[column], role) for role, column in roles if key in role.entry]
            for key in ("before", "head", "after")
        )
        is_said = row.noun not in word_list("loose", "nouns") and row.shape == "named"
        if is_said and row.subject[0].share(lambda name: row.noun in name.lower()) > 0.6 and not before:
            is_said = False
        if row.shape not in ("named", "numbered", "unnamed") or not (
            heads or is_said or (row.is_person and before[1:])
        ):
            return None
        if is_said or heads:
            noun = f"{{first: {heads[0]}|{{@noun}}}}" if heads and row.noun != UNKNOWN else next(iter(heads), "{@noun}")
            words = "".join(f"[ {text}]" for text in before[:_MOST_BEFORE]) + f" {noun}"
        else:
            words = f"[ {before[0]}] {before[1]}"
        trail = [*after, *places][:_MOST_AFTER]
        words += "".join(f"[{',' * (at > 0 and not text.startswith('in '))} {text}]" for at, text in enumerate(trail))
        return f"{{@name}} {'was' if row.is_past else 'is'} {article(row.noun)}{words}"

    def _introduced(self, introduction: str, clauses: list[Clause]) -> list[str]:
        """The introduction takes on a verb or a few measures, if it is short."""
        first = next(iter(grouped(clauses)), [])
        room = 2 if len(references(introduction)) <= 2 else len(references(introduction)) <= 4
        taken = [c for c in clauses if c.form in ("verb", "has") and first and said(c) in map(said, first[:room])]
        taken = taken or [
            c for c in clauses if c.form == "has" and first and c.shared + c.text in map(said, first[:room])
        ]
        taken = [clause for clause in taken if clause.form == taken[0].form and len(references(clause.text)) < 3]
        if taken and taken[0].form == "has":
            introduction += f"[{',' * (']' in introduction[-1:])} with {listed([c.shared + c.text for c in taken])}]"
        elif taken and not introduction.endswith("]"):
            taken = taken[:1] if "{@noun}" not in introduction[:20] else taken
            introduction += f"[ {'who' if self._row.is_person else 'that'} {listed([said(c) for c in taken])}]"
        elif taken:
            introduction += f"[, and {said(taken[0])}]"
            taken = taken[:1]
        rest = [clause for clause in clauses if clause not in taken]
        return [f"{introduction}.", *sentences_of(rest, self._row)]

    def _fixture(self, clauses: list[Clause]) -> list[str]:
        row = self._row
        lead = row.lead if row.is_past or not row.when else row.lead.replace(" played ", " plays ")
        if row.when:
            lead += f"[ {row.when.phrase}]"
            clauses = [c for c in clauses if c.column not in row.when.columns]
        return [f"{lead}.", *sentences_of(clauses, replace(row, shape="named"), "The {@noun}")]


def _unsaid(columns: Sequence[Column], *templates: str) -> list[Column]:
    named = {name for template in templates for name in references(template)}
    return [column for column in columns if column.name not in named]
