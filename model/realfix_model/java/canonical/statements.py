"""One spelling for blocks, declarations, loops, and jumps to where control goes anyway."""

from realfix_model.java.canonical.draft import Draft
from realfix_model.java.canonical.editing import adopt, copied, filled, leaf, made, remove, replace, twin
from realfix_model.java.syntax import (
    EXITS,
    LOOPS,
    SEQUENCES,
    below,
    continues_of,
    declares_type,
    is_own_field,
    part,
    parts,
)
from realfix_model.java.tree import Node

_COMPOUND = frozenset({"block", "local_variable_declaration", "labeled_statement", "for_statement"})
_RUN_LATER = LOOPS - {"enhanced_for_statement"} | {
    "lambda_expression", "switch_block", "class_body", "resource_specification",
}  # fmt: skip
_TIDIED = SEQUENCES | LOOPS | {"if_statement", "field_access", "method_invocation"}


def tidy_statements(draft: Draft) -> None:
    """Locals are told apart by their declarations from here on, so none needs its braces or a `this.`."""
    for node in draft.upwards(_TIDIED):
        if node.type in SEQUENCES:
            if not _COMPOUND.isdisjoint(statement.type for statement in node.children):
                filled(
                    node, *(plain for statement in node.children for plain in _spelled_out(draft, statement))
                )
        elif node.type == "if_statement":
            join_nested_ifs(node)
        elif node.type in LOOPS:
            _drop_needless_jumps(part(node, "body"), "continue_statement")
        elif node.children[0].type == "this" and draft.root.type != "compact_constructor_declaration":
            if is_own_field(node):
                replace(node, node.children[-1])
            else:
                remove(node.children[0])
    if draft.root.type != "program" and (body := draft.root.child("body")):
        _drop_needless_jumps(body, "return_statement")


def _spelled_out(draft: Draft, statement: Node) -> list[Node]:
    if statement.type == "block" and not any(map(declares_type, statement.children)):
        return statement.children
    if statement.type == "local_variable_declaration":
        return _one_by_one(draft, statement)
    loop = statement.children[-1] if statement.type == "labeled_statement" else statement
    if loop.type != "for_statement":
        return [statement]
    starts = [
        step
        for start in parts(loop, "init")
        for step in (_one_by_one(draft, start) if parts(start, "declarator") else [_as_statement(start)])
    ]
    _make_while(draft, loop)
    return [*starts, statement]


def _one_by_one(draft: Draft, declaration: Node) -> list[Node]:
    shared = [child for child in declaration.children if child.field != "declarator"]
    if len(shared) == len(declaration.children) - 1:
        return [declaration]
    singles = []
    for declarator in parts(declaration, "declarator"):
        singles.append(adopt(twin(declaration), [*map(copied, shared), declarator]))
        if local := draft.scope.local_of.get(declarator.children[0]):
            local.declaration = singles[-1]
    return singles


def _as_statement(expression: Node) -> Node:
    return made("expression_statement", expression, expression)


def _make_while(draft: Draft, loop: Node) -> None:
    body, updates = part(loop, "body"), parts(loop, "update")
    if draft.exact and updates and any(continues_of(loop)):
        adopt(loop, [child for child in loop.children if child.field in ("condition", "update", "body")])
        return
    condition = loop.child("condition") or leaf("true", loop)
    loop.type = "while_statement"
    filled(loop, condition, filled(body, *body.children, *map(_as_statement, updates)))


def join_nested_ifs(outer: Node) -> None:
    inside = outer.children[1].children
    if len(outer.children) == 2 and len(inside) == 1 and is_lone_if(inner := inside[0]):
        both = made("binary_expression", outer, outer.children[0], leaf("&&", inner), inner.children[0])
        filled(outer, both, inner.children[1])


def statement_of(node: Node) -> Node | None:
    """The statement of a block that evaluates this once, and in no branch of its own."""
    while (parent := node.parent) and parent.type not in SEQUENCES:
        if parent.type in _RUN_LATER or (parent.type == "ternary_expression" and node.position):
            return None
        node = parent
    return node


def is_lone_if(statement: Node) -> bool:
    return statement.type == "if_statement" and len(statement.children) == 2


def always_exits(block: Node) -> bool:
    ends = [block]
    while ends:
        end = ends.pop()
        if end.type == "if_statement" and len(end.children) == 3:
            ends += end.children[1:]
        elif end.type in SEQUENCES and end.children:
            ends.append(end.children[-1])
        elif end.type not in EXITS:
            return False
    return True


def _drop_needless_jumps(body: Node, jump: str) -> None:
    """`if (c) continue; rest` becomes `if (c) {} else { rest }`, and the like for a plain `return`."""
    if not any(node.type == jump and not node.children for node in below(body)):
        return
    tails = [body]
    while tails:
        block = tails.pop()
        for statement in block.children[:-1]:
            if statement.type == "if_statement" and _absorb(statement, block):
                break
        last = block.children[-1] if block.children else block
        if last.type == jump and not last.children:
            remove(last)
            tails.append(block)
        elif last.type == "if_statement":
            tails += last.children[1:]


def _absorb(choice: Node, block: Node) -> bool:
    """Where only one branch leads to the rest of the block, the rest moves into that branch."""
    condition, *branches = choice.children
    branches += [made("block", choice)] * (len(branches) == 1)
    open_ends = [branch for branch in branches if not always_exits(branch)]
    if len(open_ends) != 1:
        return False
    filled(open_ends[0], *open_ends[0].children, *block.children[choice.position + 1 :])
    filled(block, *block.children[: choice.position], filled(choice, condition, *branches))
    return True
