"""A spreadsheet's number format code, such as `#,##0.00;[Red](#,##0.00)`, as sections of tokens."""

import operator
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

LONGEST_CODE = 255
_DATE = "yyyy-mm-dd"

# Codes 14 and 22 follow the reader's locale, so the file does not say how they look: year first cannot be misread.
BUILT_IN = {
    **dict(enumerate(("0", "0.00", "#,##0", "#,##0.00", *["$#,##0;($#,##0)"] * 2, *["$#,##0.00;($#,##0.00)"] * 2), 1)),
    **dict(enumerate(("0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", _DATE, "d-mmm-yy", "d-mmm", "mmm-yy"), 9)),
    **dict(enumerate(("h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", f"{_DATE} h:mm"), 18)),
    **dict(enumerate((*(["#,##0;(#,##0)"] * 2 + ["#,##0.00;(#,##0.00)"] * 2) * 2, "mm:ss", "[h]:mm:ss"), 37)),
    **dict(zip((32, 33, 47, 48), ("h:mm", "h:mm:ss", "mm:ss.0", "##0.0E+0"), strict=True)),
    # In China, Japan and Korea one code may be a date or a time, which only the value can tell.
    **dict.fromkeys((*range(27, 32), 34, 35, 36, *range(50, 59)), f"[<1]h:mm:ss;{_DATE}"),
    # Thailand's
    **dict(enumerate(("0", "0.00", "#,##0", "#,##0.00", "", "", "", "", "0%", "0.00%", "# ?/?", "# ??/??"), 59)),
    **dict(enumerate((*[_DATE] * 4, "h:mm", "h:mm:ss", f"{_DATE} h:mm", "mm:ss", "[h]:mm:ss", "mm:ss.0", _DATE), 71)),
}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|[\\!](?P<escaped>.)|(?P<pad>_.)|(?P<fill>\*.)|\[(?P<elapsed>h+|m+|s+)\]|\[(?P<bracket>[^\]]*)\]'
    r"|(?P<general>general|standard|g/標準|g/通用格式)|(?P<half>am/pm|a/p|上午/下午)|(?P<exponent>(?<=[0#.])e[-+])"
    r"|(?P<date>y+|m+|d+|h+|s+|a{3,4})|(?P<era>[bge]+)|(?P<thai>^t(?=[0#]))|(?P<digit>[0#?])|(?P<mark>[.,%/@;])|(?P<text>.)",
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
        elif kind not in ("pad", "fill", "thai"):
            tokens.append(Token(text if kind == "mark" else kind, text))
    return [*found, Section(tuple(tokens), condition)]
