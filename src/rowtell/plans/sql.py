"""The SQL of computed columns and of `--where`, as a tree.

It is one expression over named columns and listed functions. It has no query, and nothing in it makes a text longer,
so a plan from anyone can be run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import NoReturn

MAX_LENGTH = 4000
_MAX_DEPTH = 40
_ANY = 99
AGGREGATES = ("min", "max", "sum", "avg", "count")
# The fewest and the most arguments of each.
FUNCTIONS = {
    **dict.fromkeys(("abs", "floor", "ceil", "year", "month", "day", "lower", "upper", "length", "items"), (1, 1)),
    **dict.fromkeys(("left", "right", "nullif", "starts_with", "ends_with"), (2, 2)),
    **dict.fromkeys(("coalesce", "least", "greatest"), (2, _ANY)),
    **dict.fromkeys(AGGREGATES, (1, 1)),
    "round": (1, 2),
    "substr": (2, 3),
    "split_part": (3, 3),
    "replace": (3, 3),
}
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")

_WHOLE_NUMBERS_AFTER_THE_FIRST = ("left", "right", "round", "substr")
_SPELLINGS = {"!=": "<>", "==": "=", "ceiling": "ceil", "substring": "substr", "ifnull": "coalesce"}
_KEYWORDS = frozenset({"and", "or", "not", "is", "in", "like", "ilike", "between", "when", "then", "else", "end"})
TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?![\w.]))|(?P<word>\w+)|'(?P<text>(?:[^']|'')*)'"""
    r"""|"(?P<name>(?:[^"]|"")+)"|(?P<sign><>|[<>!=]=|[-+*/%(),<>=])|(?P<other>\S))"""
)


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    """"column", "number", "text", "true", "false" or "null", or else an operator or function."""
    arguments: tuple["Node", ...] = ()
    value: str = ""


class SqlError(ValueError):
    """Its message is the end of a sentence about the expression."""


