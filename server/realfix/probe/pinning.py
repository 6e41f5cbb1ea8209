"""Do the tests pin the fix?"""

from difflib import unified_diff

from realfix.changes.change import Skipped
from realfix.probe.lab import Lab
from realfix.probe.learned import learned_mutants
from realfix.probe.mutants import Mutant, mutants_of
from realfix.probe.places import Places, finding
from realfix.probe.processes import OutOfTime
from realfix.probe.questions import Facts
from realfix.probe.results import Outcome
from realfix.report import Finding, Related, code
from realfix_model.errors import RealfixError
from realfix_model.java.source import decode

_MOST_SURVIVORS_A_LINE = 2
_MOST_DIFF_LINES = 12
_WIDEST_LINE = 200


def do_tests_pin_it(lab: Lab, places: Places) -> Facts:
    survivors, untried = surviving_mutants(lab)
    yield from (_survivor(mutant, lab.fix.text(mutant.path) or "") for mutant in survivors)
    yield from (Skipped(places.of_fix[0], reason) for reason in untried)


def surviving_mutants(lab: Lab) -> tuple[list[Mutant], list[str]]:
    """Also which mutants were not tried, and why."""
    limit, fix = lab.build.settings.mutants, lab.fix
    new = {path: fix.checkout.read(path) for path in fix.code}
    learned, unmade = _learned(lab)
    mutants = mutants_of(fix.parsed.production, fix.checkout.old, new, learned) if limit else []
    passing = lab.now.having(Outcome.PASSED)
    survivors: list[Mutant] = []
    for tried, mutant in enumerate(mutants):
        untried = f"{len(mutants) - tried} of {len(mutants)} mutants"
        if tried == limit:
            return survivors, [*unmade, f"{untried}, over the limit of {limit}"]
        on_its_line = sum((other.path, other.line) == (mutant.path, mutant.line) for other in survivors)
        if on_its_line == _MOST_SURVIVORS_A_LINE:
            continue
        lab.announce(f"Mutant {tried + 1} of {min(limit, len(mutants))}")
        try:
            run = lab.run({mutant.path: mutant.text}, local=mutant.local)
        except OutOfTime:
            return survivors, [*unmade, f"{untried}, since the time budget ran out"]
        if run.completed and all(run.outcome(case) == Outcome.PASSED for case in passing):
            survivors.append(mutant)
    return survivors, unmade


def _learned(lab: Lab) -> tuple[list[Mutant], list[str]]:
    mutants: list[Mutant] = []
    unmade = set()
    for change in lab.fix.parsed.production:
        if lab.mutator and len(mutants) < lab.build.settings.mutants:
            lab.announce(f"Making learned mutants of {change.member.qualified_name}")
            lab.build.processes.check()
            try:
                mutants += learned_mutants(
                    change, lab.fix.checkout.read(change.file.path) or b"", lab.mutator
                )
            except RealfixError as error:
                unmade.add(f"learned mutants, since {error}")
    return mutants, sorted(unmade)


def _survivor(mutant: Mutant, text: str) -> Finding:
    diff = list(unified_diff(text.split("\n"), decode(mutant.text).split("\n"), n=0))[3:]
    rows = [
        Related(mutant.path, mutant.line, code(f"{row[0]} {row[1:]}", _WIDEST_LINE))
        for row in diff
        if row[0] != "@"
    ]
    message = f"Your tests also pass {mutant.description}."
    return finding(
        "surviving-mutant", "information", (mutant.path, mutant.line), message, *rows[:_MOST_DIFF_LINES]
    )
