"""A test's last assertion, and what helps to guess it: the method under test, and a like test's assertion."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from realfix_model.generate.tokens import member_tokens
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.tree import COMMENTS

_ASSERTION = re.compile(r"(?:\w+\.)*assert[A-Z]\w*\s*\(")


class Asserting(NamedTuple):
    """A method that ends with an assertion."""

    member: Member
    without: str  # its text, less the assertion
    assertion: str
    words: frozenset[str]


def asserting_methods(file: JavaFile) -> list[Asserting]:
    found = []
    for member in file.members:
        body = member.syntax.child_by_field_name("body") if member.kind == "method" else None
        statements = [node for node in body.named_children if node.type not in COMMENTS] if body else []
        if statements:
            between, last = member.source.between, statements[-1]
            if _ASSERTION.match(assertion := between(last.start_byte, last.end_byte)):
                without = between(member.start, last.start_byte) + between(last.end_byte, member.end)
                found.append(Asserting(member, without, assertion, _words(without)))
    return found


def context_of(test: Member, neighbours: Sequence[Asserting], subject: JavaFile | None) -> tuple[str, str]:
    """`test` does not yet have the assertion, and `neighbours` are the other tests of its file."""
    words = _words(test.text)
    like = max(
        neighbours, key=lambda other: len(words & other.words) / len(words | other.words), default=None
    )
    focal = _focal_method(test, subject) if subject else None
    return focal.text if focal else "", like.assertion if like else ""


def _focal_method(test: Member, subject: JavaFile) -> Member | None:
    """The subject's method that the test is named after, or else the last that it calls."""
    methods = {member.name: member for member in reversed(subject.members) if member.kind == "method"}
    named = sorted((name for name in methods if name.lower() in test.name.lower()), key=len)
    called = [token.text for token in member_tokens(test) if token.kind == "METHOD" and token.text in methods]
    return methods[(named or called)[-1]] if named or called else None


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))
