"""Join clauses into sentences, as a writer would: like with like, and a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rowtell.english import names_several
from rowtell.planner.builtin.clauses import Clause, choice
from rowtell.planner.builtin.headers import is_noun
from rowtell.planner.builtin.roles import topics
from rowtell.planner.builtin.rows import Row
from rowtell.planner.builtin.together import listed
from rowtell.plans.template import Phrase, references, written

# The engine composes a sentence once for each pattern of blanks, so a sentence has few cells.
_MOST_CELLS = 8
_MOST_IN_PROSE = 5
_LAST_FORMS = ("flag", "answer", "quote", "contact", "id", "raw")


def sentences_of(clauses: Sequence[Clause], row: Row, lead: str = "") -> list[str]:
    """`lead` is how the first sentence starts, in a row that is not introduced by its name alone."""
    groups = grouped(clauses)
    if row.shape == "series" and len(groups) > 1 and {groups[0][0].form, groups[1][0].form} == {"attribute", "has"}:
        if _size(groups[0] + groups[1]) <= _MOST_IN_PROSE + 1:
            groups[:2] = [groups[0] + groups[1]]
    sentences: list[str] = []
    for number, group in enumerate(groups):
        is_again = number > 0 and _stream(group[0]) in map(_stream, groups[number - 1][:1])
        start = "" if sentences else lead
        if row.shape == "series":
            sentences.append(_impersonal(group, row, start, is_again))
        else:
            sentences.append(_personal(group, row, start, is_again))
    return sentences


def grouped(clauses: Sequence[Clause]) -> list[list[Clause]]:
    """Each sentence's clauses, in the order of their topics."""
    is_few = sum(clause.form == "figure" for clause in clauses) < 3
    clauses = [
        replace(c, form="attribute", text=c.value) if is_few and c.form == "figure" and _is_subject(c) else c
        for c in clauses
    ]
    order = [*topics(), *_LAST_FORMS]
    ranked = sorted(_merged(clauses), key=lambda c: order.index(c.form if c.form in _LAST_FORMS else c.topic))
    streams: dict[str, list[Clause]] = {}
    for clause in ranked:
        streams.setdefault(_stream(clause), []).append(clause)
    groups = [group for stream in streams.values() for group in _cut(stream)]
    return sorted(groups, key=lambda group: ranked.index(group[0]))


def _is_subject(clause: Clause) -> bool:
    """Whether "its label is" reads well."""
    return clause.column is not None and is_noun(clause.label.split()[-1])


