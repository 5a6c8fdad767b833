"""Derive the lexicon from the corpus. Run `python -m rowtell.planner.learning corpus` after the corpus changes."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

from rowtell.english import PREPOSITIONS, is_plural
from rowtell.planner.column import Column
from rowtell.planner.corpus import CorpusTable, read_corpus
from rowtell.planner.lexicon import LEXICON, NAME, UNIT, Lexicon, family, flag_verb, frame_keys, known_key
from rowtell.planner.shapes import shape, shape_keys
from rowtell.planner.terms import Difference, abbreviates, difference, is_short, is_unit, stem, terms
from rowtell.planner.vocabulary import DATA, is_word, word_list

Tally = defaultdict[str, Counter[str]]

_FRAME_EXAMPLES = 8
_NOUNS_OF_A_GENERAL_VERB = 25
_ALWAYS_SAFE = ("has the * {}", "has a * of {}", "has * of {}", "has a * of {} *", "is *", "has *", "has a *")
_MAJORITY, _PLURALITY = 0.5, 0.25
_ADDED_SHARE, _DROPPED_SHARE = 0.03, 0.1


def derive_lexicon(tables: Sequence[CorpusTable]) -> Lexicon:
    stands_for: Tally = defaultdict(Counter)
    licenses: Tally = defaultdict(Counter)
    flag_verbs: Tally = defaultdict(Counter)
    known: Tally = defaultdict(Counter)
    by_word: Tally = defaultdict(Counter)
    by_shape: Tally = defaultdict(Counter)
    shapes: Tally = defaultdict(Counter)
    short_in: defaultdict[str, set[str]] = defaultdict(set)
    verb_nouns: defaultdict[str, set[str]] = defaultdict(set)
    seen: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    verbs: Counter[str] = Counter()
    divisors: Counter[str] = Counter()
    for table in tables:
        noun = {stem(term) for term in terms(table.noun)}
        for column, phrase in table.worded:
            found = difference(column, phrase.split("|")[0])
            seen.update({f"{family(column)} {stem(term)}" for term in found.header})
            _tally_words(column, found, noun, stands_for, licenses)
            _tally_frames(column, phrase, by_word, by_shape)
            known[known_key(column)][phrase] += 1
            for key in shape_keys(column):
                shapes[key][shape(column, phrase)] += 1
            for term in filter(is_short, found.missing):
                short_in[term].add(table.noun.split()[-1])
            if found.phrase[0] in found.added:
                verb_nouns[found.phrase[0]].add(table.noun.split()[-1])
            verbs[found.phrase[0]] += 1
            divisors.update(word for before, word in pairwise(found.phrase) if before == "per")
            if column.kind == "flag" and "marked" not in found.added:
                flag_verbs[stem(column.header.head)][flag_verb(found.phrase)] += 1
            elif (
                column.kind == "number" and (count := re.search(r"\{\} ([a-z]+)$", phrase)) and not is_plural(count[1])
            ):
                counted[count[1]] += 1
    return Lexicon(
        stands_for=_frequent(stands_for, seen),
        licenses=_frequent(licenses, seen),
        flag_verbs={word: sorted(counts) for word, counts in sorted(flag_verbs.items())},
        counted=sorted(counted),
        divisors=sorted(word for word, count in divisors.items() if count > 1),
        short_in={term: sorted(nouns) for term, nouns in sorted(short_in.items())},
        shapes=_usual_shapes(shapes),
        verbs=sorted(verbs),
        verb_nouns={
            verb: sorted(nouns) for verb, nouns in sorted(verb_nouns.items()) if len(nouns) < _NOUNS_OF_A_GENERAL_VERB
        },
        nouns=sorted({table.noun.split()[-1] for table in tables}),
        subjects=_subject_shares(tables),
        known=_commonest(known, 2, _MAJORITY),
        frames=_commonest(by_word, 2, _MAJORITY) | _commonest(by_shape, _FRAME_EXAMPLES, _PLURALITY),
    )


def _tally_words(column: Column, found: Difference, noun: set[str], stands_for: Tally, licenses: Tally) -> None:
    """A sure sighting counts 2 and a vague one 1. It takes 2 to enter the lexicon."""
    kind = family(column)
    missing = [term for term in found.missing if stem(term) not in noun]
    added = [term for term in found.added if stem(term) not in noun and term not in word_list("light")]
    for short in list(missing):
        if words := abbreviates(short, added):
            # A few letters mean different things in different fields, so one sighting proves little.
            stands_for[f"{kind} {stem(short)}"].update(dict.fromkeys(map(stem, words), 2 if len(short) > 3 else 1))
            missing.remove(short)
            added = [term for term in added if term not in words]
    for term in missing:
        is_sure = len(missing) == 1 and is_word(term) and (bool(added) or len(found.header) == 1)
        stands_for[f"{kind} {stem(term)}"].update(dict.fromkeys(map(stem, added or [found.signature]), 1 + is_sure))
        if added and term == column.header.head:
            stands_for[f"{kind} {stem(term)}"][found.signature] += 1
    content = [term for term in found.header if term.isalpha() and term not in word_list("function")]
    for term in content if not missing else []:
        is_sure = is_word(term) and (len(content) == 1 or term == column.header.head)
        licenses[f"{kind} {stem(term)}"].update({stem(word): 1 + is_sure for word in added if not is_unit(word)})


def _tally_frames(column: Column, phrase: str, *tallies: Tally) -> None:
    if unit := column.header.unit:
        phrase = phrase.replace(unit, UNIT)
    for name, keys in frame_keys(column):
        frame, uses = re.subn(rf"(?<![\w<-]){re.escape(name)}(?![\w>-])", NAME, phrase, flags=re.IGNORECASE)
        frame = re.sub(rf"\ban {NAME}", f"a {NAME}", re.sub(r"^had ", "has ", frame))
        # A frame that repeats the rest of the header teaches nothing that the whole header's frame does not.
        rest = set(column.header.words).difference(name.split())
        is_frame = uses and not rest.intersection(frame.split()) - PREPOSITIONS - {"is", "has"}
        for key, tally in zip(keys, tallies, strict=True):
            if "?" not in phrase:
                tally[key][frame if is_frame else ""] += 1


def _usual_shapes(shapes: Tally) -> dict[str, dict[str, int]]:
    """A verb that suits one noun may not suit another, so a shape is judged by its share."""

    def level(count: int, total: int) -> int:
        share = count / total
        return 3 if count > 2 and share >= 0.4 else 2 if count > 1 and share >= 0.2 else int(share >= 0.1)

    kept = {
        key: {
            found: level(count, counts.total())
            for found, count in sorted(counts.items())
            if found not in _ALWAYS_SAFE and level(count, counts.total())
        }
        for key, counts in sorted(shapes.items())
        if " = " not in key or counts.total() > 1
    }
    return {key: found for key, found in kept.items() if found}


def _subject_shares(tables: Sequence[CorpusTable]) -> dict[str, float]:
    """Shrunk towards nothing, so that one sighting says little."""
    seen: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for table in tables:
        seen.update(column.header.name.lower() for column in table.columns)
        named.update(column.header.name.lower() for column in table.columns if (column.name,) == table.subject)
    return {name: round(count / (seen[name] + 1), 2) for name, count in sorted(named.items())}


def _frequent(tally: Tally, seen: Counter[str]) -> dict[str, list[str]]:
    def is_enough(key: str, word: str, count: int) -> bool:
        return count >= max(2, seen[key] * (_DROPPED_SHARE if word.startswith("@") else _ADDED_SHARE))

    kept = {key: sorted(word for word, n in counts.items() if is_enough(key, word, n)) for key, counts in tally.items()}
    return {key: words for key, words in sorted(kept.items()) if words}


def _commonest(tally: Tally, least: int, share: float) -> dict[str, str]:
    kept = {}
    for key, counts in sorted(tally.items()):
        best, count = min(counts.items(), key=lambda item: (-item[1], item[0]))
        if best and count >= least and count >= share * counts.total():
            kept[key] = best
    return kept


def common_words_text(tables: Sequence[CorpusTable]) -> str:
    texts = (text for table in tables for text in {table.noun, *table.phrases.values()})
    counts = Counter(word for text in texts for word in set(re.findall(r"\b[a-z]{3,}\b", text)))
    return "".join(f"{word}\n" for word in sorted(counts) if counts[word] >= 2)


def lexicon_text(lexicon: Lexicon) -> str:
    """JSON with an entry on each line, so that a change can be read."""
    parts = []
    for name, entries in asdict(lexicon).items():
        if isinstance(entries, dict):
            lines = [json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in entries.items()]
            parts.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
        else:
            parts.append(f'"{name}": {json.dumps(entries, ensure_ascii=False)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


if __name__ == "__main__":
    corpus = read_corpus(Path(sys.argv[1]))
    # Headers are read with these words, so they come first.
    (DATA / "common_words.txt").write_text(common_words_text(corpus), encoding="utf-8")
    LEXICON.write_text(lexicon_text(derive_lexicon(corpus)), encoding="utf-8")
