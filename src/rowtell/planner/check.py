"""Does a phrase say what its header says, and nothing more? A stiff true phrase beats a fluent doubtful one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from rowtell.english import PREPOSITIONS, is_past, is_plural, names_several, noun_phrase
from rowtell.planner.column import Column
from rowtell.planner.lexicon import Lexicon, family, flag_verb
from rowtell.planner.terms import Difference, abbreviates, difference, is_content, is_short, is_unit, stem, terms
from rowtell.planner.vocabulary import common_words, is_word, word_list
from rowtell.plans.column import MOMENT_KINDS
from rowtell.plans.template import phrase_fault, references

_ADJECTIVE = re.compile(r"(?:ed|ing|[ai]ble|ive|al|ful|ent|ant|ic|ous|less|proof|free|friendly|ary|ory|an|ate|en)$")
_ORDERING = ("per", "/", "to", "by", "than", "over", "under", "versus")


class Verdict(IntEnum):
    SOUND = 0
    DOUBTFUL = 1
    """It makes one small guess, which the corpus has neither shown nor ruled out."""
    REJECTED = 2


Finding = tuple[Verdict, str]


@dataclass(frozen=True)
class Check:
    lexicon: Lexicon
    noun: str

    def verdict(self, column: Column, phrase: str) -> Verdict:
        verdicts = [verdict for verdict, _ in self.findings(column, phrase)]
        return Verdict.REJECTED if len(verdicts) > 1 else max(verdicts, default=Verdict.SOUND)

    def findings(self, column: Column, phrase: str) -> Iterator[Finding]:
        if phrase_fault(phrase) or references(phrase) or "⁇" in phrase or phrase.count('"') % 2:
            yield Verdict.REJECTED, "is malformed"
            return
        side, *negative = re.split(r"(?<!\\)\|", phrase)
        found = difference(column, side)
        if not found.phrase or bool(negative) != (column.kind == "flag"):
            yield Verdict.REJECTED, "does not suit the column's kind"
            return
        if found.phrase[0] not in self.lexicon.verbs and not re.fullmatch("[a-z]+(?:s|ed)", side.split()[0]):
            yield Verdict.REJECTED, "does not start with a verb"
        yield from self._word_findings(column, found)
        yield from _order_findings(found)
        if "A" in column.header.words[1:] and not re.search(r"\bA\b", side):  # a label or amperes, and no article
            yield Verdict.REJECTED, "drops A"
        if negative:
            yield from self._flag_findings(column, found, terms(negative[0]))
        else:
            yield from self._slot_findings(column, found, side)

    @property
    def _is_person(self) -> bool:
        return self.noun.split()[-1].lower() in word_list("people")

    @property
    def _is_living(self) -> bool:
        return self._is_person or self.noun.split()[-1].lower() in word_list("animals")

    def _word_findings(self, column: Column, found: Difference) -> Iterator[Finding]:
        noun = {stem(term) for term in terms(self.noun)}
        kind = family(column)
        added = [term for term in found.added if term not in word_list("light") and stem(term) not in noun]
        stand_ins: set[str] = set()
        unexplained = []
        for term in found.missing:
            known = set(self.lexicon.stands_for.get(f"{kind} {stem(term)}", ()))
            is_out_of_field = is_short(term) and self.noun.split()[-1] not in self.lexicon.short_in.get(term, ())
            if term == "/" or (is_out_of_field and len(found.header) == 1):
                known = set()
            replacements = known.intersection(map(stem, found.added))
            if _is_fixed(term, column):
                replacements = {stem(word) for word in abbreviates(term, added)} & known
            stand_ins |= replacements
            is_dropped = not _is_fixed(term, column) and (
                (found.signature in known and is_word(term)) or stem(term) in noun
            )
            if term in ("sex", "gender", "age") and not self._is_living and not column.header.unit:
                replacements, is_dropped = set(), False  # a sale is not male, though its customer may be
            if not (replacements or is_dropped or _may_drop(term, column, found)):
                unexplained.append(term)
        licensed = {word for term in found.header for word in self.lexicon.licenses.get(f"{kind} {stem(term)}", ())}
        guessed = [
            term
            for term in added
            if not self._may_add(term, column, found)
            and not (stem(term) in stand_ins and not _is_guessed(term, found))
            and not (stem(term) in licensed and not _is_fixed(term, column) and not is_unit(term))
        ]
        for term in unexplained:
            words = abbreviates(term, guessed) if not is_word(term) and len(term) > 2 and term.isalpha() else []
            guessed = [word for word in guessed if word not in words]
            is_fair = words and all(is_word(word) and not is_unit(word) for word in words)
            yield (Verdict.DOUBTFUL, f"spells out {term}") if is_fair else (Verdict.REJECTED, f"drops {term}")
        for term in guessed:
            is_harmless = term in common_words() or term in PREPOSITIONS
            is_repeat = stem(term) in map(stem, found.header)
            is_fair = is_harmless and not (is_unit(term) or _is_fixed(term, column) or is_repeat)
            yield Verdict.DOUBTFUL if is_fair else Verdict.REJECTED, f"adds {term}"

    def _may_add(self, term: str, column: Column, found: Difference) -> bool:
        if term == "answered":
            return column.header.is_question
        if (term == "place" and "took" in found.phrase) or (term == "date" and column.kind == "date"):
            return True
        if term in ("rate", "share", "percentage") and column.header.unit == "%":
            return True
        if "/" in found.missing and term == "per":  # "pay/hour" is a rate, but "debt/equity" is a ratio
            after = found.header[found.header.index("/") + 1 :][:1]
            is_divisor = any(word in self.lexicon.divisors or word[0].isdigit() or is_unit(word) for word in after)
            is_divisor |= found.header[0] in ("cost", "price", "rent", "fee") and not any(map(is_plural, after))
            return is_divisor and not _is_ratio(found)
        if "/" in found.missing and term in ("ratio", "or"):
            return _is_ratio(found) if term == "ratio" else column.kind != "number"
        if term in ("years", "old") and found.header in (["age"], ["age", "years"]):
            return self._is_person or "years" in found.header
        is_band = any(header_term[0].isdigit() for header_term in found.header)
        return (is_band and term in ("over", "more", "above") and "plus" in found.missing) or (
            term in ("%", "percentage")
            and column.kind == "amount"
            and bool(re.search("%|pct|perc", column.header.text, re.I))
        )

    def _slot_findings(self, column: Column, found: Difference, side: str) -> Iterator[Finding]:
        before, after = side.split("{}", 1)
        unit = column.header.unit
        if before[-1:].isalnum() or (after[:1].isalnum() and not unit):
            yield Verdict.REJECTED, "runs into its cell"
        if column.kind == "number" and _is_label_frame(before, after) and not column.could_be_label:
            yield Verdict.REJECTED, "takes an amount for a label"
        if column.header.lower_words[:1] in (("is",), ("has",)) and not after:
            yield Verdict.REJECTED, "takes a question for a name"
        near = {stem(term) for term in (*terms(before)[-1:], *terms(after))}
        if unit and not near.issuperset(stem(term) for term in terms(unit) if is_content(term) and term != "/"):
            yield Verdict.REJECTED, "parts the unit from its number"
        has_sign = after.startswith(("%", " percent")) or before.endswith(tuple("$£€"))
        if has_sign and (column.kind != "number" or (after.startswith(("%", " percent")) and column.is_fraction)):
            yield Verdict.REJECTED, "adds a sign that the cells may not bear"
        following = [word.group() for word in noun_phrase(after)] if after.startswith(" ") else []
        if not following or following[0] in PREPOSITIONS | {"and"} or re.search(r"\b(?:an?|the) $", before) or unit:
            return
        if column.kind == "amount" and any(map(is_unit, terms(following[0]))) and re.search("[a-z]", column.values[0]):
            yield Verdict.REJECTED, "repeats the cells' unit"
        if column.kind in ("code", "date", "timestamp", "year", "period") and names_several(after):
            yield Verdict.REJECTED, "counts what is no count"
        if column.kind == "number" and not column.header.has("count"):
            plurals = [word.lower() for word in following if is_plural(word)]
            is_countable = following[-1] in self.lexicon.counted or following[-1].endswith("ed")
            is_countable |= not is_word(following[0].lower()) or any(map(is_unit, terms(following[0])))
            if not (plurals or is_countable) or (plurals and not any(map(is_plural, found.header)) and not found.added):
                yield Verdict.DOUBTFUL, "counts what may be no count"

    def _flag_findings(self, column: Column, found: Difference, negative: list[str]) -> Iterator[Finding]:
        def meaning(words: list[str]) -> list[str]:
            return [stem(word) for word in words if is_content(word) and word not in ("not", "no", "yes")]

        def negations(words: list[str]) -> int:
            return sum(word in ("not", "no") for word in words)

        if meaning(found.phrase) != meaning(negative) or negations(negative) != negations(found.phrase) + 1:
            yield Verdict.REJECTED, "has sides that differ by more than a negation"
        verb, head = flag_verb(found.phrase), column.header.head
        if "uses" in found.added or (verb == "is a" and not self._is_a(column, found)):
            yield Verdict.REJECTED, "guesses what the flag means"
            return
        from_header = stem(found.phrase[0]) in map(stem, found.header) or verb.split()[0] in found.header
        if from_header or "marked" in found.added or verb in self.lexicon.flag_verbs.get(stem(head), ()):
            return
        if verb == "is" and not (
            _ADJECTIVE.search(head) or head in word_list("adjectives") or found.phrase[1] in PREPOSITIONS
        ):
            yield Verdict.REJECTED, "guesses what the flag means"
        elif verb not in ("is", "is a") and not found.added:
            yield Verdict.DOUBTFUL, "guesses what the flag means"

    def _is_a(self, column: Column, found: Difference) -> bool:
        """Whether a flag can say what the row is: a patient can be a smoker, but a song cannot be a writer."""
        head = column.header.head
        if "is" in found.header or stem(head) in map(stem, terms(self.noun)):
            return True
        if head in word_list("people"):
            return self._is_person
        return self.lexicon.flag_verbs.get(stem(head)) == ["is a"]


def _is_ratio(found: Difference) -> bool:
    return found.header[-1] in word_list("ratio_bases")


def _is_label_frame(before: str, after: str) -> bool:
    """ "is in round {}" and "was built in {}" say which one, not how much."""
    is_place = re.fullmatch(r"(?:is|was) (?:\w+ed )?(?:in|on) (?:[\w -]+ )?", before) or re.fullmatch(
        r"has the [\w -]+", before
    )
    return bool(is_place) and not after and not before.endswith(" of ")


def _is_fixed(term: str, column: Column) -> bool:
    """Whether the word changes what the cell means, so that it can be neither dropped nor added."""
    is_own_unit = is_unit(term) and column.kind == "number" and (column.header.unit is not None or term == "%")
    return term in word_list("qualifiers") or term[0].isdigit() or is_own_unit


def _is_guessed(term: str, found: Difference) -> bool:
    """Only a header's own abbreviation can stand for a qualifier or a unit."""
    if term in word_list("qualifiers"):
        return all(map(is_word, filter(str.isalpha, found.missing)))
    return is_unit(term) and not any(
        (len(short) > 1 and abbreviates(short, [term])) or is_unit(short) for short in found.missing
    )


