"""Find the columns that name a row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile

from rowtell.cells import is_number
from rowtell.english import names_a_measure
from rowtell.planner.column import Column
from rowtell.planner.lexicon import Lexicon
from rowtell.planner.model import Guess
from rowtell.planner.nouns import SUPPORTED_NOUN, Subject, is_full_name, noun_by_cues, noun_in_header
from rowtell.planner.terms import stem, terms
from rowtell.planner.vocabulary import is_word, word_list
from rowtell.plans.column import MOMENT_KINDS

_MODEL_WEIGHT, _HABIT_WEIGHT = 1.2, 1.2
_NO_SUBJECT_SCORE, _LEADING_KEY_FITNESS = 2.3, 1.7
_FEW_DISTINCT, _MOST_IN_A_PANEL = 0.3, 0.6
_FIRST_CODE_FITNESS = 1.1
_KEY_COLUMNS = 6


def find_subject(columns: Sequence[Column], guesses: Sequence[Guess], noun: str | None, lexicon: Lexicon) -> Subject:
    """Rules score each way of naming a row, and the model adds its vote."""
    votes: Counter[frozenset[str]] = Counter()
    voted: list[Subject] = []
    for guess in guesses:
        if guess.subject is not None:
            votes[frozenset(column.name for column in guess.subject)] += guess.probability  # type: ignore[assignment]
            voted.append(guess.subject)
    noun = noun or noun_by_cues(columns)
    nouns = [noun] if noun else [guess.noun for guess in guesses if guess.probability > SUPPORTED_NOUN]
    usable = [column for column in columns if column.kind != "index"]
    # A table whose first key is "order_id" is about orders, whatever else has a name in it.
    keys = [c for c in usable[:3] if c.header.head in word_list("identifier") and c.uniqueness == c.filled == 1]
    keys = keys or [c for c in usable[:1] if c.uniqueness == c.filled == 1 and len(c.cells) > 4]
    key_noun = noun_in_header(tuple(keys[:1]), lexicon)
    noun_stems = {stem(term) for text in (*nouns, key_noun or "") for term in terms(text)[-1:]}
    places = {column.name: place for place, column in enumerate(usable)}
    leading_key = _leading_key(usable)

    def score(subject: Subject) -> float:
        vote = _MODEL_WEIGHT * votes[frozenset(column.name for column in subject)]
        if not subject:
            return _NO_SUBJECT_SCORE + vote
        if not all(map(_can_name, subject)):
            return 0
        lateness = min(1.0, 0.15 * min(places[column.name] for column in subject))
        blanks = 1 - min(column.filled for column in subject)
        fitness = _LEADING_KEY_FITNESS if subject == leading_key else _fitness(subject, noun_stems)
        if len(subject) == 1 and subject[0].kind == "code" and subject[0].uniqueness == 1:
            fitness = max(fitness, _FIRST_CODE_FITNESS if places[subject[0].name] == 0 else 0.7)
        habit = _HABIT_WEIGHT * lexicon.subjects.get(subject[0].header.name.lower(), 0) if len(subject) == 1 else 0
        if len(subject) == 1 and _share_distinct(subject) < _FEW_DISTINCT:
            habit = 0
        return _distinctness(subject) + fitness + habit + vote - lateness - 2 * blanks

    options = [(), *((column,) for column in usable), *_compounds(usable), leading_key, *voted]
    return _with_its_time(max(options, key=score) or _leading_code(usable), usable)


def _leading_code(columns: Sequence[Column]) -> Subject:
    """A code that several rows share still says more than "this entry" does."""
    codes = [c for c in columns[:3] if c.kind == "code" and _can_name(c) and not c.header.has("address")]
    return tuple(c for c in codes if len(c.values) > 2 and c.uniqueness >= _FEW_DISTINCT)[:1]


def _with_its_time(subject: Subject, columns: Sequence[Column]) -> Subject:
    """Where one name has a row for each year, the year belongs to the subject."""
    if len(subject) != 1 or subject[0].kind in MOMENT_KINDS or _share_distinct(subject) > _MOST_IN_A_PANEL:
        return subject
    times = (c for c in columns if c.kind in MOMENT_KINDS and set(c.header.lower_words) <= word_list("time_of_row"))
    return next(((*subject, time) for time in times if _share_distinct((*subject, time)) == 1), subject)


def subject_kind(column: Column, subject: Subject, noun: str) -> str:
    """The kind that makes the column read well as a subject: a "name" stands bare, an "id" follows the noun."""
    if column.kind in MOMENT_KINDS:
        return column.kind
    words = [word for word in column.header.lower_words if word not in word_list("identifier") | word_list("name")]
    is_of_the_noun = {stem(word) for word in words} <= {stem(term) for term in terms(noun)} | word_list("vague_nouns")
    is_of_the_noun &= noun in words or {"row", "line", "record"}.isdisjoint(words)
    is_short = column.length < 3
    if column.kind == "text" and not (is_short and is_of_the_noun):
        others = [other for other in subject if other.kind not in MOMENT_KINDS]
        is_named = column.header.has("name") or is_of_the_noun or is_full_name(subject) or _is_model_name(subject)
        return "name" if is_named or others == [column] else "text"
    return "id" if is_of_the_noun else "name" if column.header.has("name") else column.kind


def _can_name(column: Column) -> bool:
    if column.kind in ("flag", "amount", "index") or column.filled < 0.7 or column.length > 90:
        return False
    if column.is_answer or (len(column.values) == 1 and len(column.cells) > 3):
        return False
    if column.kind == "text" and 2 * sum(map(is_number, column.values[:20])) >= len(column.values[:20]):
        return column.header.has("name")
    header = column.header
    is_amount = header.unit or names_a_measure(header.name) or header.head in word_list("no_nouns")
    return column.kind != "number" or (column.is_whole and not is_amount)


def _share_distinct(subject: Subject) -> float:
    keys = list(zip(*(column.cells for column in subject), strict=True))
    return len(set(keys)) / len(keys)


def _distinctness(subject: Subject) -> float:
    share = _share_distinct(subject)
    # A few rows differ by chance, so they prove less.
    return 2.0 if share >= 0.9 and len(subject[0].cells) > 4 else 1.5 if share >= 0.9 else 3 * share - 1.5


def _fitness(subject: Subject, noun_stems: set[str]) -> float:
    if is_full_name(subject):
        return 3.2
    if is_fixture(subject):
        return 3.0
    if _is_date_and_time(subject):
        return 1.1
    if len(subject) == 2 and _is_repeated_id(subject[0]):
        is_occasion = subject[1].kind in (*MOMENT_KINDS, "code") or subject[1].header.head in word_list("occasions")
        return 1.3 if is_occasion else 0.5
    if len(subject) > 1:
        is_redundant = any(_distinctness(part) >= 1.5 for part in combinations(subject, len(subject) - 1))
        has_time = any(column.kind in MOMENT_KINDS and column.header.has("time_of_row") for column in subject)
        has_time &= not any(column.header.head in ("type", "kind") or 0 < column.length < 2 for column in subject)
        has_time &= all(column.kind in MOMENT_KINDS or column.uniqueness <= _MOST_IN_A_PANEL for column in subject)
        return -0.5 if is_redundant and not _is_model_name(subject) else 1.0 if has_time else 0.4
    (column,) = subject
    header = column.header
    words = takewhile("/".__ne__, header.lower_words)
    rest = [word for word in words if word not in word_list("identifier") | word_list("name")]
    is_of_the_noun = bool(rest) and stem(rest[-1]) in noun_stems
    if column.kind in MOMENT_KINDS:
        return 1.0 if set(rest) <= word_list("time_of_row") or is_of_the_noun else 0.3
    if column.kind == "text" and not column.is_contact:
        is_ascii = sum(value.isascii() for value in column.values) >= 0.6 * len(column.values)
        is_abbreviated = column.length < 3.5 or (column.length < 5 and all(map(str.isupper, column.values)))
        oddness = 0.5 * (not is_ascii) + 1.2 * is_abbreviated + 1.2 * column.is_prose + 0.2 * max(0, len(rest) - 1)
        is_kind = header.head in word_list("category") and not is_of_the_noun
        if header.has("name"):
            is_everyday = is_of_the_noun or not rest or rest[-1] in word_list("everyday")
            return (2.6 if is_everyday else 1.3) - oddness
        is_a_thing = len(rest) == 1 and column.uniqueness == 1 and column.length > 4 and is_word(rest[0])
        return (2.4 if is_of_the_noun else 0.2 if is_kind else 1.2 if is_a_thing else 0.8) - oddness
    if header.has("identifier") or header.head in word_list("code"):
        return 1.5 if is_of_the_noun else 1.1 if not rest else 0.8
    return 1.2 if is_of_the_noun else 0.4 if column.kind == "code" else -2.0


def _compounds(columns: Sequence[Column]) -> Iterator[Subject]:
    names = [column for column in columns if column.kind == "text"]
    firsts = [column for column in names if column.header.has("first_name")]
    lasts = [column for column in names if column.header.has("last_name")]
    yield from ((first, last) for first in firsts[:2] for last in lasts[:2] if is_full_name((first, last)))
    yield from filter(is_fixture, combinations(names[:_KEY_COLUMNS], 2))
    keys = list(filter(_may_be_key, columns[:_KEY_COLUMNS]))
    yield from (pair for pair in combinations(keys, 2) if _is_date_and_time(pair))
    lines = [column for column in columns[:3] if column.kind == "code" and column.header.name.startswith("line")]
    for repeated in filter(_is_repeated_id, columns[:3]):
        yield from ((repeated, key) for key in (*keys, *lines) if key is not repeated)
    yield from (pair for pair in combinations(keys, 2) if (pair[0].kind == "text") != (pair[1].kind == "text"))


def _leading_key(columns: Sequence[Column]) -> Subject:
    """Where two or three labels lead a row of numbers, they are its key together."""
    leading = tuple(takewhile(_may_be_key, columns))
    following = columns[len(leading) : len(leading) + 3]
    is_key = 2 <= len(leading) <= 3 and following and all(column.kind in ("number", "amount") for column in following)
    return leading if is_key and _share_distinct(leading[:-1]) < _share_distinct(leading) else ()


def _may_be_key(column: Column) -> bool:
    return column.kind in ("text", *MOMENT_KINDS) and len(column.values) > 1 and not column.is_prose


def is_fixture(subject: Subject) -> bool:
    sides = [column.header.name.lower().removesuffix(" team") for column in subject if column.kind == "text"]
    return len(subject) == 2 and sides in (["home", "away"], ["white", "black"], ["team 1", "team 2"])


def _is_date_and_time(subject: Subject) -> bool:
    return [(column.kind, column.header.name) for column in subject] == [("date", "date"), ("time", "time")]


def _is_repeated_id(column: Column) -> bool:
    """As a patient's is, in a table of visits."""
    return (
        column.kind == "code"
        and (column.header.has("identifier") or column.length > 4)
        and len(column.values) > 1
        and column.uniqueness < 0.8
    )


def _is_model_name(subject: Subject) -> bool:
    heads = [column.header.head for column in subject]
    return heads in (["make", "model"], ["brand", "model"], ["manufacturer", "model"], ["genus", "species"])
