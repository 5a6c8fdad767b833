"""Which older encoding some text is in.

Statistical detectors need more text than a short table has, and take a few Western accents for Central European ones.
So the Latin encodings are told apart here, by whether their letters make likely words.
"""

import re
from itertools import islice

from rowtell.read.words import words

_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "iso8859-2", "mac-roman", "cp850")
_EAST_ASIAN = ("cp932", "gb18030", "cp949", "big5", "euc_jp")
_OTHERS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "koi8_r", "cp866", *_EAST_ASIAN)
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_ODD = re.compile(
    r"[^\x00-\x7f]{4}"  # Latin words are mostly ASCII
    r"|[a-z][^\W\d_a-z](?<![A-Z])(?<![ß-ɏ])"  # a capital with an accent, after a small letter
    r"|[A-Za-z](?:[^\w\x00-\x7f’´–—·\xa0\xad…]|[¹²³¼½¾ºªµ])[a-z]"  # a sign inside a word
    r"|[\x80-\x9f¤¦¨¬¯¸ƒˆ˜‡‹›‚─-▟]|[¹³¾][a-z]|[a-z][¹¿¡¾]|[£¥][a-z]"
)
_MOST_WORDS = 2000
_TELLING_LETTERS = 3


def guess_legacy(data: bytes) -> str:
    lines = list(islice((line for line in data.splitlines() if not line.isascii()), _MOST_WORDS))
    found = b" ".join(dict.fromkeys(_FOREIGN_WORD.findall(b"\n".join(lines)[: 1 << 18])))
    readings = {name: text for name in _LATIN if (text := _decoded(found, name)) and _is_likely_latin(text)}
    if not readings:
        return _detected(lines)
    first = next(iter(readings))
    spelled = [name for name, text in readings.items() if _is_one_language(text)]
    return spelled[0] if spelled and len(_letters(readings[spelled[0]])) >= _TELLING_LETTERS else first


def _decoded(data: bytes, name: str) -> str | None:
    try:
        return data.decode(name)
    except UnicodeDecodeError:
        return None


def _is_likely_latin(text: str) -> bool:
    found = text.split(" ")
    odd = sum(bool(_ODD.search(word)) or (len(word) > 1 and _has_no_ascii_but_letters(word)) for word in found)
    return odd <= len(found) // 20


def _has_no_ascii_but_letters(word: str) -> bool:
    return not any(map(str.isascii, word)) and any(map(str.isalpha, word))


def _letters(text: str) -> set[str]:
    return {letter for letter in text.replace("İ", "i").lower() if letter.isalpha() and not letter.isascii()}


def _is_one_language(text: str) -> bool:
    letters = _letters(text)
    return any(letters <= set(alphabet) for alphabet in words("alphabets"))


def _detected(lines: list[bytes]) -> str:
    from charset_normalizer import from_bytes

    text = b"\n".join(lines[:-1] if len(lines) > 100 else lines)  # the last line of a long start may be cut short
    best = from_bytes(text, cp_isolation=[*_OTHERS, *_LATIN]).best()
    return best.encoding if best else "cp1252" if _decoded(text, "cp1252") else "latin-1"
