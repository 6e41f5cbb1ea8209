"""Claims, as a finding's message quotes them."""

from realfix.findings.analysis.claims import Claim
from realfix.findings.analysis.rows import Row
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.terms import Term, spelled
from realfix.report import code


def values(row: Row) -> str:
    return code(", ".join(map(_written, row)))


def claimed(test: Scope, claim: Claim) -> str:
    if claim.says.relation == "throws" and claim.expected.kind == "class":
        return f"that {code(claim.expected.name)} is thrown"
    return test.quote(claim.node)


def difference(before: Scope, old: Claim, after: Scope, new: Claim) -> str:
    """The values where those are what differs, since they may come from a constant or a table."""
    was, now = old.says, new.says
    if was.relation == now.relation and now.tolerance > was.tolerance:
        return f"the tolerance was `{was.tolerance:g}` and is now `{now.tolerance:g}`"
    if (
        was.relation == now.relation
        and was.subject.is_call("size") == now.subject.is_call("size")
        and was.expected != now.expected
        and was.expected.is_data
        and now.expected.is_data
    ):
        noun = "the bound" if was.relation[0] in "<>" else "what it expects"
        return f"{noun} was {values((was.expected,))} and is now {values((now.expected,))}"
    if old.node.hash == new.node.hash:
        return f"what {after.quote(new.node)} asserts has changed"
    return f"{before.quote(old.node)} is now {after.quote(new.node)}"


def _written(term: Term) -> str:
    if term.is_constant:
        return spelled(term)
    parts = ", ".join(map(_written, term.parts[term.kind == "call" :][:8]))
    return (
        f"[{parts}]"
        if term.kind == "list"
        else f"{term.name}({parts})"
        if term.parts
        else "..."
        if term.kind == "opaque"
        else str(term.name)
    )
