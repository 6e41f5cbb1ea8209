"""The generator's flags and data, for `train` and `evaluate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from realfix.cli.parallel import map_in_order
from realfix.cli.terminal import show_progress
from realfix.suggest.proposing import require_extra
from realfix_model.generate.card import Config

if TYPE_CHECKING:
    from realfix_model.generate.learning.cases import Case
    from realfix_model.generate.learning.data import Data
    from realfix_model.generate.learning.examples import Example


def add_generator_options(parser: ArgumentParser) -> None:
    for flag, use in (("--mined", "to learn from"), ("--held-out", "of other projects, to test on")):
        text = f"for the generator: files from `realfix mine`, {use}"
        parser.add_argument(flag, type=Path, nargs="+", default=[], metavar="FILE", help=text)
    parser.add_argument(
        "--width", type=int, choices=(32, 64, 128, 256), default=Config.size, help="of the generator's layers"
    )


def generator_config(options: Namespace, seed: int = 0) -> Config:
    rate = Config.learning_rate * min(1, Config.size / options.width)
    return Config(size=options.width, learning_rate=rate, steps=options.steps or Config.steps, seed=seed)


def generator_data(corpus: Path, options: Namespace) -> Data:
    require_extra()
    from realfix_model.generate.learning.data import read_data

    return read_data(corpus, options.mined, options.held_out, _on_all_cores)


def _on_all_cores(encode: Callable[[Case], Example], cases: list[Case]) -> Iterable[Example]:
    examples: Iterable[Example] = map_in_order(partial(partial, map, encode), cases, len(cases))
    return show_progress(examples, "Reading cases", len(cases))
