"""Cut a header into words, whatever its case style, and give each word its ordinary case."""

import re

from rowtell.english import PREPOSITIONS
from rowtell.planner.vocabulary import common_words, is_proper, is_word, spelled_out, unit_spellings, word_list

_CAMEL = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-rt-z])|(?<=\d)(?=[A-Z][a-z]{2})"
)
_WORD_THEN_DIGITS = re.compile(r"([A-Za-z]{3,}|[Ww]k|[Yy]r)(\d+(?:\.\d+|st|nd|rd|th|[dhmy])?)")
_DIGITS_THEN_WORD = re.compile(r"(\d+)([A-Za-z]{2,})")
_MIXED_CASE = re.compile(r"[a-z]{1,2}[A-Z][A-Za-z]?\d?|[A-Z][a-z]?\d?[A-Z]\d?|Mc[A-Z]\w+")
_SHORT_WORDS = frozenset({"id", "no", "is", "of", "to", "by", "at", "on"})
_AFFIXED = re.compile("[^t]able$|(?:ability|hood|less|ness|ship|wise)$|^(?:ante|anti|inter|over|semi|under)")
_LONGEST_RUN = 40


def split_words(text: str) -> list[str]:
    """Brackets, slashes and signs become words of their own."""
    if " " not in text and "_" not in text and text.islower():
        text = re.sub(r"(?<!\d)-|-(?!\d)", " ", text)
    text = re.sub(r"(?<![^\W_])(\d+)_(?=\d)", r"\1-", text)
    text = re.sub(r"_+|(?<!\d)\.|\.(?!\d)|[:;*]+(?= |$)|\?$|^@|(?<=[a-z]) - (?=[A-Za-z])", " ", text)
    text = re.sub(r"([()\[\]#]|(?<!\d)%|(?<!\d)/|/(?!\d)|,(?= ))", r" \g<0> ", text)
    is_shouted = text.isupper()
    words = [word for chunk in text.replace("[", "(").replace("]", ")").split() for word in _split_chunk(chunk)]
    cased = [cased for word in words for cased in _cased(word, is_shouted)]
    spaced = re.sub(r"\b(full|part) time\b", r"\1-time", " ".join(cased))
    cased = re.sub(r"\bnon (?=[a-z])", "non-", spaced).split()
    return _squeezed(text, cased) if text.isalnum() and not is_shouted and len(cased) > 1 else cased


def _squeezed(text: str, words: list[str]) -> list[str]:
    """In a CamelCase header a capital marks no name. One that is mostly fragments is a code, and is kept whole."""
    fragments = [word for word in words if word.isalpha() and len(word) > 1 and not _is_known(word.lower())]
    if len(fragments) > 1 and 2 * len(fragments) >= len(words):
        return [text]
    return [word.lower() if word in fragments and word.istitle() else word for word in words]


def joined(words: list[str] | tuple[str, ...]) -> str:
    return re.sub(r"(?<=[(/]) | (?=[),/])", "", " ".join(words))


def _split_chunk(chunk: str) -> list[str]:
    if chunk.lower() in unit_spellings() or _MIXED_CASE.fullmatch(chunk):
        return [chunk[:2], "ID"] if chunk[2:] in ("Id", "ID") and not _is_known(chunk.lower()) else [chunk]
    words: list[str] = []
    for part in _CAMEL.sub(" ", chunk).split():
        found = _WORD_THEN_DIGITS.fullmatch(part) or _DIGITS_THEN_WORD.fullmatch(part)
        letters = found and min(found.groups(), key=lambda group: group[0].isdigit()).lower()
        words += found.groups() if found and letters and (_is_known(letters) or _run_together(letters)) else [part]
    return words


def _is_known(word: str) -> bool:
    return is_word(word) or _is_abbreviation(word) or word in unit_spellings() or is_proper(word)


def _is_abbreviation(word: str) -> bool:
    listed = word in word_list("ambiguous", "abbreviations") or word in word_list("acronyms", "abbreviations")
    return listed or spelled_out(word) is not None


def _cased(word: str, is_shouted: bool) -> list[str]:
    if "-" in word.strip("-"):
        return ["-".join(" ".join(_cased(part, is_shouted)) if part else "" for part in word.split("-"))]
    lower = word.lower()
    if lower in word_list("capitalised") and word.istitle():
        return [word]
    if lower in word_list("acronyms", "abbreviations") and (word.isupper() or not is_word(lower)):
        return ["IDs" if lower == "ids" else "URLs" if lower == "urls" else word.upper()]
    if len(word) == 1 or not (word.islower() or word.istitle() or word.isupper() or "'" in word):
        return [word]
    if word.isupper() and not is_shouted and (len(word) < 5 or not is_word(lower)) and not spelled_out(lower):
        return [word]
    is_ordinary = lower in common_words() or lower in _SHORT_WORDS or lower in PREPOSITIONS or _is_abbreviation(lower)
    if word.isupper() and len(word) < 5 and not is_ordinary:
        return [word]
    if lower in word_list("capitalised"):
        return [word.capitalize()]
    if is_word(re.sub(r"['’]s?$", "", lower)) or _is_abbreviation(lower) or _AFFIXED.search(lower):
        return [lower]
    if is_proper(lower):
        return [word if word.isupper() and len(word) < 6 else word.capitalize()]
    if pieces := _run_together(lower):
        return [cased for piece in pieces for cased in _cased(piece, is_shouted)]
    if re.fullmatch(r"[a-z]+[^aeiou]id", lower) and not lower.endswith(("oid", "mid", "cid", "rid", "pid", "vid")):
        return [*_cased(word[:-2], is_shouted), "ID"]
    return [word]


def _run_together(text: str) -> list[str] | None:
    """The fewest and commonest words that spell the text, if it is made of words."""
    if not 5 <= len(text) <= _LONGEST_RUN or not text.isalpha() or _AFFIXED.search(text):
        return None
    best: dict[int, tuple[float, list[str]]] = {0: (0, [])}
    for end in range(2, len(text) + 1):
        costs = [(start, _cost(text[start:end])) for start in best]
        if ways := [(best[at][0] + cost, [*best[at][1], text[at:end]]) for at, cost in costs if cost]:
            best[end] = min(ways)
    cost, pieces = best.get(len(text), (0, []))
    return pieces if len(pieces) > 1 and cost <= len(text) / 2.8 else None


def _cost(piece: str) -> float | None:
    if piece in _SHORT_WORDS or (len(piece) > 2 and piece in common_words()):
        return 1
    if piece in word_list("in_compounds", "abbreviations"):
        return 1.1
    return 1.6 if len(piece) > 3 and is_word(piece) else None
