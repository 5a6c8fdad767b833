"""Words for the yes and the no of a column."""

from rowtell.english import PREPOSITIONS, article, is_plural
from rowtell.planner.builtin.headers import is_known, is_noun, is_participle
from rowtell.planner.builtin.rows import Row
from rowtell.planner.column import Column
from rowtell.planner.splitting import joined
from rowtell.planner.vocabulary import data_file, word_class, word_list
from rowtell.plans.template import Choice, written


def choice(column: Column, yes: str, no: str) -> str:
    """The sides are templates already, so they go in after the name has been spelled."""
    return written((Choice(column.name, (), ()),)).removesuffix("|}") + f"{yes}|{no}}}"


def yes_and_no(words: list[str], row: Row) -> tuple[str, str] | None:
    """A yes and a no in words, where the header says how the row stands to them."""
    verb, rest = (words[0], words[1:]) if words[0] in ("is", "was", "has", "can") and words[1:] else ("", words)
    text, last = joined(rest), rest[-1]
    does, done = (data_file("words")[table] for table in ("does", "done"))
    if not all(map(is_known, rest)) or not {"no", "not", "non", "or"}.isdisjoint(rest):
        return None
    if not verb and text in data_file("words")["flags"]:
        return data_file("words")["flags"][text].partition("|")[::2]
    if verb == "can":
        return f"can {text}", f"cannot {text}"
    if text in done:
        return text, f"did not {done[text]}"
    if not verb and rest[0] in does:
        return text, f"does not {' '.join((does[rest[0]], *rest[1:]))}"
    if verb == "has" and is_participle(rest[0]) and (not rest[1:] or rest[1] in PREPOSITIONS):
        return f"has {text}", f"has not {text}"
    if (verb == "has" and is_noun(last)) or (not verb and last.lower() in word_list("features")):
        is_bare = is_plural(last) or last.lower() in word_list("mass_features") or word_class(last) == "stuff"
        return f"has {'' if is_bare else article(text) + ' '}{text}", f"has no {text}"
    if verb == "has":
        return None
    plain = word_list("of_someone") if row.is_person else word_list("conditions")
    core = [word for word in rest if word not in word_list("adverbs")] or rest
    is_state = (word_class(core[-1]) == "adjective" or is_participle(core[-1])) and (verb or len(core) == 1)
    is_state = is_state and (verb or not (row.is_person or row.is_record) or core[-1] in plain)
    is_state = is_state or (len(rest) > 1 and last in word_list("ends_a_state"))
    if is_state or text.replace("-", " ") in data_file("words")["states"]:
        return f"{verb or 'is'} {text}", f"{verb or 'is'} not {text}"
    is_one = word_class(last) == "person" and (verb or (row.is_person and last in word_list("one_is")))
    if (is_one or (verb and word_class(last) in ("thing", "place", "group", "event"))) and not is_plural(last):
        return f"is {article(text)} {text}", f"is not {article(text)} {text}"
    return None
