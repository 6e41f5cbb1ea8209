"""What still counts on a check: a Javadoc, the code after it, a caller or a test."""

import re

from realfix.findings.analysis.failures import Check, promised_exceptions
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import (
    TRIES,
    above,
    annotations,
    called_names,
    find,
    keywords,
    label,
    last_name,
    names_in,
)
from realfix.findings.analysis.terms import NULL
from realfix.report import Related, code

_RESTRICTS = r"[^@]*\b(?:must|non-?null|not null|never|at (?:least|most)|between|positive)\b"
_SAYS_IT_REFUSES = r"(?i)\b(?:reject|refus|throws? |fails|must (?:not|be))"


def reliance_on(check: Check, before: Scope, after: Scope, remaining: list[Check]) -> Related | None:
    promise_changed = _throws_tags(before.member.doc) != _throws_tags(after.member.doc)
    is_last = check.exception and all(other.exception != check.exception for other in remaining)
    return (
        (None if promise_changed else _javadoc(check, before, after))
        or _dereference(check, after)
        or (_other_code(check, after) if is_last else None)
    )


def _throws_tags(doc: str) -> list[list[str]]:
    tags = re.findall(r"(?s)@(?:throws|exception)(.*?)(?=\n\s*\*\s*@|\*/)", doc)
    return [tag.replace("*", " ").split() for tag in tags]


def _javadoc(check: Check, before: Scope, after: Scope) -> Related | None:
    for speaker in _documenting(after):
        promised = {name for name in promised_exceptions(speaker.member.doc) if "IOException" not in name}
        if speaker.unit is not after.unit:  # an interface allows its checked exceptions, and demands none
            promised -= {name for clause in find(speaker.tree, "throws") for name in names_in(clause)}
        if NULL in check.trigger.parts and not check.exception:
            promised &= {"NullPointerException", "IllegalArgumentException"}
        if check.exception in promised or (promised and not check.exception):
            whose = "the Javadoc" if speaker is after else f"the Javadoc of {speaker.title}"
            return speaker.link(f"{whose} still promises {code(check.exception or min(promised))}")
    doc = after.member.doc
    if doc != before.member.doc:
        return None
    for name in sorted(check.trigger.variables):
        if re.search(rf"(?i)@param\s+{re.escape(name)}\b{_RESTRICTS}", doc):
            return after.link(f"the Javadoc still restricts {code(name)}")
    says_so = "@throws" not in doc and re.search(_SAYS_IT_REFUSES, doc)
    return after.link("the Javadoc still says what is refused") if says_so else None


def _documenting(scope: Scope) -> list[Scope]:
    """The member, and those whose Javadoc speaks for it."""
    member, unit = scope.member, scope.unit
    others = unit.enclosing(member)[:1] if member.kind == "constructor" and not member.doc else []
    if "private" in keywords(member):
        others += [other for other in unit.file.members if f"{member.name}(" in other.text and other.doc]
    speakers = [scope, *map(scope.beside, others)]
    if "Override" in annotations(member):
        parents = [
            last_name(name)
            for header in unit.enclosing(member)[:1]
            for name in find(header.tree, "type_identifier")
        ]
        for parent in filter(None, (scope.codebase.declaring(name, unit) for name in parents[:4])):
            speakers += [scope.beside(other, parent) for other in parent.named(member.name, "method")]
    return speakers


def _dereference(check: Check, after: Scope) -> Related | None:
    """A use that the check kept from going wrong in a less clear way."""
    if not check.trigger.is_op("==", "<=") or check.trigger.parts[1].name not in (None, 0):
        return None
    subject, limit = check.trigger.parts
    if limit == NULL and subject.kind == "call" and not check.wording:
        return None  # a refusal without a word is no clearer than the failure that now follows
    uses = [
        node
        for node in after.tree.walk()
        if node.height <= 3 and node.parent and node.field in ("object", "left", "right")
    ]
    signs = {use: label(use.parent, "operator") for use in uses if use.parent and after.term(use) == subject}
    if {"==", "!=", ">", "<="} & set(signs.values()):
        return None  # it is handled in another way
    for use, sign in signs.items():
        if use.field == "object" if limit == NULL else (use.field == "right" and sign in ("/", "%")):
            return after.link(f"{after.quote(use.parent or use)} depends on it", use)
    return None


def _other_code(check: Check, after: Scope) -> Related | None:
    from realfix.findings.analysis.examples import entry_points

    codebase = after.codebase
    names = entry_points(after) if "private" in keywords(after.member) else {after.member.name}
    for in_tests in (True, False):
        for path in codebase.mentioning(after.unit.name, tests=in_tests):
            if check.exception not in (codebase.text(path) or ""):
                continue
            unit = codebase.unit(path)
            for member in unit.file.members:
                if check.exception in member.text and member is not after.member:
                    user = after.beside(member, unit)
                    if _awaits(user, names, check.exception):
                        verb = "expects" if in_tests else "catches"
                        return user.link(f"{user.title} still {verb} {code(check.exception)}")
    return None


def _awaits(user: Scope, methods: set[str], exception: str) -> bool:
    for mention in find(user.tree, "type_identifier"):
        if (
            mention.label == exception
            and mention.parent
            and mention.parent.type in ("catch_type", "class_literal")
        ):
            ends = (*TRIES, "expression_statement", "local_variable_declaration")
            region = next((parent for parent, _ in above(mention) if parent.type in ends), user.tree)
            created = {last_name(new.child("type")) for new in find(region, "object_creation_expression")}
            if methods & (called_names(region) | created):
                return True
    return False
