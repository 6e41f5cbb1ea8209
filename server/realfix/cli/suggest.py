import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, get_args

from realfix.assess import assess
from realfix.changes.change import Change, Skipped
from realfix.changes.repository import Repository
from realfix.cli.options import add_model_options, whole_number
from realfix.cli.probe import add_probe_options, announce
from realfix.cli.terminal import show_progress, text_format
from realfix.probe.processes import Monitor
from realfix.probe.settings import ProbeSettings
from realfix.report import Report
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix.suggest import wording
from realfix.suggest.candidates import Candidate, best, candidates_of, request_for
from realfix.suggest.finder import Finder
from realfix.suggest.patches import patch
from realfix.suggest.proposing import Kind, Proposer, require_extra
from realfix.suggest.spots import Spot
from realfix.suggest.trials import tried
from realfix_model.errors import RealfixError
from realfix_model.generate.tasks import TooLong
from realfix_model.java.source import decode

_MOST_SUGGESTIONS = 50
_DIM, _YELLOW = "2", "33"
_SIGN_STYLES = {"+": "32", "-": "31", " ": "0"}
_HEADER_ROWS = 3


class _Answer(NamedTuple):
    spot: Spot
    kind: Kind
    hit_rate: float | None
    candidates: list[Candidate]

    def patch(self, candidate: Candidate) -> bytes:
        return patch(self.spot.file.path, self.spot.file.data, candidate.data)


def add_arguments(parser: ArgumentParser) -> None:
    places = "FILE:LINE, FILE or Class.method (default: the staged methods)"
    parser.add_argument("place", nargs="?", metavar="PLACE", help=places)
    parser.add_argument("name", nargs="?", metavar="METHOD", help="a method in FILE")
    parser.add_argument("--kind", choices=get_args(Kind), help="default: assertion for a test, else fix")
    parser.add_argument("-n", dest="count", type=_count, default=5, metavar="N", help="how many (default: 5)")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=("text", "json"), default="text")
    output.add_argument(
        "--patch", type=whole_number, metavar="NUMBER", help="print only this suggestion, for `git apply`"
    )
    parser.add_argument(
        "--generator", metavar="FOLDER", help="default: REALFIX_GENERATOR, or the shipped one"
    )
    add_model_options(parser)
    probing = parser.add_argument_group("running the project's tests")
    probing.add_argument("--probe", action="store_true", help="try each suggestion, and rank by the results")
    add_probe_options(probing)


def run(options: Namespace) -> int:
    require_extra()
    settings = ModelSettings.resolve(options.device, options.model)
    proposer = Proposer.resolve(options.generator, settings.device)
    finder = Finder(Repository(Path.cwd()))
    assessor = partial(assess, scorer=Scorer(settings))
    answers, skipped = [], finder.skipped
    spots = _spots(finder, options)
    for spot in spots if options.probe else show_progress(spots, "Suggesting"):  # a probe tells its steps
        try:
            answers.append(_answer(spot, options, proposer, assessor))
        except TooLong as error:
            skipped.append(Skipped(spot.file.path, str(error)))
    if not answers:
        more = f" (and {len(skipped) - 1} more could not be done)" if len(skipped) > 1 else ""
        raise RealfixError(f"{skipped[0].path}: {skipped[0].reason}{more}")
    if options.patch is not None:
        patches = [answer.patch(candidate) for answer in answers for candidate in answer.candidates]
        if not 1 <= options.patch <= len(patches):
            raise RealfixError(f"there is no suggestion {options.patch}; there are {len(patches)}")
        sys.stdout.buffer.write(patches[options.patch - 1])
    elif options.format == "json":
        print(json.dumps({"members": list(_objects(answers)), "skipped": [*map(asdict, skipped)]}))
    else:
        print(*_lines(answers, skipped, options.probe), sep="\n")
    return 0


def _spots(finder: Finder, options: Namespace) -> list[Spot]:
    for_tests = options.kind == "assertion"
    spots = (
        finder.named(options.place, options.name) if options.place else finder.staged(tests_first=for_tests)
    )
    return finder.tests_of(spots) if for_tests else spots


def _answer(
    spot: Spot, options: Namespace, proposer: Proposer, assessor: Callable[[Change], Report]
) -> _Answer:
    kind: Kind = options.kind or ("assertion" if spot.is_test else "fix")
    request = request_for(spot, kind, options.count, options.probe)
    candidates = list(candidates_of(spot, kind, proposer(request), assessor))
    if options.probe:
        change = spot.file.change
        settings = ProbeSettings.resolve(change, vars(options))
        candidates = tried(change, spot, kind, candidates, settings, Monitor(announce), buffers={})
    return _Answer(spot, kind, proposer.card.hit_rates.get(request.task), best(candidates, options.count))


def _objects(answers: list[_Answer]) -> Iterator[dict[str, Any]]:
    numbers = count(1)
    for answer in answers:
        yield {
            "path": answer.spot.file.path,
            "name": answer.spot.member.qualified_name,
            "line": answer.spot.member.line,
            "kind": answer.kind,
            "hit_rate": answer.hit_rate,
            "suggestions": [
                {"number": next(numbers)}
                | wording.candidate_object(candidate)
                | {"diff": answer.patch(candidate).decode(errors="surrogateescape")}
                for candidate in answer.candidates
            ],
        }


def _lines(answers: list[_Answer], skipped: list[Skipped], probed: bool) -> Iterator[str]:
    text, numbers = text_format(), count(1)
    for answer in answers:
        spot = answer.spot
        lack = "" if answer.candidates else f": {wording.nothing(probed)}"
        yield text.heading(f"{spot.file.path}:{spot.member.line}  {wording.title(spot, answer.kind)}{lack}")
        for candidate in answer.candidates:
            heading = f"Suggestion {next(numbers)}. {wording.verdict(candidate)}".rstrip()
            yield from ("", text.paint(heading, _YELLOW) if candidate.is_fake else text.heading(heading))
            for finding in candidate.findings:
                yield from text.finding(finding)
            rows = decode(answer.patch(candidate)).removesuffix("\n").split("\n")
            yield from (text.paint(row, _DIM) for row in rows[:_HEADER_ROWS])
            yield from (text.paint(row, _SIGN_STYLES.get(row[:1], _DIM)) for row in rows[_HEADER_ROWS:])
        yield ""
    yield from (text.paint(f"skipped {entry.path}: {entry.reason}", _DIM) for entry in skipped)
    if records := [wording.record(answer.kind, answer.hit_rate) for answer in answers if answer.candidates]:
        yield from dict.fromkeys(records)
        if not probed:
            yield text.paint("None was compiled or run; --probe does that.", _DIM)
        yield text.paint("To take one, repeat the command with: --patch NUMBER | git apply", _DIM)


def _count(text: str) -> int:
    if not 1 <= whole_number(text) <= _MOST_SUGGESTIONS:
        raise ArgumentTypeError(f"must be from 1 to {_MOST_SUGGESTIONS}")
    return int(text)
