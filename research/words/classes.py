"""Rebuild the planner's word classes from WordNet 3.0 (Debian's wordnet-base).

python -m research.words.classes /usr/share/wordnet
"""

import gzip
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from rowtell.english import english_words
from rowtell.planner.vocabulary import WORD_CLASSES

# By the number of WordNet's lexicographer file. A noun of any other file is an "idea".
NOUN_CLASSES = {
    "person": (18,),
    "animal": (5,),
    "thing": (6, 17, 20),
    "place": (15,),
    "group": (14,),
    "stuff": (13, 27),
    "measure": (7, 21, 23),
    "event": (4, 11),
}
ADJECTIVE_SENSES = "35"


def entries(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def word_classes(wordnet: Path) -> dict[str, list[str]]:
    """Each word by its commonest sense as a noun, or as an adjective if it is more often that."""
    classes = {number: name for name, numbers in NOUN_CLASSES.items() for number in numbers}
    senses = {
        offset: (classes.get(int(file), "idea"), rest[: 2 * int(count, 16) : 2])
        for offset, file, _, count, *rest in entries(wordnet / "data.noun")
    }
    uses: Counter[tuple[str, bool]] = Counter()
    for key, _, count in entries(wordnet / "cntlist.rev"):
        word, sense = key.split("%")
        if sense[0] in "1" + ADJECTIVE_SENSES:
            uses[word, sense[0] in ADJECTIVE_SENSES] += int(count)
    found = {}
    for word, _, count, *rest in entries(wordnet / "index.noun"):
        common = [senses[offset][0] for offset in rest[-int(count) :] if word in senses[offset][1]]
        if common:  # a word that is only ever a name has none
            found[word] = common[0]
    for word, *_ in entries(wordnet / "index.adj"):
        if word not in found or uses[word, True] > uses[word, False]:
            found[word] = "adjective"
    words = defaultdict(list)
    for word in sorted(found.keys() & english_words()):
        words[found[word]].append(word)
    return words


if __name__ == "__main__":
    lines = (f"{name} {' '.join(words)}\n" for name, words in sorted(word_classes(Path(sys.argv[1])).items()))
    WORD_CLASSES.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
