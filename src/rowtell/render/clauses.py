"""Join the clauses of one sentence: "has a width of 3 and a depth of 4", "its width is 3 and its depth is 4"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rowtell.english import INTRODUCE_A_CELL, PREPOSITIONS, names_a_measure, names_several
from rowtell.render.cell_states import ONE
from rowtell.render.pieces import FlagWords, Hole, Pieces, listed

_MOST_WORDS_BEFORE_A_CELL = 8
_PREPOSITION = "|".join(sorted(PREPOSITIONS))
_HAS_A_THING = re.compile(r"(ha[sd]) (?=(?:an?|the) |[$€£]?$|(?!been |not |no |never |\w+[^e]ed )[^{}]* of [$€£]?$)")
_PARTICIPLE = "[a-z]+ed|born|built|held|made|sent|sold|taken|written"
_VERB_AND_PREPOSITION = re.compile(rf"((?:is|was)(?: (?:{_PARTICIPLE}))?) (?=(?:{_PREPOSITION}) )")
_FLAG_VERB = re.compile(
    rf"((?:is|was) marked (?:Yes|No) for|(?:does|did) not (?:have|contain|include|require|allow|offer|support)"
    rf"|contains|includes|requires|allows|offers|supports|ha[sd](?= (?!been |not |no |\w+[^e]ed\b))"
    rf"|(?:is|was)(?: not)?(?! not )(?= an? | [\w-]+$)) (?!(?:{_PREPOSITION}) )"
)
_OWNED = re.compile(
    r"(has|had) (?:(?:an?) (?P<one>.+) of|the (?P<named>.+?)(?: of)?|(?P<bare>.+) of) (?P<sign>[$€£\"]?)"
)


@dataclass(frozen=True)
class Clause:
    """One column's phrase, with holes for its cells."""

    pieces: Pieces

    @property
    def is_flag(self) -> bool:
        return isinstance(self.pieces[0], FlagWords)

    @property
    def is_users(self) -> bool:
        """A phrase that the user wrote is never turned round."""
        return any(not isinstance(piece, str) and piece.source == "user" for piece in self.pieces)

    @property
    def reads_better_owned(self) -> bool:
        """ "its payment is cash" and "its year is 2012", where "has" would be awkward."""
        first = self.pieces[0]
        found = isinstance(first, str) and self.owned("its") and _OWNED.fullmatch(first)
        if not found:
            return False
        if found["named"]:
            return found["sign"] != '"' and found["named"].split()[-1].lower() not in INTRODUCE_A_CELL
        if len(found[0].split()) > _MOST_WORDS_BEFORE_A_CELL:
            return True
        if found["one"]:
            return found["one"] == "time" or not names_a_measure(found["one"])
        return not (names_a_measure(found["bare"]) or names_several(found["bare"]))

    def split(self) -> tuple[str, Pieces]:
        """The verb that this clause can share with its neighbour, if any, and the rest."""
        first, *rest = self.pieces
        if isinstance(first, FlagWords) and (found := _FLAG_VERB.match(first.text)):
            return found[1], [replace(first, text=first.text[found.end() :]), *rest]
        if isinstance(first, str) and (found := _HAS_A_THING.match(first) or _VERB_AND_PREPOSITION.match(first)):
            return found[1], [first[found.end() :], *rest]
        return "", self.pieces

    def owned(self, owner: str) -> Pieces | None:
        """ "has a width of 3" as "its width is 3", or None where the clause has another shape."""
        first, *rest = self.pieces
        if not isinstance(first, str) or not _HAS_A_THING.match(first) or not (found := _OWNED.fullmatch(first)):
            return None
        thing = found["one"] or found["named"] or found["bare"]
        if (
            self.is_users
            or thing in ("value", "answer")
            or thing.split()[-1] in PREPOSITIONS
            or (found["named"] and not found["sign"] and len(rest) > 1)
        ):
            return None
        verb = _be(found[1], several=not found["one"] and names_several(thing))
        return [f"{owner} {thing} {verb} {found['sign']}", *rest]

    def existing(self, states: Mapping[str, int]) -> Pieces | None:
        """ "had 3 visitors" as "there were 3 visitors"."""
        first, *rest = self.pieces
        if self.is_users or first not in ("has ", "had ") or len(rest) != 2 or not isinstance(rest[0], Hole):
            return None
        is_count = isinstance(rest[1], str) and rest[1].startswith(" ") and names_several(rest[1])
        several = is_count and not states[rest[0].column] & ONE
        return [f"there {_be(str(first).strip(), several)} ", *rest]


