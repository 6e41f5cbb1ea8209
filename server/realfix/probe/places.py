"""Where in the new text a finding about a test, or about the fix as a whole, belongs."""

from functools import cached_property

from realfix.members import parse_file
from realfix.probe.fix import Fix
from realfix.probe.results import Case
from realfix.report import Finding, Related
from realfix_model.java.pairing import MemberChange

Place = tuple[str, int]


class Places:
    def __init__(self, fix: Fix) -> None:
        self._fix = fix

    @cached_property
    def of_fix(self) -> Place:
        parsed = self._fix.parsed
        changes = sorted(parsed.production or parsed.members, key=lambda change: not change.after)
        return (changes[0].file.path, changes[0].changed_lines[0]) if changes else (self._fix.paths[0], 1)

    @cached_property
    def _files(self) -> dict[str, str]:
        return {self._fix.class_of(path): path for path in self._fix.sources}

    def file_of(self, case: Case) -> str | None:
        return self._files.get(case.owner.partition("$")[0])

    def change_to(self, case: Case) -> MemberChange | None:
        """What became of an old test's method."""
        named = [
            change
            for change in self._fix.parsed.members
            if change.before and change.file.path in self._fix.tests
            if change.before.name == (case.method or _owner(case).rpartition(".")[2])
        ]
        own = (change for change in named if change.before and change.before.owner == _owner(case))
        return next(own, next((change for change in named if not self._declared(case)), None))

    def of_test(self, case: Case) -> Place:
        path = self.file_of(case)
        if not path:
            return self.of_fix
        members = parse_file(self._fix.text(path)).members
        named = (member for member in members if (member.owner, member.name) == (_owner(case), case.method))
        member = next(named, members[0] if members else None)
        return path, member.line if member else 1

    def _declared(self, case: Case) -> bool:
        """Whether the old class has the method itself, and does not inherit it."""
        path = self.file_of(case)
        members = parse_file(self._fix.text(path, old=True)).members if path else []
        return any((member.owner, member.name) == (_owner(case), case.method) for member in members)


def finding(rule: str, severity: str, place: Place, message: str, *related: Related) -> Finding:
    return Finding(rule, severity, *place, place[1], message, related)


def _owner(case: Case) -> str:
    return case.owner.rpartition(".")[2].replace("$", ".")
