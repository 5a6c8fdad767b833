"""Reuse saved plans: a whole one for a later file of the same table, and edited phrases for any table.

Wording passes from one column to another only where their header, kind and unit agree.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rowtell.cells import flag_value
from rowtell.planner.builtin import make_plan
from rowtell.planner.header import read_header, with_unit
from rowtell.planner.llm.assembly import plain_section, plain_sentences
from rowtell.planner.llm.claims import misreads_fractions
from rowtell.planner.llm.words import currencies_in, runs, tokens, units_named, units_said
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Column, Profile
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.column import stamp
from rowtell.plans.plan import Sentence
from rowtell.plans.reading import PRONOUNS
from rowtell.plans.renaming import renamed_sql, renamed_template
from rowtell.plans.sql import sql_columns
from rowtell.plans.template import Parts, parse, parse_phrase, references

_SAME_TABLE = 0.6
"""The share of headers that two files of one table have in common."""
_LABELS = frozenset({"text", "name", "id", "code", "index"})


@dataclass(frozen=True)
class Reuse:
    plan: Plan
    file: str
    plain: list[str]
    """The columns that the saved plan has no fit wording for."""


def reused(profile: Profile, options: PlanOptions, saved: Mapping[str, Plan]) -> Reuse | None:
    """The saved plan that is most like this table, if one that a person or a model worded is like enough."""
    for file, match in _matches(profile, saved):
        plan = match.plan
        is_worded = any(isinstance(one, str) and plan.source_of(one) != "plain" for one in plan.sentences)
        is_wanted = options.noun in (None, plan.noun) and options.language in ("en", plan.language)
        is_same = match.likeness >= _SAME_TABLE and match.names.keys() >= set(plan.group_by)
        if is_worded and is_wanted and is_same and (reuse := _carried_over(file, match, profile, options)):
            return reuse
    return None


def edited_sections(plan: Plan, profile: Profile, saved: Mapping[str, Plan]) -> dict[str, ColumnPlan]:
    """The user's own phrases and formats. Where saved plans disagree, the one most like this table wins."""
    edits: dict[str, ColumnPlan] = {}
    for _, match in _matches(profile, saved):
        for old, name in match.names.items() if match.plan.language == plan.language else ():
            if edit := _edit(match, match.section(old), plan.column(name)):
                edits.setdefault(name, edit)
    return edits


def _edit(match: "_Match", known: ColumnPlan, own: ColumnPlan) -> ColumnPlan | None:
    if known.source == "user" and known.phrase and match.computed.keys().isdisjoint(references(known.phrase)):
        return replace(known, kind=own.kind, quiet=False, review=False)
    formats = {key: value for key in ("values", "number_format", "date_format") if (value := getattr(known, key))}
    # A planner may have drafted these too, and a number that is March in one table is three months in another.
    if known.source != "user" and match.likeness < _SAME_TABLE and any(map(str.isdigit, known.values)):
        del formats["values"]
    return replace(own, **formats) if formats and "model" not in (known.source, own.source) else None


class _Match:
    """A saved plan beside a table."""

    def __init__(self, plan: Plan, profile: Profile) -> None:
        self.plan, self._profile = plan, profile
        known = list(dict.fromkeys(name for name, _ in plan.named_columns()))
        pairs = dict(_paired(known, [column.name for column in profile.columns]))
        self.likeness = 2 * len(pairs) / (len(known) + len(profile.columns))
        self.names = {old: new for old, new in pairs.items() if self._agrees(old, profile.column(new))}
        """The table's name for each of the plan's columns whose wording can be reused."""
        self.computed: dict[str, str] = {}
        self._usable = dict(self.names)
        for name, sql in plan.computed.items():
            if all(one in self._usable for one in sql_columns(sql)) and all(name != c.name for c in profile.columns):
                self.computed[name], self._usable[name] = renamed_sql(sql, self._usable), name
        self.skip = [pairs[name] for name in plan.skip if name in pairs]

    def name(self, old: str) -> str | None:
        return self._usable.get(old)

    def template(self, text: str, own: str | None = None) -> str | None:
        """The sentence, or the phrase of `own`, in the table's names, or None if it cannot be reused."""
        if not all(name in self._usable for name in references(text)):
            return None
        parts = parse(text) if own is None else parse_phrase(text)
        return renamed_template(text, self._usable) if self._keeps_its_units(parts, own) else None

    def section(self, old: str) -> ColumnPlan:
        known = self.plan.column(old)
        section = replace(
            known,
            phrase=known.phrase and self.template(known.phrase, old),
            runners_up=(),
            duplicate_of=known.duplicate_of and self.name(known.duplicate_of),
        )
        if old in self.plan.computed:
            return section
        # How this file writes its dates and numbers is for its own cells to say.
        return replace(
            section, date_order=self._profile.column(self.names[old]).date_order or known.date_order, decimal=None
        )

    def _agrees(self, old: str, column: Column) -> bool:
        known = self.plan.column(old)
        is_other_unit = known.unit and column.unit and _meaning(known.unit) != _meaning(column.unit)
        return _is_of_kind(column, known) and not is_other_unit and not misreads_fractions(known.number_format, column)

    def _keeps_its_units(self, parts: Parts, own: str | None) -> bool:
        """A unit in the wording may be one that no header gave. It holds until this table says otherwise."""
        for name, unit in (said for run in runs(parts, own) for said in units_said(run)):
            columns = [self._profile.column(self.names[one]) for one in self.plan.inputs(name)]
            if (
                name not in self.plan.computed
                and columns[0].kind == "amount"
                and self.plan.column(name).kind != "amount"
            ):
                return False
            shown = currencies_in(" ".join(f"{c.name} {c.unit or ''} {' '.join(c.values[:20])}" for c in columns))
            given = shown or _currencies_of(self._profile)
            if currencies_in(unit) and given and given != currencies_in(unit):
                return False
        return True


