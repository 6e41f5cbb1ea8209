"""Fine-tunes a model on a team's verdicts and history."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from realfix_model.cache.manifest import Manifest
from realfix_model.cache.torch_runtime import load_network
from realfix_model.errors import RealfixError
from realfix_model.facts.scorers import FactScorers
from realfix_model.model import Model
from realfix_model.progress import Progress
from realfix_model.training.calibration import quiet_on
from realfix_model.training.examples import FOLDS, Example, chosen, folds_of, labels_of
from realfix_model.training.export import write_model
from realfix_model.training.fit import fit
from realfix_model.training.grow import everyday_members, fact_rows
from realfix_model.training.outputs import Outputs
from realfix_model.training.ranking import fitted
from realfix_model.training.train import draft_of
from realfix_model.training.weights import even_weights

LEAST_OF_EACH_VERDICT = 5
LEAST_COMMITS = 50
# A leaf rests on about this many examples, so a few verdicts nudge it and many take it over.
_INERTIA = 4.0
_PASSES = 3
_LEARNING_RATE = 5e-4


def tune(
    base: Path,
    verdicts: Sequence[Example],
    commits: Sequence[Example],
    out: Path,
    seed: int,
    device: str,
    progress: Progress,
) -> Manifest:
    """The figures are on held-out folds: each example is scored by a model tuned without its bug."""
    _require_enough(verdicts, commits)
    original = Model.load(base, "cpu")
    verdict_parts, commit_parts = [], []
    for fold in range(FOLDS):
        held_verdicts, held_commits = folds_of(verdicts) == fold, folds_of(commits) == fold
        with tempfile.TemporaryDirectory() as folder:
            seen = chosen(verdicts, ~held_verdicts), chosen(commits, ~held_commits)
            _write_tuned(base, *seen, Path(folder), seed, device, progress)
            model = Model.load(Path(folder), "cpu")
        verdict_parts.append(Outputs.of(model, chosen(verdicts, held_verdicts)))
        commit_parts.append(Outputs.of(model, chosen(commits, held_commits)))

    calibration = original.manifest.calibration
    figures = {}
    if verdicts:
        for when, outputs in (
            ("before", Outputs.of(original, verdicts)),
            ("after", Outputs.joined(verdict_parts)),
        ):
            labels = labels_of(outputs.examples)
            figures[f"held_out_auc_{when}"] = roc_auc_score(labels, outputs.logits)
            errors = (outputs.risks(calibration) - labels) ** 2
            figures[f"held_out_brier_score_{when}"] = np.average(
                errors, weights=even_weights(outputs.examples)
            )
    if commits:
        figures["share_of_held_out_commits_marked_before"] = (
            Outputs.of(original, commits).marked(calibration).mean()
        )
        marked = [
            part.marked(
                quiet_on(Outputs.joined([other for other in commit_parts if other is not part]), calibration)
            )
            for part in commit_parts
        ]
        figures["share_of_held_out_commits_marked_after"] = np.concatenate(marked).mean()
        calibration = quiet_on(Outputs.joined(commit_parts), calibration)
    with draft_of(out) as draft:
        manifest = replace(
            _write_tuned(base, verdicts, commits, draft, seed, device, progress),
            calibration=calibration,
            data=original.manifest.data | {"team_verdicts": len(verdicts), "team_commits": len(commits)},
            figures={name: round(float(figure), 3) for name, figure in sorted(figures.items(), reverse=True)},
        )
        manifest.write(draft)
    return manifest


def _require_enough(verdicts: Sequence[Example], commits: Sequence[Example]) -> None:
    wrong = int(labels_of(verdicts).sum())
    if (verdicts or not commits) and min(wrong, len(verdicts) - wrong) < LEAST_OF_EACH_VERDICT:
        raise RealfixError(
            f"fine-tuning takes at least {LEAST_OF_EACH_VERDICT} right and as many wrong fixes, "
            f"and there are {len(verdicts) - wrong} and {wrong}; record more with `realfix verdict`"
        )
    if 0 < len(commits) < LEAST_COMMITS:
        raise RealfixError(
            f"a history takes at least {LEAST_COMMITS} commits that change production Java, "
            f"and this one has {len(commits)}"
        )


def _write_tuned(
    base: Path,
    verdicts: Sequence[Example],
    commits: Sequence[Example],
    folder: Path,
    seed: int,
    device: str,
    progress: Progress,
) -> Manifest:
    """History is not taken as correct fixes, which would blunt the risk. It only teaches what is usual."""
    manifest = Manifest.read(base)
    network, scorers = load_network(base, manifest).eval(), FactScorers.read(base, manifest)
    if verdicts:
        rows, weights = fact_rows(manifest, verdicts), even_weights(verdicts)
        steps = 2 + _PASSES * len(verdicts) // manifest.config.batch_size
        gentle = replace(manifest.config, steps=steps, learning_rate=_LEARNING_RATE, seed=seed)
        fit(network, replace(manifest, config=gentle), verdicts, weights, device, progress)
        forest = scorers.forest.shifted(rows, labels_of(verdicts), weights, _INERTIA)
        scorers = replace(scorers, forest=forest, ranker=fitted(scorers.ranker, rows, verdicts))
    if members := everyday_members(commits, seed):
        usual, weights = np.zeros(len(members), np.bool_), np.ones(len(members), np.float32)
        unusual = scorers.unusual.shifted(fact_rows(manifest, members), usual, weights, _INERTIA)
        scorers = replace(scorers, unusual=unusual)
    write_model(folder, manifest, network, scorers)
    return manifest
