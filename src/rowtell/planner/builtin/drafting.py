"""From a row and its columns to their sentences, starting with the one that says what the row is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rowtell.english import PREPOSITIONS, article
from rowtell.planner.aggregation import parts_of_totals
from rowtell.planner.builtin import together
from rowtell.planner.builtin.clauses import Clause, clause_of, filled, slot, spoken
from rowtell.planner.builtin.headers import is_participle
from rowtell.planner.builtin.nouns import UNKNOWN
from rowtell.planner.builtin.roles import roles_of
from rowtell.planner.builtin.rows import Row, reading_of
from rowtell.planner.builtin.sentences import Group, beside, grouped, said, sentences_of
from rowtell.planner.builtin.together import listed
from rowtell.planner.column import Column
from rowtell.planner.profile import Profile
from rowtell.planner.structure import in_two_units
from rowtell.planner.vocabulary import word_list
from rowtell.plans.template import escape, reference, references

_BEINGS = ("person", "animal")
_MOST_BEFORE, _MOST_AFTER, _MOST_IN_AN_INTRODUCTION = 3, 2, 5


class Draft:
    """Each column's own clause, and then sentences for any of the columns."""

    def __init__(self, profile: Profile, row: Row) -> None:
        others = [column for column in profile.columns if column not in row.subject]
        self.units = together.unit_columns(others) | in_two_units(others)
        self.cells = {column: slot(column) for column in profile.columns}
        self.cells |= {host: f"{slot(host)}[ {slot(unit)}]" for host, unit in self.units.items()}
        self.roles = roles_of([*others, *row.subject], row)
        named = {role.name: column for column, role in self.roles.items()}
        self.sex = (named.get("sex") or named.get("honorific")) if row.is_person else None
        self._profile, self._row = profile, replace(row, has_pronoun=self.sex is not None)
        self.clauses = {c: clause_of(c, self.cells[c], self.roles.get(c), row) for c in profile.columns}
        labels = Counter(clause.label for clause in self.clauses.values())
        for column, clause in self.clauses.items():  # "agency name" keeps its last word beside "agency"
            if clause.form == "attribute" and labels[clause.label] > 1:
                self.clauses[column] = replace(clause, label=escape(column.label))

    def sentences(self, columns: Sequence[Column], opens: bool) -> list[str]:
        """`opens` is whether these are a row's first sentences."""
        row = self._row
        lead = row.lead if opens else ""
        units = [self.units[column] for column in columns if column in self.units]
        free = _unsaid([column for column in columns if column not in units], lead, row.opening or "")
        places = list(together.addresses(free, row))
        introduction = self._introduction(free, [after for _, after in places if after]) if opens else ""
        clauses = [clause for clause, after in places if not (after and after in introduction)]
        free = _unsaid(free, introduction, *(clause.text for clause in clauses))
        clauses += self._joint_clauses(free)
        own = [self.clauses[column] for column in _unsaid(free, *(clause.text for clause in clauses))]
        own = together.with_parts(own, parts_of_totals(self._profile))
        clauses += together.in_ranges(own)
        if row.shape == "series" and lead:  # where the figures were taken is said beside when
            wheres = sorted((clause for clause in clauses if clause.form == "verb"), key=lambda c: not c.column)
            lead += "".join(f"[{clause.text.partition(' ')[2]}, ]" for clause in wheres)
            clauses = [clause for clause in clauses if clause not in wheres]
        of_side = [clause for clause in clauses if row.side and opens and clause.form != "verb"]
        groups = grouped([clause for clause in clauses if clause not in of_side], row)
        if introduction:
            return [_extended(introduction, groups, row), *sentences_of(list(filter(None, groups)), row)]
        if row.shape == "fixture" and opens:
            of_match = sentences_of(groups, row, "{@repeat?{@name}|The {@noun}}")
            return [f"{lead}.", *of_match, *sentences_of(grouped(of_side, row), row, row.side)]
        return sentences_of(groups, row, lead, opens)

    def _joint_clauses(self, free: Sequence[Column]) -> list[Clause]:
        row, when = self._row, self._row.when
        if (reading := reading_of(self._profile.columns)) and reading[1] in free and row.shape == "series":
            text = f"{reference(reading[0].name)} {'was' if row.is_past else 'is'} {self.cells[reading[1]]}"
            return [Clause("sentence", text, topic="event")]
        when = when if when and set(when.columns) <= set(free) else None
        roles = {column: self.roles[column] for column in free if column in self.roles}
        clauses = list(together.patterned(roles, self.cells, when, row))
        is_unsaid = when and row.shape != "series" and not any(when.text in clause.text for clause in clauses)
        is_datable = not row.is_person and (row.shape, row.noun) != ("named", UNKNOWN)
        is_datable &= not (when and when.columns[0].header.has("own_times") and row.noun not in when.columns[0].label)
        if when and is_unsaid and (when.columns[1:] or (when.preposition != "in" and is_datable)):
            is_seen = not row.tags.isdisjoint({"animal", "sample", "specimen"})
            clauses.append(spoken(f"was recorded {when.phrase}" if is_seen else f"is dated {when.text}", "event"))
        return clauses

    def _introduction(self, free: Sequence[Column], places: Sequence[str]) -> str:
        """Such as "Dune is a red gravel bike from Leeds", if that tells more than the name does."""
        row = self._row
        known = sorted((c for c in free if c in self.roles and c.blanks < 0.5), key=lambda c: self.roles[c].order)
        roles = [(self.roles[column], column) for column in known]
        before, heads, after = (
            [filled(role.entry[key], column, self.cells[column], role) for role, column in roles if key in role.entry]
            for key in ("before", "head", "after")
        )
        is_news = row.shape == "named" and row.noun not in word_list("loose", "nouns") and row.subject[0].blanks < 0.1
        is_news = is_news and (bool(before) or row.subject[0].share(lambda name: row.noun in name.lower()) < 0.3)
        is_this = row.shape == "unnamed" and bool(before or heads) and row.noun not in ("person", UNKNOWN)
        if row.shape in ("panel", "series", "fixture") or row.is_record or (row.lead and not (before or heads)):
            return ""
        if heads and row.noun != UNKNOWN:
            noun = f"{{first: {heads[0]}|{{@noun}}}}"
        elif heads or is_news or is_this or (before and row.shape == "numbered" and row.tags.isdisjoint(_BEINGS)):
            noun = next(iter(heads), "{@noun}")
        elif row.is_person and len(before) == 2:  # "a 52-year-old female"
            noun = f"{{first: {before.pop()}|{{@noun}}}}"
        else:
            return ""
        words = "".join(f"[ {text}]" for text in before[:_MOST_BEFORE]) + f" {noun}"
        for at, text in enumerate([*after, *places][:_MOST_AFTER]):
            words += f"[{',' if at and not text.startswith('in ') else ''} {text}]"
        name = "This" if is_this else row.lead or "{@name}"
        return f"{name} {'was' if row.is_past else 'is'} {article(row.noun)}{words}"


