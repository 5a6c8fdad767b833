"""Find what fixed words claim and the table does not give: a cell, a number, a unit, or a yes for a no."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from rowtell.cells import flag_value
from rowtell.english import english_words
from rowtell.language import is_english
from rowtell.planner.llm.reply import Draft, Fault, sentence_name
from rowtell.planner.llm.request import Part
from rowtell.planner.llm.words import (
    Run,
    currencies_in,
    runs,
    tokens,
    units_given,
    units_named,
    units_run_in,
    units_said,
    word_list,
)
from rowtell.planner.profile import Column
from rowtell.plans.sql import COMPARISONS, nodes_in, parse_sql
from rowtell.plans.template import Cell, Choice, Parts, Word, columns_in, parse, references, walk

# Digits that are part of a name, as in "CO2" or "COVID-19", claim nothing.
_NUMBER = re.compile(r"(?<![\w.,])(?<![A-Z]-)\d+(?:[.,\u00a0\u202f ]\d{3}\b)*(?:[.,]\d+)?")
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# "The two teams" counts columns, and "has two wheels" claims something.
_COUNT = re.compile(rf"\b(?:has|have|had|with|of|for|is|was|are|were) ({'|'.join(_COUNTS)}) ")
_LINK = re.compile(r"https?://\S+|www\.\S+|\S+@\S+\.\w+")
_STEM, _LONGEST_NAME = 4, 200


def false_claims(draft: Draft, part: Part) -> Iterator[Fault]:
    claims = _Claims(draft, part)
    for number, template in draft.sentences.items():
        for message, cells in claims.in_sentence(parse(template)):
            yield Fault(f"{sentence_name(number)} {message}", number, cells=cells)
        for name in claims.doubtful_choices(parse(template)):
            message = f"{sentence_name(number)} denies something where {name!r} is a yes. Check the order of its sides."
            yield Fault(message, number, is_grave=False)
        if not is_english(part.options.language):
            words = {word for run in runs(parse(template)) for word in run.text.split()}
            if english := sorted(words & word_list("english")):
                yield Fault(f"{sentence_name(number)} has the English word {english[0]!r}.", number)
    for name in dict.fromkeys((*draft.plan.columns, *draft.plan.computed)):
        yield from (Fault(f"The column {name!r} {message}", column=name) for message in claims.in_column(name))


def misreads_fractions(number_format: str | None, column: Column) -> bool:
    """Whether the format would show 27.2 as 2720%."""
    sizes = [abs(number) for number in column.numbers if number]
    return (number_format or "").endswith("%") and bool(sizes) and (column.unit == "%" or median(sizes) > 1.5)


class _Claims:
    def __init__(self, draft: Draft, part: Part) -> None:
        self._plan, profile, options = draft.plan, part.profile, part.options
        self._columns = {column.name: column for column in profile.columns}
        self._headers = {
            name: f"{name} {column.label} {column.unit or ''} {options.meanings.get(name, '')}"
            for name, column in self._columns.items()
        }
        self._wishes = " ".join(filter(None, (options.style, options.noun, *options.examples)))
        self._has_tone = bool(options.style or options.examples)
        self._titles = " ".join(filter(None, (profile.caption, profile.file, profile.sheet, *part.headers_before)))
        self._given = " ".join((*self._headers.values(), self._titles, self._wishes))
        # An example is about one row, so its words excuse no cell.
        fixed = _spaced(" ".join((*self._headers.values(), self._titles, options.style or "")))
        self._cells = [
            (column, cell, spaced)
            for column in profile.columns
            if not (column.is_measure or column.kind in ("flag", "index"))
            for cell in column.values
            if 2 < len(cell) < _LONGEST_NAME and (spaced := _spaced(cell)).strip() and spaced not in fixed
        ]
        self._said = {c for text in draft.sentences.values() for name in references(text) for c in self._inputs(name)}

    def in_sentence(self, parts: Parts) -> Iterator[tuple[str, tuple[str, ...]]]:
        if not (columns_in(parts) or Word("name") in parts or self._has_tone):
            yield "has no cell, so no row supports it. Delete it.", ()
        own = {column for name in columns_in(parts) for column in self._inputs(name)}
        for run in runs(parts):
            for name, cell in self._baked_cells(run, own):
                yield f"has a value of {name!r} as fixed words, though rows differ. Use the cell.", (cell,)
            for claim in self._unfounded(run.text, run.choosers):
                yield f"says {claim!r}, which the table does not give. Leave it out.", ()
            for word in () if run.choosers else _COUNT.findall(run.text):
                if not (word in tokens(self._given) or _is_given(str(_COUNTS.index(word) + 2), self._given)):
                    yield f"says {word!r}, which the table does not give. Leave it out.", ()
            for name, unit in units_said(run):
                if not self._has_unit(name, unit):
                    yield f"gives {name!r} the unit {unit!r}, which the table does not. Use words that need none.", ()
        for part in walk(parts):
            if isinstance(part, Choice) and part.test == "yes" and self._is_swapped(part):
                yield f"swaps the sides of its choice by {part.column!r}. The words for a yes come first.", ()

    def doubtful_choices(self, parts: Parts) -> Iterator[str]:
        """ "unavailable|available" is swapped under "In stock", but right under "Sold", so it is only asked about."""
        for part in walk(parts):
            if isinstance(part, Choice) and part.test == "yes" and (column := self._columns.get(part.column or "")):
                no = [word for run in runs(part.no) for word in tokens(run.text)]
                stems = {word[:_STEM] for word in no if word not in word_list("fillers")}
                is_negative = not word_list("denials").isdisjoint((*tokens(column.label), *no))
                if stems and not is_negative and _stance(part.yes, stems) == "denies":
                    yield column.name

    def in_column(self, name: str) -> Iterator[str]:
        section, column = self._plan.column(name), self._columns.get(name)
        wordings = [*section.values.items(), ("", section.label), ("", re.sub(r"%-?.", " ", section.date_format or ""))]
        wordings += [("", text) for text in self._results(name)]
        for cell, words in wordings:
            for claim in self._unfounded(words, (name,), cell):
                yield f"is worded with {claim!r}, which the table does not give. Leave it out."
        if column and misreads_fractions(section.number_format, column):
            yield "holds no fractions, so its number_format would show it a hundred times too large."
        sides = {flag_value(cell): words for cell, words in section.values.items()}
        if column and column.kind == "flag" and {True, False} <= sides.keys():
            if self._is_swapped(Choice(name, (sides[True],), (sides[False],))):
                yield "has its words for yes and no swapped."
        elif any(words != cell and section.values.get(words) == cell for cell, words in section.values.items()):
            yield "has the words of two cells swapped."

    def _inputs(self, name: str) -> tuple[str, ...]:
        return self._plan.inputs(name) if name else ()

    def _results(self, name: str) -> Iterator[str]:
        """The fixed texts and numbers that a computed column can give."""
        for node in nodes_in(parse_sql(self._plan.computed[name])) if name in self._plan.computed else ():
            results = {"case": (*node.arguments[1::2], *node.arguments[-1:]), "coalesce": node.arguments}
            for result in results.get(node.kind, node.arguments[2:] if node.kind == "replace" else ()):
                if result.kind == "text" or (result.kind == "number" and result.value not in ("0", "1")):
                    yield result.value

    def _baked_cells(self, run: Run, own: set[str]) -> Iterator[tuple[str, str]]:
        deciding = {column for name in run.choosers for column in self._inputs(name)}
        words = _spaced(run.text)
        for column, cell, spaced in self._cells:
            if spaced in words and column.name not in deciding and self._is_quoted(cell, column, run, own):
                yield column.name, cell

    def _is_quoted(self, cell: str, column: Column, run: Run, own: set[str]) -> bool:
        """Whether words that match a cell stand for it. "Other" and "home" are cells, and everyday words too."""
        is_everyday = cell.lower() in word_list("everyday") | word_list("fillers") | word_list("denials")
        if column.name not in self._said:
            return not (run.choosers or is_everyday)
        is_category = len(column.few_values) > 1 and cell[0].isalpha() and not cell.isupper()
        if is_category and column.name not in own and not (run.choosers or is_everyday):
            return True
        is_name = cell != cell.lower() and cell in run.text
        return is_name and not (run.text.startswith(cell) and not run.after and cell.lower() in english_words())

    def _unfounded(self, text: str, choosers: Iterable[str], cell: str = "") -> Iterator[str]:
        yield from (link for link in _LINK.findall(text) if link not in self._given)
        for found in _NUMBER.findall(text):
            bounds = [bound for name in choosers for bound in self._bounds(name)]
            if found not in cell and not _is_given(found, " ".join((self._given, cell, *bounds))):
                yield found

    def _bounds(self, name: str) -> Iterator[str]:
        """What a condition compares with, which its words may repeat."""
        yield "1"
        for node in nodes_in(parse_sql(self._plan.computed[name])) if name in self._plan.computed else ():
            if node.kind in (*COMPARISONS, "in", "between", "like", "ilike"):
                yield from (one.value for one in node.arguments if one.kind in ("number", "text"))

    def _has_unit(self, name: str, spelling: str) -> bool:
        columns, named = [self._columns[one] for one in self._inputs(name)], units_named(spelling)
        if not any(column.is_measure or column.kind == "flag" for column in columns):
            return True
        own = units_given(" ".join(self._headers[column.name] for column in columns))
        own.update(*(units_run_in(column.name) | self._units_spelled_out(column) for column in columns))
        # That a figure is a share is a reading of its header, which is kept if the cells allow it and it is listed.
        if all(map(self._is_read_as_share, columns)):
            own.add("percent")
        if name in self._plan.computed:
            own |= {"percent"} if "100" in self._plan.computed[name] else set()
            own |= units_given(" ".join(cell for column in columns for cell in column.values[:20]))
        own |= units_given(self._wishes)
        if not any(column.unit for column in columns):
            own |= units_given(self._titles + self._unit_cells()) | self._units_beside(columns)
        return not named.isdisjoint(own)

    def _units_beside(self, columns: Sequence[Column]) -> set[str]:
        """Any header can give the table's currency, or show that it has percentages. Other units need a like header."""

        def words(header: str) -> set[str]:
            found = set(tokens(header)) - word_list("fillers")
            return found.union(*(kin for kin in map(word_list, ("lengths", "areas", "weights")) if found & kin))

        own, every = words(" ".join(self._headers[column.name] for column in columns)), " ".join(self._headers.values())
        alike = " ".join(header for header in self._headers.values() if own & words(header))
        are_small = all(abs(number) <= 100 for column in columns for number in column.numbers)
        return currencies_in(every) | units_given(alike) | (units_given(every) & {"percent"} if are_small else set())

    def _units_spelled_out(self, column: Column) -> set[str]:
        """ "MP" gives minutes, where the model reads it as "minutes played"."""
        label = self._plan.column(column.name).label
        initials = "".join(word[0] for word in tokens(label))
        return units_given(label) if len(initials) > 1 and initials in tokens(column.name) else set()

    def _is_read_as_share(self, column: Column) -> bool:
        section = self._plan.column(column.name)
        is_in_range = 1 < max(map(abs, column.numbers), default=0) <= 100
        return is_in_range and section.review and not column.unit and "percent" in units_given(section.label)

    def _unit_cells(self) -> str:
        return "".join(f" {column.values[0]}" for column in self._columns.values() if column.is_constant)

    def _is_swapped(self, choice: Choice) -> bool:
        if (column := self._columns.get(choice.column or "")) is None:
            return False
        if column.is_measure and Cell(column.name) in walk(choice.no):
            return Cell(column.name) not in walk(choice.yes)
        header = tokens(column.label)
        if not word_list("denials").isdisjoint(header):
            return False
        stems = {word[:_STEM] for word in header if len(word) > 2 and word not in word_list("fillers")}
        yes, no = (_stance(side, stems) for side in (choice.yes, choice.no))
        return (no == "affirms" and yes != "affirms" and yes != "touches") or (yes == "denies" and not choice.no)


