"""Trees for code that comes without its file, as a corpus record's does."""

from realfix_model.java.diff import TreeDiff
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.source import Source, decode
from realfix_model.java.tree import Node, build_tree, parse

_MEMBER_HOMES = ("class C {", "enum E {", "@interface A {")


def parse_member(text: str) -> Member | None:
    """The member that the text is, if it is exactly one."""
    for home in _MEMBER_HOMES:
        file = JavaFile(f"{home}\n{text}\n}}")
        if not file.broken and len(file.members) == 2:
            return file.members[1]
    return None


def diff_snippets(before: str, after: str) -> TreeDiff:
    """Diffs two members, or else two runs of lines as well as they parse. An empty side has no tree."""
    texts = [decode(text.encode(errors="replace")).strip() for text in (before, after)]
    members = [parse_member(text) if text else None for text in texts]
    if all(member or not text for member, text in zip(members, texts, strict=True)):
        return TreeDiff(*(member.tree if member else None for member in members))
    return TreeDiff(*(_parse_lines(text) if text else None for text in texts))


def _parse_lines(text: str) -> Node:
    source = Source(text)
    return build_tree(parse(source.data), source)
