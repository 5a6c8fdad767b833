"""Word one column, claiming no more than its header says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rowtell.cells import CURRENCY_SIGNS, MONTHS, moment_kind
from rowtell.english import MOMENT_PREPOSITIONS, PREPOSITIONS, article, is_plural, names_a_measure, singular
from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.flags import choice, yes_and_no
from rowtell.planner.builtin.headers import is_known, is_noun, is_noun_phrase, is_participle, is_understood, own_words
from rowtell.planner.builtin.roles import Role
from rowtell.planner.builtin.rows import Row
from rowtell.planner.builtin.subjects import is_bare_name, is_number_of
from rowtell.planner.builtin.times import in_the_past, is_over
from rowtell.planner.column import Column
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import data_file, unit_spellings, word_class, word_list
from rowtell.plans.template import escape, reference

Form = Literal["verb", "has", "figure", "attribute", "flag", "answer", "quote", "id", "raw", "sentence"]

_LONG_HEADER = 7
_MOST_ZEROS = 0.3


@dataclass(frozen=True)
class Clause:
    """Something to say of a row, in a form that says what it can share a sentence with.

    verb "costs {Price}"; has "{Gears} gears"; figure "{Coal} for coal"; the others are a cell with a label.
    """

    form: Form
    text: str
    label: str = ""
    topic: str = "details"
    shared: str = ""
    """Words before the text, which are said once for all the clauses that have them."""
    value: str = ""
    """What follows "the label is", if a measure can be said so. For a flag, the words of its no."""
    phrase: str = ""
    """The same as a phrase, if it is of one column."""
    column: Column | None = None
    is_nameable: bool = False
    """Whether a figure's label can be a subject: "coal stood at 7"."""


def clause_of(column: Column, cell: str, role: Role | None, row: Row) -> Clause:
    """`cell` is the column's slot, with its unit."""
    words = own_words(column.header.words, row.noun)
    if row.measure and column.is_measure and words in (["value"], ["total"], ["count"]):
        words = [*words[: words == ["total"]], *row.measure]
    words = words[1:] if words[0] in ("year", "FY") and words[1:] and _is_period(words[-1]) else words
    label = escape(joined(words))
    if _may_be_unset(column) or (column.is_measure and is_bare_name(column)):
        clause = replace(raw(column), value="")
    elif column.is_fraction and "percentage" in words and not column.header.has("of_fractions"):  # perhaps of 1
        clause = raw(column, is_kept=True)
    elif role and "say" in role.entry and row.can_say(role.entry):
        clause = spoken(filled(role.entry["say"], column, cell, role))
        if row.shape == "series" and clause.text.startswith("has "):
            clause = Clause("has", clause.text[4:])
        if row.was(role.topic) and clause.form == "verb" and not column.is_moment:
            clause = replace(clause, text=in_the_past(clause.text))
    elif column.header.is_question:
        clause = Clause("answer", cell, escape(column.header.text))
    elif _is_period(label) and column.is_measure:
        shared = _amount_of(escape(" ".join(row.measure)), row.measure[-1]) if row.measure else "a figure of "
        clause = Clause("has", f"{cell} in {label}", label, shared=shared)
    elif column.header.names_a_code and column.kind in ("code", "text") and not column.is_contact:
        clause = Clause("id", cell, escape(column.label))
    elif not role and (row.is_foreign or not is_understood(column)):
        clause = raw(column, row.is_foreign)
    elif column.kind == "flag":
        if flag := _flag(column, words, row):
            return flag
        clause = replace(raw(column), label=_mentioned(column.header.words))
    elif column.is_measure:
        clause = _measure(column, words, cell)
    else:
        clause = _other(column, words, cell, row)
    clause = replace(clause, column=column, label=clause.label or label, topic=role.topic if role else clause.topic)
    return replace(clause, phrase=as_phrase(_whole(clause, row), column))


def _may_be_unset(column: Column) -> bool:
    """A weight or a price that is often 0 has 0 for "not set"."""
    head = column.header.head
    is_never_zero = head in word_list("never_zero") or (column.unit in ("g", "kg") and word_class(head) != "stuff")
    return is_never_zero and column.zeros > _MOST_ZEROS


