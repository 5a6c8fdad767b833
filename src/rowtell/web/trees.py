"""A plan as the page edits it: its file's keys, but with each sentence as a tree, so that the page needs no grammar.

Browsers keep plans in this form, so it can only grow.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from rowtell.language import is_english
from rowtell.plans import Plan
from rowtell.plans.column import stamp
from rowtell.plans.template import (
    JOINERS,
    WORDS,
    Cell,
    Choice,
    Items,
    Optional,
    Part,
    Parts,
    Phrase,
    Word,
    parse,
    parse_phrase,
    phrase_fault,
    references,
    written,
)
from rowtell.render import naming
from rowtell.render.passages import passages_of


class Node(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Literal["cell", "phrase", "optional", "yes", "one", "plural", "repeat", *WORDS, *JOINERS]  # type: ignore[valid-type]
    column: str | None = None
    sides: "list[Tree]" = []
    """A choice's two sides, a list's items, or the one inside of a phrase or optional part."""
    sql: str | None = None
    """For a condition that was made on the page: how `column` is computed."""


Tree = list[str | Node]


class PagePlan(BaseModel):
    model_config = ConfigDict(extra="allow")

    sentences: list[Tree]


def unfolded(plan: Plan, columns: Sequence[str]) -> dict[str, Any]:
    """The cells that no sentence names get sentences too, so that all of a row's text can be edited."""
    named = {name for name, _ in plan.named_columns()}
    sentences, stamps = [], list(plan.stamps)
    for passage in passages_of(plan, [name for name in columns if name in named and name not in plan.skip], False):
        if isinstance(passage.sentence, str):
            sentences.append(parts := parse(passage.sentence))
            stamps += [stamp(written(parts))] * (stamp(passage.sentence) in plan.stamps)
        else:
            sentences += _of_phrases(plan, passage.sentence or ())
    trees = [_tree(plan, parts, None) for parts in sentences]
    return replace(plan, stamps=tuple(dict.fromkeys(stamps))).to_data() | {"sentences": trees}


def sentence_for(plan: Plan, name: str) -> list[Any]:
    """One that says this column alone."""
    return _tree(plan, (_of_phrases(plan, [name]) or [naming.plain_pair(plan, name)])[0], None)


def folded(page: PagePlan, columns: Sequence[str]) -> tuple[Plan, list[int]]:
    """The plan, and for each of its sentences the index of its tree, since an empty tree makes none."""
    folder = _Folder(Plan.from_data({**(page.model_extra or {}), "sentences": []}), page.sentences)
    templates = {at: text for at, tree in enumerate(page.sentences) if (text := written(folder.parts(tree)).strip())}
    plan = Plan.from_data(folder.plan.to_data() | {"sentences": list(templates.values())})
    return _without_unplaced(plan, columns), list(templates)


def _of_phrases(plan: Plan, names: Iterable[str]) -> list[Parts]:
    """The templates that a list of columns stands for."""
    names = [name for name in names if plan.column(name).kind != "index"]
    bare = [] if is_english(plan.language) else [name for name in names if not plan.column(name).phrase]
    items = tuple((Phrase(name),) for name in names if name not in bare)
    together: list[Parts] = [(Word("it"), " ", Items("and", items), ".")] if items else []
    return together + [(*naming.plain_pair(plan, name), ".") for name in bare]


def _phrase_tree(plan: Plan, name: str) -> list[Any]:
    phrase = plan.column(name).phrase
    return _tree(plan, parse_phrase(phrase) if phrase else naming.plain_phrase(plan, name, True), name)


def _tree(plan: Plan, parts: Parts, own: str | None) -> list[Any]:
    def node(part: Part) -> Any:
        match part:
            case Cell(column):
                return {"kind": "cell", "column": column or own}
            case Word(name):
                return {"kind": name}
            case Phrase(column):
                return {"kind": "phrase", "column": column, "sides": [_phrase_tree(plan, column)]}
            case Optional(inside):
                return {"kind": "optional", "sides": [_tree(plan, inside, own)]}
            case Choice(column, yes, no, test):
                by = {} if test in ("plural", "repeat") else {"column": column or own}
                return {"kind": test, **by, "sides": [_tree(plan, yes, own), _tree(plan, no, own)]}
            case Items(joiner, items):
                return {"kind": joiner, "sides": [_tree(plan, item, own) for item in items]}
        return part

    return list(map(node, parts))


