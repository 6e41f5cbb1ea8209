"""The paper's experiments on patches that people judged: Small, Wang-902 and Xiong-139."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from realfix_model.cache.runtime import Floats
from realfix_model.evaluation.metrics import accuracy_f1_auc, table
from realfix_model.evaluation.plots import plot_patches
from realfix_model.evaluation.published import published_input, random_folds
from realfix_model.evaluation.setup import Setup, made_by_tools
from realfix_model.training.examples import (
    Example,
    chosen,
    corpus_records,
    examples_of,
    folds_of,
    labels_of,
    mask,
)

HEADER = ["Experiment", "The paper", "Ours", "Tool-made only", "No shared bug"]


def row(name: str, paper: str, examples: Sequence[Example], logits: Floats, by_bug: Floats) -> list[str]:
    labels, by_tools = labels_of(examples), made_by_tools(examples)
    scored = (labels, logits), (labels[by_tools], logits[by_tools]), (labels, by_bug)
    return [name, paper, *(accuracy_f1_auc(*pair) for pair in scored)]


def run(setup: Setup) -> Iterator[str]:
    records = list(corpus_records(setup.corpus, "cache-small", "apr-more"))
    judged = examples_of(setup.progress(records, "Reading patches"), published_input)
    small = [example for example in judged if example.about["file"] == "cache-small"]
    wang = _entries(judged, "wang-902")
    jobs = [
        (small, random_folds(small, 5)),
        (small, folds_of(small)),
        (wang, random_folds(wang, 10)),
        (wang, folds_of(wang)),
    ]
    logits = [setup.trainer.held_out(*job) for job in setup.progress(jobs, "Cross-validating")]
    rows = [
        row("Small, 5 folds", "75.4 / 78.0 / 80.3", small, *logits[:2]),
        row("Wang-902, 10 folds", "90.8 / 93.7 / -", wang, *logits[2:]),
        _xiong(setup, small, _entries(judged, "xiong-139")),
    ]
    yield table("Accuracy / F1 / AUC", HEADER, rows)
    yield _by_tool(small, *logits[:2])
    yield _plot_one_bug(setup, small)


def _entries(examples: Sequence[Example], name: str) -> list[Example]:
    """A named set as its authors list it, where several tools may have made the same patch."""
    return [
        Example(example.members, example.about | {"label": entry["label"]})
        for example in examples
        for entry in example.about.get("entries") or ()
        if entry["set"] == name
    ]


def _xiong(setup: Setup, small: Sequence[Example], xiong: Sequence[Example]) -> list[str]:
    """The threshold is the lowest that loses no correct test patch: a point on the ROC curve."""
    held = {example.about["fingerprint"] for example in xiong}
    pool = [example for example in small if example.about["fingerprint"] not in held]
    labels = labels_of(xiong)

    def caught(logits: Floats) -> str:
        return f"{(logits[labels] > logits[~labels].max()).sum()} of {labels.sum()}"

    ours = caught(setup.trainer.run(pool, xiong)[0])
    by_bug = caught(setup.trainer.held_out(xiong, folds_of(xiong), (pool, folds_of(pool))))
    return ["Xiong-139, caught with no correct patch lost", "55 of 109", ours, ours, by_bug]


def _by_tool(small: Sequence[Example], logits: Floats, by_bug: Floats) -> str:
    """On the patches whose prediction the authors published."""
    papers = np.array([(example.about.get("paper") or {}).get("small", "") for example in small])
    tools = np.where(papers == "", "", [example.about["tool"] for example in small])
    right = [verdicts == labels_of(small) for verdicts in (papers == "overfitting", logits > 0, by_bug > 0)]
    rows = [
        [tool, count, *(f"{100 * hits[tools == tool].mean():.0f}" for hits in right)]
        for tool, count in Counter(filter(None, tools)).most_common()
    ]
    header = ["Tool", "Patches", "The paper", "Ours", "No shared bug"]
    return table("Accuracy on Small, by tool", header, rows)


def _plot_one_bug(setup: Setup, small: Sequence[Example]) -> str:
    counts = Counter((example.bug, example.overfitting) for example in small)
    bug = max(
        sorted({example.bug for example in small}), key=lambda bug: counts[bug, True] * counts[bug, False]
    )
    of_bug = mask(small, lambda example: example.bug == bug)
    vectors = setup.trainer.run(chosen(small, ~of_bug), chosen(small, of_bug))[1]
    title = f"{bug}'s patches, by a network that never saw the bug"
    return plot_patches(vectors, labels_of(small)[of_bug], title, setup.plots / "tsne.png")