def raw(column: Column, is_kept: bool = False) -> Clause:
    """A header is kept as written, but for the joints of one that is mostly English."""
    text, words, cell = column.header.text, column.header.words, reference(column.name)
    known = 0 if is_kept or column.unit or " " in text else sum(map(is_known, words)) / len(words)
    is_readable = (known >= 0.5 and re.search("[_.]", text)) or (known == 1 and re.search("[a-z][A-Z]", text))
    label = joined(words) if is_readable and words[0] not in PREPOSITIONS else text
    return Clause("raw", cell, escape(label), value=cell * (column.kind == "number"), column=column)


def _amount_of(name: str, head: str) -> str:
    return f"{name} of " if is_plural(head) or head in word_list("uncounted") else f"{article(name)} {name} of "


def _mentioned(words: Sequence[str]) -> str:
    """Words that would be read as part of the sentence are quoted: "goals for", "height 90"."""
    is_loose = not PREPOSITIONS.isdisjoint((words[0], words[-1])) or not words[-1][0].isalpha()
    is_loose |= len(words) > 2 and not is_noun_phrase(words)
    return escape(f'"{joined(list(words))}"' if is_loose and words[-1] != ")" else joined(list(words)))


def slot(column: Column) -> str:
    cell, unit = reference(column.name), escape(column.unit or "")
    if unit[:1] and unit[0] in CURRENCY_SIGNS and unit[1:2] in ("", " "):
        return unit[0] + cell + unit[1:]
    return cell + (unit if unit in ("", "%") else f" {unit}")


def filled(wording: str, column: Column, cell: str, role: Role) -> str:
    """A role's wording, for this column."""
    key = role.key.split() or [""]
    parts = {"on": MOMENT_PREPOSITIONS.get(column.kind, "on"), "*": role.star, "first": key[0], "last": key[-1]}
    text = re.sub("<(.+?)>", lambda found: escape(parts.get(found[1], role.key)), wording)
    text = re.sub(r"\ba (?=[aeiou]\w)", lambda found: f"{article(text[found.end() :])} ", text).replace("{}", cell)
    return in_the_past(text) if column.is_moment and "<on>" in wording and is_over(column) else text


def spoken(text: str, topic: str = "details") -> Clause:
    """The clause that a wording in a data file stands for."""
    if found := re.fullmatch(r"its (.+?) is (.+)", text):
        return Clause("attribute", found[2], found[1], topic)
    if text.startswith("the "):
        return Clause("sentence", text, topic=topic)
    if text.startswith("has ") and not re.match(r"has (?:been|check|.* date of)\b", text):
        return Clause("has", text[4:], topic=topic)
    return Clause("verb", text, topic=topic)


def as_phrase(text: str, column: Column) -> str:
    return text.replace(reference(column.name), "{}")


def _whole(clause: Clause, row: Row) -> str:
    """The clause as what follows a subject."""
    label, text = clause.label, clause.shared + clause.text
    is_titled = clause.column is not None and word_class(clause.column.header.head) == "person"
    forms = {
        "verb": text,
        "has": f"has {text}",
        "figure": f"has a value of {text}",
        "attribute": f"has {text} as {{@its}} {label}" if is_titled else f"has the {label} {text}",
        "answer": f'answered {text} to "{label}"',
        "quote": f'has the {label} "{text}"',
        "id": f"has the {label} {text}",
    }
    is_stated = clause.form == "attribute" and clause.column is not None and clause.column.is_measure
    text = clause.value if clause.form == "sentence" else text
    whole = forms[clause.form] if clause.form in forms and not is_stated else f"has {label} recorded as {text}"
    return in_the_past(whole) if row.is_past and clause.form in ("has", "figure") else whole


def _is_period(label: str) -> bool:
    is_month = any(label.lower() in (month.lower(), month[:3].lower()) for month in MONTHS)
    return is_month or bool(re.fullmatch(r"(?:1[89]|20)\d\d|Q[1-4]", label)) or moment_kind(label) == "period"


