"""What one run of the tests showed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from realfix.report import code

_METHOD = re.compile(r"([\w$]+)(?:[(\[{].*)?", re.DOTALL)
_WHOLE_CLASS = ("initializationError", "classMethod", "executionError")
_LONGEST_MESSAGE = 200


class Outcome(IntEnum):
    """A test that runs several times, as a parameterised one does, has the highest of its outcomes."""

    SKIPPED = 0
    PASSED = 1
    FLAKY = 2
    FAILED = 3
    UNCOMPILED = 4


class Case(NamedTuple):
    """A test method. With no `method` it is the class as a whole, whose set-up can fail."""

    owner: str
    method: str

    @staticmethod
    def reported(owner: str, name: str) -> "Case":
        if name in (owner, *_WHOLE_CLASS):
            return Case(owner, "")
        method = _METHOD.fullmatch(name)
        return Case(owner, method[1] if method else name)

    def __str__(self) -> str:
        return ".".join(filter(None, [self.owner.rpartition(".")[2].replace("$", "."), self.method]))


class CompileError(NamedTuple):
    path: str
    line: int
    message: str


@dataclass
class Run:
    outcomes: dict[Case, Outcome] = field(default_factory=dict)
    messages: dict[Case, str] = field(default_factory=dict)
    exceptions: dict[Case, str] = field(default_factory=dict)  # the class that was thrown, from XML reports
    errors: list[CompileError] = field(default_factory=list)
    broken: str | None = None  # why there is no answer, if it is not for `errors`
    timed_out: bool = False
    # With coverage: the lines that ran, as (class file's name, line), and whether a passing test ran them.
    lines: dict[tuple[str, int], bool] = field(default_factory=dict)

    @property
    def completed(self) -> bool:
        return not (self.errors or self.broken)

    @property
    def cause(self) -> str:
        """Why it was not completed."""
        return self.broken or "{}:{} does not compile: {}".format(*self.errors[0])

    def add(self, case: Case, outcome: Outcome, message: str = "") -> None:
        self.outcomes[case] = max(outcome, self.outcomes.get(case, outcome))
        if message.strip() and outcome > Outcome.PASSED:
            self.messages.setdefault(case, one_line(message))

    def having(self, *outcomes: Outcome) -> list[Case]:
        return sorted(case for case, outcome in self.outcomes.items() if outcome in outcomes)

    def outcome(self, case: Case) -> Outcome | None:
        """A test that has no result of its own shares that of its class, or of a class round that."""
        if case in self.outcomes:
            return self.outcomes[case]
        if not case.method:
            members = [outcome for other, outcome in self.outcomes.items() if other.owner == case.owner]
            return max(members, default=None)
        owner = case.owner
        while owner and Case(owner, "") not in self.outcomes:
            owner = owner.rpartition("$")[0]
        return self.outcomes.get(Case(owner, ""))


def one_line(message: str) -> str:
    return code(message, _LONGEST_MESSAGE).strip("`")


def read_junit_reports(files: Iterable[Path]) -> Run:
    run = Run()
    for file in files:
        try:
            cases = list(ElementTree.parse(file).iter("testcase"))
        except (ElementTree.ParseError, OSError, LookupError, ValueError) as error:
            run.broken = f"the report {file.name} cannot be read: {error}"
            continue
        for element in cases:
            case = Case.reported(element.get("classname", ""), element.get("name", ""))
            run.add(case, *_result(element))
            for detail in element:
                if detail.tag in ("failure", "error") and (thrown := detail.get("type")):
                    run.exceptions.setdefault(case, thrown)
    return run


def _result(element: ElementTree.Element) -> tuple[Outcome, str]:
    for outcome, tags in (
        (Outcome.FAILED, ("failure", "error")),
        (Outcome.FLAKY, ("flakyFailure", "flakyError")),
        (Outcome.SKIPPED, ("skipped",)),
    ):
        for detail in element:
            if detail.tag in tags:
                return outcome, detail.get("message") or detail.get("type") or ""
    return Outcome.PASSED, ""