def predicate(clauses: Sequence[Clause]) -> Pieces:
    """The clauses as one predicate, in which neighbours share their verb. Flags gather under theirs."""
    runs: list[tuple[str, bool, list[Clause]]] = []
    for clause in clauses:
        verb = clause.split()[0]
        open_runs = [run for run in runs if run[1]] if clause.is_flag else []
        shared = next((run for run in (*open_runs, *runs[-1:]) if verb and run[0] == verb), None)
        if shared and (shared[1] == clause.is_flag or verb in ("has", "had")):
            shared[2].append(clause)
        else:
            runs.append((verb, clause.is_flag, [clause]))
    runs.sort(key=lambda run: run[1] and _is_negative(run[0]))
    parts = [_sharing(verb, run) for verb, _, run in runs]
    if len(runs) > 1 and " Yes " in runs[-2][0] and " No " in runs[-1][0]:
        first = runs[-1][2][0].pieces[0]
        assert isinstance(first, FlagWords)
        parts[-1][0] = replace(first, text=first.text[first.text.index("No ") :])
    return listed(parts, last_comma=len(runs) > 1 and any(len(run[2]) > 1 for run in runs))


def _sharing(verb: str, run: Sequence[Clause]) -> Pieces:
    """Clauses under one verb. Two that tell of one event need no "and": "was built by Ann in 1990"."""
    items = [run[0].pieces, *map(_continuing, run, run[1:])]
    links = {str(clause.split()[1][0]).partition(" ")[0] for clause in run}
    if len(run) == len(links) == 2 and " " in verb and not run[0].is_flag and len(run[0].pieces) == 2:
        return [*items[0], " ", *items[1]]
    return listed(items, "or" if " not" in verb else "and")


def _continuing(previous: Clause, clause: Clause) -> Pieces:
    """A clause after one with the same verb. Twins share more: "a value of 3 in 2019 and 4 in 2020"."""
    first, *rest = clause.pieces
    tails = [pieces[-1] for pieces in (previous.pieces, clause.pieces)]
    are_twins = all(isinstance(tail, str) and re.match(r" (?:in|for|at) .{1,24}$", tail) for tail in tails)
    if are_twins and isinstance(first, str) and first == previous.pieces[0] and first.endswith(" of "):
        return rest
    return clause.split()[1]


def statements(clauses: Sequence[Clause], owner: str, states: Mapping[str, int]) -> Pieces | None:
    """Each clause as a statement that needs no subject, or None if one cannot be."""
    parts: list[Pieces] = []
    counts: list[Pieces] = []
    for clause in clauses:
        if owned := clause.owned(owner):
            parts.append(owned)
        elif owner == "the" and (existing := clause.existing(states)):
            counts.append(existing[1:] if counts else existing)
        else:
            return None
    if counts:
        return listed([*parts, listed(counts)], last_comma=bool(parts) and len(counts) > 1)
    return listed(parts)


def with_owned(who: Pieces, clauses: Sequence[Clause], owner: str, also: bool = False) -> Pieces:
    """A subject and its predicate, and after them the clauses that read better as "its payment is cash"."""
    owned = [clause.owned(owner) or [] for clause in clauses if clause.reads_better_owned]
    said = predicate([clause for clause in clauses if not clause.reads_better_owned])
    if not said:
        return listed(owned)
    first = said[0].text if isinstance(said[0], FlagWords) else said[0]
    also = also and isinstance(first, str) and first.startswith(("has ", "had "))
    start: Pieces = [*who, " also " if also else " ", *said]
    if owned and any(isinstance(piece, str) and ", and " in piece for piece in said):
        return [*start, "; ", *listed(owned)]
    return listed([start, *owned], last_comma=True)


def _is_negative(verb: str) -> bool:
    return " not" in verb or " No " in verb


def _be(have: str, several: bool) -> str:
    return ("are" if several else "is") if have == "has" else ("were" if several else "was")
