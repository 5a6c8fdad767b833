"""A spreadsheet's number format code, such as `#,##0.00;[Red](#,##0.00)`, as sections of tokens."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

LONGEST_CODE = 255
_IDS = tomllib.loads(Path(__file__).with_name("built_in_formats.toml").read_text(encoding="utf-8"))
BUILT_IN = {key: code for code, keys in _IDS.items() for key in keys}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|[\\!](?P<escaped>.)|(?P<pad>_.)|(?P<fill>\*.)|\[(?P<elapsed>h+|m+|s+)\]|\[(?P<bracket>[^\]]*)\]'
    r"|(?P<general>general|standard|g/標準|g/通用格式)|(?P<half>am/pm|a/p|上午/下午)|(?P<exponent>(?<=[0#.])e[-+])"
    r"|(?P<date>y+|m+|d+|h+|s+|a{3,4})|(?P<era>[bge]+)|(?P<thai>^t(?=[0#]))|(?P<digit>[0#?])|(?P<mark>[.,%/@;])|(?P<text>.)",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)", re.ASCII)


class Token(NamedTuple):
    kind: str
    """"text", "digit", "general", "exponent", "date", "era", "elapsed", "half", or one of the marks . , % / @."""
    text: str


@dataclass(frozen=True)
class Section:
    tokens: tuple[Token, ...]
    condition: tuple[str, float] | None

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    @cached_property
    def is_scaled(self) -> bool:
        """Whether a comma after its digits shows the number in thousands."""
        return re.search(r"d\.?,(?!,*d)|d,+\.", "".join(token.kind[0] for token in self.tokens)) is not None

    def admits(self, value: float) -> bool:
        signs, bound = self.condition or ("<=>", 0)
        return ("<" if value < bound else ">" if value > bound else "=") in signs


def sections(code: str) -> list[Section]:
    found: list[Section] = []
    tokens: list[Token] = []
    condition = None
    for match in _TOKEN.finditer(code[:LONGEST_CODE]):
        kind = match.lastgroup or ""
        text = match[kind]
        if (kind, text) == ("mark", ";"):
            found.append(Section(tuple(tokens), condition))
            tokens, condition = [], None
        elif kind == "bracket":
            if test := _CONDITION.fullmatch(text):
                condition = test[1], float(test[2])
            elif text.startswith("$"):  # a currency and its locale; other brackets hold colours
                tokens.append(Token("text", text[1:].partition("-")[0]))
        elif kind in ("quoted", "escaped"):
            tokens.append(Token("text", text))
        elif kind not in ("pad", "fill", "thai"):
            tokens.append(Token(text if kind == "mark" else kind, text))
    return [*found, Section(tuple(tokens), condition)]
