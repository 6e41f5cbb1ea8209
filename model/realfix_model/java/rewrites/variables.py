"""Rewrites that rename, invert or add a local variable."""

from collections.abc import Iterator
from random import Random

from realfix_model.java.rewrites.code import Code, Replacements, in_place_of, within
from realfix_model.java.semantics.scope import Local, write_of
from realfix_model.java.semantics.static_types import PRIMITIVE
from realfix_model.java.syntax import DUALS, SEQUENCES, declared_by, names_in, operator_of
from realfix_model.java.tree import Node

_NAMES = (
    "item", "current", "tmp", "res", "n", "k", "idx", "elem", "val", "data", "other", "acc", "first",
    "candidate", "theValue", "inputArg", "localVar", "entry", "x", "q",
)  # fmt: skip
_DIVISIBLE = ("expression_statement", "return_statement", "throw_statement", "local_variable_declaration")
_NAME_IT_ALREADY = ("variable_declarator", "assignment_expression")


def rename_locals(code: Code, random: Random) -> Replacements:
    """Some of the locals and parameters, and at least one if any can be."""
    renamable = [local for local in code.scope.locals if local.is_renamable]
    chosen = random.sample(renamable, random.randint(1, len(renamable))) if renamable else []
    names = code.fresh_names(random.sample(_NAMES, len(_NAMES)))
    return {
        node: name for local, name in zip(chosen, names, strict=False) for node in (local.name, *local.uses)
    }


def exchange_boolean(code: Code) -> Iterator[Replacements]:
    """A flag holds its opposite, and each use makes up for that."""
    for local in code.scope.locals:
        if code.is_flag(local) and local.uses and (replacements := _inverted(code, local)):
            yield replacements


def _inverted(code: Code, flag: Local) -> Replacements | None:
    reads: dict[Node, str] = {}
    for use in flag.uses:
        if use.parent and operator_of(use.parent) == "!":
            reads[use.parent] = use.label
        elif not write_of(use):
            reads[use] = f"!{use.label}"
    stores = [write for write in flag.writes if operator_of(write) != "^="]
    values = [write.children[2] for write in stores]
    if initial := (flag.name.parent or flag.name).child("value"):
        values.append(initial)
    # A switch expression may hold statements, and so one write another.
    if any(value.holds(write) for value in values for write in stores):
        return None
    return (
        {read: text for read, text in reads.items() if not any(value.holds(read) for value in values)}
        | {value: code.negated(value, within(value, reads)) for value in values}
        | {write.children[1]: DUALS.get(operator_of(write), "=") for write in stores}
    )


def divide_infix(code: Code) -> Iterator[Replacements]:
    """An infix expression, or part of one, is computed first, into a new variable."""
    for inner in code.all("binary_expression"):
        whole = inner
        while whole.parent and whole.parent.type == "parenthesized_expression":
            whole = whole.parent
        statement = next(
            (node for node in inner.ancestors() if node.type in (*_DIVISIBLE, "if_statement")), None
        )
        if not (statement and statement.parent and whole.parent) or whole.parent.type in _NAME_IT_ALREADY:
            continue
        holder = statement.parent.type
        if (
            (holder in SEQUENCES or (holder != "switch_rule" and not declared_by(statement)))
            and code.runs_first(inner, inner, statement)
            and not code.may_be_constant(inner)
            and not declared_by(statement) & names_in(inner)
        ):
            type, name = code.type_of(inner), next(code.fresh_names())
            declaration = f"{type if type in PRIMITIVE or type == 'String' else 'var'} {name}"
            rest = code.text(statement, {inner: name} if whole.parent is statement else {whole: f" {name} "})
            yield in_place_of(statement, f"{declaration} = {code.text(inner)}; {rest}")
