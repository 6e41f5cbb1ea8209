"""Reads one chain of calls as an assertion."""

import re
from collections.abc import Iterator

from realfix.findings.analysis.predicates import (
    Predicate,
    calls_allowed,
    compared,
    holding,
    matching,
    named,
    tolerance_of,
)
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import arguments, label
from realfix.findings.analysis.terms import NOTHING, NULL, Term, call, negated
from realfix_model.java.tree import Node

ANY_EXCEPTION = Term("class", "Throwable")
_EQUALITIES = (
    dict.fromkeys(("assertEquals", "assertSame", "assertArrayEquals", "assertIterableEquals"), "==")
    | dict.fromkeys(("assertNotEquals", "assertNotSame"), "!=")
    | {"assertEqualsNoOrder": "permutes"}
)
_THROWING = ("assertThrows", "assertThrowsExactly", "expectThrows")
_ONLY_DESCRIBES = re.compile(
    r"as\w*|describedAs|with(?:FailMessage|Representation)|overridingErrorMessage|using\w+|inOrder"
)
_ONLY_HOLDS_OTHERS = ("assertAll", "assertSoftly", "assertTimeout", "assertTimeoutPreemptively", "fail")
_PREDICATE = re.compile(
    r"(?:is|has|contains|does|starts|ends|matches|all|any|none|satisfies|returns|with)(?:[A-Z]\w*)?(?<!That)"
)


def predicates_of(scope: Scope, links: list[Node]) -> Iterator[Predicate]:
    steps = [(label(link, "name"), [scope.term(given) for given in arguments(link)]) for link in links]
    names = [name for name, _ in steps]
    if "that" in names[:2]:
        steps = [("assertThat", steps[names.index("that")][1]), *steps[names.index("that") + 1 :]]
    steps = steps[1:] if names[:2] == ["inOrder", "verify"] else steps
    (name, given), rest = steps[0], steps[1:]
    if name == "verify" and rest and given:
        yield _verified(given[0], given[1:], *rest[0])
    elif name == "then" and given and names[1:2] == ["should"] and rest[1:]:
        yield _verified(given[0], rest[0][1], *rest[1])
    elif name == "assertThat" and not rest and len(given) > 1:
        yield from matching(*given[-2:])
    elif name.startswith(("assertThat", "then")) and (rest or not scope.callee(links[0])):
        head = scope.term(links[0])
        subject = head.parts[-1] if head.is_call("assertThat") else given[-1] if given else NOTHING
        yield from _fluent(name, subject, rest, "common.truth" in scope.unit.text)
    elif name not in _ONLY_HOLDS_OTHERS:
        text = scope.unit.text
        is_junit4 = "org.junit.Assert" in text or not ("junit.jupiter" in text or "org.testng" in text)
        yield from _classic(name, given, message_first=is_junit4)


def last_step(action: Term) -> Term:
    return action.parts[-1] if action.kind == "lambda" and action.parts else action


def _verified(mock: Term, mode: list[Term], method: str, given: list[Term]) -> Predicate:
    plain = tuple(value.parts[-1] if value.is_call("eq") else value for value in given)
    times = calls_allowed(mode[0]) if mode else (1, 1)
    return Predicate(call(method, mock), "called", Term("list", "", plain), times=times)


def _classic(name: str, given: list[Term], message_first: bool) -> Iterator[Predicate]:
    needed = 2 if name in (*_EQUALITIES, *_THROWING, "assertInstanceOf") else 1
    if message_first and len(given) > needed and name.startswith("assert"):
        is_text = any(part.kind == "string" for part in given[0].split("+")) or given[0].is_call("format")
        has_tolerance = len(given) == needed + 1 == 3 and given[-1].kind in ("number", "name", "field")
        given = given if has_tolerance and not is_text else given[1:]
    if len(given) < needed:
        yield Predicate(NOTHING, f"?{name}", Term("list", "", tuple(given)))
    elif name in _EQUALITIES:
        tolerance = tolerance_of(given[2], given[0]) if given[2:] else 0
        yield from compared(given[1], _EQUALITIES[name], given[0], tolerance)
    elif name in ("assertTrue", "assertFalse"):
        yield from holding(given[0] if name == "assertTrue" else negated(given[0]))
    elif name in ("assertNull", "assertNotNull"):
        yield Predicate(given[0], "==" if name == "assertNull" else "!=", NULL)
    elif name in _THROWING:
        yield Predicate(last_step(given[1]), "throws", given[0])
    elif name == "assertInstanceOf":
        yield Predicate(given[1], "instanceof", given[0])
    elif name == "assertDoesNotThrow":
        yield Predicate(last_step(given[0]), "!throws", ANY_EXCEPTION)
    else:
        yield Predicate(Term("list", "", tuple(given)), f"?{name}")


def _fluent(
    head: str, subject: Term, steps: list[tuple[str, list[Term]]], is_truth: bool
) -> Iterator[Predicate]:
    names = [name for name, _ in steps]
    action = next((given[0] for name, given in steps if name == "isThrownBy" and given), None)
    if subject.is_call("catchThrowable", "catchException") and subject.parts[1:]:
        head, subject = "assertThatThrownBy", subject.parts[1]
    if action or head.endswith(("ThrownBy", "Code")):
        kinds = [given[0] for name, given in steps if name.endswith("InstanceOf") and given][:1]
        if action:
            kinds = [subject if subject.kind == "class" else Term("class", head.removeprefix("assertThat"))]
        elif named_kind := re.fullmatch(r"(?:assertThat|then)(\w+?)IsThrownBy", head):
            kinds = [Term("class", named_kind[1])]
        subject = last_step(action or subject)
        if "doesNotThrowAnyException" in names or head == "assertThatNoException":
            yield Predicate(subject, "!throws", ANY_EXCEPTION)
            return
        yield Predicate(subject, "throws", kinds[0] if kinds else ANY_EXCEPTION)
        steps = [step for step in steps if not step[0].endswith(("InstanceOf", "ThrownBy"))]
    tolerance: list[Term] = []
    for name, given in steps:
        if name == "isWithin":
            tolerance = given
        elif name == "of" and tolerance:
            yield from named("isEqualTo", subject, given + tolerance)
        elif name == "containsExactly" and is_truth and "inOrder" not in names and len(given) > 1:
            yield from named("containsExactlyInAnyOrder", subject, given)
        elif _ONLY_DESCRIBES.fullmatch(name):
            continue
        elif _PREDICATE.fullmatch(name):
            yield from named(name, subject, given)
        elif name != "equals":  # which asserts nothing
            subject = call("getMessage" if name == "hasMessageThat" else name, subject, *given)
