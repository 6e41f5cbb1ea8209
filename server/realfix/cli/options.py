"""The flags that several commands share, and what they select."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import partial

from realfix.assess import assess
from realfix.report import SEVERITIES, Report
from realfix.scoring import Scorer
from realfix.settings import DEVICES, ModelSettings
from realfix_model.progress import Progress, silent


def add_report_options(
    parser: ArgumentParser,
    formats: Sequence[str] = ("text", "json", "sarif", "github"),
    fail_on: str = "warning",
) -> None:
    parser.add_argument("--format", choices=formats, default="text")
    parser.add_argument(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default=fail_on,
        help="exit with 1 on a finding this severe (default: %(default)s)",
    )
    parser.add_argument(
        "--strict", action="store_true", help="ignore acceptances and looser settings that the change brings"
    )
    add_model_options(parser)


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="FOLDER", help="default: REALFIX_MODEL, or the shipped model")
    add_device_option(parser)


def add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument("--device", choices=DEVICES, help="default: REALFIX_DEVICE, or auto")


def assessor(options: Namespace, progress: Progress = silent) -> partial[Report]:
    """`assess`, as the report options set it up."""
    scorer = Scorer(ModelSettings.resolve(options.device, options.model))
    return partial(assess, scorer=scorer, progress=progress, strict=options.strict)


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)
