from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from realfix.cli.generator_data import add_generator_options, generator_config, generator_data
from realfix.cli.terminal import show_progress
from realfix.cli.training_data import add_training_options, everyday_commits, training_device
from realfix_model.cache.manifest import Config
from realfix_model.model import input_of

# Large is first, so that the memory it reports is its own.
_EXPERIMENTS = ("large", "paper", "ablations", "unseen", "stability")
_GENERATOR_EXPERIMENTS = ("generator", "schedules")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder of labelled records")
    parser.add_argument("--only", nargs="+", choices=(*_EXPERIMENTS, *_GENERATOR_EXPERIMENTS))
    parser.add_argument(
        "--plots", type=Path, default=Path("realfix-plots"), metavar="FOLDER", help="default: %(default)s"
    )
    add_training_options(parser)
    add_generator_options(parser)


def run(options: Namespace) -> int:
    device = training_device(options)
    has_pairs = (options.corpus / "bug-fix").is_dir()
    names = options.only or [*_EXPERIMENTS, *(_GENERATOR_EXPERIMENTS if has_pairs else ())]
    for sections, known in (
        (_assessor_sections, _EXPERIMENTS),
        (_generator_sections, _GENERATOR_EXPERIMENTS),
    ):
        if chosen := [name for name in names if name in known]:
            for section in sections(chosen, options, device):
                print(section, flush=True)
    return 0


def _assessor_sections(names: list[str], options: Namespace, device: str) -> Iterator[str]:
    from realfix_model.evaluation.published import Trainer
    from realfix_model.evaluation.setup import Setup

    commits = everyday_commits(options, partial(input_of, config=Config()), fold_by_project=True)
    setup = Setup(options.corpus, commits, options.plots, Trainer(device, options.steps), show_progress)
    for name in names:
        yield from import_module(f"realfix_model.evaluation.{name}").run(setup)


def _generator_sections(names: list[str], options: Namespace, device: str) -> Iterator[str]:
    data = generator_data(options.corpus, options)
    from realfix_model.evaluation import generator

    lab = generator.Lab(data, generator_config(options), device, show_progress)
    for name in names:
        yield from generator.schedules(lab) if name == "schedules" else generator.tasks(lab)
