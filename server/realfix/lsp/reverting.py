"""A file's text with one member as it was before the change."""

import re

from realfix_model.errors import RealfixError
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.pairing import MemberChange

_BLANK_LINE_AND_MARGIN = re.compile(rb"(?:\n[ \t]*)?\n[ \t]*\Z")
_REST_OF_LINE = re.compile(rb"[ \t]*(?://[^\n]*)?(?=\n)|")


def reverted(change: MemberChange) -> str:
    file = change.file.after
    start, end, code = _replacement(change)
    text = (file.source.data[:start] + code + file.source.data[end:]).decode()
    if len(JavaFile(text).broken) > len(file.broken):
        raise _needs_more(change.member)
    return text


def _replacement(change: MemberChange) -> tuple[int, int, bytes]:
    before, after, member = change.before, change.after, change.member
    if before and after:
        if member.kind == "constructor" and before.name != after.name:
            raise _needs_more(member)
        return after.start, after.end, before.text.encode()
    if member.holds_members:
        raise _needs_more(member)
    if after:
        # Whatever follows it on its line must not end up on the line above.
        ends_its_line = after.source.data[after.end : after.end + 1] == b"\n"
        return _start_with_doc(after, margin=ends_its_line), after.end, b""
    place = _former_place(change)
    return place, place, member.source.data[_start_with_doc(member, margin=True) : member.end]


def _start_with_doc(member: Member, margin: bool) -> int:
    """Where the member's Javadoc starts, or with `margin` the line end and the blank line before that."""
    doc = member.syntax.prev_sibling if member.doc else None
    start = doc.start_byte if doc else member.start
    space = _BLANK_LINE_AND_MARGIN.search(member.source.data, max(0, start - 400), start)
    return space.start() if space and margin else start


def _former_place(change: MemberChange) -> int:
    """After the last member that came before it in its type and is still there, or else at the type's top."""
    removed, file = change.member, change.file.after
    owner = next((m for m in file.members if m.holds_members and m.qualified_name == removed.owner), None)
    body = owner.syntax.child_by_field_name("body") if owner else None
    if body is None:
        raise _needs_more(removed)
    kept = {_identity(member): member for member in file.members if member.owner == removed.owner}
    earlier = [m for m in change.file.before.members if m.owner == removed.owner and m.start < removed.start]
    neighbours = [kept[key] for m in earlier if m.kind != "constant" and (key := _identity(m)) in kept]
    if neighbours:
        return _end_of_line(file, neighbours[-1].syntax.end_byte)
    # An enum's other members follow the semicolon after its constants.
    opening = next((part for part in body.children if part.type == "enum_body_declarations"), body)
    return _end_of_line(file, opening.start_byte + 1)


def _identity(member: Member) -> object:
    return member.kind, member.name, member.parameter_types if member.kind == "method" else ()


def _end_of_line(file: JavaFile, offset: int) -> int:
    """Past a comment that ends the line, if no code follows `offset` on it."""
    rest = _REST_OF_LINE.match(file.source.data, offset)
    return rest.end() if rest else offset


def _needs_more(member: Member) -> RealfixError:
    return RealfixError(f"`{member.qualified_name}` cannot be reverted alone; use `git restore --patch`")
