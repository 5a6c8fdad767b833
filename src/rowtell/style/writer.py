"""All of the T5 row model but its network: from cells to the model's input, and from its beam to one sentence."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rowtell.errors import ModelError
from rowtell.models.engine import Generator, Hypothesis, Search
from rowtell.models.folder import ModelFolder
from rowtell.style.check import fault
from rowtell.style.draft import decode
from rowtell.style.mending import Stock, mended
from rowtell.style.ranking import Candidates, Ranking
from rowtell.style.row import CAPTION_HEADERS, Row
from rowtell.style.slot_filling import fill
from rowtell.style.ties import Tie
from rowtell.style.words import tokens
from rowtell.style.writing_style import WritingStyle

WRITER = "writer.json"
_VERSION = 1
_SETS = ("words", "constants", "neighbours", "parts", "repeated", "untaught")


@dataclass(frozen=True)
class Writer:
    style: WritingStyle
    search: Search = field(default_factory=Search)
    ranking: Ranking = field(default_factory=Ranking)
    signs: str = ""
    """The characters of the wording that the tokeniser lacks."""
    reads_caption: bool = False
    stock: Stock = field(default_factory=Stock)

    def row(self, attributes: Sequence[str], cells: Sequence[str], caption: Sequence[str] = ()) -> Row:
        if self.style.columns:
            by_name = dict(zip(attributes, cells, strict=True))
            return Row(self.style.columns, tuple(by_name[column] for column in self.style.columns))
        return general_row(attributes, cells, caption if self.reads_caption else ())

    def source(self, row: Row) -> str:
        return row.source(any_table=not self.style.columns)

    def beams(self, generator: Generator, rows: Sequence[Row]) -> list[list[Hypothesis]]:
        sources = [self.source(row) for row in rows]
        distinct = list(dict.fromkeys(sources))
        by_source = dict(zip(distinct, generator.generate(distinct, self.search), strict=True))
        return [by_source[source] for source in sources]

    def passing(self, row: Row, beam: Sequence[Hypothesis], tokenised: bool = False) -> Candidates | None:
        """The beam's sentences that pass the check, or else those that can be mended, if there are any."""
        drafts = [(decode(hypothesis.text, row, self.signs), hypothesis.score) for hypothesis in beam]
        kept = [(draft, score) for draft, score in drafts if not fault(draft, row, self.style)]
        if not kept and self.stock != Stock():
            kept = [
                (new, score) for old, score in drafts if (new := mended(old, row, self.style, self.stock, self.signs))
            ]
        filled = [fill(draft, row, self.style, tokenised) for draft, _ in kept]
        return Candidates(filled, [score for _, score in kept], self._words(tokenised)) if kept else None

    def unchecked(self, row: Row, beam: Sequence[Hypothesis], tokenised: bool = False) -> Candidates:
        filled = [fill(decode(one.text, row, self.signs), row, self.style, tokenised) for one in beam]
        return Candidates(filled, [one.score for one in beam], self._words(tokenised))

    def _words(self, tokenised: bool) -> Callable[[str], list[str]]:
        """A model for any table tunes its ranking by BLEU, which counts each mark as a word."""
        return str.split if tokenised or self.style.columns else tokens

    def save(self, folder: Path) -> None:
        stored = json.dumps({"version": _VERSION, **asdict(self)}, default=sorted, ensure_ascii=False, indent=1)
        (folder / WRITER).write_text(stored + "\n", encoding="utf-8")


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
        style = WritingStyle(
            columns=tuple(known["columns"]),
            forms=tuple(known["forms"]),
            sequels=dict(known["sequels"]),
            ties={phrase: Tie(**{**tie, "values": tuple(tie["values"])}) for phrase, tie in known["ties"].items()},
            **{name: frozenset(known[name]) for name in _SETS},
        )
        search, ranking = Search(**stored["search"]), Ranking(**stored["ranking"])
        stock = Stock(**{name: tuple(texts) for name, texts in stored["stock"].items()})
        return Writer(style, search, ranking, stored["signs"], stored["reads_caption"], stock)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"The model in {folder.path} is damaged: {WRITER} cannot be read. Train it again.") from error
