"""What a row is, and so how its description opens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from rowtell.planner.builtin import nouns, subjects
from rowtell.planner.builtin.cell_tests import cells_are
from rowtell.planner.builtin.headers import is_foreign, is_headed, is_understood, keys_of
from rowtell.planner.builtin.nouns import HAPPENINGS, UNKNOWN, class_of, header_noun
from rowtell.planner.builtin.subjects import Subject, is_bare_name, is_number_of, name_parts, sides_of
from rowtell.planner.builtin.times import When, is_over, when_of
from rowtell.planner.column import Column
from rowtell.planner.profile import Profile
from rowtell.planner.structure import settles
from rowtell.planner.vocabulary import word_list
from rowtell.plans.template import escape, reference

Shape = Literal["named", "numbered", "unnamed", "panel", "series", "fixture"]
"""Dune; order 1042; this flat; France in 2019; the figures of a day or a category; Leeds against York."""

_ENDS = "death, died, end, to, left office"
_PERSONAL_NAME = re.compile(r"(?:[A-Z]\. ?){1,2}[A-Z][a-z]|(?:Mr|Mrs|Ms|Miss|Dr)\.? ")


@dataclass(frozen=True)
class Row:
    shape: Shape = "named"
    noun: str = UNKNOWN
    subject: Subject = ()
    when: When | None = None
    opening: str | None = None
    lead: str = ""
    """How the first sentence starts, if not with the row's name."""
    is_person: bool = False
    has_pronoun: bool = False
    """Whether a column says that a person is "he" or "she"."""
    is_past: bool = False
    is_foreign: bool = False
    """Whether the headers are in another language."""
    is_planned: bool = False
    """Whether a status may say that what its dates are for never happened."""
    side: str = ""
    """The template of the one side of a fixture whose figures these are."""
    measure: tuple[str, ...] = ()
    """What the table's title says that its figures are of."""

    @cached_property
    def tags(self) -> frozenset[str]:
        """The words by which the data files speak of this row."""
        last = self.noun.split()[-1].lower() if self.noun.strip() else ""
        is_wide = last in word_list("wide", "nouns")
        marks = {"person": self.is_person, "dead": self.is_past and not self.lead, "wide": is_wide}
        marks |= {"planned": self.is_planned, "sided": bool(self.side)}
        return frozenset(filter(None, (self.shape, last, class_of(self.noun), *filter(marks.get, marks))))

    @property
    def is_record(self) -> bool:
        """Whether nothing is known to have what the row shows, so that the text speaks of the entry itself."""
        return self.noun == UNKNOWN and self.shape in ("unnamed", "numbered")

    def suits(self, entry: dict[str, Any]) -> bool:
        is_wanted = "of" not in entry or not self.tags.isdisjoint(entry["of"].split())
        return is_wanted and self.tags.isdisjoint(entry.get("not", "").split())

    def can_say(self, entry: dict[str, Any]) -> bool:
        """A row of figures does nothing, so it takes no verb that is not meant for it."""
        return self.shape != "series" or entry["say"].startswith(("has ", "its ")) or "series" in entry.get("of", "")

    def was(self, topic: str) -> bool:
        """Whether this topic is told in the past. A town is still where it was."""
        is_fixed = topic == "place" and not self.tags.isdisjoint({"region", "site", "organisation"})
        return self.is_past and topic != "contact" and not is_fixed

    def kind_of(self, column: Column) -> str:
        """A subject's kind tells the engine how to name the row."""
        if column not in self.subject or column.is_moment or (self.when and column in self.when.columns):
            return column.kind
        if _is_name(column) or name_parts(self.subject, self.noun):
            return "name" if column is self.subject[0] or column in name_parts(self.subject, self.noun) else "code"
        is_own = column is self.subject[0] and (self.noun != UNKNOWN or not class_of(header_noun(column) or ""))
        return "id" if is_own and (is_number_of(column) or self.noun in (header_noun(column), column.label)) else "code"


