"""Which declaration each name in a member refers to."""

from collections import defaultdict

from realfix_model.java.syntax import SEQUENCES, WRITES, below, in_order, is_pattern_variable
from realfix_model.java.tree import Node

_TYPE_BODIES = frozenset({"class_body", "enum_body", "interface_body"})
_ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
_HOLD_OTHER_NAMES = frozenset(
    {"labeled_statement", "break_statement", "continue_statement", "scoped_identifier", "record_pattern"}
)
_PARAMETERS = frozenset({"formal_parameter", "spread_parameter"})
_DECLARE = frozenset(
    {
        "variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement",
        "resource", "lambda_expression", "inferred_parameters", "instanceof_expression", "type_pattern",
        "record_pattern_component",
    }
)  # fmt: skip


class Local:
    """A parameter or a local variable.

    It is not `certain` where the member alone does not tell its uses: an inner class may inherit a field of
    that name, a `case` may mean an enum constant, and a pattern's scope follows the flow of control.
    """

    def __init__(self, name: Node, declaration: Node, reach: range) -> None:
        self.name = name
        self.declaration = declaration  # holds the type and the modifiers
        self.reach = reach  # of node indexes
        self.certain = True
        self.uses: list[Node] = []

    @property
    def is_parameter(self) -> bool:
        return self.declaration.type in _PARAMETERS

    @property
    def is_renamable(self) -> bool:
        """A framework may bind an annotated parameter by its name."""
        annotated = self.is_parameter and any(node.type in _ANNOTATIONS for node in below(self.declaration))
        return self.certain and not annotated

    @property
    def writes(self) -> list[Node]:
        """The assignments and increments of it."""
        return [write for use in self.uses if (write := write_of(use))]


def write_of(use: Node) -> Node | None:
    while use.parent and use.parent.type == "parenthesized_expression":
        use = use.parent
    return use.parent if use.parent and use.parent.type in WRITES and use.field != "right" else None


class Scope:
    def __init__(self, root: Node) -> None:
        self.locals: list[Local] = []
        self.local_of: dict[Node, Local] = {}  # from a declaration's name, and from each use
        self._inner_types = []
        self._named: dict[str, list[Local]] = defaultdict(list)
        for node in in_order(root):
            if node.type == "identifier" and (parent := node.parent):
                if parent.type in _DECLARE and (local := _declared(node, parent)):
                    self.locals.append(local)
                    self._named[node.label].append(local)
                    self.local_of[node] = local
                elif node.label in self._named and _is_use(node, parent):
                    self._resolve(node, parent)
            elif node.type in _TYPE_BODIES:
                self._inner_types.append(node)
        for namesakes in self._named.values():
            if any(is_pattern_variable(local.name) for local in namesakes):
                for local in namesakes:
                    local.certain = False

    def _visible(self, use: Node) -> Local | None:
        for local in reversed(self._named.get(use.label, ())):
            if use.index in local.reach:
                return local
        return None

    def in_inner_type(self, node: Node) -> bool:
        return any(body.holds(node) for body in self._inner_types)

    def _resolve(self, use: Node, parent: Node) -> None:
        if not (local := self._visible(use)):
            return
        local.uses.append(use)
        self.local_of[use] = local
        if parent.type == "switch_label" or any(
            body.holds(use) and not body.holds(local.name) for body in self._inner_types
        ):
            local.certain = False


def _is_use(name: Node, parent: Node) -> bool:
    if parent.type == "method_reference":
        return name.position == 0
    return name.field not in ("name", "field", "key") and parent.type not in _HOLD_OTHER_NAMES


def _declared(name: Node, parent: Node) -> Local | None:
    def reaching(first: Node, last: Node | None = None, declaration: Node = parent) -> Local:
        last = last or first
        return Local(name, declaration, range(first.index, last.index + last.size))

    outer = parent.parent or parent
    if parent.type == "lambda_expression" and name.field == "parameters":
        return reaching(parent)
    if parent.type == "inferred_parameters":
        return reaching(outer)
    if is_pattern_variable(name):
        return reaching(
            name, next(node for node in name.ancestors() if node.type in SEQUENCES or not node.parent)
        )
    if name.field != "name":
        return None
    if parent.type == "enhanced_for_statement":
        return reaching(parent.child("body") or name)
    if parent.type == "catch_formal_parameter":
        return reaching(outer)
    if parent.type == "resource":
        return reaching(name, (outer.parent or outer).child("body"))
    declaration = outer if parent.type == "variable_declarator" else parent
    holder = declaration.parent
    if holder and holder.parent and declaration.type in _PARAMETERS:
        is_component = holder.parent.type == "record_declaration"
        return None if is_component else reaching(name, holder.parent, declaration)
    if holder and declaration.type == "local_variable_declaration":
        in_switch = holder.type == "switch_block_statement_group"
        return reaching(name, holder.parent if in_switch else holder, declaration)
    return None
