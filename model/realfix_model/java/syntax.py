"""Small questions about a tree's shape."""

from collections.abc import Iterator

from realfix_model.java.tree import TYPE_DECLARATIONS, Node

LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
EXITS = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement"})
WRITES = frozenset({"assignment_expression", "update_expression"})
SEQUENCES = frozenset({"block", "constructor_body", "switch_block_statement_group", "program"})
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
DUALS = {"&&": "||", "||": "&&", "&=": "|=", "|=": "&="}


def below(root: Node) -> list[Node]:
    """A subtree's nodes, level by level. Unlike `walk`, it is right for a tree that is being rearranged."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return nodes


def in_order(root: Node) -> list[Node]:
    """The same in pre-order, which takes longer."""
    nodes, stack = [], [root]
    while stack:
        node = stack.pop()
        nodes.append(node)
        if node.children:
            stack += node.children[::-1]
    return nodes


def part(node: Node, field: str) -> Node:
    """A child that the grammar requires."""
    child = node.child(field)
    assert child, f"{node.type} has no {field}"
    return child


def parts(node: Node, field: str) -> list[Node]:
    return [child for child in node.children if child.field == field]


def operator_of(node: Node) -> str:
    operator = node.child("operator")
    return operator.label if operator else ""


def bare(node: Node) -> Node:
    """An expression without its parentheses, or a statement without its braces."""
    while node.type in ("parenthesized_expression", "block") and len(node.children) == 1:
        node = node.children[0]
    return node


def statements_of(body: Node) -> list[Node]:
    return body.children if body.type == "block" else [body]


def lacks_body(node: Node) -> bool:
    """As in `while (next());`, since trees hold no empty statement."""
    if node.type == "if_statement":
        return not node.child("consequence")
    return node.type in LOOPS and not node.child("body")


def is_misread_sum(node: Node) -> bool:
    """The parser takes `(a.length) - 1` for a cast of `-1`, which Java does only for a primitive type."""
    if node.type != "cast_expression" or node.children[0].type not in (
        "type_identifier",
        "scoped_type_identifier",
    ):
        return False
    value = node.children[-1]
    signed = value.children[0] if value.type == "update_expression" else value  # it reads `-i++` as `(-i)++`
    return signed.type == "unary_expression" and operator_of(signed) in ("+", "-")


def following(node: Node) -> list[Node]:
    """The statements after this one in its block."""
    parent = node.parent
    return parent.children[node.position + 1 :] if parent and parent.type in SEQUENCES else []


def names_in(*nodes: Node) -> set[str]:
    return {inner.label for node in nodes for inner in below(node) if inner.type == "identifier"}


def declared_by(*statements: Node) -> set[str]:
    """The variables that outlive these statements."""
    return {
        part(declarator, "name").label
        for statement in statements
        if statement.type == "local_variable_declaration"
        for declarator in parts(statement, "declarator")
    }


def declares_type(statement: Node) -> bool:
    return statement.type in TYPE_DECLARATIONS


def has_modifier(declaration: Node, modifier: str) -> bool:
    first = declaration.children[0]
    return first.type == "modifiers" and any(child.type == modifier for child in first.children)


def is_pattern_variable(node: Node) -> bool:
    holder = node.parent.type if node.parent else ""
    if holder == "instanceof_expression":
        return node.field == "name"
    return node.type == "identifier" and holder in ("type_pattern", "record_pattern_component")


def binds_patterns(*nodes: Node) -> bool:
    return any(is_pattern_variable(inner) for node in nodes for inner in below(node))


def is_own_field(node: Node) -> bool:
    """`this.name`"""
    return node.type == "field_access" and node.children[0].type == "this"


def is_plain_target(target: Node) -> bool:
    """Nothing is evaluated to find it, unlike `a[i]`."""
    return target.type == "identifier" or is_own_field(target)


def is_discarded(expression: Node) -> bool:
    """Nothing uses its value. After a `case ->`, a switch may."""
    parent = expression.parent or expression
    is_statement = parent.type == "expression_statement" and (parent.parent or parent).type != "switch_rule"
    return is_statement or expression.field == "update"


def assignment_in(statement: Node) -> Node | None:
    """The assignment that the statement is."""
    if statement.type != "expression_statement":
        return None
    expression = statement.children[0]
    return expression if expression.type == "assignment_expression" and is_discarded(expression) else None


def delivery_of(statement: Node) -> tuple[Node, Node] | None:
    """Where a statement puts a value, and that value, if it does nothing else."""
    if statement.type == "return_statement" and statement.children:
        return statement, bare(statement.children[0])
    if assignment := assignment_in(statement):
        target, _, value = assignment.children
        return (target, bare(value)) if operator_of(assignment) == "=" and is_plain_target(target) else None
    declarators = parts(statement, "declarator")
    if len(declarators) == 1 and (initial := declarators[0].child("value")):
        return declarators[0], bare(initial)
    return None


def continues_of(loop: Node) -> Iterator[Node]:
    """Each `continue` that may lead to the loop's next round."""
    labelled = loop.parent is not None and loop.parent.type == "labeled_statement"
    for node in below(loop):
        if node.type == "continue_statement":
            nearest = next(outer for outer in node.ancestors() if outer.type in LOOPS)
            if labelled if node.children else nearest is loop:
                yield node
