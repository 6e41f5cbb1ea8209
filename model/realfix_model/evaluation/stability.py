"""Whether the same fix, spelled another way, gets the same risk."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from safetensors.torch import save_file

from realfix_model.cache.manifest import FLOAT_WEIGHTS, Config, Manifest
from realfix_model.cache.network import Cache
from realfix_model.cache.runtime import Floats
from realfix_model.cache.torch_runtime import TorchRuntime
from realfix_model.evaluation.metrics import aucs, table
from realfix_model.evaluation.respellings import KNOWN, UNKNOWN
from realfix_model.evaluation.second_pass import contrast, read_family, with_variants
from realfix_model.evaluation.setup import Setup
from realfix_model.evaluation.unseen import in_test_sets
from realfix_model.java.rewrites.code import Rewrite
from realfix_model.java.rewrites.variants import REWRITES, spelling_of
from realfix_model.model import Model, input_of, risks_of
from realfix_model.records import Record, changed_diffs
from realfix_model.training.calibration import scaled
from realfix_model.training.examples import FOLDS, Example, examples_of, suggested_fixes
from realfix_model.training.fit import fit, new_manifest, new_network
from realfix_model.training.grow import fit_scorers
from realfix_model.training.outputs import encoded
from realfix_model.training.weights import even_weights

_MOVED = 0.05
_SHARE_A_REWRITE = 0.05  # of all patches
_SIDES = ("after",), ("before", "after")
_GROUPS: dict[str, dict[str, Rewrite | None]] = {
    "The seven rewrites and renaming": {**REWRITES, "renaming": None},
    "Small respellings that the normaliser knows": {**KNOWN},
    "Respellings that it was not written for": {**UNKNOWN},
}
_MODELS = {False: ("Before", "After the pass"), True: ("Normalised", "Both")}

# A rewrite's name and the sides that it was applied to.
_Trial = tuple[str, tuple[str, ...]]


def run(setup: Setup) -> Iterator[str]:
    records = [record | {"row": row} for row, record in enumerate(suggested_fixes(setup.corpus))]
    trials = _trials(records, setup)
    variants = list(with_variants(records))
    moves: dict[str, dict[_Trial, Floats]] = {}
    mean_aucs = []
    for normalises, models in _MODELS.items():
        config = Config(normalises=normalises, steps=setup.trainer.steps or Config.steps)
        read = partial(input_of, config=config)
        fixes = examples_of(setup.progress(records, "Reading patches"), read)
        respelled = {
            trial: examples_of(some, read) for trial, some in setup.progress(trials.items(), "Reading")
        }
        everything = [*fixes, *(fix for some in respelled.values() for fix in some)]
        families = [found for family in variants if (found := read_family(family, config))]
        for model, logits in zip(models, _held_out(setup, config, fixes, families, everything), strict=True):
            own = np.array([logits[fix] for fix in fixes])
            risks = dict(zip(logits, risks_of(np.array([*logits.values()]), scaled(own, fixes)), strict=True))
            original = {fix.about["row"]: risks[fix] for fix in fixes}
            moves[model] = {
                trial: np.array([abs(risks[fix] - original[fix.about["row"]]) for fix in some])
                for trial, some in respelled.items()
            }
            mean_aucs.append(f"{np.mean(aucs(fixes, own, in_test_sets(fixes))):.3f}")
    for title, rewrites in _GROUPS.items():
        rows = [_row(name, [name], moves) for name in rewrites] + [_row("**All**", list(rewrites), moves)]
        header = ["Rewrite", "Patches", *moves]
        yield table(f"{title}: risks moved by over {_MOVED} (patched side alone / both sides)", header, rows)
    yield table("The same models on unseen bugs", ["", *moves], [["Mean AUC", *mean_aucs]])


def _trials(records: Sequence[Record], setup: Setup) -> dict[_Trial, list[Record]]:
    """For each rewrite, patches in a seeded order, as far as it applies to their patched side."""
    trials: dict[_Trial, list[Record]] = {
        (name, sides): [] for rewrites in _GROUPS.values() for name in rewrites for sides in _SIDES
    }
    rewrites = {name: rewrite for group in _GROUPS.values() for name, rewrite in group.items()}
    for seed, record in enumerate(setup.progress(Random(0).sample(records, len(records)), "Respelling")):
        found = [
            (name, patch)
            for name, rewrite in rewrites.items()
            if len(trials[name, _SIDES[0]]) < _SHARE_A_REWRITE * len(records)
            and (patch := _respelled(record, "after", rewrite, seed)) != record
        ]
        for name, patch in found if found and _is_whole(record) else ():
            trials[name, _SIDES[0]].append(patch)
            trials[name, _SIDES[1]].append(_respelled(patch, "before", rewrites[name], seed))
    return trials


def _is_whole(record: Record) -> bool:
    """Each of its members changes, so a respelling adds none to the patch."""
    return len(changed_diffs(record)) == len(record["changes"])


def _respelled(record: Record, side: str, rewrite: Rewrite | None, seed: int) -> Record:
    """At one place in each member."""

    def respell(text: str) -> str:
        if not (spelling := spelling_of(text)):
            return text
        return (
            spelling.rewritten(rewrite, Random(seed)) if rewrite else spelling.renamed(Random(seed))
        ) or text

    return record | {"changes": [change | {side: respell(change[side])} for change in record["changes"]]}


def _held_out(
    setup: Setup,
    config: Config,
    fixes: Sequence[Example],
    families: Sequence[list[Example]],
    asked: Sequence[Example],
) -> list[dict[Example, float]]:
    """Logits from models that never saw the bug: without the pass, and with it."""
    logits: list[dict[Example, float]] = [{}, {}]
    device = setup.trainer.device
    for fold in range(FOLDS):
        seen = [fix for fix in fixes if fix.fold != fold]
        manifest = new_manifest(config, seen)
        network, scorers = new_network(manifest), fit_scorers(manifest, seen, ())
        fit(network, manifest, seen, even_weights(seen), device, setup.progress)
        runtimes = [_runtime(network, manifest, device)]
        contrast(network, manifest, [one for one in families if one[0].fold != fold], device, setup.progress)
        runtimes.append(_runtime(network, manifest, device))
        for found, runtime in zip(logits, runtimes, strict=True):
            model = Model(manifest, runtime, scorers)
            for some, patches, _ in encoded(model, [fix for fix in asked if fix.fold == fold]):
                found.update(zip(some, model.logits(patches), strict=True))
    return logits


def _runtime(network: Cache, manifest: Manifest, device: str) -> TorchRuntime:
    with tempfile.TemporaryDirectory() as folder:
        save_file(network.state_dict(), Path(folder, FLOAT_WEIGHTS))
        return TorchRuntime(Path(folder), manifest, device)


def _row(title: str, names: Sequence[str], moves: dict[str, dict[_Trial, Floats]]) -> list[object]:
    moved = [
        [np.concatenate([by_trial[name, sides] for name in names]) > _MOVED for sides in _SIDES]
        for by_trial in moves.values()
    ]
    cells = (" / ".join(f"{side.mean():.1%}" if len(side) else "-" for side in sides) for sides in moved)
    return [title, f"{len(moved[0][0]):,}", *cells]
