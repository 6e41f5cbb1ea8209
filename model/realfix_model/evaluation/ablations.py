"""The paper's eleven ablations, on Small. Each swaps the input or one method of the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from realfix_model.cache.bags import Bag, bag_of
from realfix_model.cache.features import PADDING
from realfix_model.cache.network import Encoder
from realfix_model.cache.paths import subtree_paths
from realfix_model.evaluation.metrics import f1, table
from realfix_model.evaluation.published import PUBLISHED, published_input, random_folds
from realfix_model.evaluation.setup import Setup, made_by_tools
from realfix_model.failing import Context
from realfix_model.java.diff import TreeDiff
from realfix_model.model import Input
from realfix_model.training.examples import Reader, corpus_records, examples_of, folds_of, labels_of

_NO_PATHS = Bag((), (), ())


def _no_context(diff: TreeDiff, context: Context) -> Input:
    return Input([*published_input(diff, context).bags[:2], _NO_PATHS], {})


def _whole_members(diff: TreeDiff, context: Context) -> Input:
    trees = (subtree_paths(root, diff, PUBLISHED.paths_in_a_subtree) for root in (diff.before, diff.after))
    return Input([*(bag_of(paths, diff, PUBLISHED) for paths in trees), _NO_PATHS], {})


def _whole_tokens(diff: TreeDiff, context: Context) -> Input:
    def whole(leaves: Sequence[str]) -> list[str]:
        return [leaf.replace(" ", "_") for leaf in leaves]

    return Input(
        [Bag(whole(bag.firsts), bag.paths, whole(bag.lasts)) for bag in published_input(diff, context).bags],
        {},
    )


def _leaves_only(diff: TreeDiff, context: Context) -> Input:
    return Input(
        [bag._replace(paths=["path"] * len(bag.paths)) for bag in published_input(diff, context).bags], {}
    )


class _NoLstm(Encoder):
    def embed_paths(self, paths: Tensor) -> Tensor:
        mean: Tensor = self.node_types(paths).sum(1) / (paths != PADDING).sum(1, keepdim=True).clamp(min=1)
        return mean.repeat(1, 2 * self.lstm.hidden_size // self.lstm.input_size)


class _NoAttention(Encoder):
    def attend(self, joined: Tensor) -> Tensor:
        return joined.new_zeros(joined.shape[:2])


def _without_comparison(name: str) -> type[Encoder]:
    class Blind(Encoder):
        def compare(self, buggy: Tensor, patched: Tensor) -> dict[str, Tensor]:
            comparisons = super().compare(buggy, patched)
            return comparisons | {name: torch.zeros_like(comparisons[name])}

    return Blind


VARIANTS: dict[str, tuple[Reader, type[Encoder]]] = {
    "Nothing": (published_input, Encoder),
    "The context": (_no_context, Encoder),
    "Token splitting": (_whole_tokens, Encoder),
    "Embedding change and context apart": (_whole_members, Encoder),
    "Structure": (_leaves_only, Encoder),
    "The LSTM": (published_input, _NoLstm),
    "Attention": (published_input, _NoAttention),
} | {
    f"Comparison by {name}": (published_input, _without_comparison(name))
    for name in ("sum", "difference", "Hadamard product", "cosine", "bilinear")
}


def run(setup: Setup) -> Iterator[str]:
    rows = []
    for name, (read, encoder) in setup.progress(VARIANTS.items(), "Ablations"):
        small = examples_of(corpus_records(setup.corpus, "cache-small"), read)
        labels, by_tools = labels_of(small), made_by_tools(small)
        trainer = replace(setup.trainer, encoder=encoder)
        logits, by_bug = (
            trainer.held_out(small, folds) for folds in (random_folds(small, 5), folds_of(small))
        )
        rows.append([name, f1(labels, logits), f1(labels[by_tools], logits[by_tools]), f1(labels, by_bug)])
    yield table(
        "Ablations: F1 on Small", ["Taken out", "Random folds", "Tool-made only", "No shared bug"], rows
    )
