"""The product's model on bugs that it never saw."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.metrics import balanced_accuracy_score, matthews_corrcoef

from realfix_model.cache.manifest import Config
from realfix_model.cache.runtime import Floats
from realfix_model.cache.torch_runtime import TorchRuntime
from realfix_model.evaluation import highlight_check
from realfix_model.evaluation.metrics import aucs, mean_auc_interval, percent, table
from realfix_model.evaluation.plots import plot_reliability
from realfix_model.evaluation.published import published_input
from realfix_model.evaluation.setup import Setup
from realfix_model.model import Model, input_of
from realfix_model.records import Record
from realfix_model.training.calibration import calibrate, calibration_error
from realfix_model.training.examples import (
    Example,
    Mask,
    chosen,
    examples_of,
    folds_of,
    labels_of,
    suggested_fixes,
)
from realfix_model.training.outputs import Outputs, encoded
from realfix_model.training.train import fold_models

TEST_SETS: dict[str, Callable[[Record], bool]] = {
    "small-tools": lambda about: about["file"] == "cache-small",
    "petke": lambda about: "petke-819" in about["sets"],
    "repairllama": lambda about: (
        about["source"] == "ASSERT-KTH/repairllama" and about["benchmark"] in ("defects4j", "gitbug-java")
    ),
    "mcts": lambda about: about["source"] == "Tomsawyerhu/APR-MCTS",
    "t5apr": lambda about: about["source"] == "h4iku/T5APR",
}
_ORIGINS = {"Classic tools": "apr", "Neural repair models": "neural", "LLMs": "llm"}


def run(setup: Setup) -> Iterator[str]:
    config = Config(steps=setup.trainer.steps or Config.steps)
    records = suggested_fixes(setup.corpus)
    # In this order they give the very models that calibrate the one that `train` writes.
    as_read = examples_of(setup.progress(records, "Reading patches"), partial(input_of, config=config))
    fixes = sorted(as_read, key=lambda fix: fix.fold)
    records.sort(key=lambda record: Example([], record).fold)
    parts: dict[str, list[Outputs]] = defaultdict(list)
    alone: dict[str, list[Floats]] = defaultdict(list)
    deletions: list[highlight_check.Deletion] = []
    for fold, folder in fold_models(as_read, setup.commits, config, setup.trainer.device, setup.progress):
        held = chosen(fixes, folds_of(fixes) == fold)
        model = Model.load(folder, "cpu")
        floats = Model(
            model.manifest, TorchRuntime(folder, model.manifest, setup.trainer.device), model.scorers
        )
        parts["int8"].append(Outputs.of(model, held))
        parts["bare"].append(Outputs.of(model, [_without_tests(fix) for fix in held]))
        parts["float"].append(Outputs.of(floats, held))
        parts["commits"].append(Outputs.of(model, chosen(setup.commits, folds_of(setup.commits) == fold)))
        patches = np.vstack([vectors for _, vectors, _ in encoded(model, held)])
        for name, part in model.parts(patches).items():
            alone[f"Our {name} alone"].append(part)
        by_llms = [
            record for record in records if record["origin"] == "llm" and Example([], record).fold == fold
        ]
        deletions += highlight_check.deletions(model, by_llms)
    variants = {
        "CACHE as published": setup.trainer.held_out(examples_of(records, published_input), folds_of(fixes)),
        **{name: np.concatenate(folds) for name, folds in alone.items()},
        "realfix, with no tests": Outputs.joined(parts["bare"]).logits,
        "realfix, float": Outputs.joined(parts["float"]).logits,
        "realfix, int8": Outputs.joined(parts["int8"]).logits,
    }
    yield _auc_table(fixes, variants)
    yield from _calibrated_figures(setup, fixes, parts)
    yield highlight_check.summary(deletions)


def _without_tests(fix: Example) -> Example:
    return Example([member._replace(context={}) for member in fix.members], fix.about)


def in_test_sets(fixes: Sequence[Example]) -> list[Mask]:
    return [np.array([belongs(fix.about) for fix in fixes]) for belongs in TEST_SETS.values()]


def _auc_table(fixes: Sequence[Example], variants: dict[str, Floats]) -> str:
    sets = in_test_sets(fixes)
    rows = []
    for name, logits in variants.items():
        each = aucs(fixes, logits, sets)
        rows.append(
            [name, *(f"{auc:.3f}" for auc in (*each, np.mean(each))), mean_auc_interval(fixes, logits, sets)]
        )
    return table("AUC on unseen bugs", ["Model", *TEST_SETS, "Mean", "95% interval"], rows)


def _calibrated_figures(
    setup: Setup, fixes: Sequence[Example], parts: dict[str, list[Outputs]]
) -> Iterator[str]:
    """Each fold takes its calibration and thresholds from the other folds."""
    calibrations = [
        calibrate(
            *(Outputs.joined(parts[kind][:fold] + parts[kind][fold + 1 :]) for kind in ("int8", "commits"))
        )
        for fold in range(len(parts["int8"]))
    ]
    risks, float_risks = (
        np.concatenate(list(map(Outputs.risks, parts[kind], calibrations))) for kind in ("int8", "float")
    )
    marked, marked_commits = (
        np.concatenate(list(map(Outputs.marked, parts[kind], calibrations))) for kind in ("int8", "commits")
    )
    groups = {"All": np.ones(len(fixes), np.bool_)} | {
        name: np.array([fix.about["origin"] == origin for fix in fixes]) for name, origin in _ORIGINS.items()
    }
    header = [
        "Patches by",
        "Calibration error",
        "Balanced accuracy",
        "MCC",
        "Overfitting marked",
        "Correct marked",
        "Best-ranked is correct",
        "A random pick is",
    ]
    rows = [
        [name, *_figures(chosen(fixes, inside), risks[inside], marked[inside])]
        for name, inside in groups.items()
    ]
    yield table("The risk as a probability, a mark and a ranking", header, rows)
    bare = np.concatenate(list(map(Outputs.risks, parts["bare"], calibrations)))
    yield f"Calibration error with no tests: {calibration_error(bare, fixes):.3f}.\n"
    yield f"Everyday commits marked: {percent(marked_commits)}.\n"
    yield f"The int8 and float risks differ by at most {np.abs(risks - float_risks).max():.4f}.\n"
    curves = {name: (risks[groups[name]], chosen(fixes, groups[name])) for name in ("All", "LLMs")}
    yield plot_reliability(curves, setup.plots / "reliability.png")


def _figures(fixes: Sequence[Example], risks: Floats, marked: Mask) -> list[str]:
    labels = labels_of(fixes)
    candidates = defaultdict(list)
    for row, fix in enumerate(fixes):
        candidates[fix.bug, fix.source].append(row)
    contested = [np.array(rows) for rows in candidates.values() if len(set(labels[rows])) == 2]
    best = [np.mean(~labels[rows[risks[rows] == risks[rows].min()]]) for rows in contested]
    return [
        f"{calibration_error(risks, fixes):.3f}",
        f"{balanced_accuracy_score(labels, risks > 0.5):.2f}",
        f"{matthews_corrcoef(labels, risks > 0.5):.2f}",
        percent(marked[labels]),
        percent(marked[~labels]),
        f"{np.mean(best):.1%} of {len(contested)}",
        f"{np.mean([np.mean(~labels[rows]) for rows in contested]):.1%}",
    ]
