"""Join clauses into sentences, as a writer would: like with like, and a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rowtell.english import names_several
from rowtell.planner.builtin.clauses import Clause, choice
from rowtell.planner.builtin.headers import is_noun
from rowtell.planner.builtin.roles import topics
from rowtell.planner.builtin.rows import Row
from rowtell.planner.builtin.together import listed
from rowtell.plans.template import Phrase, references, written

# The engine composes a sentence once for each pattern of blanks, so even a list has few cells.
_MOST_CELLS = {"verb": 3, "has": 5, "attribute": 4, "answer": 3, "id": 6, "quote": 1, "sentence": 1}
_MOST_IN_A_LIST = 8
_LAST_FORMS = ("flag", "answer", "quote", "contact", "id", "raw")
_BACKGROUND = ("identity", "place", "history")

Group = list[Clause]


def sentences_of(groups: Sequence[Group], row: Row, lead: str = "", opens: bool = False) -> list[str]:
    """`lead` is how the first sentence starts, if not with the row's name. `opens` is whether no other comes first."""
    sentences = []
    for number, group in enumerate(groups):
        is_again = number > 0 and groups[number - 1][-1].form == group[0].form
        say = _impersonal if row.shape == "series" else _personal
        sentences.append(say(group, row, "" if number else lead, opens and not number, "also " * is_again) + ".")
    return sentences


def grouped(clauses: Sequence[Clause], row: Row) -> list[Group]:
    """Each sentence's clauses, in the order of their topics."""
    order = [*topics(), *_LAST_FORMS]
    if row.lead:  # what held at the row's time comes before what always holds
        order.sort(key=lambda topic: topic in _BACKGROUND or topic in _LAST_FORMS)
    ranked = sorted(_merged(clauses, row), key=lambda c: order.index(c.form if c.form in _LAST_FORMS else c.topic))
    streams: dict[tuple[str, object], Group] = {}
    for clause in ranked:
        is_alone = clause.form in ("verb", "has") and (" and " in clause.text or "{and:" in clause.text)
        is_apart = clause.topic == "contact" or (
            bool(row.lead) and clause.form == "verb" and clause.topic in _BACKGROUND
        )
        streams.setdefault((clause.form, clause if is_alone and _size([clause]) > 1 else is_apart), []).append(clause)
    cut = {key: _even(stream, _MOST_CELLS.get(key[0], _MOST_IN_A_LIST)) for key, stream in streams.items()}
    hosts, guests = cut.get(("attribute" if row.shape == "series" else "verb", False), []), cut.get(("has", False), [])
    if hosts and guests:
        host = hosts[0] if row.shape == "series" else hosts[-1]
        if len(host) + len(guests[0]) <= (5 if row.shape == "series" else 4):
            host += guests.pop(0)
    groups = [group for stream in cut.values() for group in stream]
    return sorted(groups, key=lambda group: min(map(ranked.index, group)))


def _merged(clauses: Sequence[Clause], row: Row) -> Iterator[Clause]:
    """Clauses with the same shared words become one, and a figure with no others to be listed with stands alone."""
    figures = sum(clause.form == "figure" for clause in clauses)
    alike: dict[object, Group] = {}
    for number, clause in enumerate(clauses):
        if clause.form == "figure" and figures < 3 and is_noun(clause.label.split()[-1]):
            clause = replace(clause, form="attribute", text=clause.value)
        elif clause.form == "figure" and figures < 3 and row.shape == "series":
            clause = replace(clause, form="attribute", text=clause.value, label=f"figure for {clause.label}")
        alike.setdefault((clause.form, clause.shared) if clause.shared else number, []).append(clause)
    for first, *others in alike.values():
        if not others:
            yield replace(first, text=first.shared + first.text, shared="")
        for run in _even([first, *others], _MOST_IN_A_LIST) if others else ():
            items = listed([clause.text for clause in run])
            label = first.shared.removesuffix(" of ").removeprefix("a ").removeprefix("an ")
            yield Clause(first.form, first.shared + items, label, first.topic, value=items * (label != first.shared))


def _size(clauses: Sequence[Clause]) -> int:
    return sum(len(references(clause.text)) for clause in clauses)


