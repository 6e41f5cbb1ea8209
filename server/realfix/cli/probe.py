import sys
from argparse import ArgumentParser, Namespace, _ActionsContainer
from pathlib import Path

from realfix.changes.from_git import staged
from realfix.changes.repository import Repository
from realfix.cli.options import add_report_options, assessor, whole_number
from realfix.cli.terminal import print_report, show_progress
from realfix.formats.text import printable
from realfix.probe.processes import Monitor
from realfix.probe.run import probe
from realfix.probe.settings import ProbeSettings
from realfix.suggest.mutating import mutator_for


def add_arguments(parser: ArgumentParser) -> None:
    add_probe_options(parser)
    parser.add_argument("--no-coverage", dest="coverage", action="store_false", help="do without JaCoCo")
    parser.add_argument(
        "--learned", action="store_true", default=None, help="also try the generator's mutants"
    )
    add_report_options(parser)


def add_probe_options(parser: _ActionsContainer) -> None:
    usual = ProbeSettings()
    parser.add_argument("--all-tests", action="store_true", help="also those that do not bear on the change")
    parser.add_argument("--command", help="the test command, where it is not Maven's or Gradle's own")
    parser.add_argument("--reports", metavar="GLOB", help=f"its JUnit XML files (default: {usual.reports})")
    for name, metavar, meaning in (
        ("budget", "SECONDS", "for the whole probe"),
        ("timeout", "SECONDS", "for each run of the tests"),
        ("mutants", "N", "try at most this many"),
    ):
        text = f"{meaning} (default: {getattr(usual, name)})"
        parser.add_argument(f"--{name}", type=whole_number, metavar=metavar, help=text)
    parser.add_argument("--online", action="store_true", help="let Maven or Gradle download dependencies")


def run(options: Namespace) -> int:
    change = staged(Repository(Path.cwd()))
    settings = ProbeSettings.resolve(change, vars(options))
    assess = assessor(options, show_progress)
    with mutator_for(settings) as mutator:
        report = probe(change, settings, Monitor(announce), mutator=mutator).report(change, assess)
    print_report(report, options.format)
    return int(report.fails(options.fail_on))


def announce(step: str) -> None:
    print(printable(step), file=sys.stderr)
