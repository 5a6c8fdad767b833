"""What the reader tells the user about the rows that it set aside and the guesses that it made."""

from collections.abc import Sequence

_LISTED = 3
_QUOTED = 60


def add_note(notes: list[str], note: str) -> None:
    """Add the note once, however often the table is read."""
    if note not in notes:
        notes.append(note)


def quoted(text: str) -> str:
    return repr(text if len(text) <= _QUOTED else text[: _QUOTED - 1] + "…")


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(map(quoted, names[:most])) + (", …" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Tally:
    """Counts the lines that each message is about. A message has a {} for the count and the first few lines."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._lines: dict[str, list[int]] = {}

    def add(self, message: str, line: int) -> None:
        self._counts[message] = self._counts.get(message, 0) + 1
        if self._counts[message] <= _LISTED:
            self._lines.setdefault(message, []).append(line)

    def report(self, notes: list[str]) -> None:
        for message, count in self._counts.items():
            lines = ", ".join(map(str, self._lines[message])) + (", …" if count > _LISTED else "")
            add_note(notes, message.format(f"line {lines}" if count == 1 else f"{count:,} lines ({lines})"))