def _even(clauses: Group, most: int) -> list[Group]:
    count = -(-len(clauses) // most)
    return [clauses[len(clauses) * n // count : len(clauses) * (n + 1) // count] for n in range(count)]


def said(clause: Clause) -> str:
    """A verb is said by its column's phrase, so that a user's phrase takes its place in the sentence."""
    return written((Phrase(clause.column.name),)) if clause.column and clause.form == "verb" else clause.text


def _be(label: str, is_past: bool) -> str:
    return ("were" if is_past else "are") if names_several(label) else "was" if is_past else "is"


def _personal(group: Group, row: Row, lead: str, opens: bool, also: str) -> str:
    form, it = group[0].form, lead or "{@it}"

    def does(singular: str, plural: str) -> str:
        """The engine would name a person again, in sentence after sentence."""
        if row.is_person and not row.has_pronoun and not (lead or opens):
            return f"{{@repeat?{{@name}} {singular}|They {plural}}}"
        return f"{it} {singular}"

    has, have, be = ("had", "had", ("was", "were")) if row.is_past else ("has", "have", ("is", "are"))
    owned = [clause.text for clause in group if clause.form == "has"]
    if form == "verb":
        verbs = [said(clause) for clause in group if clause.form == "verb"]
        return f"{it} {listed([*verbs, f'{has} {listed(owned)}'] if owned else verbs)}"
    if form == "has":
        return f"{does(also + has, also + have)} {listed(owned)}"
    if form == "figure":
        verbs = ["recorded"] * 2 if row.is_past else ["records", "record"]
        return f"{does(also + verbs[0], also + verbs[1])} {listed([clause.text for clause in group])}"
    if form == "answer":
        answers = [f'{clause.text} to "{clause.label}"' for clause in group]
        return f"{does(f'{also}answered', f'{also}answered')} {listed(answers)}"
    if form == "flag":
        return f"{does(*be)} {_flags(group)}"
    if form == "id" and (len(group) > 2 or lead or opens):
        pairs = [f"{clause.label} {clause.text}" for clause in group]
        return f"{does(f'is {also}listed with', f'are {also}listed with')} {listed(pairs)}"
    if form == "attribute" and (lead or opens):
        return f"{it} {has} {listed([_beside(clause, '{@its}') for clause in group])}"
    if form == "raw":
        return (
            f"{it} is listed with {_pairs(group)}" if lead or opens else f"{{@its}} record also gives {_pairs(group)}"
        )
    if form == "sentence":
        return f"{{@repeat?For {{@name}}, {group[0].text}|{_capital(group[0].text)}}}"
    return _stated(group, row, "{@its}")


def _impersonal(group: Group, row: Row, lead: str, opens: bool, also: str) -> str:
    """A row of figures is no "it"."""
    form, were = group[0].form, "were" if row.is_past else "are"
    if form == "has" and (first := next((clause for clause in group if clause.value), None)):
        group = [replace(first, form="attribute", text=first.value), *(c for c in group if c is not first)]
    texts = listed([clause.text for clause in group])
    if group[0].form == "has":
        text = f"there {were} {also}{texts}"
    elif form == "figure":
        text = f"{'other' if also else 'the'} figures {were} {texts}"
    elif form == "flag":
        text = f"the record is {_flags(group)}"
    elif form == "answer":
        text = listed([f'the answer to "{c.label}" {_be("", row.is_past)} {c.text}' for c in group])
    elif form == "raw":
        text = f"the record {'' if opens else 'also '}gives {_pairs(group)}"
    else:
        text = texts if form == "sentence" else _stated(group, row, "the")
    word, _, rest = text.partition(" ")
    if lead or not word.isalpha():
        return lead + text
    again = row.lead if "{@name}" in row.lead else "For {@name}, "
    return f"{{@repeat?{again}{word}|{_capital(word)}}} {rest}" if row.subject else _capital(text)


def _stated(group: Group, row: Row, its: str) -> str:
    """No more than two clauses are "its X is Y", and the others stand beside them."""
    first = group[0]
    if first.form == "quote":
        return f"{its} {first.label} {'read' if names_several(first.label) else 'reads'}: {first.text}"
    is_past = row.is_past and first.form != "id" and first.topic != "contact"
    stated = [clause for clause in group if clause.form != "has"][: 1 if len(group) == 3 else 2]
    text = listed([f"{its} {clause.label} {_be(clause.label, is_past)} {clause.text}" for clause in stated])
    others = [_beside(clause, its) for clause in group if clause not in stated]
    return f"{text}[, with {listed(others)}]" if others else text


def _beside(clause: Clause, its: str) -> str:
    """A clause after "with" or "has"."""
    if clause.form == "has":
        return clause.text
    if clause.form == "id" or (clause.column and clause.column.kind == "code"):
        return f"{clause.label} {clause.text}"
    return f"{clause.text} for {clause.label}" if clause.value else f"{clause.text} as {its} {clause.label}"


def _pairs(group: Group) -> str:
    return listed([f"{clause.label} as {clause.text}" for clause in group])


def _flags(group: Group) -> str:
    flags = [(clause.column, clause.label) for clause in group if clause.column]
    if len(flags) == 1:
        return f"{choice(flags[0][0], 'flagged', 'not flagged')} for {flags[0][1]}"
    yes = listed([choice(column, label, "") for column, label in flags])
    no = listed([choice(column, "", label) for column, label in flags], "or")
    return f"{{first: flagged for {yes}[, but not for {no}]|not flagged for {no}}}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
