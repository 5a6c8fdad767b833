"""CSV and its relatives. A small file is read whole. A long one is laid out from its start, and then streamed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from rowtell.cells import is_number
from rowtell.errors import TableError
from rowtell.read.assemble import assemble
from rowtell.read.cleaning import Cleaner
from rowtell.read.formats.blocks import Blocks
from rowtell.read.formats.content import Content, Opener, reading
from rowtell.read.formats.dialect import find_dialect
from rowtell.read.formats.encoding import Encoding
from rowtell.read.formats.parsing import Dialect, Rows, parse
from rowtell.read.grid import Grid
from rowtell.read.layout.fitting import Layout
from rowtell.read.layout.kinds import is_blank
from rowtell.read.layout.sheets import find_layout, table_from_grid
from rowtell.read.limits import LARGE_FILE, MAX_LINE, SMALL_TEXT, batch_rows, sample_rows, spread
from rowtell.read.notes import Tally, add_note
from rowtell.read.options import ReadOptions
from rowtell.table import Batch, Table

_HEAD_CHARACTERS = 1 << 16
_HEAD_LINES = 150
_ROWS_A_STOP = 2


def read(content: Content, encoding: Encoding, options: ReadOptions, notes: list[str]) -> Table:
    text = encoding.text(content.start, notes, content.is_whole)
    if not text and not content.is_whole:
        raise TableError("The first line is over 2 MB long, which is the limit. Check the file's format.")
    dialect, skipped = find_dialect(text, content.suffix, options)
    small = content.is_whole and len(text) <= SMALL_TEXT
    if not small:
        text = _head(text, options)
    parsed = parse(text.partition("\n")[2] if skipped else text, dialect, 1 + skipped, final=small)
    if not small and parsed.rest and len(parsed.rows) < _HEAD_LINES:  # a quote that never closes, most likely
        parsed = parse(text.partition("\n")[2] if skipped else text, dialect, 1 + skipped)
    _report_quotes(parsed, dialect, notes)
    grid = Grid(parsed.rows, parsed.lines)
    if options.delimiter is None and all(len(row) <= 1 for row in grid.rows):
        _report_one_column(grid.rows, notes)
    if small:
        return table_from_grid(grid, options, notes)[0]
    if layout := find_layout(grid, options, notes):
        return layout.finish(_long_table(content, encoding, dialect, text, grid, layout, options, notes))
    text = encoding.text(content.whole(), notes)
    parsed = parse(text.partition("\n")[2] if skipped else text, dialect, 1 + skipped)
    return table_from_grid(Grid(parsed.rows, parsed.lines), options, notes)[0]


def _head(text: str, options: ReadOptions) -> str:
    end = 0
    for _ in range(_HEAD_LINES + (options.header_line or 0)):
        end = text.find("\n", end) + 1
        if not end:
            return text
    return text[: max(end, text.rfind("\n", 0, _HEAD_CHARACTERS) + 1)]


def _report_quotes(parsed: Rows, dialect: Dialect, notes: list[str]) -> None:
    if parsed.strays and not any("stray quote" in note for note in notes):
        add_note(notes, f"Line {parsed.strays[0]} has a stray quote. Such quotes were kept as text.")
    if not parsed.lines or parsed.lines[-1] - parsed.lines[0] + 1 == len(parsed.lines):
        return
    for row, line, following in zip(parsed.rows, parsed.lines, parsed.lines[1:], strict=False):
        if following > line + 1 and len(row) > 2:
            inside = dialect.delimiter.join(row).split("\n")
            if all(one.count(dialect.delimiter) == len(row) - 1 for one in inside):
                add_note(notes, f"Quotes join lines {line}-{following - 1} into one row. If wrongly, use --quote none.")
                return


def _report_one_column(rows: list[list[str]], notes: list[str]) -> None:
    """Say so where the one column looks like several."""
    cells = [row[0] for row in rows[:50] if row]
    if len(cells) < 3:
        return
    if any(len({cell.count(mark) for cell in cells}) == 1 and mark in cells[0] for mark in ",;\t"):
        add_note(notes, "Read one column, as each line is in quotes. If it is several, split it and save it again.")
    elif len({len(cell.split()) for cell in cells}) == 1 and " " in cells[0] and any(map(is_number, cells[1].split())):
        add_note(notes, "Read one column. If spaces separate the cells, use --delimiter space.")


def _long_table(
    content: Content,
    encoding: Encoding,
    dialect: Dialect,
    head: str,
    grid: Grid,
    layout: Layout,
    options: ReadOptions,
    notes: list[str],
) -> Table:
    body, lines = grid.rows[layout.first :], grid.lines[layout.first :]
    head_lines = head.split("\n")
    first_line = lines[0] if lines else grid.lines[-1] + 1
    header_text = head_lines[grid.lines[layout.first - 1] - 1] if layout.header and len(layout.names) > 1 else None
    row_length = max(1.0, len(head) / len(grid.rows))

    wanted = sample_rows(len(layout.names))
    rows = layout.fit(body, lines, Tally())[0]
    later = _spread_rows(content, encoding, dialect, layout, row_length, wanted) if content.size else []
    early = (
        rows[:_ROWS_A_STOP]
        if 2 * len(later) > wanted
        else [rows[at] for at in spread(len(rows), wanted // (1 + bool(later)))]
    )
    sample = [[row[at] for at in layout.positions] for row in (early + later)[:wanted]]
    source = partial(
        _LongText,
        opener=content.open,
        encoding=encoding,
        dialect=dialect,
        layout=layout,
        header_text=header_text,
        first_line=first_line,
        chunk=min(int(row_length * batch_rows(layout.fields)), LARGE_FILE),
        options=options,
        notes=notes,
        large_file=content.path is not None and (content.size or 0) >= LARGE_FILE,
        estimated_rows=content.size and round(content.size / len(head.encode(encoding.name, "replace")) * len(body)),
    )
    return assemble(layout.names, sample, source, options, notes, layout.caption)


def _spread_rows(
    content: Content, encoding: Encoding, dialect: Dialect, layout: Layout, row_length: float, wanted: int
) -> list[list[str]]:
    """A few rows from each of many places in the file. A place may be inside a cell, so only sound rows count."""
    window = int(row_length * (_ROWS_A_STOP + 3) + 100) * encoding.unit
    windows = (content.size or 0) // window - 1  # the last may hold totals and notes
    rows = []
    with reading(content.open) as file:
        for place in spread(windows, wanted // _ROWS_A_STOP)[1:]:
            file.seek(encoding.mark + place * window)
            data = file.read(window)
            text = data.decode(encoding.name, "replace").replace("\r\n", "\n").replace("\r", "\n")
            parsed = parse(text[text.find("\n") + 1 : text.rfind("\n") + 1], dialect, final=False)
            # A cell that ends in a quote was most likely opened before the window.
            closed = [at for at, row in enumerate(parsed.rows, 1) if any(cell[-1:] == dialect.quote for cell in row)]
            sound = [
                row
                for row in parsed.rows[max(closed, default=0) :]
                if len(row) == layout.fields and tuple(row) != layout.header
            ]
            if not parsed.strays and "\ufffd" not in text[4:-4]:
                rows += [row for row in sound if not is_blank(row)][:_ROWS_A_STOP]
    return rows


@dataclass(frozen=True)
class _LongText:
    cleaner: Cleaner
    opener: Opener
    encoding: Encoding
    dialect: Dialect
    layout: Layout
    header_text: str | None
    first_line: int
    chunk: int
    options: ReadOptions
    notes: list[str]
    large_file: bool
    estimated_rows: int | None

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        """Each process counts the rows of every block, which is cheap, and splits only its own."""
        layout, tally = self.layout, Tally()
        blocks = Blocks(self.dialect, layout.fields, self.header_text)
        row, line, turn, rest = 1, self.first_line, 0, ""
        for text, closes, final in self._chunks():
            text, rest = rest + text, ""
            columns: Sequence[Sequence[str]] | None = None
            if not closes and (starts := blocks.starts(text, line)):
                lines, line = starts[:-1], starts[-1]
                if turn % parts == part:
                    columns = blocks.columns(text, len(lines)) or self._columns(self._rows(text, starts))
            else:
                parsed = parse(text, self.dialect, line, final=final or len(text) > MAX_LINE)
                rest = parsed.rest
                line += text.count("\n") - rest.count("\n")
                rows, lines = self._fitted(parsed, closes, tally)
                if rows and turn % parts == part:
                    columns = self._columns(rows)
            if columns:
                yield self.cleaner.batch(layout.pick(columns, lines), row, lines)
            row, turn = row + len(lines), turn + bool(lines)
        tally.report(self.notes)

    def _chunks(self) -> Iterator[tuple[str, bool, bool]]:
        """Each chunk, whether only blank rows follow it at once, and whether it is the last."""
        blank = f" \t\n{self.dialect.delimiter}{self.dialect.quote or ''}"
        held = ""
        for text in self.encoding.chunks(self.opener, self.chunk, self.first_line, self.notes):
            if held and len(text) >= self.chunk:
                yield held, not text.lstrip(blank), False
                held = ""
            held += text  # a short last chunk joins the one before it, so that a footer has rows to be judged by
        yield held, True, True

    def _fitted(self, parsed: Rows, closes: bool, tally: Tally) -> tuple[list[list[str]], list[int]]:
        _report_quotes(parsed, self.dialect, self.notes)
        end = len(parsed.rows)
        if closes:
            end = self.layout.close(parsed.rows, parsed.lines)
        return self.layout.fit(parsed.rows[:end], parsed.lines[:end], tally)

    def _rows(self, text: str, starts: Sequence[int]) -> list[list[str]]:
        """The rows of a block with odd quotes, one for each of the lines that other processes counted."""
        rows, texts = [], text[:-1].split("\n")
        for start, stop in pairwise(starts):
            parsed = parse("\n".join(texts[start - starts[0] : stop - starts[0]]), self.dialect, start)
            _report_quotes(parsed, self.dialect, self.notes)
            rows.append((parsed.rows[0] + [""] * self.layout.fields)[: self.layout.fields])
        return rows

    @staticmethod
    def _columns(rows: list[list[str]]) -> list[tuple[str, ...]]:
        return list(zip(*rows, strict=True))