def _measure(column: Column, words: list[str], cell: str) -> Clause:
    is_share = column.unit == "%" and column.header.written[1:2] == ("of",)
    base, tail = _without_tail(words)
    if is_share or (len(base) > _LONG_HEADER and "per" not in words):  # a description already
        if column.unit == "%" and (found := re.fullmatch(r"(.+?) (?:who|that|which) (\w.+)", joined(words))):
            whole, does, label = map(escape, (*found.groups(), f"percentage of {found[0]}"))
            return Clause("sentence", f"{cell} {does}", label, shared=f"of {whole}, ", value=cell)
        return Clause("attribute", cell, escape("share of " * is_share + joined(words)))
    name, label = escape(joined(base)), escape(joined(words))
    heads = (w for w in reversed(_before_preposition(base)) if w[0].isalpha() and not is_participle(w))
    head = next((word for word in heads if is_noun(word) or not word.endswith("ly")), "")
    is_plain = (all(map(is_known, base)) or base[:2] == ["number", "of"]) and base[-1][0].isalpha()
    # Only 0 and 1 may be a yes and a no, and a bare "hours" is nothing that a row has.
    is_coded = set(column.values) == {"0", "1"} and column.count > 9 and base[0] != "number"
    is_coded &= not (is_plural(head) and singular(head) in word_list("counted"))
    figure = Clause("figure", f"{cell} for {_mentioned(words)}", _mentioned(words), value=cell)
    if is_coded or (label in word_list("spans") and not column.unit):
        return figure
    if is_plain and not column.unit and column.kind == "number" and (counted := _counted(column, base, head)):
        return Clause("has", f"{cell} {escape(counted)}{tail}", label)
    if base[0] in ("share", "proportion", "fraction") and base[1:] and base[1] not in word_list("money") | {"count"}:
        part = base[2:] if base[1] == "of" else base[1:]
        return Clause("has", f"{cell} for {_mentioned(part or base)}{tail}", label, shared=f"a {base[0]} of ")
    if not is_noun_phrase(base) or not base[-1][0].isalpha():
        return figure
    is_quantity = (_is_quantity(head) or head in word_list("has_of")) and base[-2:-1] != ["and"]
    if column.unit and is_plain and word_class(head) == "stuff" and not is_quantity:
        return Clause("has", f"{cell} {'' if column.unit == '%' else 'of '}{name}{tail}", label)
    if head == "population" == base[-1] and not column.is_count and not column.unit:  # in thousands, perhaps
        name += " figure"
    dimension = data_file("units")["dimensions"].get(column.unit or "")
    if dimension and head == base[-1] and (head == "total" or not (is_quantity or is_plural(head))):
        name, head = f"{name} {dimension}", dimension
    elif not is_quantity and column.unit in (None, "%"):
        is_nameable = word_class(head) in ("stuff", "idea") and not tail and not column.is_count
        return Clause("figure", f"{cell} for {label}", label, value=cell, is_nameable=is_nameable)
    return Clause("has", cell + tail, name, shared=_amount_of(name, head), value=cell + tail)


def _is_quantity(head: str) -> bool:
    if (word_class(head) in ("adjective", "stuff") and head.endswith("ity")) or head in word_list("countable"):
        return False
    is_listed = head in word_list("uncounted") or head in word_list("money_sums")
    return is_listed or names_a_measure(head) or word_class(head) == "measure"


def _without_tail(words: list[str]) -> tuple[list[str], str]:
    """What is measured, and the words that follow its number: "price per night", "sales 2023"."""
    if "(" in words[1:] and words[-1] == ")":
        base, tail = _without_tail(words[: (at := words.index("(", 1))])
        return base, f"{tail} {escape(joined(words[at:]))}"
    if words[1:] and re.fullmatch(r"\d+-\d+", words[-1]) and is_plural(words[-2]):
        return words[:-1], f" ({words[-1]})"
    if "per" in words[1:-1] and "(" not in words and "capita" not in words[:-1]:
        at = words.index("per", 1)
        return words[:at], f" {escape(joined(words[at:]))}"
    for base, period in ((words[:-1], words[-1]), (words[1:], words[0])):
        if base and _is_period(period):
            return (base[:-1] if base[1:] and base[-1] in ("in", "for") else base), f" in {escape(period)}"
    return words, ""


def _before_preposition(words: Sequence[str]) -> Sequence[str]:
    return words[: next((at for at, word in enumerate(words) if at and (word in PREPOSITIONS or word in "(,/")), None)]