def row_of(profile: Profile, subject: Sequence[str] | None, noun: str | None) -> Row:
    """`subject` and `noun` are the user's, if given."""
    columns = [column for column in profile.columns if column.count]
    hints = [hint for hint in (nouns.titled_noun(profile), nouns.cued_noun(profile)) if hint]
    if class_of(hints[-1] if hints else "") == "person" and any(is_headed(c, "age") for c in columns):
        hints.sort(key=lambda hint: class_of(hint) not in ("person", *HAPPENINGS))  # "bank.csv" may hold its clients
    hint = noun or next(iter(hints), None)
    if subject is None:
        found = subjects.find_subject(columns, hint, when_of(columns, hint or ""))
    else:
        found = tuple(map(profile.column, subject))
    if not found:  # where a column names the scorer and is no subject, a row is no scorer
        hints = [hint for hint in hints if not any(c.label == hint and cells_are("words", c) for c in columns)]
    is_given = noun is not None or subject is not None
    noun = noun or _noun(found, hints, columns, when_of(columns, ""))
    row = _shaped(Row("named", noun, found, when_of(columns, noun), is_foreign=is_foreign(columns)), columns)
    is_tabulated = row.shape in ("panel", "series") or any(column.label.isdecimal() for column in columns)
    row = replace(row, measure=nouns.titled_measure(profile) if is_tabulated and not reading_of(columns) else ())
    row = replace(row, is_person=row.shape not in ("series", "fixture") and _is_person(row, columns))
    row = replace(row, is_planned=any(column.header.has("of_plans") for column in columns))
    if row.shape in ("named", "panel") and not is_given:
        row = _as_entry(row, columns, nouns.titled_event(profile))
    if row.when and row.shape == "named" and _holds_at_a_time(row, row.when, columns):
        row = replace(row, lead=f"{row.when.lead}{{@name}}")
    dates = [column for column in columns if cells_are("moment", column)]
    is_dead = row.is_person and any(is_headed(c, _ENDS) and c.blanks < 0.1 and is_over(c) for c in dates)
    is_over_now = row.when.is_past if row.when else bool(dates) and all(map(is_over, dates))
    return replace(row, is_past=is_dead or (is_over_now and (bool(row.lead) or class_of(row.noun) == "event")))


def _as_entry(row: Row, columns: Sequence[Column], event: str | None) -> Row:
    """Where a row may only concern the one that it names, it is "the entry for" them."""
    names = [column for column in row.subject if not (row.when and column in row.when.columns)]
    name = " ".join(reference(c.name) for c in names) if name_parts(names) else " and ".join(map(_labelled, names))
    if event and row.when and row.is_person and row.noun == UNKNOWN:
        return replace(row, shape="numbered", noun=event, opening=f"{name}'s {{@noun}}", lead="", is_person=False)
    labels = (c for c in columns if c.kind == "text" and c not in row.subject and not c.header.has("of_a_season"))
    when = row.when if row.when and (row.lead or _holds_at_a_time(row, row.when, columns)) else None
    is_dealing = not all(settles(names, label) and not (when and row.is_person) for label in labels)
    if _is_surely_named(row, names, columns) and not (is_dealing and (row.is_person or row.noun == UNKNOWN)):
        return row
    opening = f"the {{@noun}} for {name}" + (f"[ {when.phrase}]" if when else "")
    return replace(row, shape="numbered", noun=UNKNOWN, opening=opening, lead="", is_person=False)


def _is_surely_named(row: Row, names: Sequence[Column], columns: Sequence[Column]) -> bool:
    name = names[0]
    if name_parts(names, row.noun) or is_bare_name(name) or row.shape == "panel" or _are_places(name):
        return True
    earlier = [header_noun(c) or "" for c in columns[: columns.index(name)] if cells_are("words", c)]
    if header_noun(name) == row.noun:  # a district that follows its member is the member's
        return row.is_person or "person" not in map(class_of, earlier)
    return not earlier and (row.is_person or class_of(row.noun) not in (None, "other", "region"))


def _are_places(column: Column) -> bool:
    return column.share(lambda value: value.split()[-1].lower() in word_list("places")) > 0.5


def _holds_at_a_time(row: Row, when: When, columns: Sequence[Column]) -> bool:
    """A person's or a town's year is that of its figures. A film's is when it was made."""
    has_others = any(cells_are("moment", c) and c not in when.columns and not is_headed(c, "year") for c in columns)
    is_lasting = not row.tags.isdisjoint({"person", "region", "team", "club"})
    is_lasting &= when.preposition == "in" or not any(is_number_of(c) and c.is_unique for c in columns[:2])
    is_lasting |= "site" in row.tags and when.preposition != "in"
    is_lasting |= row.subject[0].uniqueness < 0.5 or (len(when.columns) == 2 and when.preposition == "in")
    return not has_others and (is_lasting or (row.noun == UNKNOWN and when.preposition != "in"))


