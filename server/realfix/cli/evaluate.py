from argparse import ArgumentParser, Namespace
from functools import partial
from importlib import import_module
from pathlib import Path

from realfix.cli.terminal import show_progress
from realfix.cli.training_data import add_training_options, everyday_commits, training_device
from realfix_model.cache.manifest import Config
from realfix_model.model import input_of

# Large is first, so that the memory it reports is its own.
_EXPERIMENTS = ("large", "paper", "ablations", "unseen", "stability")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder of labelled records")
    parser.add_argument("--only", nargs="+", choices=_EXPERIMENTS, default=_EXPERIMENTS)
    parser.add_argument(
        "--plots", type=Path, default=Path("realfix-plots"), metavar="FOLDER", help="default: %(default)s"
    )
    add_training_options(parser)


def run(options: Namespace) -> int:
    device = training_device(options)
    from realfix_model.evaluation.published import Trainer
    from realfix_model.evaluation.setup import Setup

    commits = everyday_commits(options, partial(input_of, config=Config()), fold_by_project=True)
    setup = Setup(options.corpus, commits, options.plots, Trainer(device, options.steps), show_progress)
    for name in options.only:
        for section in import_module(f"realfix_model.evaluation.{name}").run(setup):
            print(section, flush=True)
    return 0