def _merged(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Clauses with the same shared words become one."""
    alike: dict[object, list[Clause]] = {}
    for number, clause in enumerate(clauses):
        alike.setdefault((clause.form, clause.shared) if clause.shared else number, []).append(clause)
    for first, *others in alike.values():
        if not others:
            yield replace(first, text=first.shared + first.text, shared="")
        for run in _even([first, *others], _MOST_CELLS) if others else ():
            yield Clause(first.form, first.shared + listed([clause.text for clause in run]), topic=first.topic)


def _stream(clause: Clause) -> str:
    if clause.topic == "contact":
        return f"contact {clause.form}"
    return "predicate" if clause.form in ("verb", "has") else clause.form


def _size(clauses: Sequence[Clause]) -> int:
    return sum(len(references(clause.text)) or 1 for clause in clauses)


def _even(clauses: list[Clause], most: int) -> list[list[Clause]]:
    count = -(-len(clauses) // most)
    return [clauses[len(clauses) * n // count : len(clauses) * (n + 1) // count] for n in range(count)]


def _cut(stream: list[Clause]) -> list[list[Clause]]:
    form = stream[0].form
    if form in ("quote", "sentence"):
        return [[clause] for clause in stream]
    if form not in ("verb", "has"):
        return _even(stream, {"attribute": 4, "answer": 3, "id": 6}.get(form, _MOST_CELLS))
    groups: list[list[Clause]] = [[]]
    for _, topic in groupby(stream, key=lambda clause: clause.topic):
        clauses = list(topic)
        alone = [[clause] for clause in clauses if _size([clause]) > 2 and clause.form == "has"]
        verbs = [clause for clause in clauses if clause.form == "verb"]
        owned = [clause for clause in clauses if clause.form == "has" and [clause] not in alone]
        for run in (*alone, *_even(verbs, 3), *_even(owned, _MOST_IN_PROSE)):
            together = groups[-1] + run
            is_long = any(_size([clause]) > 2 for clause in together) and len(together) > 2
            is_full = _size(together) > _MOST_IN_PROSE or sum(clause.form == "verb" for clause in together) > 3
            if groups[-1] and (is_long or is_full or run in alone or groups[-1] in alone):
                groups.append([])
            groups[-1] = groups[-1] + run
    return groups


def said(clause: Clause) -> str:
    """A verb is said by its column's phrase, so that a user's phrase takes its place in the sentence."""
    return written((Phrase(clause.column.name),)) if clause.column and clause.form == "verb" else clause.text


def _be(label: str, row: Row, is_lasting: bool = False) -> str:
    is_past = row.is_past and not is_lasting
    return ("were" if is_past else "are") if names_several(label) else "was" if is_past else "is"


def _personal(group: list[Clause], row: Row, lead: str, is_again: bool) -> str:
    form, texts = group[0].form, [said(clause) for clause in group]
    it, also = lead or "{@it}", "also " * is_again
    has, records = ("had", "recorded") if row.is_past else ("has", "records")
    if form in ("verb", "has"):
        verbs = [said(clause) for clause in group if clause.form == "verb"]
        owned = [clause.text for clause in group if clause.form == "has"]
        if not verbs:
            return f"{it} {also}{{vary: {has}|is listed with}} {listed(owned)}."
        if len(verbs) > 1 and len(owned) > 1:
            return f"{it} {{first: {listed(verbs)}[, with {listed(owned)}]|{has} {listed(owned)}}}."
        return f"{it} {listed([*verbs, *([f'{has} {listed(owned)}'] if owned else [])])}."
    if form == "figure":
        return f"{it} {also}{records} {listed(texts)}."
    if form == "answer":
        answers = [f'{clause.text} to "{clause.label}"' for clause in group]
        return f"{it} {also}answered {listed(answers)}."
    if form == "flag":
        return _flags(group, f"{it} {'was' if row.is_past else 'is'}")
    if form in ("attribute", "id") and (len(group) > 2 or lead or is_again):
        verb = f"is {also}listed with" if form == "id" else f"{also}{has}"
        pairs = [f"{c.label} {c.text}" if form == "id" else _owned(c) for c in group]
        return f"{it} {verb} {listed(pairs)}."
    return _stated(group, row, "{@its}", f"{it} is listed. " if lead else "", is_again)


def _owned(clause: Clause) -> str:
    return (
        f"{clause.text} as {{@its}} {clause.label}"
        if "as {@its}" in clause.phrase
        else f"the {clause.label} {clause.text}"
    )


def _flags(group: list[Clause], start: str) -> str:
    yes = listed([choice(clause.column, clause.label, "") for clause in group if clause.column])
    no = listed([choice(clause.column, "", clause.label) for clause in group if clause.column], "or")
    if len(group) == 1 and group[0].column:
        return f"{start} {choice(group[0].column, 'flagged', 'not flagged')} for {group[0].label}."
    return f"{start} {{first: flagged for {yes}[, but not for {no}]|not flagged for {no}}}."


def _stated(group: list[Clause], row: Row, its: str, lead: str, is_again: bool) -> str:
    """The forms whose own words are the subject of the sentence."""
    first = group[0]
    if first.form == "sentence":
        return f"{lead}{first.text}."
    if first.form == "quote":
        return f"{lead}{its} {first.label} {'read' if names_several(first.label) else 'reads'}: {first.text}."
    if first.form == "raw":
        pairs = listed([f"{clause.label} as {clause.text}" for clause in group])
        return f"{lead}{'It' if is_again else 'The record'} also gives {pairs}."
    is_lasting = first.form == "id" or first.topic == "contact"
    return f"{lead}{listed([f'{its} {c.label} {_be(c.label, row, is_lasting)} {c.text}' for c in group])}."


def _impersonal(group: list[Clause], row: Row, lead: str, is_again: bool) -> str:
    """A row of figures is no "it"."""
    form, were = group[0].form, "were" if row.is_past else "are"
    owned = [clause for clause in group if clause.form == "has"]
    stated = [clause for clause in group if clause.form == "attribute"]
    if owned and not stated and (first := next((clause for clause in owned if clause.value), None)):
        stated, owned = [replace(first, text=first.value)], [clause for clause in owned if clause is not first]
    if stated:
        text = listed([f"the {c.label} {_be(c.label, row)} {c.text}" for c in stated])
        text += f"[, with {listed([clause.text for clause in owned])}]" if owned else ""
    elif form in ("has", "figure"):
        start = (
            f"there {were} {'also ' * is_again}"
            if form == "has"
            else f"{'other' if is_again else 'the'} figures {were} "
        )
        text = start + listed([clause.text for clause in group])
    elif form == "flag":
        text = _flags(group, "the record is")[:-1]
    elif form == "answer":
        text = listed([f'the answer to "{clause.label}" {_be("", row)} {clause.text}' for clause in group])
    else:
        text = _stated(group, row, "the", "", is_again)[:-1]
        text = text.replace("The record also", "the record") if lead else text
    return f"{lead}{text}." if lead else f"{text[0].upper()}{text[1:]}."
