"""English agreement: a or an, singular or plural."""

import re
import tomllib
import unicodedata
from functools import cache
from itertools import takewhile
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_name("english.toml").read_text(encoding="utf-8"))
_SINGULAR: dict[str, str] = _DATA["singular"]
_NOT_PLURAL = frozenset(_DATA["not_plural"].split())
_KEEP_FINAL_E = frozenset(_DATA["ends_in_ie"].split() + _DATA["ends_in_che"].split())
_SILENT_H, _CONSONANT_SOUND, _VOWEL_SOUND = (
    tuple(_DATA[key].split()) for key in ("silent_h", "sounds_like_consonant", "sounds_like_vowel_after_all")
)
INTRODUCE_A_CELL = frozenset(_DATA["introduce_a_cell"].split())
_MEASURES = frozenset(_DATA["measures"].split())
PREPOSITIONS = frozenset(_DATA["prepositions"].split())
MOMENT_PREPOSITIONS = {"date": "on", "timestamp": "at", "time": "at", "period": "in", "year": "in"}
_ENDS_NOUN_PHRASE = PREPOSITIONS | frozenset(_DATA["conjunctions"].split())
_ENDS_A_COUNT = frozenset(_DATA["ends_a_count"].split())
_SAID_AS_A_WORD = re.compile(r"(?:[^AEIOU]|[CSTW]H|[BCFGPS]L|[BCDFGPT]R|S[CKMNPTW]R?)?[AEIOUY][A-Z]*")


@cache
def english_words() -> frozenset[str]:
    """A dictionary's lower-case words, in all their forms."""
    return frozenset(_dictionary().split())


@cache
def _dictionary() -> str:
    """A word on each line. To find a few in it is quicker than to build the set."""
    import gzip

    return "\n" + gzip.decompress(Path(__file__).with_name("english_words.txt.gz").read_bytes()).decode()


def takes_an(text: str) -> bool:
    """Whether the text starts with a vowel sound."""
    first = re.search(r"[0-9][0-9,]*|[^\W\d_]+", unicodedata.normalize("NFKD", text[:24]))
    if not first:
        return False
    word = first.group()
    if word[0].isdigit():
        digits = word.replace(",", "")
        is_year = len(word) == 4
        return digits[0] == "8" or (digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or is_year))
    if _is_spelled_out(word):
        return word[0].upper() in "AEFHILMNORSX"
    word = word.lower()
    if word.startswith(_SILENT_H + _VOWEL_SOUND):
        return True
    return word[0] in "aeiouæøœ" and word != "one" and not word.startswith(_CONSONANT_SOUND)


def _is_spelled_out(word: str) -> bool:
    if len(word) == 1 or not re.search("[aeiouy]", word, re.IGNORECASE):
        return True
    if not word[:2].isupper():
        return False
    if len(word) > 5 and word.isupper():
        return False
    if len(word) == 3 and re.fullmatch("[^AEIOU][AEIOU][^AEIOU]", word):
        return word in ("LED", "SUV", "HIV", "SEO", "FAQ", "MOT", "SOS")
    return len(word) <= 3 or not re.search("[AEIOUY]", word[1:]) or not _SAID_AS_A_WORD.fullmatch(word)


def article(text: str) -> str:
    return "an" if takes_an(text) else "a"


def is_plural(word: str) -> bool:
    if re.fullmatch(r"[A-Z]{2,}s", word):
        return True
    if word.isupper():
        return False
    word = word.lower()
    if word in _SINGULAR:
        return True
    regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s", "’s", "bps"))
    return regular and word not in _NOT_PLURAL


def singular(word: str) -> str:
    if not is_plural(word):
        return word
    lower = word.lower()
    if lower in _SINGULAR:
        return word[0] + _SINGULAR[lower][1:]
    if lower[:-1] in _KEEP_FINAL_E:
        return word[:-1]
    if lower.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if lower.endswith(("ches", "shes", "sses", "xes", "zzes")) else word[:-1]


def plural(noun: str) -> str:
    """ "lines of an order" for "line of an order". An irregular noun that is not known needs the plan's `nouns`."""
    word = next(reversed(noun_phrase(noun)), None)
    if word is None or is_plural(one := word.group()) or one.endswith(("series", "species", "fish", "sheep", "craft")):
        return noun
    irregular = (re.sub(ending, other, one) for ending, other in _DATA["plural_endings"].items())
    regular = one + "es" if re.search("(?:s|x|z|ch|sh)$", one) else re.sub("(?<=[^aeiou])y$", "ie", one) + "s"
    several = next((form for form in irregular if form != one and singular(form) == one and form[:-1] != one), regular)
    return noun[: word.start()] + several + noun[word.end() :]


def noun_phrase(text: str) -> list[re.Match[str]]:
    """The first words of the text, up to a preposition or a punctuation mark."""
    words: list[re.Match[str]] = []
    for word in re.finditer(r"[\w'’/&-]+|\S", text):
        if not word.group()[0].isalnum() or (words and word.group().lower() in _ENDS_NOUN_PHRASE):
            break
        words.append(word)
    return words


def is_past(text: str) -> bool:
    """Whether the text ends in a past participle."""
    return bool(re.search(r"(?:[a-z]{2}[^e]ed|\b(?:born|built|sold|paid|won|lost|made|held|taken|sent|seen))$", text))


def names_a_measure(text: str) -> bool:
    """Whether a noun phrase names an amount: "wind speed" and "GDP per head" do, "wind" does not."""
    head = _head(text)
    return singular(head) in _MEASURES or head.endswith(("ity", "ness")) or bool(re.fullmatch("[A-Z]{3,}", head))


def names_several(text: str) -> bool:
    """Whether a noun phrase takes "are": "net sales", "goals scored", "earnings per share"."""
    return is_plural(_head(text))


def _head(text: str) -> str:
    """The main word of a noun phrase, which a participle may follow."""
    words = [word.group() for word in noun_phrase(text)]
    while len(words) > 1 and (is_past(words[-1]) or words[-1] in ("due", "left")):
        words.pop()
    return words[-1] if words else ""


def after_one(text: str) -> str:
    """The words that follow a count, as they read when it is 1: " full bathrooms" gives " full bathroom"."""
    words = list(takewhile(lambda word: word.group() not in _ENDS_A_COUNT, noun_phrase(text)))
    plurals = [word for word in words if is_plural(word.group())]
    if not plurals or not text.startswith(" ") or words[0].group() in _ENDS_NOUN_PHRASE:
        return text
    start, end = plurals[-1].span()
    if f"\n{singular(text[start:end]).lower()}\n" not in _dictionary():  # "trans" is no plural of "tran"
        return text
    rest = re.sub(r"^( (?:who|that|which)) (were|are|have)\b", _singular_verb, text[end:])
    return text[:start] + singular(text[start:end]) + rest


def _singular_verb(match: re.Match[str]) -> str:
    return f"{match[1]} {({'were': 'was', 'are': 'is', 'have': 'has'})[match[2]]}"
