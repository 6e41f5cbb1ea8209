"""The network's vocabulary and its training loop."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from realfix_model.cache.bags import Bag
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import Calibration, Config, Manifest
from realfix_model.cache.network import Cache, Encoder
from realfix_model.cache.runtime import Floats
from realfix_model.facts.table import FactTable, damped
from realfix_model.model import Input
from realfix_model.progress import Progress
from realfix_model.training.examples import Example, labels_of

_LEAST_BUGS_FOR_A_FACT = 15
_DECAY_OF_FACT_WEIGHTS = 10.0


def new_manifest(config: Config, examples: Sequence[Example]) -> Manifest:
    """A manifest whose vocabulary comes from these examples alone.

    A word or fact that few bugs have could only help to remember those bugs.
    """
    by_bug: dict[str, list[Input]] = defaultdict(list)
    for example in examples:
        by_bug[example.bug] += example.members

    def common(texts_of: Callable[[Input], Iterable[str]], split: bool, least_bugs: int) -> list[str]:
        bugs_with: Counter[str] = Counter()
        for members in by_bug.values():
            texts = {text for member in members for text in texts_of(member)}
            bugs_with.update(set(" ".join(texts).split()) if split else texts)
        return sorted(word for word, bugs in bugs_with.items() if bugs >= least_bugs)

    return Manifest(
        config,
        Calibration(),
        common(
            lambda member: {leaf for bag in member.bags for leaf in (*bag.firsts, *bag.lasts)},
            True,
            config.least_bugs_for_a_word,
        ),
        common(lambda member: {path for bag in member.bags for path in bag.paths}, True, 1),
        common(lambda member: member.facts, False, _LEAST_BUGS_FOR_A_FACT),
    )


def fact_rows(manifest: Manifest, examples: Sequence[Example]) -> Floats:
    table = FactTable(manifest.facts)
    return damped(
        np.stack([table.rows([member.facts for member in example.members]).sum(0) for example in examples])
    )


def new_network(manifest: Manifest, examples: Sequence[Example], encoder: type[Encoder] = Encoder) -> Cache:
    torch.manual_seed(manifest.config.seed)
    network = Cache(manifest, encoder)
    facts = fact_rows(manifest, examples)
    network.classifier.fact_mean = torch.from_numpy(facts.mean(0))
    network.classifier.fact_spread = torch.from_numpy(facts.std(0) + 0.1)
    return network


def fit(
    network: Cache,
    manifest: Manifest,
    examples: Sequence[Example],
    weights: Floats,
    device: str,
    progress: Progress,
) -> None:
    """Trains for a fixed number of steps, so that no held-out data chooses an epoch."""
    config = manifest.config
    torch.manual_seed(config.seed)
    draw = random.Random(config.seed)
    vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
    facts = torch.from_numpy(fact_rows(manifest, examples)).to(device)
    labels = torch.from_numpy(labels_of(examples)).float().to(device)
    chances = list(accumulate(weights.tolist()))
    rivals = _rivals(examples) if config.ranking_weight else {}
    network.to(device).train()
    fact_weights = network.classifier.fact_weights
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in network.parameters() if weight is not fact_weights]},
        {"params": [fact_weights], "weight_decay": _DECAY_OF_FACT_WEIGHTS},
    ]
    optimiser = torch.optim.AdamW(groups, config.learning_rate)
    for step in progress(range(config.steps), "Training"):
        for group in optimiser.param_groups:
            group["lr"] = config.learning_rate * _warm_then_cool((step + 1) / config.steps)
        drawn = draw.choices(range(len(examples)), cum_weights=chances, k=config.batch_size)
        contested = [place for place, index in enumerate(drawn) if index in rivals]
        batch = drawn + [draw.choice(rivals[drawn[place]]) for place in contested]
        bags = [
            [_sample(bag, config.paths_drawn, draw) for bag in member.bags]
            for index in batch
            for member in examples[index].members
        ]
        inputs = [
            *map(torch.from_numpy, vocabulary.encode(bags)),
            membership([examples[index] for index in batch]),
        ]
        logits = network(*(tensor.to(device) for tensor in inputs), facts[batch])
        own, of_rivals = logits[: len(drawn)], logits[len(drawn) :]
        loss = cross_entropy(own, labels[drawn])
        if contested:
            loss += config.ranking_weight * cross_entropy(
                own[contested] - of_rivals, labels[drawn][contested]
            )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    network.cpu().eval()


def membership(patches: Sequence[Example]) -> torch.Tensor:
    return torch.eye(len(patches)).repeat_interleave(
        torch.tensor([len(patch.members) for patch in patches]), 1
    )


def _warm_then_cool(done: float) -> float:
    return min(done / 0.1, float(np.cos(np.pi / 2 * (done - 0.1) / 0.9) ** 2))


def _rivals(examples: Sequence[Example]) -> dict[int, list[int]]:
    """For each example, those of the same bug and raters that have the other label."""
    alike: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        alike[example.bug, example.source, example.overfitting].append(index)
    found = (alike.get((example.bug, example.source, not example.overfitting)) for example in examples)
    return {index: rivals for index, rivals in enumerate(found) if rivals}


def _sample(bag: Bag, count: int, draw: random.Random) -> Bag:
    if len(bag.paths) <= count:
        return bag
    places = draw.sample(range(len(bag.paths)), count)
    return Bag(*([column[place] for place in places] for column in bag))
