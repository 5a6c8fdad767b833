"""Join clauses into sentences, as a writer would: like with like, and a few at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rowtell.english import names_several, singular
from rowtell.planner.builtin.clauses import Clause, Form
from rowtell.planner.builtin.flags import choice
from rowtell.planner.builtin.roles import topics
from rowtell.planner.builtin.rows import Row
from rowtell.planner.builtin.together import listed
from rowtell.planner.vocabulary import data_file
from rowtell.plans.template import Choice, Phrase, references, written

# The engine composes a sentence once for each pattern of blanks, so even a list has few cells.
_MOST_CELLS = {"verb": 3, "attribute": 4, "figure": 8, "answer": 3, "quote": 1, "sentence": 1}
_MOST_CELLS |= {"has": 6, "id": 6, "flag": 6}
_MOST_IN_A_LIST, _MOST_IF_SELDOM_BLANK, _MOST_OPAQUE_FIGURES = 6, 16, 4
_LAST_FORMS = ("flag", "answer", "quote", "contact", "raw", "id")
_HAS = ("has", "had")
_SHARED_VERB = re.compile(
    r"was (?:recorded|born) |is recorded with |(?:is|was) (?=in )|belong(?:s|ed) to "
    r"|is for (?=[a-z ]+ {[^{]+$)|has (?=[^{]*date of)"
)
_DATED_VERB = re.compile(r"was (?=\w+ed (?:on|at|in) {)")
_TAIL = re.compile(r"(?! for )(?:%| \S+)? (?:in |per |\()")
_BACKGROUND = ("identity", "place", "history")

Group = list[Clause]


def sentences_of(groups: Sequence[Group], row: Row, lead: str = "", opens: bool = False) -> list[str]:
    """`lead` is how the first sentence starts, if not with the row's name. `opens` is whether no other comes first."""
    sentences, say = [], _impersonal if row.shape == "series" else _personal
    for number, group in enumerate(groups):
        is_again = number > 0 and any(clause.form == group[0].form for clause in groups[number - 1])
        sentences.append(say(group, row, "" if number else lead, opens and not number, "also " * is_again) + ".")
    return sentences


def grouped(clauses: Sequence[Clause], row: Row) -> list[Group]:
    """Each sentence's clauses, in the order of their topics."""
    order = [*topics(), *_LAST_FORMS]
    if row.lead:  # what held at the row's time comes before what always holds
        order.sort(key=lambda topic: topic in _BACKGROUND or topic in _LAST_FORMS)

    def rank(clause: Clause) -> tuple[int, bool, bool]:
        place = order.index(clause.form if clause.form in _LAST_FORMS else clause.topic)
        if clause.form == "raw":
            return place, False, False
        if clause.column and clause.column.blanks > 0.5:  # so that it does not leave a sentence to one clause
            place = max(place, order.index("details"))
        is_late = clause.form == "attribute" and (bool(row.lead) or names_several(clause.label))
        is_late |= clause.form == "has" and clause.column is not None and clause.column.kind == "flag"
        return place, bool(clause.column and clause.column.is_constant), is_late

    ranked = sorted(_merged(_with_opaque_figures(clauses, row)), key=rank)
    streams: dict[tuple[str, object], Group] = {}
    for clause in ranked:
        is_alone = bool(references(clause.text)[1:] and re.search(" and |{and:", clause.text))
        is_background = bool(row.lead) and clause.form == "verb" and clause.topic in _BACKGROUND
        company = clause.shared or is_background or clause.topic == "contact"
        streams.setdefault((clause.form, clause if is_alone else company), []).append(clause)
    cut = {key: _even(stream, _most(stream, stream[0].form)) for key, stream in streams.items()}
    hosts, guests = cut.get(("verb", False), []), cut.get(("has", False), [])
    has_room = hosts and guests and len(hosts[-1]) + len(guests[0]) <= 4 + (len(hosts[-1]) == 1)
    if has_room and not any(clause.text.startswith(_HAS) for clause in hosts[-1]):
        hosts[-1] += guests.pop(0)
    hosts, guests = cut.get(("has", False), []), cut.get(("figure", False), [])
    if hosts and guests and len(guests[0]) <= 2 and len(hosts[-1]) <= 5 and not all(map(_is_patchy, hosts[-1])):
        hosts[-1] += guests.pop(0)
    groups = [group for stream in cut.values() for group in stream]
    groups.sort(key=lambda group: min(map(ranked.index, group)))
    if row.lead and row.shape != "fixture":  # the sentence with the row's time should be one that every row gets
        groups[:2] = sorted(groups[:2], key=lambda group: all(map(_is_patchy, group)))
    if groups[1:] and groups[0][0].form in ("attribute", "figure") and groups[1][0].form in ("verb", "has"):
        if row.shape != "series":  # so that a row does not open with "X's"
            groups[:2] = groups[1], groups[0]
        elif len(groups[0]) == 1 and row.lead and groups[0][0].form == "attribute":
            groups[:2] = [groups[0] + groups[1]]
    return groups


