"""The members that a change touches, each with its scope on both sides."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from realfix.changes.change import Change
from realfix.findings.analysis.codebase import Codebase
from realfix.findings.analysis.scope import Scope
from realfix.members import ParsedChange
from realfix.report import Finding, Related
from realfix_model.java.members import Member
from realfix_model.java.pairing import FilePair, MemberChange
from realfix_model.java.tree import Node

_ROUNDS = 3
_MOST_USERS = 20  # of one file, in each round: more would only repeat a finding


class Blatant(Finding):
    """A finding that no amount of other work explains, so that padding cannot hide it."""


def blatant(finding: Finding, when: object = True) -> Finding:
    return Blatant(**vars(finding)) if when and finding.severity == "warning" else finding


class Edit:
    """An `indirect` one has the same text as before, but uses `origin`, a changed constant or test helper."""

    def __init__(self, change: MemberChange, context: Context, origin: Edit | None = None) -> None:
        self.change = change
        self.context = context
        self.origin = origin
        self.indirect = origin is not None
        self.path = change.file.path
        self.before = context.old_scope(change.before, change.file) if change.before else None
        self.after = context.new_scope(change.after, change.file) if change.after else None
        self.is_test = context.after.is_test(self.path)

    @property
    def latest(self) -> Scope:
        scope = self.after or self.before
        assert scope
        return scope

    @cached_property
    def old_code(self) -> set[int]:
        """The hashes of all subtrees of the old text."""
        return {node.hash for node in self.before.tree.walk()} if self.before else set()

    @property
    def takes_away(self) -> bool:
        """Whether any of the member's own code is gone or altered, and not only added to."""
        return not self.indirect and bool(self.change.diff.deleted or self.change.diff.updated)

    def finding_at_gap(
        self, rule: str, strong: bool, gone: Node | None, message: str, *related: Related
    ) -> Finding:
        """A finding about old code, placed where that code was."""
        first, last = (gone and self._gap(gone)) or self._first_change()
        return Finding(rule, "warning" if strong else "information", self.path, first, last, message, related)

    def at_the_change(self, finding: Finding) -> Finding:
        """A finding about code that is as it was goes to the edited constant, row or helper, with a link."""
        lines = (self.origin or self).change.changed_lines
        if any(finding.line <= line <= finding.end_line for line in lines):
            return finding
        line = min(lines, key=lambda line: abs(line - finding.line))
        link = Related(finding.path, finding.line, "the test")
        return replace(finding, line=line, end_line=line, related=(*finding.related, link))

    def _first_change(self) -> tuple[int, int]:
        """For a member that is gone, this takes in a new one that stands in its place."""
        first = self.change.changed_lines[0]
        members = [] if self.after else self.change.file.after.members
        following = next((member for member in members if member.line >= first), None)
        return first, following.line if following and self.context.is_added(following) else first

    def _gap(self, gone: Node) -> tuple[int, int] | None:
        """The line of what a statement became, or else the lines between its old neighbours."""
        partner, line_of = self.change.diff.partner, self.latest.member.source.line_of
        for node in (gone, *gone.ancestors()):
            if not (node.parent and node.parent.type in ("block", "constructor_body")):
                continue
            if not (block := partner.get(node.parent)):
                continue
            if (same := partner.get(node)) and same.parent is block:
                span = range(line_of(same.start), line_of(same.end - 1) + 1)
                line = next((line for line in self.change.changed_lines if line in span), span[0])
                return line, line
            kept = (partner.get(step) for step in reversed(node.parent.children[: node.position]))
            previous = next((step for step in kept if step and step.parent is block), None)
            following = block.children[previous.position + 1 if previous else 0 :]
            last = line_of(following[0].start if following else block.end - 1)
            return min(line_of(previous.end - 1 if previous else block.start) + 1, last), last
        return None


class Context:
    """A whole change, for rules that look past the member at hand."""

    def __init__(self, change: Change, parsed: ParsedChange) -> None:
        self.change = change
        self.before = Codebase(change, parsed.is_test, after=False)
        self.after = Codebase(change, parsed.is_test, after=True)
        self.old_paths = {file.path: file.old_path for file in change.files}
        self._old_homes = {file.before.source: file for file in parsed.files}
        self.edits = [Edit(member, self) for member in parsed.members]
        self.in_file: dict[FilePair, list[Edit]] = defaultdict(list)
        for edit in self.edits:
            self.in_file[edit.change.file].append(edit)
        self.edits += [edit for file, edits in self.in_file.items() for edit in self._indirect(file, edits)]
        self.production = [edit for edit in self.edits if not edit.is_test]
        self.tests = [edit for edit in self.edits if edit.is_test]
        self.edit_of = {edit.change.after: edit for edit in self.edits if edit.after}

    def old_scope(self, member: Member, file: FilePair) -> Scope:
        home = file if file.before.source is member.source else self._old_homes[member.source]
        return Scope(member, self.before.unit(self.old_paths[home.path], home.before), self.before)

    def new_scope(self, member: Member, file: FilePair) -> Scope:
        return Scope(member, self.after.unit(file.path, file.after), self.after)

    def is_added(self, member: Member) -> bool:
        return member in self.edit_of and not self.edit_of[member].before

    def _indirect(self, file: FilePair, edits: list[Edit]) -> Iterator[Edit]:
        kinds = ("field", "method") if edits[0].is_test else ("field",)
        names = {
            edit.change.member.name: edit
            for edit in edits
            if edit.before and edit.after and edit.change.member.kind in kinds
        }
        done = {edit.change.after for edit in edits}
        old = {(member.owner, member.text): member for member in file.before.members} if names else {}
        for _ in range(_ROUNDS):
            if not names:
                return
            mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
            users = {
                member: names[used[0]]
                for member in file.after.members
                if member not in done and (used := mention.search(member.text))
            }
            done.update(users)
            names = {member.name: origin for member, origin in users.items() if member.kind in kinds}
            for member, origin in islice(users.items(), _MOST_USERS):
                if (twin := old.get((member.owner, member.text))) and not member.over_limit:
                    yield Edit(MemberChange(file, twin, member), self, origin)
