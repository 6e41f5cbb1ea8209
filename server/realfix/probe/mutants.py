"""Small variations on the lines that a fix changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from realfix.probe.checkout import Overlay
from realfix.probe.pruning import lossless
from realfix.report import code
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import MemberChange
from realfix_model.java.source import decode
from realfix_model.java.tree import Node

_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_FLIPS = {
    "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "/", "/": "*", "%": "*", "&": "|", "|": "&", "<<": ">>", ">>": "<<",
    "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "++": "--", "--": "++", "true": "false", "false": "true",
}  # fmt: skip
_JOINS = ("&&", "||", "+", "-", "*", "/")
# The order in which a line's mutants are tried: those that most often survive come first.
_REVERT, _BOUND, _OPERAND, _NUMBER, _FLIP, LEARNED = range(6)


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    rank: int
    description: str  # completes "The tests also pass ..."
    text: bytes
    local: bool  # no other file's classes depend on the difference


def mutants_of(
    members: Iterable[MemberChange], old: Overlay, new: Overlay, learned: Iterable[Mutant] = ()
) -> list[Mutant]:
    """`old` and `new` hold their files. Every changed line gets a mutant before any gets its second."""
    changes: dict[str, list[MemberChange]] = defaultdict(list)
    for change in members:
        if change.after:
            changes[change.file.path].append(change)
    reverts: list[Mutant] = []
    edits = list(learned)
    for path, own in changes.items():
        data = new[path] or b""
        reverts += _reverts(path, old[path] or b"", data, own)
        edits += _edits(path, data, {line for change in own for line in change.changed_lines})
    lines: dict[tuple[str, int], list[Mutant]] = defaultdict(list)
    # Reverting the only hunk gives the old code, which has been run.
    distinct = {
        (mutant.path, mutant.text): mutant for mutant in edits + (reverts if len(reverts) > 1 else [])
    }
    for mutant in sorted(distinct.values(), key=lambda mutant: (mutant.path, mutant.line, mutant.rank)):
        lines[mutant.path, mutant.line].append(mutant)
    return [mutant for turn in zip_longest(*lines.values()) for mutant in turn if mutant]


def _reverts(path: str, old: bytes, new: bytes, changes: list[MemberChange]) -> Iterator[Mutant]:
    old_lines, new_lines = old.split(b"\n"), new.split(b"\n")
    before, after = ([b"".join(line.split()) for line in lines] for lines in (old_lines, new_lines))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    fixed = _code(lossless(new))
    edited = [change.after for change in changes if change.before and change.after]
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        if kind != "equal" and any(member.first_line <= start + 1 <= member.end_line for member in edited):
            text = b"\n".join(new_lines[:start] + old_lines[old_start:old_end] + new_lines[end:])
            file = lossless(text)
            if not file.broken and _code(file) != fixed:
                yield Mutant(path, start + 1, _REVERT, "with this part of the fix undone", text, local=False)


def _code(file: JavaFile) -> list[int]:
    return [member.tree.hash for member in file.members]


def _edits(path: str, data: bytes, lines: set[int]) -> Iterator[Mutant]:
    file = lossless(data)
    for member in file.members:
        if member.kind == "type" or not any(member.first_line <= line <= member.end_line for line in lines):
            continue
        body = member.tree.child("body") if member.kind in ("method", "constructor") else member.tree
        for node in body.walk() if body else ():
            for at, rank, target, replacement, description in _variations(node, data):
                if (line := file.source.line_of(at.start)) in lines:
                    text = data[: target.start] + replacement + data[target.end :]
                    # A field may be a constant, which javac copies into the classes that use it.
                    yield Mutant(path, line, rank, description, text, local=member.kind != "field")


def _variations(node: Node, data: bytes) -> Iterator[tuple[Node, int, Node, bytes, str]]:
    """The node that gives the line, the rank, the node to replace, its new text, and the words for it."""

    def swap(rank: int, text: str) -> tuple[Node, int, Node, bytes, str]:
        return node, rank, node, text.encode(), f"with `{text}` in place of `{node.label}`"

    def drop(at: Node, kept: Node, dropped: bytes) -> tuple[Node, int, Node, bytes, str]:
        return at, _OPERAND, node, data[kept.start : kept.end], f"without {code(decode(dropped))}"

    if node.type in _BOUNDS:
        yield swap(_BOUND, _BOUNDS[node.type])
    if node.type in _FLIPS and not (node.parent and _joins_text(node.parent)):
        yield swap(_FLIP, _FLIPS[node.type])
    if node.type == "decimal_integer_literal":
        digits = node.label.rstrip("lL")
        for step in (1, -1):
            if (number := int(digits.replace("_", "")) + step) >= 0:
                yield swap(_NUMBER, f"{number}{node.label[len(digits) :]}")
    left, operator, right = (node.child(field) for field in ("left", "operator", "right"))
    if left and right and operator and operator.type in _JOINS and not _joins_text(node):
        yield drop(right, left, data[operator.start : right.end])
        if operator.type not in ("-", "/"):
            yield drop(left, right, data[left.start : operator.end])
    if operator and operator.type == "!" and (operand := node.child("operand")):
        yield drop(node, operand, b"!")


def _joins_text(node: Node) -> bool:
    """The wording of a message is not what a fix is about."""
    chain: Node | None = node
    while chain and chain.type == "binary_expression":
        if any(part.type == "string_literal" for part in chain.children):
            return True
        chain = chain.child("left")
    return False
