"""Find the noun for what a row is, and whether that is a person."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rowtell.english import PREPOSITIONS, is_past, is_plural, noun_phrase, singular
from rowtell.planner.column import Column
from rowtell.planner.lexicon import Lexicon
from rowtell.planner.model import Guess
from rowtell.planner.terms import stem, terms
from rowtell.planner.vocabulary import common_words, data_file, is_word, word_list
from rowtell.plans import Plan
from rowtell.plans.column import MOMENT_KINDS

Subject = tuple[Column, ...]

SUPPORTED_NOUN = 0.12
_SURE_NOUN = 0.6
_LEAST_CUES = 3
_GENERAL_NOUNS = ("product", "person")
_PERIOD_NOUNS = {"date": "day", "year": "year", "period": "period"}


def find_noun(
    caption: str | None, columns: Sequence[Column], subject: Subject, guesses: Sequence[Guess], lexicon: Lexicon
) -> str:
    """A wrong noun is false in every row, so a guess needs the model's confidence or the table's own words."""
    named, cued = noun_in_header(subject, lexicon), noun_by_cues(columns)
    if named in _PERIOD_NOUNS.values():
        is_settled = cued not in word_list("events")
    else:
        is_settled = bool(
            named and named not in word_list("vague_nouns") and not _is_only_a_number(subject, named, lexicon)
        )
    if cued and not is_settled and (cued in word_list("people") or not is_full_name(subject)):
        return cued
    is_people = is_full_name(subject) or (not named and any(map(_holds_people, subject)))
    for noun in _guessed_nouns(caption, columns, subject, guesses):
        agrees = not named or stem(named.split()[-1]) in map(stem, terms(noun)) or named in word_list("vague_nouns")
        if agrees and (not is_people or noun.split()[-1] in word_list("people")):
            return noun
    return named or _noun_in_caption(caption) or ("person" if is_people else Plan.noun)


def _guessed_nouns(
    caption: str | None, columns: Sequence[Column], subject: Subject, guesses: Sequence[Guess]
) -> Iterator[str]:
    """The model's nouns that it is sure of, or that the table's words bear out."""
    votes: Counter[str] = Counter()
    for guess in guesses:
        if re.fullmatch(r"[A-Za-z][A-Za-z -]{1,30}", guess.noun) and is_word(guess.noun.split()[-1]):
            votes[_in_singular(guess.noun)] += guess.probability  # type: ignore[assignment]
    # "house style" speaks of the row itself, where "context tokens" speaks of something that it has.
    about_rows = [column for column in columns if column in subject or column.header.head in word_list("of_the_row")]
    texts = [caption or "", *(column.header.name for column in about_rows)]
    supported = {stem(term) for text in texts for term in terms(text)}
    # A column headed by the noun, with few values or a time, says what rows belong to and not what they are.
    groupings = {
        stem(column.header.name.lower())
        for column in columns
        if (column not in subject and column.kind == "text" and column.uniqueness < 0.8)
        or (column.kind in MOMENT_KINDS and len(subject) > 1)
    }
    for noun, probability in votes.most_common():
        stems = [stem(term) for term in terms(noun)]
        is_likely = probability >= _SURE_NOUN or (probability >= SUPPORTED_NOUN and supported.issuperset(stems))
        is_likely &= len(noun) > 3 or noun in common_words()
        if is_likely and stems[-1] not in groupings and noun not in word_list("no_nouns"):
            yield noun


def _is_only_a_number(subject: Subject, named: str, lexicon: Lexicon) -> bool:
    """ "confirmation number" names a booking, and not a confirmation."""
    return subject[0].kind == "code" and named.split()[-1] not in lexicon.nouns


def _in_singular(noun: str) -> str:
    *start, last = noun.split()
    return " ".join([*start, singular(last)])


def is_person(noun: str, columns: Sequence[Column], subject: Subject) -> bool:
    if noun.split()[-1].lower() in word_list("people") or is_full_name(subject):
        return True
    has_name = any(column.kind == "text" and column.uniqueness > 0.8 for column in subject)
    is_vague = noun in word_list("vague_nouns")
    return (
        is_vague
        and has_name
        and (any(map(_holds_people, subject)) or any(column.header.has("of_people") for column in columns))
    )


def noun_in_header(subject: Subject, lexicon: Lexicon) -> str | None:
    """ "order" from "Order ID", "school" from "school"."""
    if is_full_name(subject):
        return None
    things = [column for column in subject if column.kind not in MOMENT_KINDS]
    if (
        not things
        and len(subject) == 1
        and subject[0].uniqueness == 1
        and set(subject[0].header.lower_words) <= word_list("time_of_row")
    ):
        head = subject[0].header.head
        return head if head in ("week", "month", "quarter", "season", "hour") else _PERIOD_NOUNS.get(subject[0].kind)
    if len(things) != 1:
        return None
    start = [word.group().lower() for word in noun_phrase(things[0].header.name.split("/")[0])]
    words = [word for word in start if word not in word_list("identifier") | word_list("name")]
    is_noun = 0 < len(words) <= 2 and all(map(is_word, words)) and words[-1] not in word_list("no_nouns")
    is_noun = is_noun and (words[-1] in lexicon.nouns or not words[-1].endswith(("ic", "al", "ous")))
    if not is_noun or words[-1] in ("type", "kind") or is_past(words[-1]) or words[-1] in PREPOSITIONS:
        return None
    is_a_key = len(words) < len(start) or (things[0].uniqueness == 1 and len(things[0].cells) > 4)
    is_a_key &= len(words[-1]) > 3 and words[-1] not in word_list("adjectives") | word_list("last_name")
    if not (is_a_key or singular(words[-1]) in lexicon.nouns):
        return None
    return _in_singular(" ".join(words))


def _noun_in_caption(caption: str | None) -> str | None:
    words = (caption or "").lower().split()
    return singular(words[-1]) if 0 < len(words) <= 2 and is_plural(words[-1]) and is_word(words[-1]) else None


def noun_by_cues(columns: Sequence[Column]) -> str | None:
    """The noun of a common kind of table that the headers point to."""
    if sum(column.header.is_question for column in columns) >= _LEAST_CUES:
        return "respondent"
    words = {singular(word) for column in columns for word in column.header.lower_words}
    # A column of a few countries says where rows are, and not what they are.
    groupings = {column.header.head for column in columns if column.kind == "text" and column.uniqueness < 0.8}
    scores: Counter[str] = Counter()
    for noun, cues in data_file("nouns")["cues"].items():
        telling, others = (words.intersection(part.split()) for part in cues.split("|"))
        if telling and noun not in groupings and len(telling | others) >= _LEAST_CUES:
            scores[noun] = 2 * len(telling) + len(others) - 2 * (noun in _GENERAL_NOUNS)
    (best, score), (_, second) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    return best if score > second else None


def _holds_people(column: Column) -> bool:
    names = [value.lower().replace(",", " ").split() for value in column.values[:40]]
    known = [name for name in names if 2 <= len(name) <= 3 and not word_list("given_names").isdisjoint(name[:2])]
    return (
        column.kind == "text"
        and len(known) > 1
        and len(known) >= 0.25 * len(names)
        and not any(is_word(name[-1]) and len(name) > 2 for name in known)
    )


def is_full_name(subject: Subject) -> bool:
    def is_part(column: Column, which: str) -> bool:
        words = set(column.header.lower_words)
        return column.header.has(which) and words <= word_list(which) | {"name"} | word_list("people")

    return len(subject) == 2 and is_part(subject[0], "first_name") and is_part(subject[1], "last_name")
