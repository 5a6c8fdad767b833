"""How far a phrase's shape can be trusted. The check reads a phrase's words; this reads how they are put together."""

import re
from collections.abc import Iterator

from rowtell.cells import CURRENCY_SIGNS
from rowtell.english import PREPOSITIONS, is_past, is_plural, names_a_measure, noun_phrase
from rowtell.planner.column import Column
from rowtell.planner.lexicon import Lexicon, family
from rowtell.planner.terms import difference, is_content, stem, terms
from rowtell.planner.vocabulary import is_word, word_list
from rowtell.plans.column import MOMENT_KINDS

_SAME = {"an": "a", "had": "has", "was": "is"}
_NAMED = r"has (?:the \* \{\}|(?:a |the )?\*(?: date)? of \{\})"
_LINK = r"(?:in|for|at|of|per|from|to|on)(?: the)?"
_MEASURED = (
    rf"has (?:(?:a |the )?(?:\* )?(?:\*|value|amount|rate|share|percentage) of )?(?:\* )?\{{\}}(?: \*)?(?: {_LINK} \*)*"
)
_FLAGGED = r"(?:(?:is|has)(?: a| the)? )?\*"
_ORDER_WORDS = ("first", "last", "next")

UNSEEN, RARE, SAFE, HABIT = 0.1, 0.5, 1.0, 2.0
"""What a phrase's probability is multiplied by. A header's habitual verb is preferred, as it varies the prose."""


def shape(column: Column, phrase: str) -> str:
    """The phrase with a star for each run of its header's own words: "is in the {} *", "weighs {} *"."""
    own = set(terms(f"{column.header.name} {column.header.unit or ''}"))
    before, slot, after = phrase.split("|")[0].partition("{}")
    link = re.search(r" of (?=[$£€\"]?$)", before)
    words = [*terms(before[: link.start()]), "<of>", *terms(before[link.end() :])] if link else terms(before)
    words += [slot, *terms(after)] if slot else []
    fixed = 2 if words[1:2] in (["a"], ["an"], ["the"]) else int(words[0] in ("is", "was", "has", "had"))
    starred = ["*" if word in own and place >= fixed else _SAME.get(word, word) for place, word in enumerate(words)]
    text = re.sub(r"\*(?: (?:(?:a|the) )?\*)+", "*", " ".join(starred)).replace("<of>", "of")
    return re.sub(r" (?:in|at) \{\}$", " on {}", text) if family(column) in ("date", "time", "year") else text


def shape_keys(column: Column) -> tuple[str, str]:
    """The whole header, and its main word. One as common as "date" says little alone, so its neighbour comes too."""
    head, words = column.header.head, column.header.lower_words
    others = [word for word in words if word != head and word.isalpha() and is_content(word)]
    main = [*others[-1:], head] if head in word_list("common_heads") else [head]
    return f"{family(column)} = {' '.join(words)}", " ".join([family(column), *map(stem, main)])


def trust(column: Column, phrase: str, noun: str, lexicon: Lexicon) -> float:
    found = shape(column, phrase)
    if re.fullmatch(r"is (?:a )?\{\}", found) and column.kind == "text" and column.length < 3:
        return UNSEEN  # "is female" reads well, but "is F" does not
    if phrase == "is from {}" and column.kind == "year":  # a film is from its year, but a county is not
        return SAFE if noun in word_list("made_in_a_year") else 0
    if any(_garbled_ways(column, phrase, found, lexicon)) or any(_false_ways(column, found)):
        return 0
    if any(_unsuited_to_noun(column, phrase, found, noun, lexicon)):
        return UNSEEN
    if any(_safe_ways(column, phrase, found)):
        return SAFE
    return (UNSEEN, RARE, SAFE, HABIT)[max(lexicon.shapes.get(key, {}).get(found, 0) for key in shape_keys(column))]


def _garbled_ways(column: Column, phrase: str, found: str, lexicon: Lexicon) -> Iterator[object]:
    yield family(column) == "number" and not _counts_things(column, phrase, lexicon)
    yield phrase.split()[-1] in PREPOSITIONS and column.kind != "flag" and not re.search(r"(?:for|paid) ", phrase)
    # "is at the Egg Stage stage"
    yield found.endswith("{} *") and any(column.header.head in value.lower() for value in column.values[:20])
    yield re.search(rf"\{{\}} ?(?:[{CURRENCY_SIGNS}]|°[CF] of )|^is [^|]* (?:flag|indicator)\|", phrase)


