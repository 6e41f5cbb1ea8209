"""Takes out the tests that do not compile against another version of the code, so that the rest can run."""

import re
from collections import defaultdict

from realfix.probe.results import Case, CompileError
from realfix_model.java.members import JavaFile, Member

_TEST = re.compile(r"@(?:[\w.]+\.)?(?:\w*Test|TestFactory|TestTemplate|Theory)\b")
# JUnit uses these without naming them, so no test of the class means the same without them.
_USED_UNNAMED = re.compile(r"@(?!SuppressWarnings|SafeVarargs|Deprecated)")
_IMPORTED = re.compile(r"\s*import\s[\w.\s]*?([\w$]+|\*)\s*;")


def lossless(data: bytes) -> JavaFile:
    """Parsed so that offsets are those of the bytes, whatever their encoding and line ends."""
    return JavaFile(data.decode(errors="surrogateescape"))


def by_file(errors: list[CompileError]) -> dict[str, list[int]]:
    lines = defaultdict(list)
    for error in errors:
        lines[error.path].append(error.line)
    return lines


def prune(data: bytes, lines: list[int], class_name: str) -> tuple[bytes | None, list[Case]]:
    """The file without the members on those lines and the members that use them, and the tests thus lost.

    What remains keeps its place. The file is `None` where nothing in it can be saved.
    """
    file = lossless(data)
    whole = None, [Case(class_name, "")]
    members = [member for member in file.members if member.kind != "type"]
    spans, names, doomed = [], set(), []
    for line in lines:
        holders = [member for member in members if member.first_line <= line <= member.end_line]
        imported = _IMPORTED.match("".join(file.source.lines[line - 1 : line]))
        if imported:
            start = file.source.line_starts[line - 1]
            spans.append((start, data.index(b";", start) + 1))
            names.add(imported[1])
        elif not holders:
            return whole
        doomed += holders
    while True:
        names |= {member.name for member in doomed if not _is_test(member)}
        users = [member for member in members if member not in doomed and _names_any(member, names)]
        if not users:
            break
        doomed += users
    if not all(_is_test(member) or _is_plain_helper(member) for member in doomed):
        return whole
    pruned = bytearray(data)
    for start, end in spans + [(member.start, member.end) for member in doomed]:
        pruned[start:end] = re.sub(rb"[^\r\n]", b" ", data[start:end])
    package = class_name[: class_name.rfind(".") + 1]
    lost = {
        Case(package + member.owner.replace(".", "$"), member.name) for member in doomed if _is_test(member)
    }
    # With its last test gone, a JUnit 4 class would fail for having none.
    remaining = any(_is_test(member) for member in members if member not in doomed)
    return (bytes(pruned), sorted(lost)) if remaining or not lost else whole


def _heading(member: Member) -> str:
    modifiers = next((node for node in member.tree.children if node.type == "modifiers"), None)
    return member.source.between(modifiers.start, modifiers.end) if modifiers else ""


def _is_test(member: Member) -> bool:
    is_junit3 = member.name.startswith("test") and _heading(member) == "public" and not member.parameter_types
    return member.kind == "method" and (is_junit3 or bool(_TEST.search(_heading(member))))


def _is_plain_helper(member: Member) -> bool:
    is_fixture = member.name in ("setUp", "tearDown") or _USED_UNNAMED.search(_heading(member))
    return member.kind in ("method", "field") and not is_fixture


def _names_any(member: Member, names: set[str]) -> bool:
    """A `@MethodSource` names its method in a string, or by having the same name."""
    return any(node.label.strip('"') in names for node in member.tree.walk())
