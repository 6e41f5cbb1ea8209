"""Expressions by their meaning: constants folded, and one spelling for each comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import add, eq, ge, gt, le, lt, mul, ne, sub, truediv
from typing import Any

from realfix_model.java.syntax import MIRRORED, OPPOSITES

# A term past either limit is opaque, so that functions over terms may recurse.
_TALLEST, _LARGEST = 60, 20_000

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = dict(
    zip(("==", "!=", "<", "<=", ">", ">="), (eq, ne, lt, le, gt, ge), strict=True)
)
SPREAD = "..."  # the type of the list that a variadic parameter is given
VARIABLES = ("parameter", "local", "variable", "field")
_ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": truediv}
_LIST_MAKERS = {"List.of", "Arrays.asList", "Stream.of", "Arguments.of", "Collections.singletonList",
                "Collections.emptyList", "ImmutableList.of", "IntStream.of", "Lists.newArrayList",
                ".asList", ".arguments", ".singletonList", ".emptyList"}  # fmt: skip
_BOXES = {"Integer", "Long", "Double", "Boolean"}


class Term:
    """`kind` says what `name` and `parts` hold:

    - number, string, bool, null: a constant, whose value is `name`
    - parameter, local: never reassigned; variable: reassigned; field; name: a type, or declared elsewhere
    - call: `parts` are the receiver, or NOTHING, and the arguments; select: a field of `parts[0]`
    - op: the operator `name`; new and class: the type `name`; list; lambda; opaque: known by its hash alone
    """

    __slots__ = ("_inner", "height", "key", "kind", "name", "parts", "size", "type")

    def __init__(self, kind: str, name: Any = "", parts: tuple[Term, ...] = (), type: str = "") -> None:
        keys: list[object] = [kind, repr(name)]
        size = height = 0
        for part in parts:
            keys.append(part.key)
            size += part.size
            if part.height > height:
                height = part.height
        if height >= _TALLEST or size >= _LARGEST:
            kind, name, parts, size, height = "opaque", "", (), 0, 0
        self.key: int = hash(tuple(keys))
        self.size: int = size + 1
        self.height: int = height + 1
        self.kind, self.name, self.parts, self.type = kind, name, parts, type
        self._inner: set[int] | None = None

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __repr__(self) -> str:
        return f"{self.kind}:{self.name}{list(self.parts) or ''}"

    def walk(self) -> Iterator[Term]:
        stack = [self]
        while stack:
            term = stack.pop()
            yield term
            if term.parts:
                stack += term.parts[::-1]

    def holds(self, other: Term) -> bool:
        """Whether the other is this term or lies within it."""
        if self._inner is None:
            self._inner = {term.key for term in self.walk()}
        return other.key in self._inner

    def is_op(self, *names: str) -> bool:
        return self.kind == "op" and self.name in names

    def is_call(self, *names: str) -> bool:
        return self.kind == "call" and self.name in names

    def split(self, joint: str) -> tuple[Term, ...]:
        return self.parts if self.is_op(joint) else (self,)

    @property
    def is_constant(self) -> bool:
        return self.kind in ("number", "string", "bool", "null")

    @property
    def is_data(self) -> bool:
        """Whether it only spells out a value, as `LocalDate.of(2031, 3, 7)` does."""
        if self.kind == "call":
            factory = self.name.startswith(("of", "valueOf", "parse", "from", "empty", "singleton", "entry"))
            return (
                factory
                and self.parts[0].kind in ("name", "nothing")
                and all(p.is_data for p in self.parts[1:])
            )
        if self.kind in ("list", "new", "op", "select"):
            return all(part.is_data for part in self.parts)
        return self.is_constant or self.kind in ("name", "class")

    @property
    def literals(self) -> list[Term]:
        return [term for term in self.walk() if term.kind in ("number", "string")]

    @property
    def variables(self) -> set[str]:
        return {term.name for term in self.walk() if term.kind in VARIABLES}

    @property
    def calls(self) -> set[str]:
        return {term.name for term in self.walk() if term.kind in ("call", "new")}


NOTHING = Term("nothing")
NULL = Term("null", None)
TRUE, FALSE = Term("bool", True), Term("bool", False)


def constant(value: bool | float | str) -> Term:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, str):
        return Term("string", value)
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return Term(
        "number", int(value) if whole else value, type="double" if isinstance(value, float) else "int"
    )


def spelled(term: Term) -> str:
    """A constant as Java writes it."""
    if term.kind == "string":
        return '"' + str(term.name).replace("\n", "\\n") + '"'
    return "null" if term.kind == "null" else str(term.name).lower()


def negated(term: Term) -> Term:
    if term.kind == "bool":
        return constant(not term.name)
    if term.is_op("!"):
        return term.parts[0]
    if term.is_op(*OPPOSITES):
        return binary(OPPOSITES[term.name], *term.parts)
    if term.is_op("&&", "||"):
        return joined("||" if term.name == "&&" else "&&", [negated(part) for part in term.parts])
    return Term("op", "!", (term,))


def joined(joint: str, terms: list[Term]) -> Term:
    neutral = constant(joint == "&&")
    parts = tuple(part for term in terms for part in term.split(joint) if part != neutral)
    if negated(neutral) in parts:
        return negated(neutral)
    return Term("op", joint, parts) if len(parts) > 1 else parts[0] if parts else neutral


def choice(condition: Term, yes: Term, no: Term) -> Term:
    if condition.kind == "bool":
        return yes if condition.name else no
    if yes == no:
        return yes
    if yes.kind == "bool":
        return joined("||", [condition, no]) if yes.name else joined("&&", [negated(condition), no])
    if no.kind == "bool":
        return choice(negated(condition), no, yes)
    return Term("op", "?", (condition, yes, no))


def binary(sign: str, left: Term, right: Term) -> Term:
    if sign in COMPARISONS:
        return _comparison(sign, left, right)
    if sign in ("&", "|") and "bool" in (left.kind, right.kind):
        return joined(sign * 2, [left, right])
    if sign == "+" and "string" in (left.kind, right.kind) and left.is_constant and right.is_constant:
        text = "".join(side.name if side.kind == "string" else spelled(side) for side in (left, right))
        if len(text) < _LARGEST:
            return constant(text)
    if left.kind == right.kind == "number" and sign in _ARITHMETIC and (sign != "/" or right.name):
        value = _ARITHMETIC[sign](left.name, right.name)
        if "double" in (left.type, right.type):
            return constant(float(value))
        if abs(value) < 2**31:  # past this, Java's result depends on types that are not known here
            return constant(int(value))
    if sign == "*" and constant(0) in (left, right):
        return constant(0)
    return Term("op", sign, (left, right))


def _comparison(sign: str, left: Term, right: Term) -> Term:
    if left.kind == right.kind == "number" or (
        left.is_constant and left.kind == right.kind and sign in "==!="
    ):
        return constant(COMPARISONS[sign](left.name, right.name))
    if (left.is_constant and not right.is_constant) or (sign in (">", ">=") and not right.is_constant):
        sign, left, right = MIRRORED[sign], right, left
    if right.kind == "bool":
        return left if right.name == (sign == "==") else negated(left)
    return Term("op", sign, (left, right))


def call(name: str, receiver: Term, *arguments: Term) -> Term:
    owner = receiver.name if receiver.kind == "name" else "" if receiver is NOTHING else "?"
    if f"{owner}.{name}" in _LIST_MAKERS:
        return (
            arguments[0]
            if len(arguments) == 1 and arguments[0].type == "array"
            else Term("list", "", arguments)
        )
    if name in ("equals", "deepEquals") and len(arguments) in (1, 2):
        left, right = (receiver, *arguments)[-2:]
        if left.is_constant and right.is_constant:
            return constant(left == right)
        return Term("op", "equals", (right, left) if left.is_data else (left, right))
    if len(arguments) == 1 and owner in _BOXES:
        if name == "valueOf" and arguments[0].kind in ("number", "bool"):
            return arguments[0]
        if name == "parseBoolean" and arguments[0].kind == "string":
            return constant(arguments[0].name.lower() == "true")
    if not arguments and name in ("size", "length"):
        return Term("call", "size", (receiver,))
    if not arguments and name in ("isEmpty", "isPresent"):
        return binary("==" if name == "isEmpty" else "!=", call("size", receiver), constant(0))
    return Term("call", name, (receiver, *arguments))
