"""Read the lines of a dataset's file."""

from collections.abc import Iterator
from pathlib import Path

from rowtell.errors import TableError


def existing(folder: Path, *names: str) -> Path:
    """The first of the named files that the folder holds."""
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise TableError(f"{folder} has no {' or '.join(names)}. Name the folder that `rowtell data` filled.")


def decoded(line: bytes, path: Path) -> str:
    try:
        return line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError as error:
        raise TableError(f"{path} is not UTF-8 text. Fetch it again with `rowtell data`.") from error


def tab_fields(path: Path, count: int) -> Iterator[tuple[int, list[str]]]:
    """The number of each line that is not blank, and its `count` fields."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                fields = decoded(line, path).split("\t")
                if len(fields) != count:
                    raise damaged(path, number, f"has {len(fields)} fields instead of {count}")
                yield number, fields


def damaged(path: Path, line: int, fault: str) -> TableError:
    return TableError(f"Line {line} of {path} {fault}. Mend it, or fetch the file again.")