def _is_name(column: Column) -> bool:
    """Whether its cells can stand alone as a name, which "B" in a column of branches cannot."""
    if column.header.head in ("name", "title", "names", "symbol", "ticker", "username", "hostname"):
        return not column.is_measure and column.share(lambda value: any(map(str.isalpha, value))) > 0.5
    repeats = column.share(lambda value: value.lower().startswith(column.header.head)) == 1
    return ((column.kind == "text" and column.length >= 2) or repeats) and not is_number_of(column)


def _noun(subject: Subject, hints: Sequence[str], columns: Sequence[Column], when: When | None) -> str:
    others = [column for column in subject if not column.is_moment and not (when and column in when.columns)]
    if sides_of(subject):
        return "match"
    if sum(column.header.is_question for column in columns) > 1 and not others:
        return "respondent"
    if not others:  # a row with a time for its subject, or with a count, sums up many
        is_dated = any(c.kind in ("date", "timestamp") for c in columns) or (when and when.preposition == "on")
        toll = "deaths" if is_dated else ""  # which one earthquake may have
        is_sum = subject or any(c.is_measure and c.header.has("tallies") and c.label != toll for c in columns)
        fitting = (h for h in hints if (h != "person" if is_dated else class_of(h) not in HAPPENINGS))
        return UNKNOWN if is_sum else next(fitting, UNKNOWN)
    first = max(others, key=lambda c: (is_bare_name(c) or bool(class_of(header_noun(c) or "")), c.uniqueness))
    leading = header_noun(others[0]) or ""
    if is_number_of(others[0]) and class_of(leading) == "deal" and others[0].uniqueness <= 0.95:
        return f"{leading} line"
    own = "" if name_parts(others) else header_noun(first)
    # Neither Ohio nor a race in "drivers.csv" is a driver.
    are_places = _are_places(first)
    if are_places or not (own or name_parts(others) or first.header.has("naming")):
        hints = [h for h in hints if h in first.header.lower_words or (are_places and class_of(h) == "region")]
    if not _is_name(first):
        is_row = class_of(own or "") or not is_number_of(first) or own in hints
        return (own if is_row else UNKNOWN) if own else next(iter(hints), UNKNOWN)
    numbered = (header_noun(column) or "" for column in columns[:3] if is_number_of(column) and column.is_unique)
    named = (noun for noun in (*filter(class_of, numbered), *hints) if class_of(noun) not in HAPPENINGS)
    return own or next(named, UNKNOWN)


def _shaped(row: Row, columns: Sequence[Column]) -> Row:
    when, subject = row.when, row.subject
    if sides := sides_of(subject):
        home, away = (reference(column.name) for column in sides[0])
        opening = f"the {{@noun}} between {home} and {away}"
        met = sides[1].format(home, away) + (f"[ {when.phrase}]" if when else "")
        lead = met.replace(" played ", " plays ") if when and not when.is_past else met
        return replace(row, shape="fixture", opening=opening, lead=lead, side=home * is_headed(sides[0][0], "team"))
    is_timed = bool(when) and set(when.columns if when else ()) <= set(subject)
    others = [column for column in subject if not (when and is_timed and column in when.columns)]
    if not subject:
        is_figure = len(columns) > 0 and len(columns[0].cells) == 1 and all(column.is_measure for column in columns)
        if is_figure or (when and row.noun == UNKNOWN):
            return replace(row, shape="series", lead=when.lead if when else "")
        return replace(row, shape="unnamed")
    if when and not others and row.noun == "respondent":
        return replace(row, shape="numbered", opening=f"the {{@noun}} {when.phrase}")
    if when and not others:
        return replace(row, shape="series", opening=when.text, lead=f"{when.preposition.capitalize()} {{@name}}, ")
    is_one = len(others) == 1 or bool(name_parts(others, row.noun))
    is_entity = class_of(row.noun) is not None or any(c.header.head in ("name", "title", "id") for c in others)
    is_long = (reading_of(columns) or [None])[0] in others
    if when and is_timed and is_one and is_entity and not is_long:
        name = " ".join(reference(column.name) for column in others)
        name = name if _is_name(others[0]) or len(others) > 1 else f"{{@noun}} {name}"
        lead = f"{when.lead}{{first: {name}|this {{@noun}}}}"
        return replace(row, shape="panel", opening=f"{name}[ {when.phrase}]", lead=lead)
    if row.noun.endswith(" line") and is_number_of(others[0]) and not others[0].is_unique:
        start = f"the line[ for {_labelled(others[1])}] in" if others[1:] else "a line of"
        return replace(row, shape="numbered", opening=f"{start} {_labelled(others[0])}")
    is_pair = is_entity and len(others) == 2 and not all(map(is_number_of, others)) and not _have_a_twin(others)
    is_category = row.noun == UNKNOWN and others[0].header.head in word_list("describing")
    if is_long or is_timed or is_category or not (is_one or is_pair):
        return _by_labels(row, others, when if is_timed else None, columns)
    if not is_one:
        main, other = sorted(others, key=lambda column: header_noun(column) != row.noun and not is_bare_name(column))
        name = reference(main.name) if _is_name(main) else f"{{@noun}} {reference(main.name)}"
        row = replace(row, shape="named" if _is_name(main) else "numbered", opening=f"{name}[ ({_labelled(other)})]")
        is_variant = is_bare_name(main) or "product" in row.tags or other.is_unique
        lead = f"[For {_labelled(other)}, ]{{first: {name}|this {{@noun}}}}"
        if not (is_variant or other.header.has("contests")):
            return _by_labels(row, others, None, columns)
        return row if is_variant else replace(row, shape="panel", lead=lead)
    return replace(row, shape="named" if row.kind_of(subject[0]) == "name" else "numbered")