def _spaced(text: str) -> str:
    """So that one text is inside another only as whole words."""
    return f" {' '.join(tokens(text))} "


def _stance(side: Parts, stems: set[str]) -> str | None:
    """Whether these words affirm or deny the header's own, or only use some of them."""
    words = [word for run in runs(side) for word in tokens(run.text)]
    plain = stems.intersection(word[:_STEM] for word in words if not word.endswith("less"))
    is_prefixed = any(re.sub("^(?:un|non|in|dis)", "", word)[:_STEM] in stems - plain for word in words)
    if is_prefixed or not plain:
        return "denies" if is_prefixed else None
    denials = [at for at, word in enumerate(words) if word in word_list("denials")]
    # A denial after the header's words may be none: "spells it out".
    if plain != stems or (denials and not any(word[:_STEM] in stems for word in words[denials[0] :])):
        return "touches"
    return "denies" if denials else "affirms"


def _is_given(number: str, text: str) -> bool:
    """ "1985" is given by "85_99", "100,000" by "100k", and "2.5" by "pm25". Zeros, as in "9:00", need no source."""
    digits = re.sub(r"\D", "", number)
    given = {re.sub(r"\D", "", found) for found in (*re.findall(r"\d+", text), *_NUMBER.findall(text))}
    given |= {short + "000" * (1 + (scale in "mM")) for short, scale in re.findall(r"(\d+) ?([kKmM])(?![a-z])", text)}
    given |= {one[at : at + 2] for one in given if len(one) == 4 for at in (0, 2)}
    is_year = re.fullmatch(r"(?:19|20)\d\d", number) and digits[2:] in given
    return bool(is_year) or digits.lstrip("0") in {"", *(one.lstrip("0") for one in given)}