def _false_ways(column: Column, found: str) -> Iterator[object]:
    """Shapes that say of the row what is true of something else: an event, another cell, the day of a death."""
    name, says_is = column.header.name, found.startswith("is ")
    yield found == "is on {}" and column.kind in MOMENT_KINDS
    yield says_is and name in ("unit", "label")
    yield says_is and name == "age" and not column.context.words.isdisjoint(("death", "died"))


def _unsuited_to_noun(column: Column, phrase: str, found: str, noun: str, lexicon: Lexicon) -> Iterator[object]:
    # The place in an order may be the customer's.
    yield found in ("is in {}", "is located in {}") and column.kind == "text" and noun in word_list("events")
    # A farm grows a crop, but a seed does not.
    verb = found.split()[0]
    yield noun not in lexicon.verb_nouns.get(verb, [noun]) and verb in difference(column, phrase.split("|")[0]).added


def _safe_ways(column: Column, phrase: str, found: str) -> Iterator[object]:
    """Shapes that add no claim of their own to any header."""
    words = column.header.lower_words
    if column.kind == "flag":
        yield re.fullmatch(_FLAGGED, found) and not (found == "is *" and is_plural(words[0]))
        return
    yield re.fullmatch(_NAMED, found) and _names_one_thing(phrase)
    is_verbal = is_past(words[0]) or words[0] in ("due", *_ORDER_WORDS) or words[0].endswith("ly")
    yield words[-1] in PREPOSITIONS and column.kind in ("text", "code", "date", "timestamp") and found.endswith("* {}")
    yield family(column) in ("date", "time", "year") and is_verbal and re.fullmatch(r"is \* on \{\}", found)
    yield column.header.unit == "%" and found == "is {} *" and column.header.name in word_list("adjectives")
    yield column.kind == "number" and found == "* {} *" and is_past(phrase.split()[0]) and is_plural(words[0])
    if family(column) == "number" or (column.kind == "time" and column.header.unit):
        # A preposition of the phrase's own may set a year apart, but may not cut a name in two.
        is_cut = re.search(rf"\* of .*\{{\}}(?: \*)? {_LINK} \*", found) and not re.search(r"\{\}.*\d", phrase)
        is_adrift = re.search(r"value of \{\}\S* (?:of|to|from|at) |\{\} \S+ of \w$", phrase)
        has_false_unit = not column.header.unit and re.search(r" of \{\} (\S+)$", phrase)
        yield (
            re.fullmatch(_MEASURED, found) and _names_one_thing(phrase) and not (is_cut or is_adrift or has_false_unit)
        )


def _names_one_thing(phrase: str) -> bool:
    """Not "has a sold last week of"."""
    thing = re.match(r"ha[sd] (?:an? )?([\w-]+) (?:last|this|next|per|in|on|for|to|of) ", phrase)
    return not (thing and (is_past(thing[1]) or thing[1] in word_list("adjectives")))


def _counts_things(column: Column, phrase: str, lexicon: Lexicon) -> bool:
    """Whether what follows a bare number can be counted."""
    start = re.match(r"ha[sd] \{\}(%?) ", phrase)
    following = [word.group() for word in noun_phrase(phrase[start.end() :])] if start else []
    if start and following[:1] in (["in"], ["for"]) and column.kind == "number" and not column.header.unit:
        return following[0] in column.header.lower_words
    if not start or not following or following[0] in PREPOSITIONS or (column.header.unit and not start[1]):
        return True
    if start[1]:
        is_a_noun = len(following) == 1 or is_plural(following[-1]) or names_a_measure(following[-1])
        return (
            is_a_noun
            and following[-1] not in word_list("adjectives")
            and not re.search("(?:-free|[^e]ed|pt)$", following[0])
        )
    is_countable = any(is_plural(word) and is_word(word) for word in following) or is_past(following[0])
    is_countable |= following[-1] in lexicon.counted and not is_past(following[-1])
    is_countable &= following[-1] not in word_list("sums")
    is_countable &= "'" not in following[0] and following[-1] not in word_list("acronyms", "abbreviations")
    return column.kind == "number" and is_countable and following[0] not in ("all", "no", "any", "each", "number")