def _meaning(unit: str) -> list[set[str]]:
    """The same for "kg" and "kilograms"."""
    return [units_named(word) or {word} for word in tokens(unit)]


def _matches(profile: Profile, saved: Mapping[str, Plan]) -> list[tuple[str, _Match]]:
    matches = [(file, _Match(plan, profile)) for file, plan in saved.items()]
    return sorted(matches, key=lambda pair: -len(pair[1].names) * pair[1].likeness)


def _paired(known: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Headers that are the same, or respelled. A spelling that two columns share pairs neither."""
    same = set(known).intersection(names)
    yield from ((name, name) for name in known if name in same)
    for spelling in (_letters, _words):
        old, new = ({name: spelling(name) for name in side if name not in same} for side in (known, names))
        counts, by_spelling = Counter((*old.values(), *new.values())), {key: name for name, key in new.items()}
        pairs = [(name, by_spelling[key]) for name, key in old.items() if counts[key] == 2 and key in by_spelling]
        same.update(name for pair in pairs for name in pair)
        yield from pairs


def _letters(header: str) -> str:
    """Signs that can turn a meaning stay, as in "< 5" and "+/-", and so does the gap in "1-2"."""
    return re.sub(r"[][ _.(),:?-]", "", re.sub(r"(?<=\d)[ _.-]+(?=\d)", "~", header.casefold()))


def _words(header: str) -> str:
    """With abbreviations spelled out, so that "Qty" is "quantity" and "wt_kg" is "Weight (kilograms)"."""
    read = with_unit(read_header(header, True))
    return _letters(f"{read.name}|{read.unit or ''}")


def _is_of_kind(column: Column, known: ColumnPlan) -> bool:
    """One month's cells may happen to look like another kind: a count may be all 0 and 1."""
    if not column.count or column.kind == known.kind:
        return True
    if known.kind == "flag":
        return all(flag_value(cell) is not None for cell in column.values)
    if known.kind == "text" and known.source == "user":  # a section that was written by hand need not give its kind
        return column.kind == "flag" or not known.phrase or "{}" in known.phrase
    if known.kind == "text" and known == ColumnPlan(source="plain"):
        return True
    is_whole = all(cell.removesuffix(".0").isdecimal() for cell in column.values)
    if known.kind in _LABELS:
        return column.kind in _LABELS or (is_whole and known.kind != "text")
    return is_whole if known.kind in ("number", "year") else {known.kind, column.kind} == {"date", "timestamp"}


def _currencies_of(profile: Profile) -> set[str]:
    codes = [
        cell for column in profile.columns for cell in column.few_values if len(cell) <= 3 and cell == cell.upper()
    ]
    return currencies_in(" ".join((profile.caption or "", *(column.name for column in profile.columns), *codes)))


def _carried_over(file: str, match: _Match, profile: Profile, options: PlanOptions) -> Reuse | None:
    old = match.plan
    subject = tuple(filter(None, map(match.name, old.subject)))
    wanted = options.subject if options.subject is not None or len(subject) < len(old.subject) else subject
    plain = make_plan(profile, replace(options, subject=wanted, noun=old.noun))
    sections = {column.name: plain_section(plain, column.name, old.language) for column in profile.columns}
    kept = {name: match.section(name) for name in (*match.names, *match.computed) if name in old.columns}
    plan = replace(
        old,
        columns=sections | {match.name(name) or name: section for name, section in kept.items()},
        subject=plain.subject,
        opening=match.template(old.opening) if old.opening and plain.subject == subject else None,
        pronoun=old.pronoun if old.pronoun in PRONOUNS else match.name(old.pronoun or ""),
        group_by=tuple(map(match.names.__getitem__, old.group_by)),
        computed=match.computed,
        skip=tuple(name for name in match.skip if name not in plain.subject),
    )
    carried = [_sentence(match, sentence) for sentence in old.sentences]
    said = {column for one in filter(None, carried) for name in _named(one) for column in plan.inputs(name)}
    said.update(plan.subject, plan.skip)
    # Where a sentence fails, its other columns take its place. New columns come last.
    sentences: list[Sentence] = []
    owed: list[str] = []
    for before, after in zip(old.sentences, carried, strict=True):
        own = {match.name(column) for name in _named(before) for column in old.inputs(name)}
        lost = [name for name in sections if name in own and name not in said and name not in owed and not after]
        sentences += [after] if after else filter(None, [tuple(lost)])
        owed += lost
    added = [name for name in sections if name not in said and name not in match.names.values()]
    sentences += plain_sentences(profile, plan, added)
    brief = _sentence(match, old.brief) or ()
    was_edited = {
        after
        for before, after in zip((*old.sentences, old.brief), (*carried, brief), strict=True)
        if isinstance(before, str) and old.source_of(before) == "user"
    }
    stamps = (stamp(one) for one in (*sentences, brief) if isinstance(one, str) and one not in was_edited)
    source = "plain" if old.source == "user" else old.source
    made = replace(plan, sentences=tuple(sentences), brief=brief, source=source, stamps=tuple(dict.fromkeys(stamps)))
    return Reuse(made, file, [*owed, *added]) if any(isinstance(one, str) for one in carried) else None


def _sentence(match: _Match, sentence: Sentence) -> Sentence | None:
    return match.template(sentence) if isinstance(sentence, str) else tuple(filter(None, map(match.name, sentence)))


def _named(sentence: Sentence) -> Sequence[str]:
    return references(sentence) if isinstance(sentence, str) else sentence
