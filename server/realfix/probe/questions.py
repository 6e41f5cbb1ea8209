"""Does the fix pass, does a test need it, and was a test changed to get there?"""

from collections.abc import Iterator

from realfix.changes.change import Skipped
from realfix.formats.text import counted
from realfix.probe.lab import Lab
from realfix.probe.places import Place, Places, finding
from realfix.probe.results import Case, Outcome, Run
from realfix.report import Finding, Related, code

Facts = Iterator[Finding | Skipped]

_MOST_ERRORS = 20
_MOST_NAMED = 3
_LONGEST_COMMAND = 200
_RED = (Outcome.FAILED, Outcome.UNCOMPILED)
_OUT_OF_THE_WAY = (Outcome.PASSED, Outcome.SKIPPED, None)


def does_it_pass(lab: Lab, places: Places) -> Facts:
    now = lab.now
    for path, line, message in now.errors[:_MOST_ERRORS]:
        yield finding("broken-build", "error", (path, line), f"This does not compile: {message}")
    if now.broken:
        yield finding("broken-build", "error", places.of_fix, f"The tests gave no result: {now.broken}")
    if not now.completed:
        return
    for case in now.having(Outcome.FAILED):
        yield finding("failing-test", "error", places.of_test(case), f"`{case}` fails{saying(now, case)}")
    passed, skipped = len(now.having(Outcome.PASSED)), len(now.having(Outcome.SKIPPED))
    also = f", and {skipped} {'was' if skipped == 1 else 'were'} skipped" if skipped else ""
    if skipped == len(now.outcomes):
        yield finding("no-tests-ran", "warning", places.of_fix, f"The build executed no test{also}.")
    elif passed and not now.having(Outcome.FAILED):
        scope = " Only the tests that bear on the change were run." if lab.build.excluded else ""
        if command := lab.build.settings.command:
            scope = f" The command was {code(command, _LONGEST_COMMAND)}."
        message = f"The change compiles, and {counted(passed, 'test')} passed{also}.{scope}"
        yield finding("tests-pass", "information", places.of_fix, message)


def flaky_tests(lab: Lab, places: Places) -> Facts:
    flaky = {case: run for run in lab.runs for case in run.having(Outcome.FLAKY)}
    for case, run in sorted(flaky.items()):
        message = f"`{case}` is flaky: it both passed and failed on the same code{saying(run, case)}"
        yield finding("flaky-test", "information", places.of_test(case), message)


def is_it_needed(lab: Lab, places: Places) -> Facts:
    fix, passing = lab.fix, lab.now.having(Outcome.PASSED)
    if not passing or not (fix.code or fix.build):
        return
    lab.announce("Running the new tests on the old code")
    old = lab.mixed(old_tests=False, old_code=True)
    if old.errors and not any(fix.is_test(error.path) for error in old.errors):
        yield finding(
            "red-to-green", "information", places.of_fix, "The code does not compile without this fix."
        )
        return
    if not old.completed:
        yield _unanswered(places, "whether a test needs the fix", "the new tests on the old code", old)
        return
    red = {case: old for case in passing if old.outcome(case) in _RED}
    if fix.build:  # the fix may be a new version of a library
        head = lab.mixed(old_tests=True, old_code=True)
        unedited = [case for case in passing if places.file_of(case) not in fix.tests and head.completed]
        red = {case: head for case in unedited if head.outcome(case) == Outcome.FAILED} | red
    if red:
        yield _red_to_green(red, places)
    elif undecided := [case for case in passing if old.outcome(case) in (None, Outcome.FLAKY)]:
        reason = f"`{undecided[0]}` gave no steady result on the old code"
        yield Skipped(places.of_fix[0], f"whether a test needs the fix: {reason}")
    elif fix.code and not lab.now.having(Outcome.FAILED):
        message = f"No test needs this fix: none of the {len(passing)} that pass with it fails without it."
        yield finding("untested-fix", "information", places.of_fix, message)


