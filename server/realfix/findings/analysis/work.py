"""How much real work a change does, not counting what is cheap to add as padding."""

from realfix.findings.analysis.edits import Context, Edit
from realfix.findings.analysis.memory import remembered
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import is_logging, names_in
from realfix_model.java.tree import Node

_CALLS_FOLLOWED = 4


def work_beside(suspects: set[Edit], context: Context) -> int:
    """The other methods that are edited, removed, or added and put to use, and the files that move.

    New tests come with real fixes and fakes alike, and a suspect's own new helpers are part of it.
    """
    others = [edit for edit in context.edits if edit not in suspects and not edit.indirect]
    methods = [edit for edit in others if edit.change.member.kind in ("method", "constructor")]
    edited = [edit for edit in methods if edit.before and not is_cosmetic(edit)]
    users = [*edited, *(edit for edit in others if edit.is_test and not edit.before)]
    added = _put_to_use([edit for edit in methods if not (edit.before or edit.is_test)], users)
    return len(edited) + len(added) + sum(new != old for new, old in context.old_paths.items())


def _put_to_use(added: list[Edit], users: list[Edit]) -> set[Edit]:
    used = {edit for edit in added if "@Override" in edit.change.member.text}
    fresh = [*users, *used]
    for _ in range(_CALLS_FOLLOWED):
        names = {name for edit in fresh if edit.after for name in names_in(edit.after.tree)}
        fresh = [edit for edit in added if edit not in used and edit.change.member.name in names]
        used.update(fresh)
    return used


@remembered
def is_cosmetic(edit: Edit) -> bool:
    """Whether only the names of variables, `final`, brackets and logging differ."""
    return bool(edit.before and edit.after and _outline(edit.before) == _outline(edit.after))


def _outline(scope: Scope) -> list[object]:
    outline: list[object] = []
    numbers: dict[str, int] = {}
    stack = [scope.tree]
    while stack:
        node = stack.pop()
        children = [child for child in node.children if not _says_nothing(child)]
        if node.type == "identifier" and scope.bindings.variable(node):
            outline.append(numbers.setdefault(node.label, len(numbers)))
        elif node.type not in ("block", "parenthesized_expression") or len(children) != 1:
            outline.append((node.type, "" if node.type == "block" else node.label, len(children)))
        stack.extend(reversed(children))
    return outline


def _says_nothing(node: Node) -> bool:
    if node.type == "modifiers":
        return all(child.type == "final" for child in node.children)
    return node.type == "final" or (node.type == "expression_statement" and is_logging(node))