class _Folder:
    """Turns trees into parts, and adds to `plan` the phrases and conditions that they hold."""

    def __init__(self, plan: Plan, trees: Sequence[Tree]) -> None:
        self.plan = plan
        self._mentions = Counter(node.column for tree in trees for node in nodes_in(tree, "phrase"))

    def parts(self, tree: Tree, own: str | None = None) -> Parts:
        return tuple(part for node in tree for part in ((node,) if isinstance(node, str) else self._of(node, own)))

    def _of(self, node: Node, own: str | None) -> Parts:
        column = None if node.column == own else node.column
        if node.kind == "phrase":
            return self._phrase(node)
        if node.kind == "cell":
            return (Cell(column),)
        if node.kind in WORDS:
            return (Word(node.kind),)
        sides = [self.parts(side, own) for side in node.sides]
        filled = tuple(side for side in sides if written(side).strip())
        if not filled:
            return ()
        if node.kind in JOINERS:
            return _spaced((Items(node.kind, filled),), filled)
        if node.kind == "optional":  # brackets around words alone would be said
            return filled[0] if all(isinstance(part, str) for part in filled[0]) else (Optional(filled[0]),)
        if node.sql and node.column:
            self.plan = replace(self.plan, computed={**self.plan.computed, node.column: node.sql})
        yes, no = (side if side in filled else () for side in [*sides, ()][:2])
        return (Choice(column, yes, no, node.kind),)

    def _phrase(self, node: Node) -> Parts:
        """Changed words become the column's phrase. Where they cannot be that, they become part of the sentence."""
        name, tree = node.column or "", next(iter(node.sides), [])
        as_it_was = Node(kind="phrase", sides=[_phrase_tree(self.plan, name)]).sides[0]
        own = self.parts(tree, name)
        if (phrase := written(own).strip()) != written(self.parts(as_it_was, name)):
            if phrase_fault(phrase) or self._mentions[name] > 1:
                return self.parts(tree)
            column = replace(self.plan.column(name), phrase=phrase, source="user", review=False)
            self.plan = replace(self.plan, columns={**self.plan.columns, name: column})
        return _spaced((Phrase(name),), [own])


def _spaced(parts: Parts, sides: Sequence[Parts]) -> Parts:
    """A template drops the spaces at the ends of a phrase or list, so those that were typed there go outside it."""
    text = "".join(map(written, sides))
    return (*" " * text.startswith(" "), *parts, *" " * text.endswith(" "))


def nodes_in(tree: Tree, closed: str | None = None) -> Iterator[Node]:
    """Nodes of the kind `closed` are given, but not what they hold."""
    for node in tree:
        if isinstance(node, Node):
            yield node
            for side in () if node.kind == closed else node.sides:
                yield from nodes_in(side, closed)


def _without_unplaced(plan: Plan, columns: Sequence[str]) -> Plan:
    """A column that was deleted from every sentence is left out. The renderer would give it a sentence of its own."""
    naming_columns = (*plan.subject, *plan.group_by, *references(plan.opening or ""), plan.pronoun or "")
    needed = {column for name in naming_columns for column in plan.inputs(name)}
    while True:
        passages = passages_of(plan, [name for name in columns if name not in plan.skip], False)
        unplaced = [name for passage in passages if passage.number is None for name in passage.sentence or ()]
        unplaced = [name for name in unplaced if plan.column(name).kind != "index"]
        if not unplaced:
            return plan
        quiet = {name: replace(plan.column(name), quiet=True) for name in unplaced if name in needed}
        skip = (*plan.skip, *(name for name in unplaced if name not in needed))
        plan = replace(plan, skip=skip, columns={**plan.columns, **quiet})
