"""CACHE as the paper has it, trained and scored on folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from realfix_model.cache.bags import member_bags
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import Config
from realfix_model.cache.network import Encoder
from realfix_model.cache.runtime import Floats
from realfix_model.failing import Context
from realfix_model.java.diff import TreeDiff
from realfix_model.model import Input
from realfix_model.progress import silent
from realfix_model.training.examples import Example, labels_of
from realfix_model.training.fit import fit, membership, new_manifest, new_network

Folds = NDArray[np.int64]

PUBLISHED = Config(
    normalises=False,
    paths_in_a_subtree=200,
    paths_in_the_context=200,
    marks_edits=False,
    subtoken_size=64,
    tree_size=160,
    hidden_size=128,
    dropout=0.2,
    least_bugs_for_a_word=1,
    batch_size=64,
    paths_drawn=12,
    learning_rate=3e-3,
    steps=400,
)


def published_input(diff: TreeDiff, context: Context) -> Input:
    return Input(member_bags(diff, PUBLISHED), {})


def random_folds(examples: Sequence[Example], count: int) -> Folds:
    folds = np.zeros(len(examples), np.int64)
    splits = StratifiedKFold(count, shuffle=True, random_state=0).split(folds, labels_of(examples))
    for fold, (_, held) in enumerate(splits):
        folds[held] = fold
    return folds


@dataclass(frozen=True)
class Trainer:
    device: str
    steps: int | None = None
    encoder: type[Encoder] = Encoder

    def held_out(
        self, examples: Sequence[Example], folds: Folds, pool: tuple[Sequence[Example], Folds] | None = None
    ) -> Floats:
        """Each example's logit, from a network trained on the other folds, of `pool` if there is one."""
        logits = np.zeros(len(examples), np.float32)
        for fold in np.unique(folds):
            seen = [
                example for example, other in zip(*pool or (examples, folds), strict=True) if other != fold
            ]
            logits[folds == fold] = self.run(seen, [examples[row] for row in (folds == fold).nonzero()[0]])[0]
        return logits

    def run(self, seen: Sequence[Example], unseen: Sequence[Example]) -> tuple[Floats, Floats]:
        """The unseen patches' logits, and their vectors."""
        manifest = new_manifest(replace(PUBLISHED, steps=self.steps or PUBLISHED.steps), seen)
        network = new_network(manifest, self.encoder)
        fit(network, manifest, seen, np.ones(len(seen), np.float32), self.device, silent)
        vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
        sums = []
        with torch.no_grad():
            for start in range(0, len(unseen), PUBLISHED.batch_size):
                batch = unseen[start : start + PUBLISHED.batch_size]
                features = vocabulary.encode([member.bags for example in batch for member in example.members])
                sums.append(membership(batch) @ network.encoder(*map(torch.from_numpy, features)))
            vectors = torch.cat(sums)
            return network.classifier(vectors).numpy(), vectors.numpy()
