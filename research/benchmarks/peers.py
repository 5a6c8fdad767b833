"""What people use in place of sentences. `python peers.py NAME FILE` prints one line for each row."""

import csv
import sys


def dict_reader(path: str) -> None:
    write = sys.stdout.write
    with open(path, encoding="utf-8", newline="") as file:  # noqa: PTH123 (pathlib would slow the peer's start)
        for row in csv.DictReader(file):
            write(", ".join([f"{key}: {value}" for key, value in row.items()]) + "\n")


def csv_loader(path: str) -> None:
    from langchain_community.document_loaders import CSVLoader

    write = sys.stdout.write
    for document in CSVLoader(path, encoding="utf-8").lazy_load():
        write(document.page_content.replace("\n", ", ") + "\n")


if __name__ == "__main__":
    {"dict_reader": dict_reader, "csv_loader": csv_loader}[sys.argv[1]](sys.argv[2])
