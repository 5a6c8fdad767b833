"""A spreadsheet's number format code, such as `#,##0.00;[Red](#,##0.00)`, as sections of tokens."""

import operator
import re
from dataclasses import dataclass
from typing import NamedTuple

LONGEST_CODE = 255

# Codes 14 and 22 follow the reader's locale, so the file does not say how they look: year first cannot be misread.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: '"$"#,##0_);("$"#,##0)',
    6: '"$"#,##0_);("$"#,##0)',
    7: '"$"#,##0.00_);("$"#,##0.00)',
    8: '"$"#,##0.00_);("$"#,##0.00)',
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys((37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((32, 33), "h:mm:ss"),
    **dict.fromkeys((14, *range(27, 32), 34, 35, 36, *range(50, 59)), "yyyy-mm-dd"),
}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|[\\!](?P<escaped>.)|(?P<pad>_.)|(?P<fill>\*.)|\[(?P<elapsed>h+|m+|s+)\]|\[(?P<bracket>[^\]]*)\]'
    r"|(?P<general>general|standard)|(?P<half>am/pm|a/p)|(?P<exponent>e[-+])|(?P<date>y+|m+|d+|h+|s+|e+(?<![a-df-z]e))"
    r"|(?P<digit>[0#?])|(?P<mark>[.,%/@;])|(?P<text>.)",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)", re.ASCII)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


class Token(NamedTuple):
    kind: str
    """"text", "digit", "general", "exponent", "date", "elapsed", "half", or one of the marks . , % / @ itself."""
    text: str


@dataclass(frozen=True)
class Section:
    tokens: tuple[Token, ...]
    condition: tuple[str, float] | None

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    def admits(self, value: float) -> bool:
        return self.condition is None or _COMPARISONS[self.condition[0]](value, self.condition[1])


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
        elif kind not in ("pad", "fill"):
            tokens.append(Token(text if kind == "mark" else kind, text))
    return [*found, Section(tuple(tokens), condition)]