def _counted(column: Column, words: list[str], head: str) -> str | None:
    """What the column counts, if its header says that it does."""
    if "%" in words:
        return None
    if found := re.fullmatch(r"(total )?(?:number |count )?of (.+)", joined(words)):
        return found[2] + " in total" * bool(found[1])
    before = words[: words.index(head) if head else 0]
    may_be_percent = len(before) > 1 and "per" not in column.header.words and 20 < max([0, *column.numbers]) <= 100
    if may_be_percent or any(word[0].isdigit() or word in word_list("spans") for word in before):
        return None
    if len(words) == 1 and words[0] in word_list("counted_states") and column.is_count:
        return words[0]
    if "per" in column.header.words and words[1:] and words[-1] in ("km", "miles", "hours"):
        return joined(words)
    if words[0] in word_list("qualifiers") - {"total"} or not is_noun(head) or words[-1] in PREPOSITIONS:
        return None
    if words[-1] in ("count", "quantity") and len(words) > 1 and is_plural(words[-2]):
        return joined(words[:-1])
    if words[-1] == "count" and words[1:] and column.is_count and words[-2] in word_list("counted"):
        return f"{joined(words[:-1])}s"
    is_mass = word_class(head) == "stuff" or head in word_list("sums") or names_a_measure(head)
    is_countable = (column.is_count or "per" in column.header.words) and (head in word_list("countable") or not is_mass)
    if not (is_plural(head) and (is_countable or head in unit_spellings()) and head in words[-3:] + words[:2]):
        return None
    return f"{joined(words[1:])} in total" if words[0] == "total" else joined(words)


def _other(column: Column, words: list[str], cell: str, row: Row) -> Clause:
    """Text, codes and dates."""
    told = [word for word in words if word.lower() not in word_list("time_words")]
    is_done = bool(told) and is_participle(told[-1]) and told[:-1] in ([], ["first"], ["last"], ["originally"])
    is_done = is_done and told[-1] not in word_list("prospective") and row.shape != "series"
    if cells_are("moment", column) and is_done and is_over(column):
        verb = escape(joined(told)) if told[-1] in data_file("words")["done"] else f"was {escape(joined(told))}"
        return Clause("verb", f"{verb} {MOMENT_PREPOSITIONS[column.kind]} {cell}", topic="history")
    is_done_by = words[-1] in PREPOSITIONS and words[:-2] in ([], ["last"]) and is_participle(words[-2:][0])
    if is_done_by and row.shape != "series":
        verb = "is" if words[-2] in word_list("standing") else "was"
        return Clause("verb", f"{verb} {escape(joined(words))} {cell}", topic="people")
    head = column.header.head
    is_answer = column.share(lambda value: value.lower() in word_list("answers")) > 0.5 or "-" in column.values
    if is_answer or not (is_noun_phrase(words) or words[-1] == "date" != words[0]) or words[0] in ("is", "has"):
        return raw(column)
    if column.is_prose:
        return Clause("quote", cell)
    if column.is_contact:
        return Clause("attribute", cell, topic="contact")
    if is_number_of(column) and len(words) > 1:
        return Clause("id", cell, escape(column.label))
    if words[1:] and words[-1] == "name" and _needs_no_name(words[-2]):
        words = words[:-1]
    label = escape(joined(words))
    start = f"{article(label)} {label}"
    is_amount = _is_quantity(head) and column.kind == "text" and column.share(lambda v: re.search(r"\d", v)) > 0.8
    if words[-1] == head == "date" and row.shape != "series":
        return Clause("verb", f"has {start} of {cell}", label, "history")
    if words[-1] == head and (is_amount or head in word_list("has_of")) and not is_plural(head):
        return Clause("has", f"{start} of {cell}", label, value=cell)
    return Clause("attribute", cell, label, "history" if column.is_moment else "details")


def _needs_no_name(word: str) -> bool:
    """A manager's name is the manager, but a "bill name" may be that of whoever is billed."""
    return word_class(word) in ("person", "group", "place") or word in word_list("named")


def _flag(column: Column, words: list[str], row: Row) -> Clause | None:
    words = [word for word in words if word.lower() not in ("flag", "indicator")] or words
    words = re.sub(r"(?i) (?:or not|\( (?:y|yes|1) / (?:n|no|0) \))$", "", " ".join(words)).split()
    sides = yes_and_no(words, row) if row.shape != "series" else None
    if sides is None:
        return None
    yes, no = (escape(in_the_past(side) if row.is_past else side) for side in sides)
    if found := re.fullmatch(r"(is|was) not (.+)|(has|had) no (.+)", no):
        verb, denied = filter(None, found.groups())
        return Clause("flag", yes[len(verb) + 1 :], shared=verb, value=denied, phrase=f"{yes}|{no}", column=column)
    return Clause("verb", choice(column, yes, no), phrase=f"{yes}|{no}", column=column)
