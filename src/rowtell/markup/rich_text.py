"""Marked-up text as plain text that means the same, for web pages, Markdown and workbooks alike."""

import re
from collections.abc import Sequence
from itertools import groupby

Run = tuple[str, str]
"""A text and its mark: "", "raised", "lowered", "struck" or "hidden". A line break is "\\n"."""

LEFT_OUT = ("struck", "hidden")
EDGE = "\x1f"
"""Stands where the look of the text may change. It parts two digits, and is otherwise nothing."""

_SHIFTED = {
    "raised": str.maketrans("0123456789+-−=.abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼·ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"),
    "lowered": str.maketrans("0123456789+-−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}
_PLAIN_WHEN_SHIFTED = re.compile(r"st|nd|rd|th|\.\d\d|\[.*\]|\(\D*\)|\W*")
_STACKED_NUMBERS = re.compile(r"(?<=\d)(?:[^\S\n]*+\n\s*+|\x1f+)(?=\d(?!\d?:))")
_BOXES = {"☑": "Yes", "☒": "Yes", "[x]": "Yes", "[X]": "Yes", "☐": "No", "[ ]": "No"}


def plain_text(runs: Sequence[Run]) -> str:
    kept = [run for run in runs if run[1] not in LEFT_OUT]
    is_mixed = len({mark for text, mark in kept if text.strip()}) > 1  # a cell that is all raised is merely small
    pieces = (("".join(text for text, _ in same), mark) for mark, same in groupby(kept, lambda run: run[1]))
    text = "".join(_shifted(text, mark) if mark and is_mixed else text for text, mark in pieces).strip()
    text = _STACKED_NUMBERS.sub("; ", text).replace(EDGE, "")  # 100 over 200 is not 100 200
    return _BOXES.get(text, text)


def _shifted(text: str, mark: str) -> str:
    """A power cannot be told from a footnote's number, so both stay raised."""
    if _PLAIN_WHEN_SHIFTED.fullmatch(bare := text.strip()):
        return text
    shifted = text.translate(_SHIFTED[mark])
    if re.search(r"[0-9A-Za-z]", shifted) or re.search(r"[^\W\d]{4}", bare):
        return text.replace(bare, f"{'^' if mark == 'raised' else '_'}({bare})")
    return shifted
