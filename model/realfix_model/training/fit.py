"""The network's vocabulary and its training loop."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from realfix_model.cache.bags import Bag
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import Calibration, Config, Manifest
from realfix_model.cache.network import Cache, Encoder
from realfix_model.cache.runtime import Floats
from realfix_model.model import Input
from realfix_model.progress import Progress
from realfix_model.training.examples import Example, labels_of

_LEAST_BUGS_FOR_A_FACT = 12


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
        common(lambda member: member.context, False, _LEAST_BUGS_FOR_A_FACT),
    )


def new_network(manifest: Manifest, encoder: type[Encoder] = Encoder) -> Cache:
    torch.manual_seed(manifest.config.seed)
    return Cache(manifest, encoder)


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
    chances = list(accumulate(weights.tolist()))
    optimiser = torch.optim.AdamW(network.to(device).train().parameters())
    for step in progress(range(config.steps), "Training"):
        optimiser.param_groups[0]["lr"] = config.learning_rate * _warm_then_cool((step + 1) / config.steps)
        batch = draw.choices(examples, cum_weights=chances, k=config.batch_size)
        loss, _ = loss_and_vectors(network, vocabulary, batch, config, draw, device)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    network.cpu().eval()


def loss_and_vectors(
    network: Cache,
    vocabulary: Vocabulary,
    batch: Sequence[Example],
    config: Config,
    draw: random.Random,
    device: str,
) -> tuple[torch.Tensor, torch.Tensor]:
    """A batch's cross-entropy and its patches' vectors, from a few paths of each tree."""
    members = [member for example in batch for member in example.members]
    bags = [[_sample(bag, config.paths_drawn, draw) for bag in member.bags] for member in members]
    inputs = [*map(torch.from_numpy, vocabulary.encode(bags)), membership(batch)]
    logits, vectors = network(*(tensor.to(device) for tensor in inputs))
    return cross_entropy(logits, torch.from_numpy(labels_of(batch)).to(logits)), vectors


def membership(patches: Sequence[Example]) -> torch.Tensor:
    return torch.eye(len(patches)).repeat_interleave(
        torch.tensor([len(patch.members) for patch in patches]), 1
    )


def _warm_then_cool(done: float) -> float:
    return min(done / 0.1, float(np.cos(np.pi / 2 * (done - 0.1) / 0.9) ** 2))


def _sample(bag: Bag, count: int, draw: random.Random) -> Bag:
    if len(bag.paths) <= count:
        return bag
    places = draw.sample(range(len(bag.paths)), count)
    return Bag(*([column[place] for place in places] for column in bag))
