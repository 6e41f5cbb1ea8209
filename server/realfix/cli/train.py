from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from realfix.changes.repository import Repository
from realfix.cli.generator_data import add_generator_options, generator_config, generator_data
from realfix.cli.options import whole_number
from realfix.cli.terminal import show_progress
from realfix.cli.training_data import add_training_options, everyday_commits, training_device
from realfix.verdicts import verdicts_file
from realfix_model.cache.manifest import FLOAT_WEIGHTS, SHIPPED, Config, Manifest
from realfix_model.errors import RealfixError
from realfix_model.generate import card
from realfix_model.model import input_of
from realfix_model.records import Record, read_records
from realfix_model.training.examples import examples_of, suggested_fixes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        type=Path,
        nargs="*",
        metavar="SOURCE",
        help="a corpus folder, to train from nothing; or files of labelled records, to fine-tune "
        "(default: this repository's verdicts)",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("realfix-model"), metavar="FOLDER", help="default: %(default)s"
    )
    parser.add_argument("--model", metavar="FOLDER", help="the model to fine-tune (default: the shipped one)")
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--generator", action="store_true", help="train the generator, from a corpus folder")
    parser.add_argument(
        "--contrastive", action="store_true", help="end the generator's training with that pass"
    )
    add_training_options(parser)
    add_generator_options(parser)


def run(options: Namespace) -> int:
    device = training_device(options)
    out: Path = options.out
    weights = card.WEIGHTS if options.generator else FLOAT_WEIGHTS
    if out.exists() and any(out.iterdir()) and not (out / weights).exists():
        raise RealfixError(f"{out} holds other files, and is no model folder; choose another with --out")
    from_corpus = len(options.sources) == 1 and options.sources[0].is_dir()
    if options.generator:
        if not from_corpus:
            raise RealfixError("--generator needs one corpus folder")
        return _train_generator(options, device)
    if options.mined or options.held_out or options.contrastive:
        raise RealfixError("--mined, --held-out and --contrastive are for --generator")
    manifest = _train(options, device) if from_corpus else _tune(options, device)
    for name, value in (manifest.data | manifest.figures).items():
        print(f"{name.replace('_', ' ')}: {value}")
    print(f"Select it with `--model {out}`, REALFIX_MODEL, or the editor's model setting.")
    return 0


def _train_generator(options: Namespace, device: str) -> int:
    data = generator_data(options.sources[0], options)
    from realfix_model.generate.learning.build import build

    config = generator_config(options, options.seed)
    for task, share in build(
        data, options.out, config, options.contrastive, device, show_progress
    ).hit_rates.items():
        print(f"{task}: one of five suggestions is right for {share:.1%} of the held-out cases")
    print(f"Select it with `realfix suggest --generator {options.out}`, or REALFIX_GENERATOR.")
    return 0


def _train(options: Namespace, device: str) -> Manifest:
    from realfix_model.training.train import train

    config = Config(seed=options.seed, steps=options.steps or Config.steps)
    read = partial(input_of, config=config)
    fixes = examples_of(show_progress(suggested_fixes(options.sources[0]), "Reading patches"), read)
    commits = everyday_commits(options, read, fold_by_project=True)
    return train(fixes, commits, options.out, config, device, show_progress)


def _tune(options: Namespace, device: str) -> Manifest:
    from realfix_model.training.tune import tune

    # Not REALFIX_MODEL: a model that was tuned on these verdicts would make the held-out figures lie.
    base = Path(options.model) if options.model else SHIPPED
    read = partial(input_of, config=Manifest.read(base).config)
    files = options.sources or [file for file in [verdicts_file(Repository(Path.cwd()))] if file.exists()]
    verdicts = examples_of(show_progress(_latest_verdicts(files), "Reading verdicts"), read)
    commits = everyday_commits(options, read, fold_by_project=False)
    return tune(base, verdicts, commits, options.out, options.seed, device, show_progress)


def _latest_verdicts(files: list[Path]) -> list[Record]:
    latest = {}
    for file in files:
        for record in read_records(file):
            if record.get("label") not in ("correct", "overfitting"):
                raise RealfixError(f"{file}: the label of {record['id']} must be `correct` or `overfitting`")
            latest[str(record["id"])] = record
    return list(latest.values())
