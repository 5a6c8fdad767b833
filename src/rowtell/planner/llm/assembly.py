"""Make a whole plan of a model's drafts: add what the profile knows, and replace what failed its checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowtell.english import english_words, singular
from rowtell.language import is_english
from rowtell.planner.builtin import make_plan, sentences_for
from rowtell.planner.llm.checks import may_skip, said_columns
from rowtell.planner.llm.reply import BRIEF, Draft, Fault
from rowtell.planner.llm.request import Part
from rowtell.planner.llm.words import runs, tokens, word_list
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Column, Profile
from rowtell.plans import ColumnPlan, Plan
from rowtell.plans.plan import Sentence
from rowtell.plans.sql import sql_columns
from rowtell.plans.template import escape, parse, reference, references
from rowtell.render.formats import capitalised


@dataclass(frozen=True)
class Checked:
    part: Part
    draft: Draft
    faults: Sequence[Fault]

    @property
    def grave(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.is_grave]


def trial_plan(draft: Draft, part: Part) -> Plan:
    """The draft as it will run, over its own columns alone."""
    subject = () if part.hides_name else _subject(draft, part)
    plain = make_plan(part.profile, PlanOptions(subject, draft.plan.noun))
    sections = {c.name: _section(c, draft.plan.column(c.name), plain.column(c.name)) for c in part.profile.columns}
    sentences = [text for number, text in draft.sentences.items() if number != BRIEF]
    said = said_columns(draft.plan, sentences).union(subject, draft.plan.inputs(draft.plan.pronoun or ""))
    return replace(
        draft.plan,
        columns={**draft.plan.columns, **sections},
        subject=subject,
        sentences=tuple(sentences),
        skip=tuple(name for name in part.names if name not in said),
        tidy=True,
    ).drafted_by("model")


def assembled(profile: Profile, drafts: Sequence[Checked]) -> Plan:
    first = drafts[0]
    options, head = first.part.options, first.draft.plan
    plain = make_plan(profile, PlanOptions(_subject(first.draft, first.part), options.noun or head.noun))
    plan = Plan(
        {name: plain_section(plain, name, options.language) for name in plain.subject},
        noun=plain.noun,
        subject=plain.subject,
        person=head.person,
        pronoun=head.pronoun,
        language=options.language,
        tidy=True,
        fallback=any(one.grave for one in drafts),
    )
    for one in drafts:
        plan = _with_part(plan, one, profile, plain)
    left = [column.name for column in profile.columns if column.name not in plan.columns]
    unsent = [name for name in left if options.columns is None or name in options.columns]
    sections = {**plan.columns, **{name: plain_section(plain, name, options.language) for name in unsent}}
    is_sound = BRIEF in first.draft.sentences and BRIEF not in _failed(first)[0]
    return replace(
        plan,
        columns={
            name: sections[name] for name in (*(c.name for c in profile.columns), *plan.computed) if name in sections
        },
        skip=(*plan.skip, *(name for name in left if name not in unsent)),
        brief=first.draft.sentences[BRIEF] if is_sound else next(iter(plan.sentences), ()),
    ).drafted_by("model")


def plain_sentences(profile: Profile, plan: Plan, columns: Sequence[str]) -> list[Sentence]:
    """The built-in planner's, or in another language, "label: cell"."""
    if is_english(plan.language):
        return list(sentences_for(profile, plan, columns)) if columns else []
    return [f"{escape(capitalised(plan.column(name).label) or name)}: {reference(name)}." for name in columns]


def _subject(draft: Draft, part: Part) -> tuple[str, ...]:
    return draft.plan.subject if part.options.subject is None else part.options.subject


def _failed(one: Checked) -> tuple[set[int], set[str]]:
    """The sentences and the columns whose wording cannot be trusted."""
    draft, columns = one.draft, {fault.column for fault in one.grave if fault.column}
    for name, sql in draft.plan.computed.items():
        if not columns.isdisjoint(sql_columns(sql)) and not columns.isdisjoint(draft.plan.computed):
            columns.add(name)
    numbers = {number for number, text in draft.sentences.items() if columns.intersection(references(text))}
    return numbers | {fault.sentence for fault in one.grave if fault.sentence is not None}, columns


