"""How the edit repeats the rest of the member, and itself."""

from collections import Counter

from realfix_model.facts.edit import Edit, Facts, Version, is_statement, share
from realfix_model.java.tree import Node
from realfix_model.java.words import subtokens


def echo_facts(edit: Edit) -> Facts:
    for length in (1, 2, 3):
        old, new = (_runs(version, length) for version in (edit.old, edit.new))
        gained, lost = new - old, old - new
        yield f"+runs of {length} seen before", share(sum(run in old for run in gained), len(gained))
        # One side of a symmetric case was changed, and the other left.
        yield f"-runs of {length} that remain", share(sum(run in new for run in lost), len(lost))
        if length == 2:
            yield "same edit repeated", sum(count > 1 for count in gained.values() if lost)
            yield "new pairs", len(gained)
            yield "lost pairs", len(lost)
    for node in edit.new.own:
        if node.size > 2 and node.hash in edit.old.hashes:
            yield f"copied {'statement' if is_statement(node) else 'expression'}", 1
    for sign, version, other in edit.sides:
        yield f"{sign}twin siblings", max(0, _twin_siblings(version) - _twin_siblings(other))
    known = {word for _, label in edit.old.words for word in subtokens(label)}
    invented = [
        label for sort, label in edit.new.words if (sort, label) not in edit.old.words and label[:1].isalpha()
    ]
    parts = [word for label in invented for word in subtokens(label)]
    yield "new names' known parts", share(sum(word in known for word in parts), len(parts))
    yield "new names' unknown parts", sum(word not in known for word in parts)
    name = edit.diff.after.child("name") if edit.diff.after else None
    if name:
        yield "new names share the member's", len(set(parts) & set(subtokens(name.label)))
        yield "+recursion", edit.new.words["call", name.label] - edit.old.words["call", name.label]
    shapes = {_shape(node) for node in edit.old.nodes if node.height > 2}
    big = [node for node in edit.new.own if node.height > 2]
    yield "new code in a known shape", share(sum(_shape(node) in shapes for node in big), len(big))


def _runs(version: Version, length: int) -> Counter[tuple[str, ...]]:
    labels = [leaf.label for leaf in version.leaves]
    return Counter(zip(*(labels[start:] for start in range(length)), strict=False))


def _twin_siblings(version: Version) -> int:
    """Duplicated statements, and `x && x`."""
    return sum(
        len(node.children) - len({child.hash for child in node.children})
        for node in version.nodes
        if node.type in ("block", "binary_expression", "ternary_expression")
    )


def _shape(node: Node) -> tuple[object, ...]:
    return node.type, node.size, *(child.type for child in node.children)
