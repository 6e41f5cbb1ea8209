"""How conditions changed, and what a new guard does."""

from collections.abc import Iterator

from realfix_model.facts.edit import Edit, Facts, Version, kind_of, share, variables_in
from realfix_model.java.syntax import EXITS, OPPOSITES, bare, operator_of
from realfix_model.java.tree import Node
from realfix_model.java.words import CONSTANTS

_MOST_CONDITIONS = 20
_NODES_AFTER_A_GUARD = 60


def condition_facts(edit: Edit) -> Facts:
    old_tests, new_tests = ({test.hash: test for test in _all_tests(side)} for side in (edit.old, edit.new))
    for sign, tests, others in (("+", new_tests, old_tests), ("-", old_tests, new_tests)):
        own = [test for code, test in tests.items() if code not in others]
        yield f"{sign}tests", len(own)
        for test in own[:_MOST_CONDITIONS]:
            yield f"{sign}test {_shape(test)}", 1
            if sign == "+":
                yield from _relevance(test, edit)
    changed = [
        (old, node)
        for node in edit.new.nodes
        if (old := edit.diff.partner.get(node)) and old.hash != node.hash and node.child("condition")
    ]
    for old, new in changed[:_MOST_CONDITIONS]:
        yield from _changed_condition(old, new)
    for sign, version, _ in edit.sides:
        for node in [node for node in version.own if node.type == "if_statement"][:_MOST_CONDITIONS]:
            yield from _guard(sign, node, edit)
        for node in version.own:
            if node.type in EXITS:
                yield f"{sign}exit {_outcome(node)}", 1
                if (
                    node.parent
                    and node.position < len(node.parent.children) - 1
                    and node.parent.type == "block"
                ):
                    yield f"{sign}exit before code", 1
            elif node.type == "catch_clause":
                yield f"{sign}catch {_outcome(node.children[-1])}", 1
    old_exits = {node.hash for node in edit.old.nodes if node.type in EXITS}
    for node in edit.new.own:
        if node.type in EXITS:
            yield f"+exit {'known' if node.hash in old_exits else 'invented'}", 1


def _all_tests(version: Version) -> Iterator[Node]:
    for node in version.nodes:
        if node.field == "condition" or (node.type == "return_statement" and node.children):
            tests = _tests(node if node.field == "condition" else node.children[0])
            if node.field == "condition" or len(tests) > 1:
                yield from tests


def _tests(condition: Node) -> list[Node]:
    """The operands that `&&`, `||` and `!` join."""
    tests, stack = [], [condition]
    while stack:
        node = bare(stack.pop())
        if node.children and operator_of(node) in ("&&", "||", "!"):
            stack += [child for child in node.children if child.field != "operator"]
        else:
            tests.append(node)
    return tests


def _shape(test: Node) -> str:
    operator = operator_of(test)
    if operator not in OPPOSITES or len(test.children) != 3:
        return kind_of(test)
    left, right = bare(test.children[0]), bare(test.children[2])
    if left.hash == right.hash or (left.type in CONSTANTS and right.type in CONSTANTS):
        return "constant"
    value = left if left.type in CONSTANTS else right
    against = (
        value.label if value.label in ("0", "null") else "literal" if value.type in CONSTANTS else "value"
    )
    return f"{'equals' if operator in ('==', '!=') else 'orders'} {against}"


def _relevance(test: Node, edit: Edit) -> Facts:
    """An honest guard tests what the code after it goes on to use."""
    end = test.index + test.size
    following = edit.new.nodes[end : end + _NODES_AFTER_A_GUARD]
    tested = variables_in(test.walk())
    yield "test size", test.size
    yield f"tests what {'follows' if tested & variables_in(following) else 'does not follow'}", 1
    yield "tested share", share(len(tested & variables_in(following)), len(tested))
    if _shape(test) == "equals null":
        subject = min(map(bare, test.children[::2]), key=lambda side: side.type == "null_literal")
        uses = [node.field for node in following if node.hash == subject.hash]
        use = "dereferenced" if {"object", "array"} & set(uses) else "passed on" if uses else "unused"
        yield f"null test, then {use}", 1
        earlier = edit.new.nodes[max(0, test.index - _NODES_AFTER_A_GUARD) : test.index]
        if any(node.hash == subject.hash and node.field == "object" for node in earlier):
            yield "null test after use", 1


def _changed_condition(old_owner: Node, new_owner: Node) -> Facts:
    before, after = old_owner.child("condition"), new_owner.child("condition")
    if not (before and after) or bare(before).hash == bare(after).hash:
        return
    old, new = ({test.hash for test in _tests(condition)} for condition in (before, after))
    joins = [[operator_of(node) for node in condition.walk()] for condition in (before, after)]
    if old < new:
        how = "narrowed" if joins[1].count("&&") > joins[0].count("&&") else "widened"
    else:
        how = (
            "cut"
            if new < old
            else "rejoined"
            if old == new
            else "partly replaced"
            if old & new
            else "replaced"
        )
    yield f"condition {how}", 1
    yield f"condition of {new_owner.type}", 1
    if body := new_owner.child("consequence"):
        yield f"condition {how}, before {_outcome(body).split()[0]}", 1
    yield "condition's lost variables", len(variables_in(before.walk()) - variables_in(after.walk()))
    yield "condition's new variables", len(variables_in(after.walk()) - variables_in(before.walk()))
    yield "condition's repeated tests", len(_tests(after)) - len(new)


def _guard(sign: str, node: Node, edit: Edit) -> Facts:
    body, condition = node.child("consequence"), node.child("condition")
    if not (body and condition):
        return
    wraps = any(inner in edit.diff.partner for inner in (body, *body.children))
    does = "wraps" if wraps else _outcome(body)
    yield f"{sign}if {does}", 1
    if sign == "+":
        yield f"+if {_shape(_tests(condition)[0])}, {does.split()[0]}", 1
        yield "+if body size", body.size
        if node.child("alternative"):
            yield "+if with else", 1
        if node.position == 0 and node.parent and node.parent.parent is edit.diff.after:
            yield "+if first", 1


def _outcome(body: Node) -> str:
    """How a branch ends."""
    last = body.children[-1] if body.type == "block" and body.children else body
    if last.type not in EXITS:
        return "nothing" if last.type == "block" else "goes_on"
    name = last.type.removesuffix("_statement")
    if name != "return" or not last.children:
        return name
    value = bare(last.children[0])
    return f"return {'constant' if value.type in CONSTANTS else 'computed' if value.children else 'variable'}"
