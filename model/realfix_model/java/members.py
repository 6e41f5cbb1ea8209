"""A Java file as a list of members."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import tree_sitter

from realfix_model.java.recovery import blank_out, broken_spans
from realfix_model.java.source import Source
from realfix_model.java.tree import COMMENTS, TYPE_DECLARATIONS, Node, as_leaf, build_tree, parse

MAX_MEMBER_NODES = 200_000
MAX_NESTING = 10_000
MAX_NESTED_TYPES = 100

_KINDS = {
    "method_declaration": "method",
    "annotation_type_element_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
    "field_declaration": "field",
    "constant_declaration": "field",
    "local_variable_declaration": "field",  # at the top of a compact source file
    "enum_constant": "constant",
    "static_initializer": "initializer",
    "block": "initializer",
} | dict.fromkeys(TYPE_DECLARATIONS, "type")
_HOLDERS = ("type", "constant")
_NOT_A_NAME = re.compile(r"/\*.*?\*/|//[^\n]*|@[\w.]+(\s*\([^)]*\))?", re.DOTALL)
_DECLARED_NAME = re.compile(r"([\w$]+)\s*[(=;]")


# Room for the file at hand and those that it calls, each in both versions.
_parse_again = lru_cache(maxsize=32)(parse)


class Member:
    """A method, constructor, field, enum constant, initializer, or the header of a type.

    Lambdas, and anonymous and local classes, are part of the member that holds them.
    """

    def __init__(
        self, kind: str, owner: str, syntax: tree_sitter.Node, source: Source, parsed: bytes
    ) -> None:
        self.kind = kind
        self.owner = owner
        self.source = source
        # Each name holds those of all its owners, so past a depth a type is taken whole.
        self._hides_members = kind in _HOLDERS and owner.count(".") + 1 >= MAX_NESTED_TYPES
        self.holds_members = kind in _HOLDERS and not self._hides_members
        name = (syntax.child_by_field_name("declarator") or syntax).child_by_field_name("name")
        unnamed = "<clinit>" if kind == "initializer" and syntax.type != "block" else "<init>"
        self.name = _text(name, source) if name else unnamed
        body = syntax.child_by_field_name("body") if self.holds_members else None
        self.start, self._whole_end = syntax.byte_range
        self.end = body.start_byte if body else self._whole_end
        self.text = source.between(self.start, self.end)
        self._name_start = name.start_byte if name else self.start
        self._size = syntax.descendant_count - (body.descendant_count if body else 0)
        self._syntax: tree_sitter.Node | None = syntax
        self._parsed = parsed

    @property
    def syntax(self) -> tree_sitter.Node:
        node = self._syntax or _parse_again(self._parsed).descendant_for_byte_range(
            self.start, self._whole_end
        )
        while node and node.type not in _KINDS:  # a bare enum constant spans no more than its name
            node = node.parent
        assert node
        return node

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def line(self) -> int:
        """The line of the name, which annotations may precede."""
        return self.source.line_of(self._name_start)

    @property
    def first_line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def end_line(self) -> int:
        return self.source.line_of(self.end - 1)

    @property
    def doc(self) -> str:
        previous = self.syntax.prev_sibling
        text = _text(previous, self.source) if previous and previous.type in COMMENTS else ""
        return text if text.startswith("/**") else ""

    @cached_property
    def tree(self) -> Node:
        """A member with too many nodes is one leaf, which is enough to pair it."""
        if self._size > MAX_MEMBER_NODES:
            return as_leaf(self.syntax.type, self.start, self.end, self.text)
        return build_tree(self.syntax, self.source, without_body=self.holds_members)

    @cached_property
    def parameter_types(self) -> tuple[str, ...]:
        parameters = self.tree.child("parameters")
        return tuple(
            "".join(
                node.label
                for part in parameter.children
                if part.field != "name" and part.type not in ("modifiers", "variable_declarator")
                for node in part.walk()
            )
            for parameter in (parameters.children if parameters else [])
        )

    @property
    def over_limit(self) -> str | None:
        """Why the member is too large to assess, if it is."""
        if self._size > MAX_MEMBER_NODES:
            return f"over the limit of {MAX_MEMBER_NODES:,} syntax nodes"
        if self._hides_members:
            return f"nested deeper than the limit of {MAX_NESTED_TYPES} types"
        if self.tree.height > MAX_NESTING:
            return f"nested deeper than the limit of {MAX_NESTING:,} levels"
        return None


class Broken(NamedTuple):
    """Code that does not parse."""

    line: int
    text: str

    @property
    def name(self) -> str:
        declared = _DECLARED_NAME.search(_NOT_A_NAME.sub("", self.text))
        return declared[1] if declared else ""


class JavaFile:
    """The members that parse, in source order, and the code that does not."""

    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self.members: list[Member] = []
        self.broken: list[Broken] = []
        self._parsed = self.source.data
        syntax = parse(self._parsed)
        if syntax.has_error and (spans := broken_spans(self._parsed)):
            blanked = blank_out(self._parsed, spans)
            if not (recovered := parse(blanked)).has_error:
                syntax, self._parsed = recovered, blanked
                self.broken = [self._broken(start, end) for start, end in spans]
        self._syntax: tree_sitter.Node | None = syntax
        self._collect()

    @property
    def syntax(self) -> tree_sitter.Node:
        return self._syntax or _parse_again(self._parsed)

    def shrink(self) -> None:
        """Lets go of the parser's tree, which is many times the text's size. It is made again if needed."""
        self._syntax = None
        for member in self.members:
            member._syntax = None

    def _collect(self) -> None:
        stack = [("", syntax) for syntax in reversed(self.syntax.named_children)]
        while stack:
            owner, syntax = stack.pop()
            kind = _KINDS.get(syntax.type)
            if kind is None:
                if syntax.has_error:
                    self.broken.append(self._broken(syntax.start_byte, syntax.end_byte))
                continue
            member = Member(kind, owner, syntax, self.source, self._parsed)
            if syntax.has_error and any(
                part.has_error and part.start_byte < member.end for part in syntax.children
            ):
                self.broken.append(self._broken(member.start, member.end))
            else:
                self.members.append(member)
            if member.holds_members:
                stack.extend((member.qualified_name, inner) for inner in reversed(list(_body_of(syntax))))

    def _broken(self, start: int, end: int) -> Broken:
        return Broken(self.source.line_of(start), self.source.between(start, end))


def _body_of(syntax: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    body = syntax.child_by_field_name("body")
    for child in body.named_children if body else []:
        if child.type == "enum_body_declarations":
            yield from child.named_children
        else:
            yield child


def _text(syntax: tree_sitter.Node, source: Source) -> str:
    return source.between(syntax.start_byte, syntax.end_byte)