@lru_cache(maxsize=1024)
def parse_sql(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise SqlError(f"is over {MAX_LENGTH:,} characters long. Shorten it")
    return _Parser(text).whole()


def nodes_in(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.arguments)


def sql_columns(text: str) -> list[str]:
    return list(dict.fromkeys(node.value for node in nodes_in(parse_sql(text)) if node.kind == "column"))


def sql_name(column: str) -> str:
    """A column's name as SQL must spell it."""
    return '"' + column.replace('"', '""') + '"'


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, list(TOKEN.finditer(text))
        self._at = self._depth = 0

    def whole(self) -> Node:
        node = self._either()
        if self._at < len(self._tokens):
            self._fail("an operator, or the end. A name with spaces or signs goes in double quotes")
        return node

    def _either(self) -> Node:
        self._deeper(1)
        nodes = [self._both()]
        while self._take("or"):
            nodes.append(self._both())
        self._deeper(-1)
        return Node("or", tuple(nodes)) if nodes[1:] else nodes[0]

    def _both(self) -> Node:
        nodes = [self._condition()]
        while self._take("and"):
            nodes.append(self._condition())
        return Node("and", tuple(nodes)) if nodes[1:] else nodes[0]

    def _condition(self) -> Node:
        is_negated = False
        while self._take("not"):
            is_negated = not is_negated
        node = self._sum()
        if operator := self._take(*COMPARISONS):
            node = Node(operator, (node, self._sum()))
        elif self._take("is"):
            is_negated ^= bool(self._take("not"))
            self._expect("null")
            node = Node("is null", (node,))
        elif self._peek() in ("not", "in", "like", "ilike", "between"):
            is_negated ^= bool(self._take("not"))
            node = self._among(node)
        return Node("not", (node,)) if is_negated else node

    def _among(self, node: Node) -> Node:
        operator = self._expect("in", "like", "ilike", "between")
        if operator == "in":
            self._expect("(")
            return Node("in", (node, *self._arguments()))
        first = self._sum()
        if operator == "between":
            self._expect("and")
            return Node("between", (node, first, self._sum()))
        if first.kind != "text":
            self._fail("a pattern in single quotes", back=1)
        return Node(operator, (node, first))

    def _sum(self, operators: tuple[str, ...] = ("+", "-")) -> Node:
        def operand() -> Node:
            return self._sum(("*", "/", "%")) if "+" in operators else self._signed()

        node, length = operand(), 0
        while operator := self._take(*operators):
            length += 1
            self._deeper(1)
            node = Node(operator, (node, operand()))
        self._deeper(-length)
        return node

    def _signed(self) -> Node:
        if self._take("+", "-") != "-":
            return self._term()
        node = self._term()
        is_literal = node.kind == "number" and node.value[0] != "-"
        return Node("number", value=f"-{node.value}") if is_literal else Node("-", (Node("number", value="0"), node))

    def _term(self) -> Node:
        if self._take("("):
            node = self._either()
            self._expect(")")
            return node
        if constant := self._take("true", "false", "null"):
            return Node(constant)
        if self._take("case"):
            return self._case()
        word = self._peek()
        token = self._tokens[self._at] if self._at < len(self._tokens) else None
        if token is None or token.lastgroup in ("sign", "other") or word in _KEYWORDS:
            self._fail("a column, a number, or a text in single quotes")
        self._at += 1
        if token["word"] and self._take("("):
            return self._call(word)
        if token["text"] is not None:
            return Node("text", value=token["text"].replace("''", "'"))
        if token["number"]:
            return Node("number", value=token["number"])
        return Node("column", value=token["word"] or token["name"].replace('""', '"'))

    def _case(self) -> Node:
        """Its arguments are pairs of a condition and a value, and last the value for no condition."""
        subject = None if self._peek() == "when" else self._either()
        if subject and subject.arguments:
            self._fail("one column after CASE. Write CASE WHEN … = … THEN", back=1)
        arguments: list[Node] = []
        while self._take("when") or (not arguments and self._expect("when")):
            condition = self._either()
            self._expect("then")
            arguments += [Node("=", (subject, condition)) if subject else condition, self._either()]
        arguments.append(self._either() if self._take("else") else Node("null"))
        self._expect("end")
        return Node("case", tuple(arguments))

    def _call(self, name: str) -> Node:
        if name not in FUNCTIONS:
            close = get_close_matches(name, FUNCTIONS, n=1)
            cure = f"Did you mean {close[0]}?" if close else "Use only " + ", ".join(sorted(FUNCTIONS))
            raise SqlError(f"calls {name}, which is not a function of Rowtell's. {cure}".rstrip("?"))
        if name == "count" and self._take("*"):
            self._expect(")")
            return Node(name, (Node("true"),))
        is_distinct = name == "count" and self._take("distinct")
        arguments, (fewest, most) = self._arguments(), FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            raise SqlError(f"gives {name} {len(arguments)} values. Give it {fewest}{' or more' * (most == _ANY)}")
        if fault := _constant_fault(name, arguments[1:]):
            raise SqlError(f"gives {name} what it cannot take. {fault}")
        return Node(name, arguments, "distinct" if is_distinct else "")

    def _arguments(self) -> tuple[Node, ...]:
        arguments = [self._either()]
        while self._expect(",", ")") == ",":
            arguments.append(self._either())
        return tuple(arguments)

    def _peek(self) -> str:
        """The next word or sign."""
        token = self._tokens[self._at] if self._at < len(self._tokens) else None
        word = (token["word"] or token["sign"] or "").lower() if token else ""
        return _SPELLINGS.get(word, word)

    def _take(self, *wanted: str) -> str | None:
        if (word := self._peek()) not in wanted:
            return None
        self._at += 1
        return word

    def _expect(self, *wanted: str) -> str:
        return self._take(*wanted) or self._fail(" or ".join(word.upper() for word in wanted))

    def _deeper(self, step: int) -> None:
        self._depth += step
        if self._depth > _MAX_DEPTH:
            raise SqlError(f"is over {_MAX_DEPTH} steps deep. Split it into several computed columns")

    def _fail(self, wanted: str, back: int = 0) -> NoReturn:
        if self._at - back >= len(self._tokens):
            raise SqlError(f"ends where it needs {wanted}")
        token = self._tokens[self._at - back]
        at = token.end() - len(token[0].lstrip())
        raise SqlError(f"has {self._text[at : at + 20]!r} at character {at + 1}, where it needs {wanted}")


def _constant_fault(name: str, rest: tuple[Node, ...]) -> str | None:
    whole = [node.kind == "number" and re.fullmatch(r"\d{1,4}", node.value) is not None for node in rest]
    if name in _WHOLE_NUMBERS_AFTER_THE_FIRST and not all(whole):
        return "After the first value, give whole numbers from 0 to 9999"
    if name == "split_part" and not (rest[0].kind == "text" and rest[0].value and whole[1] and int(rest[1].value)):
        return "Write it as split_part(Name, ',', 1)"
    if name == "replace" and not (rest[0].kind == rest[1].kind == "text" and rest[0].value):
        return "Write it as replace(Name, '_', ' ')"
    if name == "replace" and len(rest[1].value) > len(rest[0].value):
        return "The new text must be no longer than the old"
    return None
