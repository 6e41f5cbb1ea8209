"""From labelled patches to a model folder."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sklearn.metrics import roc_auc_score

from realfix_model.cache.manifest import MANIFEST, Config, Manifest
from realfix_model.errors import RealfixError
from realfix_model.model import Model
from realfix_model.progress import Progress
from realfix_model.training.calibration import calibrate, reliability
from realfix_model.training.examples import FOLDS, Example, chosen, folds_of, labels_of
from realfix_model.training.export import write_model
from realfix_model.training.fit import fit, new_manifest, new_network
from realfix_model.training.grow import fit_scorers
from realfix_model.training.outputs import Outputs
from realfix_model.training.weights import even_weights


def train(
    fixes: Sequence[Example],
    commits: Sequence[Example],
    out: Path,
    config: Config,
    device: str,
    progress: Progress,
) -> Manifest:
    """Learns from all the data, and takes its calibration from five models that each missed a fifth."""
    fix_parts, commit_parts = [], []
    for fold, folder in fold_models(fixes, commits, config, device, progress):
        model = Model.load(folder, "cpu")
        fix_parts.append(Outputs.of(model, chosen(fixes, folds_of(fixes) == fold)))
        commit_parts.append(Outputs.of(model, chosen(commits, folds_of(commits) == fold)))
    unseen = Outputs.joined(fix_parts)
    calibration = calibrate(unseen, Outputs.joined(commit_parts))
    weighted_auc = roc_auc_score(
        labels_of(unseen.examples), unseen.logits, sample_weight=even_weights(unseen.examples)
    )
    with draft_of(out) as draft:
        manifest = replace(
            build(fixes, commits, draft, config, device, progress),
            calibration=calibration,
            reliability=reliability(unseen.risks(calibration), unseen.examples),
            data={
                "patches": len(fixes),
                "bugs": len({fix.bug for fix in fixes}),
                "everyday_commits": len(commits),
            },
            figures={"pooled_auc_on_unseen_bugs_at_even_odds": round(weighted_auc, 3)},
        )
        manifest.write(draft)
    return manifest


def fold_models(
    fixes: Sequence[Example], commits: Sequence[Example], config: Config, device: str, progress: Progress
) -> Iterator[tuple[int, Path]]:
    """For each fold, an uncalibrated model that never saw it. A folder lasts until the next is asked for."""
    for fold in range(FOLDS):
        seen = chosen(fixes, folds_of(fixes) != fold)
        with tempfile.TemporaryDirectory() as folder:
            build(seen, chosen(commits, folds_of(commits) != fold), Path(folder), config, device, progress)
            yield fold, Path(folder)


def build(
    fixes: Sequence[Example],
    commits: Sequence[Example],
    folder: Path,
    config: Config,
    device: str,
    progress: Progress,
) -> Manifest:
    manifest = new_manifest(config, fixes)
    if not manifest.facts or len(set(labels_of(fixes))) < 2:
        raise RealfixError("too few bugs to train on: it takes dozens, with correct and overfitting patches")
    network = new_network(manifest)
    fit(network, manifest, fixes, even_weights(fixes), device, progress)
    write_model(folder, manifest, network, fit_scorers(manifest, fixes, commits))
    return manifest


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
    """A folder whose files go to `out` once all are written, so that a failure spoils no earlier model."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as draft:
        yield Path(draft)
        for file in Path(draft).iterdir():
            shutil.copymode(Path(draft, MANIFEST), file)  # safetensors makes its files private
        for file in Path(draft).iterdir():
            file.replace(out / file.name)