def _by_labels(row: Row, labels: Sequence[Column], when: When | None, columns: Sequence[Column]) -> Row:
    """A row of figures for some labels: "For measles in Ohio in 1968, …"."""

    def name(labels: Sequence[Column]) -> str:
        places = [c for c in labels if class_of(header_noun(c) or "") == "region" and cells_are("words", c)]
        twins = _have_a_twin(labels)
        places = [column for column in places if column not in twins]
        things = [_labelled(column, column in twins) for column in labels if column not in places]
        text = f"{{and: {'|'.join(things)}}}" if things else ""
        where = f"{{comma: {'|'.join(map(_labelled, places))}}}" if places else ""
        return f"{text}[ in {where}]" if text and where else text or where

    at = f"[ {when.phrase}]" if when else ""
    row = replace(row, shape="series", noun=UNKNOWN, opening=name(labels) + at, lead="For {@name}, ")
    if not (reading := reading_of(columns)) or reading[0] not in labels:
        return row
    rest = [column for column in labels if column is not reading[0]]
    lead = f"[For {name(rest)}{at}, ]" if rest else when.lead if when else ""
    return replace(row, lead=lead)


def _have_a_twin(labels: Sequence[Column]) -> list[Column]:
    return [c for c in labels if any(subjects.are_twins(c, b) or subjects.are_twins(b, c) for b in labels)]


def _labelled(column: Column, has_twin: bool = False) -> str:
    """A cell that says what it is stands alone: "Ohio", but "size S"."""
    is_plain = cells_are("words", column) and column.share(lambda v: v.lower() in word_list("no_answers")) == 0
    is_clear = header_noun(column) or is_bare_name(column) or column.header.head in word_list("variables")
    if is_plain and (is_clear or column.length > 8) and not has_twin:
        return reference(column.name)
    if is_number_of(column) and (noun := header_noun(column)):
        return f"{escape(noun)} {reference(column.name)}"
    return f"{escape(column.label if is_understood(column) else column.header.text)} {reference(column.name)}"


def reading_of(columns: Sequence[Column]) -> tuple[Column, Column] | None:
    """A long table's two columns: what was measured, and its value."""
    variables = (c for c in columns if c.kind in ("text", "code") and keys_of(c)[-1] in word_list("variables"))
    values = (c for c in columns if c.label.lower() in word_list("readings"))
    return next(zip(variables, values, strict=False), None)


def _is_person(row: Row, columns: Sequence[Column]) -> bool:
    if class_of(row.noun) or row.shape != "named":
        return class_of(row.noun) == "person"
    name = row.subject[0]
    has_given_names = name.share(lambda value: value.split()[0].lower() in word_list("given_names")) >= 0.25
    is_styled = name.share(_PERSONAL_NAME.match) >= 0.5
    cues = (c for c in columns if not c.is_measure or c.label == "salary")  # a birth rate is none
    has_cues = is_bare_name(name) and any(column.header.has("of_people") for column in cues)
    is_other = any(column.header.has("of_animals") or column.header.has("tallies") for column in columns)
    is_parts = any(is_headed(column, "first/given/last/family name, forename, surname") for column in row.subject)
    is_full = has_given_names and name.share(lambda value: " " in value) > 0.8
    return is_parts or is_styled or is_full or (has_cues and not is_other)