def _is_patchy(clause: Clause) -> bool:
    column = clause.column
    return column is not None and (len(column.numbers) if column.is_measure else column.count) < len(column.cells)


def _with_opaque_figures(clauses: Sequence[Clause], row: Row) -> Group:
    """A few numbers under headers that are not understood need no sentence of their own: "with XQ at 7"."""
    opaque = [clause for clause in clauses if clause.form == "raw" and clause.value and not row.is_foreign]
    joining = opaque if len(opaque) <= _MOST_OPAQUE_FIGURES else []
    figures = (replace(c, form="figure", text=f"{c.value} for {c.label}", shared="") for c in joining)
    return [*(clause for clause in clauses if clause not in joining), *figures]


def _most(stream: Group, form: str) -> int:
    is_dense = sum(not clause.column or clause.column.blanks > 0 for clause in stream) <= 4
    most = _MOST_CELLS.get(form, _MOST_IF_SELDOM_BLANK)
    return most if is_dense else min(most, _MOST_IN_A_LIST)


def _merged(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Clauses with the same shared words become one. A flag with too few others for a list stands alone."""
    counts = Counter((clause.form, clause.shared) for clause in clauses)
    alike: dict[object, Group] = {}
    for number, clause in enumerate(clauses):
        if clause.form == "flag":
            is_few = counts[clause.form, clause.shared] < 2 + (clause.shared in _HAS)
            yield _single_flag(clause) if is_few else clause
            continue
        is_dated = clause.topic == "history" and _DATED_VERB.match(clause.text)
        if clause.form == "verb" and (found := _SHARED_VERB.match(clause.text) or is_dated):
            clause = replace(clause, shared=found[0], text=clause.text[found.end() :])
        is_dated = is_dated or (clause.form == "has" and _TAIL.match(clause.text.rpartition("}")[2]))
        alike.setdefault((clause.form, clause.shared, bool(is_dated)) if clause.shared else number, []).append(clause)
    for first, *others in alike.values():
        if not others:
            yield replace(first, text=first.shared + first.text, shared="")
        for run in _even([first, *others], _most([first, *others], "")) if others else ():
            joiner = "space" if "born" in first.shared else "comma" if re.match("(?:in|at|on) ", first.text) else "and"
            yield Clause(first.form, first.shared + listed([clause.text for clause in run], joiner), topic=first.topic)


def _single_flag(clause: Clause) -> Clause:
    assert clause.column
    sides = (clause.text, f"no {clause.value}") if clause.shared in _HAS else clause.phrase.split("|")
    form: Form = "has" if clause.shared in _HAS else "verb"
    return replace(clause, form=form, shared="", value="", text=choice(clause.column, *sides))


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
    its = "{@repeat?{@its}|the}" if row.is_record else "{@its}"

    def does(singular: str, plural: str) -> str:
        """The engine would name a person again, in sentence after sentence."""
        if row.is_person and not row.has_pronoun and not (lead or opens):
            return f"{{@repeat?{{@name}} {singular}|They {plural}}}"
        return f"{it} {singular}"

    has, have = ("shows", "") if row.is_record else ("had", "had") if row.is_past else ("has", "have")
    owned = [clause.text for clause in group if clause.form == "has"]
    if form == "verb":
        verbs = [said(clause) for clause in group if clause.form == "verb"]
        plurals = [_after_they(clause) for clause in group if clause.form == "verb"]
        if owned:
            verbs, plurals = [*verbs, f"{has} {listed(owned)}"], [*plurals, f"{have} {listed(owned)}"]
        return does(listed(verbs), listed(plurals))
    if form in ("has", "figure"):
        pair = (has, have) if form == "has" else ("recorded",) * 2 if row.is_past else ("records", "record")
        text = f"{does(*(also + verb for verb in pair))} {_listed_with_figures(group)}"
        is_led = _can_lead(group) and (form == "figure" or (also and group[0].column)) and not (lead or opens)
        return _led(group, row, its, text) if is_led else text
    if form == "answer":
        answers = [f'{clause.text} to "{clause.label}"' for clause in group]
        return f"{does(f'{also}answered', f'{also}answered')} {listed(answers)}"
    if form == "flag":
        verb = group[0].shared
        return f"{does(verb, data_file('words')['after_they'].get(verb, verb))} {_flags(group)}"
    if form == "id" and (len(group) > 2 or lead or opens):
        pairs = [f"{clause.label} {clause.text}" for clause in group]
        return f"{does(f'is {also}listed with', f'are {also}listed with')} {listed(pairs)}"
    if form == "attribute" and (lead or also or opens) and group[0].topic != "contact":
        return f"{does(also + has, also + have)} {listed([beside(clause, its) for clause in group])}"
    if form == "raw":
        if also:
            start = f"Beyond these, {its} record gives"
        elif lead or opens:
            start = f"{it} is listed with"
        elif row.is_record:
            start = "{@repeat?{@name} is listed with|The record also gives}"
        else:
            start = "{@its} record also gives"
        return f"{start} {_pairs(group)}"
    if form == "sentence":
        return f"{{@repeat?For {{@name}}, {group[0].text}|{_capital(group[0].text)}}}"
    text = _stated(group, row, its)
    return _led(group, row, its, text) if _can_lead(group) else text


def _impersonal(group: Group, row: Row, lead: str, opens: bool, also: str) -> str:
    """A row of figures is no "it"."""
    form, were = group[0].form, "were" if row.is_past else "are"
    texts = _listed_with_figures(group)

    def opened(text: str) -> str:
        word, _, rest = text.partition(" ")
        if lead or not word[0].isalpha():
            return text
        again = row.lead if "{@name}" in row.lead else "For {@name}, "
        return f"{{@repeat?{again}{word}|{_capital(word)}}} {rest}" if row.subject else _capital(text)

    if form == "has":
        is_one = re.match(r"an? |[a-z]", group[0].text) and not names_several(group[0].text)
        one = _be("", row.is_past)
        counted = Choice(group[0].column.name, (one,), (were,), "one") if group[0].column else were
        text = f"there {one if is_one else written((counted,))} {also}{texts}"
    elif form == "figure":
        text = f"{'the figures ' + were if group[1:] else 'the figure ' + _be('', row.is_past)} {texts}"
    elif form == "answer":
        text = listed([f'the answer to "{c.label}" {_be("", row.is_past)} {c.text}' for c in group])
    elif form == "raw":
        text = f"{'beyond these, ' * bool(also)}the record {'' if opens or also else 'also '}gives {_pairs(group)}"
    else:
        text = texts if form == "sentence" else _stated(group, row, "the")
    return lead + (_led(group, row, "the", text, opened) if _can_lead(group) else opened(text))


def _can_lead(group: Group) -> bool:
    first = group[0]
    if first.form == "attribute":
        return first.topic != "contact" and (len(group) > 2 or group[-1].form != first.form)
    return first.form in ("has", "figure") and bool(first.value)


def _led(group: Group, row: Row, its: str, otherwise: str, opened: Callable[[str], str] = str) -> str:
    """The first clause is stated, and the others follow it: "its yield is 7, with lodging at 5"."""
    first, is_past = group[0], row.was(group[0].topic)
    start = f"{its} {first.label} {_be(first.label, is_past)}"
    if first.form == "figure":
        stands = "stood" if is_past else "stand" if names_several(first.label) else "stands"
        start = f"{its} {first.label} {stands} at" if its != "the" else f"{first.label} {stands} at"
        start = start if first.is_nameable else f"{its} figure for {first.label} {_be('', is_past)}"
    text = opened(f"{start} {first.value or first.text}{_with(group[1:], its)}")
    return f"{{first: {text}|{opened(otherwise)}}}" if group[1:] else text


def _with(clauses: Group, its: str) -> str:
    return f"[, with {listed([beside(clause, its) for clause in clauses])}]" if clauses else ""


def beside(clause: Clause, its: str) -> str:
    """The clause as what follows "with"."""
    forms = {"figure": f"{clause.label} at {clause.value}", "attribute": f"{clause.text} as {its} {clause.label}"}
    return forms.get(clause.form, clause.text)


def _listed_with_figures(group: Group) -> str:
    own = [clause for clause in group if clause.form == group[0].form]
    return listed([clause.text for clause in own]) + _with([clause for clause in group if clause not in own], "")


def _stated(group: Group, row: Row, its: str) -> str:
    first = group[0]
    if first.form == "quote":
        return f"{its} {first.label} {'read' if names_several(first.label) else 'reads'}: {first.text}"
    if first.form == "id" and len(group) > 2:
        return f"{its} identifiers are {listed([f'{clause.label} {clause.text}' for clause in group])}"
    is_past = row.was(first.topic) and first.form != "id"
    return listed([f"{its} {c.label} {_be(c.label, is_past)} {c.text}" for c in group if c.form == first.form])


def _after_they(clause: Clause) -> str:
    def agreed(phrase: str) -> str:
        verb, space, rest = phrase.partition(" ")
        return data_file("words")["after_they"].get(verb, singular(verb)) + space + rest

    if clause.column and clause.column.kind == "flag":
        return choice(clause.column, *map(agreed, clause.phrase.split("|")))
    return agreed(clause.text)


def _pairs(group: Group) -> str:
    return listed([f"{clause.label} as {clause.text}" for clause in group])


def _flags(group: Group) -> str:
    """The yeses and then the noes: "vegan and organic, but not raw"."""
    flags = [(clause.column, clause) for clause in group if clause.column]
    denial = "no " if group[0].shared in _HAS else "not "
    yes = listed([choice(column, clause.text, "") for column, clause in flags])
    no = listed([choice(column, "", clause.value) for column, clause in flags], "or")
    return f"{{first: {yes}[, but {denial}{no}]|{denial}{no}}}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
