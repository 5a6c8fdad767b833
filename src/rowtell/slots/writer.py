"""All of the T5 row model but its network: from cells to the model's input, and from its beam to one sentence."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from rowtell.errors import ModelError
from rowtell.models.engine import Generator, Hypothesis, Search
from rowtell.models.folder import ModelFolder
from rowtell.slots.aligned import Library
from rowtell.slots.check import Fault, fault, ruled_out
from rowtell.slots.draft import decode
from rowtell.slots.filling import Sentence, fill
from rowtell.slots.ranking import Candidates, Ranking
from rowtell.slots.row import Row
from rowtell.slots.style import Style
from rowtell.slots.ties import Tie

WRITER = "writer.json"
CAPTION_HEADERS = ("title", "subtitle")
_VERSION = 1
_SETS = ("words", "constants", "neighbours", "parts", "repeated", "untaught")


@dataclass(frozen=True)
class Writer:
    style: Style
    search: Search = field(default_factory=Search)
    ranking: Ranking = field(default_factory=Ranking)
    signs: str = ""
    """The characters of the wording that the tokeniser lacks."""
    reads_caption: bool = False
    library: Library | None = None

    def row(self, attributes: Sequence[str], cells: Sequence[str], caption: Sequence[str] = ()) -> Row:
        if self.style.columns:
            by_name = dict(zip(attributes, cells, strict=True))
            return Row(self.style.columns, tuple(by_name[column] for column in self.style.columns))
        return general_row(attributes, cells, caption if self.reads_caption else ())

    def source(self, row: Row) -> str:
        source = row.source(any_table=not self.style.columns)
        return f"{source} | like: {self.library.hint(row)}" if self.library else source

    def beams(self, generator: Generator, rows: Sequence[Row]) -> list[list[Hypothesis]]:
        """Each row's beam. Where none of it passes, the search runs again without the words that the row rules out."""
        beams = _generate(generator, [self.source(row) for row in rows], self.search)
        again: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, (row, beam) in enumerate(zip(rows, beams, strict=True)):
            faults = [self.fault(row, hypothesis) for hypothesis in beam]
            if all(faults) and {"unknown slot", "untrue wording"}.intersection(faults):
                again[ruled_out(row, self.style)].append(index)
        for banned, indexes in again.items():
            sources = [self.source(rows[index]) for index in indexes]
            for index, beam in zip(
                indexes, _generate(generator, sources, replace(self.search, banned=banned)), strict=True
            ):
                beams[index] = beam
        return beams

    def fault(self, row: Row, hypothesis: Hypothesis) -> Fault | None:
        return fault(decode(hypothesis.text, row, self.signs), row, self.style)

    def passing(self, row: Row, beam: Sequence[Hypothesis], tokenised: bool = False) -> Candidates | None:
        """The beam's sentences that pass the check, if any does."""
        kept = [hypothesis for hypothesis in beam if not self.fault(row, hypothesis)]
        return self.unchecked(row, kept, tokenised) if kept else None

    def unchecked(self, row: Row, beam: Sequence[Hypothesis], tokenised: bool = False) -> Candidates:
        filled = [fill(decode(one.text, row, self.signs), row, self.style, tokenised) for one in beam]
        return Candidates(filled, [one.score for one in beam])

    def write(self, generator: Generator, rows: Sequence[Row]) -> list[Sentence | None]:
        """The best sentence for each row, or None where none passes."""
        passing = map(self.passing, rows, self.beams(generator, rows))
        return [candidates.best(self.ranking) if candidates else None for candidates in passing]

    def save(self, folder: Path) -> None:
        stored = json.dumps({"version": _VERSION, **asdict(self)}, default=sorted, ensure_ascii=False, indent=1)
        (folder / WRITER).write_text(stored + "\n", encoding="utf-8")


def _generate(generator: Generator, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
    distinct = list(dict.fromkeys(sources))
    by_source = dict(zip(distinct, generator.generate(distinct, search), strict=True))
    return [by_source[source] for source in sources]


def general_row(attributes: Sequence[str], cells: Sequence[str], caption: Sequence[str]) -> Row:
    """A row of any table. The caption always takes the first two slots, so that their markers keep one meaning."""
    title, subtitle = (*caption, "", "")[:2]
    return Row((*CAPTION_HEADERS, *attributes), (title, subtitle, *cells))


def load_writer(folder: ModelFolder) -> Writer:
    try:
        stored = json.loads(folder.file(WRITER).read_bytes())
        if stored["version"] > _VERSION:
            raise ModelError(f"The model in {folder.path} is from a newer Rowtell. Upgrade Rowtell to use it.")
        known = stored["style"]
        style = Style(
            columns=tuple(known["columns"]),
            forms=tuple(known["forms"]),
            sequels=dict(known["sequels"]),
            ties={phrase: Tie(**{**tie, "values": tuple(tie["values"])}) for phrase, tie in known["ties"].items()},
            **{name: frozenset(known[name]) for name in _SETS},
        )
        search, ranking = Search(stored["search"]["beam"], stored["search"]["max_tokens"]), Ranking(**stored["ranking"])
        return Writer(style, search, ranking, stored["signs"], stored["reads_caption"])
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The model in {folder.path} is damaged: {WRITER} cannot be read. Train it again.") from error
