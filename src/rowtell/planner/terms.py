"""Compare the words of a header and a phrase, through changes of form: "shipped" for "ship", "kilograms" for "kg"."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from rowtell.english import singular
from rowtell.planner.column import Column
from rowtell.planner.vocabulary import data_file, is_word, spelled_out, unit_spellings, word_list

_TOKEN = re.compile(r"\{\}|\d+(?:[.,]\d+)*|[^\W\d_]+\d?(?!\d)|[^\W\d_]+|[%$€£¥₹°/+<>≤≥=&#]")
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ions?|ments?|ance|ence|ing|ied|ed|ly|al|ure|y|e)$")
_SIGNS = {"&": "and", "#": "number", "+": "plus"}


def terms(text: str) -> list[str]:
    """The text's words in lower case, with sure abbreviations spelled out."""
    text = re.sub(r"['’]s\b", "", unicodedata.normalize("NFKC", text).lower()).replace("cannot", "can not")
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("km/h", "kmh")
    text = re.sub(r"° ?([cf])\b", r"deg\1", text)
    text = re.sub(r"\b(?:sq|square)\.? ?(ft|f[eo]+t|km|kilomet\w+|m|met\w+)\b", _squared, text)
    tokens = _TOKEN.findall(text)
    return [part for token in tokens for part in _TOKEN.findall(_SIGNS.get(token) or spelled_out(token) or token)]


def _squared(match: re.Match[str]) -> str:
    return {"f": "sqft", "k": "sqkm", "m": "sqm"}[match[1][0]]


@lru_cache(maxsize=1 << 16)
def stem(term: str) -> str:
    term = singular(data_file("words")["forms"].get(term, term))
    if unit := unit_spellings().get(term):
        return singular(unit.lower())
    if not is_word(term):
        return term
    root = _SUFFIX.sub("", re.sub(r"is(?=e|ation|ing)", "iz", term).replace("our", "or"))
    return re.sub(r"(.)\1$", r"\1", root).removesuffix("at")


def is_unit(term: str) -> bool:
    return term in unit_spellings() or f"{term}s" in unit_spellings()


def is_short(term: str) -> bool:
    """Whether it is a few letters that mean different things in different fields."""
    return term.isalpha() and (len(term) < 3 or (len(term) < 5 and not is_word(term)))


def is_content(term: str) -> bool:
    return term != "{}" and term not in word_list("function")


@dataclass(frozen=True)
class Difference:
    header: list[str]
    phrase: list[str]
    missing: list[str]
    """The header's meaningful words that the phrase lacks."""
    added: list[str]
    """The phrase's meaningful words that the header lacks."""

    @property
    def signature(self) -> str:
        """The word before the slot, which can do a header word's work: "in" for "city", "on" for "date"."""
        before = self.phrase[: self.phrase.index("{}")] if "{}" in self.phrase else self.phrase[:1]
        return "@" + ({"an": "a", "had": "has", "was": "is"}.get(before[-1], before[-1]) if before else "")


def difference(column: Column, side: str) -> Difference:
    """How one side of a phrase differs from the column's header."""
    header = column.header
    text = header.text if header.is_question else f"{header.name} {header.unit or ''}"
    header_terms, phrase_terms = terms(text), terms(side)
    added = [term for term in phrase_terms if term != "{}"]
    missing = []
    for term in header_terms:
        match = next((other for other in added if other == term), None) or _other_form(term, added)
        if match:
            added.remove(match)
        else:
            missing.append(term)
    _drop_compounds(missing, added, [term for term in missing if not is_word(term) or "-" in side])
    _drop_compounds(added, missing, list(added))
    return Difference(header_terms, phrase_terms, list(filter(is_content, missing)), list(filter(is_content, added)))


def _other_form(term: str, candidates: list[str]) -> str | None:
    roots = {stem(term)}
    if "by" in candidates and re.search(r"...(?:er|or)s?$", term):  # "manager" and "is managed by"
        roots |= {stem(singular(term)[:-2] + ending) for ending in ("e", "ed", "")}
    roots |= {term, singular(term)} if len(term) > 3 else set()
    content = filter(is_content, candidates)
    return next((word for word in content if not roots.isdisjoint((stem(word), re.sub("(?:ed|s)$", "", word)))), None)


def _drop_compounds(wholes: list[str], parts: list[str], tried: list[str]) -> None:
    """Match "lifecycle" with "life cycle"."""
    for whole in tried:
        for size, start in product((2, 3), range(len(parts) - 1)):
            run = parts[start : start + size]
            if singular("".join(run)) == singular(whole) and len(run[-1]) > 1:
                wholes.remove(whole)
                del parts[start : start + size]
                break


def abbreviates(short: str, words: list[str]) -> list[str]:
    """The run of words that `short` may be short for: ["quality"] for "qual", or a run with its initials."""
    for word in words:
        if len(word) > len(short) and re.match(".*".join(map(re.escape, short)), word):
            return [word]
    for start in range(len(words) - 1):
        for size in range(2, len(short) + 1):
            run = words[start : start + size]
            pattern = "".join(f"{re.escape(word[0])}[{re.escape(word)}]{{0,4}}[a-z]?" for word in run)
            if len(run) == size and re.fullmatch(pattern, short):
                return run
    return []
