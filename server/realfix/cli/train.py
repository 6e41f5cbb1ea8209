from argparse import ArgumentParser, Namespace
from pathlib import Path

from realfix.cli.options import add_device_option, whole_number
from realfix.cli.terminal import show_progress
from realfix.settings import ModelSettings
from realfix_model.cache.manifest import Config
from realfix_model.cache.runtime import has_gpu, require_gpu, require_torch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder of labelled records")
    parser.add_argument(
        "--out", type=Path, default=Path("realfix-model"), metavar="FOLDER", help="default: %(default)s"
    )
    parser.add_argument(
        "--everyday",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="ordinary commits, from `realfix log --format records`",
    )
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--steps", type=whole_number, help="how many batches to train on")
    add_device_option(parser)


def run(options: Namespace) -> int:
    require_torch("training")
    from realfix_model.training.train import train

    device = ModelSettings.resolve(options.device).device
    if device == "cuda":
        require_gpu()
    device = "cuda" if device != "cpu" and has_gpu() else "cpu"
    config = Config(seed=options.seed, steps=options.steps or Config.steps)
    manifest = train(options.corpus, options.everyday, options.out, config, device, show_progress)
    for name, value in (manifest.data | manifest.figures).items():
        print(f"{name.replace('_', ' ')}: {value}")
    print(f"Use it with `--model {options.out}`.")
    return 0