def _extended(introduction: str, groups: list[Group], row: Row) -> str:
    """The introduction takes on what it has room for from the next sentence, which loses it."""
    room = min(2, _MOST_IN_AN_INTRODUCTION - len(references(introduction)))
    is_open = not introduction.endswith("]")
    for group in groups[:2] if room > 0 else ():
        for clause in group:
            size = 1 if clause.topic == "place" and is_open else len(references(clause.text))
            if size > room or (clause.column and clause.column.blanks > 0.5) or clause.topic == "contact":
                continue
            taken = group[: room + (len(group) == room + 1)] if group[0].form == "has" else [clause]
            if text := _continuation(taken, row, is_open):
                group[:] = [clause for clause in group if clause not in taken]
                return f"{introduction}[{text}]."
    return f"{introduction}."


def _continuation(clauses: Group, row: Row, is_open: bool) -> str | None:
    """`is_open` is whether the introduction ends in its noun."""
    first, comma = clauses[0], "" if is_open else ","
    verb, following, *_ = *first.text.split(" ", 2), ""
    if first.form == "has":
        return f"{comma} with {listed([beside(clause, '') for clause in clauses])}"
    if first.form != "verb" or not verb.isalpha() or verb == "has":
        return None
    if verb in ("is", "was") and (following in PREPOSITIONS or is_participle(following)):
        return f"{',' if following in ('born', 'aged') else comma} {first.text.partition(' ')[2]}"
    return None if verb == "is" else f"{(' who' if row.is_person else ' that') if is_open else ', and'} {said(first)}"


def _unsaid(columns: Sequence[Column], *templates: str) -> list[Column]:
    named = {name for template in templates if template for name in references(template)}
    return [column for column in columns if column.name not in named]