def _may_drop(term: str, column: Column, found: Difference) -> bool:
    if term in word_list("type_words") or (term == "/" and not {"per", "to", "or", "and"}.isdisjoint(found.phrase)):
        return True
    if column.kind == "flag":
        return term in ("y", "n", "yes", "/", "you", "your") or (term in ("1", "0") and "=" in column.header.text)
    if column.kind == "amount" and term in ("%", "$", "£", "€"):
        return all(term in value for value in column.values[:5])
    if term == column.header.head and len(found.header) > 1:
        if term == "name" and column.kind == "text":
            return True
        if term in ("date", "year", "month", "time", "timestamp") and column.kind in MOMENT_KINDS:
            return found.signature in ("@on", "@in", "@at")
    is_count = found.phrase[-1] != "{}" and any(
        is_plural(word) or is_past(word) for word in found.phrase[found.phrase.index("{}") :]
    )
    return (term in ("number", "count", "n") and is_count) or (term == "plus" and "over" in found.phrase)


def _order_findings(found: Difference) -> Iterator[Finding]:
    """ "Price per share" is not "share per price", nor "5 to 9" "9 to 5"."""
    numbers = [[term for term in words if term[0].isdigit()] for words in (found.header, found.phrase)]
    if sorted(numbers[0]) == sorted(numbers[1]) and numbers[0] != numbers[1] and len(numbers[0]) > 1:
        yield Verdict.REJECTED, "reorders numbers"
    stems = [stem(term) for term in found.phrase]
    for index, term in enumerate(found.header[1:-1], 1):
        left, right = stem(found.header[index - 1]), stem(found.header[index + 1])
        if term in _ORDERING and left != right and left in stems and stems.count(right) == 1:
            is_followed = term not in found.phrase or stem(term) in stems[: stems.index(right)]
            if not is_followed or (term in ("per", "/") and stems.index(left) > stems.index(right)):
                yield Verdict.REJECTED, "reorders a ratio"
