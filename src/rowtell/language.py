"""How a language writes lists, numbers and dates. English needs no look-up, so Babel is imported only for others."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from rowtell.cells import FALSE_WORDS, MONTHS, TRUE_WORDS

_DATA = tomllib.loads(Path(__file__).with_name("language.toml").read_text(encoding="utf-8"))
NEGATORS, LABELS = (frozenset(_DATA[key].split()) for key in ("negators", "labels"))
ANSWERS = {
    word: key == "yes" for words in _DATA["words"].values() for key in ("yes", "no") for word in words[key].split()
}
"""Each cell, in lower case, that says yes or no in some language."""
ANSWERS |= dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ORDINAL_ENDINGS = {"fr": "e", "es": ".º", "pt": ".º", "it": "º", "nl": "e"}


def is_english(code: str) -> bool:
    return code.replace("_", "-").partition("-")[0].lower() == "en"


def language_fault(code: str) -> str | None:
    """What is wrong with a language's code, as the end of a sentence about it."""
    if code == "en":
        return None
    from babel import UnknownLocaleError

    try:
        _locale(code)
    except (ValueError, UnknownLocaleError):
        return f'is {code!r}, which names no language. Give a code such as "de", "fr" or "pt-BR"'
    return None


@dataclass(frozen=True)
class Language:
    code: str = "en"

    @property
    def is_english(self) -> bool:
        return is_english(self.code)

    def word(self, english: str) -> str:
        """For "yes", "no" or "entry". A language whose words are not known gets a sign."""
        if self.is_english:
            return english
        return _DATA["words"].get(_locale(self.code).language, _DATA["words"]["other"])[english].split()[0]

    def separators(self, count: int, joiner: str = "and") -> list[str]:
        """What stands between this many items of a list."""
        if self.is_english:
            middle, last = ", ", f" {joiner} "
        else:
            patterns = _locale(self.code).list_patterns["standard" if joiner == "and" else "or"]
            middle, last = (patterns[key].split("{0}")[1].split("{1}")[0] for key in ("middle", "end"))
        return [middle] * (count - 2) + [last] * (count > 1)

    def listed(self, items: Sequence[str]) -> str:
        return "".join(map("".join, zip(items, [*self.separators(len(items)), ""], strict=False)))

    @property
    def marks(self) -> tuple[str, str] | None:
        """The decimal mark and the thousands separator, or None in English, which keeps the table's."""
        if self.is_english:
            return None
        symbols = _locale(self.code).number_symbols["latn"]
        return symbols["decimal"], symbols["group"]

    def ordinal(self, digits: str) -> str:
        if self.is_english:
            return digits + ("th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th"))
        language = _locale(self.code).language
        return "1er" if (language, digits) == ("fr", "1") else digits + _ORDINAL_ENDINGS.get(language, ".")

    def date_part(self, moment: datetime, code: str) -> str:
        """What one `strftime` code gives, whatever the machine's locale."""
        if code not in "aAbBp":
            return moment.strftime(f"%{code}")
        if not self.is_english:
            from babel.dates import format_datetime

            pattern = {"a": "EEE", "A": "EEEE", "b": "MMM", "B": "MMMM", "p": "a"}[code]
            return format_datetime(moment.replace(tzinfo=None), pattern, locale=_locale(self.code))
        if code == "p":
            return "AM" if moment.hour < 12 else "PM"
        name = MONTHS[moment.month - 1] if code in "bB" else _WEEKDAYS[moment.weekday()]
        return name if code.isupper() else name[:3]


@lru_cache(maxsize=32)
def _locale(code: str) -> Any:
    from babel import Locale

    return Locale.parse(code.replace("-", "_"))
