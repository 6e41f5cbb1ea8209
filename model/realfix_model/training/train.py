"""From a corpus to a model folder."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from realfix_model.cache.int8_runtime import Int8Runtime
from realfix_model.cache.manifest import Config, Manifest
from realfix_model.cache.model import score_of
from realfix_model.errors import RealfixError
from realfix_model.progress import Progress
from realfix_model.records import read_records
from realfix_model.training.calibration import patch_logits, quiet_on, reliability, to_even_odds
from realfix_model.training.examples import examples_of, folds_by_bug, labels_of, suggested_fixes
from realfix_model.training.export import export
from realfix_model.training.fit import fit, new_manifest


def train(
    corpus: Path,
    everyday_files: Sequence[Path],
    folder: Path,
    config: Config,
    device: str,
    progress: Progress,
) -> Manifest:
    """Trains on four fifths of the bugs, and calibrates on the rest."""
    fixes = suggested_fixes(corpus, progress)
    folds = folds_by_bug(fixes, 5, config.seed)
    seen = [example for example, fold in zip(fixes, folds, strict=True) if fold]
    unseen = [example for example, fold in zip(fixes, folds, strict=True) if not fold]
    if len(set(labels_of(unseen))) < 2 or len(set(labels_of(seen))) < 2:
        raise RealfixError(f"{corpus} has too few bugs with correct and with overfitting patches to train on")
    records = (record for path in everyday_files for record in read_records(path))
    commits = examples_of(progress(records, "Reading commits"))
    random.Random(config.seed).shuffle(commits)
    seen_commits, unseen_commits = commits[: len(commits) // 2], commits[len(commits) // 2 :]

    manifest = new_manifest(config, seen)
    network = fit(manifest, seen, seen_commits, device, progress)
    # A failure half way leaves an existing model folder as it was.
    with tempfile.TemporaryDirectory() as scratch:
        export(network, manifest, seen[0].members[0], Path(scratch))
        runtime = Int8Runtime(Path(scratch), manifest)
        logits = patch_logits(runtime, unseen)
        calibration = to_even_odds(logits, unseen)
        manifest = replace(
            manifest,
            calibration=quiet_on(unseen_commits, runtime, calibration) if commits else calibration,
            reliability=reliability(np.array([score_of(row, calibration).risk for row in logits]), unseen),
            data={"training_patches": len(seen), "calibration_patches": len(unseen), "commits": len(commits)},
            figures={"auc_on_calibration_bugs": round(roc_auc_score(labels_of(unseen), logits[:, 0]), 3)},
        )
        manifest.write(Path(scratch))
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
    return manifest