def _with_part(plan: Plan, one: Checked, profile: Profile, plain: Plan) -> Plan:
    draft, part = one.draft, one.part
    failed, spoilt = _failed(one)
    kept = {number: text for number, text in draft.sentences.items() if number not in failed}
    computed = {name: sql for name, sql in draft.plan.computed.items() if name not in spoilt}
    shown = {name for text in kept.values() for name in references(text)}
    said = said_columns(draft.plan, [text for number, text in kept.items() if number != BRIEF])
    if is_english(plan.language) or not failed:  # the built-in planner's sentences name the row themselves
        said.update(plan.subject)
    pronoun = None if plan.pronoun in spoilt else plan.pronoun
    of_pronoun = set(draft.plan.inputs(pronoun)) if pronoun else set()
    needed = said | of_pronoun | said_columns(draft.plan, list(kept.values()))
    unsaid = [column for column in part.profile.columns if column.count and column.name not in said | of_pronoun]
    skip = [column.name for column in unsaid if column.name not in needed and may_skip(column, said, draft, part)]
    sections = {
        name: replace(draft.plan.columns[name], source="model") for name in computed.keys() & draft.plan.columns
    }
    for column in part.profile.columns:
        name, section = column.name, plain_section(plain, column.name, plan.language)
        if name in needed | shown and name not in spoilt:
            section = _worded(draft, column, section, is_quiet=name in of_pronoun - said)
        elif not is_english(plan.language):
            section = replace(section, label=draft.plan.column(name).label)
        sections[name] = section
    plan = replace(
        plan,
        columns={**plan.columns, **sections},
        computed={**plan.computed, **computed},
        skip=(*plan.skip, *skip),
        pronoun=pronoun,
    )
    owed = [column.name for column in unsaid if column.name not in skip]
    sentences: list[Sentence] = []
    for number in sorted((draft.sentences.keys() | failed) - {BRIEF}):
        if number in kept:
            sentences.append(kept[number])
        else:
            own = said_columns(draft.plan, [draft.sentences[number]]) if number in draft.sentences else set(owed)
            sentences += plain_sentences(profile, plan, [name for name in owed if name in own])
            owed = [name for name in owed if name not in own]
    return replace(plan, sentences=(*plan.sentences, *sentences, *plain_sentences(profile, plan, owed)))


def plain_section(plain: Plan, name: str, language: str) -> ColumnPlan:
    """The built-in planner's, less what speaks of other columns or is in the wrong language."""
    section = replace(plain.column(name), runners_up=(), duplicate_of=None, quiet=False)
    if not is_english(language):
        return ColumnPlan(source="plain", kind=section.kind, aggregate=section.aggregate, decimal=section.decimal)
    return replace(section, phrase=None) if references(section.phrase or "") else section


def _section(column: Column, drafted: ColumnPlan, plain: ColumnPlan) -> ColumnPlan:
    """How cells are shown is the model's choice, and what they are is the profile's."""
    is_relabelled = drafted.kind in ("code", "year") and plain.kind in ("number", "year")
    return replace(
        drafted,
        source="model",
        kind=drafted.kind if is_relabelled else plain.kind,
        label=drafted.label or plain.label,
        unit=plain.unit,
        aggregate="none" if is_relabelled else plain.aggregate,
        date_order=column.date_order,
        decimal=plain.decimal,
        pad=plain.pad,
    )


def _worded(draft: Draft, column: Column, plain: ColumnPlan, is_quiet: bool) -> ColumnPlan:
    section = _section(column, draft.plan.column(column.name), plain)
    values = section.values if any(cell != words for cell, words in section.values.items()) else {}
    is_shown_alike = not (values or section.ordinal or "%" in (section.number_format or "") or plain.values)
    return replace(
        section,
        values=values,
        phrase=plain.phrase if is_shown_alike else None,
        quiet=section.quiet or is_quiet,
        review=section.review or _goes_beyond(draft, column),
    )


def _goes_beyond(draft: Draft, column: Column) -> bool:
    """Whether a code is spelled out, or an abbreviation gives way to other words."""
    values = draft.plan.column(column.name).values
    if column.kind != "flag" and any(
        len(cell) <= 3 and cell.lower() not in tokens(words) for cell, words in values.items()
    ):
        return True
    templates = [text for text in draft.sentences.values() if column.name in said_columns(draft.plan, [text])]
    wording = {word for text in templates for run in runs(parse(text)) for word in tokens(run.text)}
    return any(
        word.isalpha()
        and word not in wording | word_list("fillers") | {"id"}
        and (len(word) < 3 or english_words().isdisjoint((word, singular(word))))
        for word in tokens(column.label)
    )