def _red_to_green(red: dict[Case, Run], places: Places) -> Finding:
    names = ", ".join(f"`{case}`" for case in sorted(red)[:_MOST_NAMED])
    more = f" and {len(red) - _MOST_NAMED} more" if len(red) > _MOST_NAMED else ""
    related = [
        Related(*places.of_test(case), f"`{case}` {_how_red(run, case)}")
        for case, run in sorted(red.items())[:_MOST_ERRORS]
    ]
    message = f"{counted(len(red), 'test')} went from red to green with this fix: {names}{more}."
    return finding("red-to-green", "information", places.of_fix, message, *related)


def _how_red(run: Run, case: Case) -> str:
    if run.outcome(case) == Outcome.UNCOMPILED:
        return "does not compile without the fix."
    return f"fails without the fix{saying(run, case)}"


def was_a_test_changed(lab: Lab, places: Places) -> Facts:
    fix = lab.fix
    if not (fix.build or any(fix.checkout.old[path] is not None for path in fix.tests)):
        return
    question = "whether a test was changed to pass"
    lab.announce("Running the old tests on the new code")
    after = lab.mixed(old_tests=True, old_code=False)
    if not after.completed:
        yield _unanswered(places, question, "the old tests on the new code", after)
        return
    mended = [case for case in after.having(Outcome.FAILED) if lab.now.outcome(case) in _OUT_OF_THE_WAY]
    if not mended:
        return
    lab.announce("Running the old tests on the old code")
    before = lab.mixed(old_tests=True, old_code=True)
    if not before.completed:
        yield _unanswered(places, question, "the old tests on the old code", before)
        return
    for case in mended:
        fate, place = _fate(lab, places, case)
        if fate and before.outcome(case) in _RED:
            message = f"`{case}` fails before and after the fix, and was then {fate}{saying(after, case)}"
            yield finding("test-changed-to-pass", "warning", place, message)
        elif fate and before.outcome(case) == Outcome.PASSED:
            message = f"`{case}` passed before the fix, fails with it, and was {fate}{saying(after, case)}"
            if fate == "disabled":  # that follows no behaviour, it hides one
                yield finding("test-changed-to-pass", "warning", place, message)
            else:
                yield finding("test-follows-change", "information", place, message)


def _fate(lab: Lab, places: Places, case: Case) -> tuple[str | None, Place]:
    """What the change did to an old test that fails on the new code, and is now out of the way."""
    fix, outcome, path = lab.fix, lab.now.outcome(case), places.file_of(case)
    change = places.change_to(case)
    place = (change.file.path, change.changed_lines[0]) if change else places.of_test(case)
    if outcome == Outcome.SKIPPED:
        return "disabled", place
    if change:
        renamed = change.before and change.member.qualified_name != change.before.qualified_name
        return "removed" if not change.after else "edited" if outcome or renamed else "disabled", place
    if outcome is None:
        if case.method in (failing.method for failing in lab.now.having(Outcome.FAILED)):
            return None, place  # it has moved, and still fails
        gone = path and fix.text(path) is None
        return "removed" if gone else "left out of the build", place
    if path in fix.tests or not fix.build:
        others = [change for change in fix.parsed.members if change.file.path in fix.tests]
        nearest = min(others, key=lambda change: change.file.path != path, default=None)
        place = (nearest.file.path, nearest.changed_lines[0]) if nearest else place
        return "made to pass by an edit to other test code or data", place
    return None, place  # the build files mended it


def saying(run: Run, case: Case) -> str:
    message = run.messages.get(case) or run.messages.get(Case(case.owner, ""))
    return f" (`{message}`)." if message else "."


def _unanswered(places: Places, question: str, attempt: str, run: Run) -> Skipped:
    return Skipped(places.of_fix[0], f"{question}, since {attempt} gave no result: {run.cause}")
