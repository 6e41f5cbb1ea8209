"""The training loop."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from realfix_model.cache.features import Vocabulary, subtokens
from realfix_model.cache.manifest import Calibration, Config, Manifest
from realfix_model.cache.network import Cache
from realfix_model.progress import Progress
from realfix_model.training.examples import Example, even_weights, labels_of

# A word that few bugs have can only help to remember those bugs.
_LEAST_BUGS_FOR_A_WORD = 8
_EVERYDAY_SHARE = 4


def new_manifest(config: Config, examples: Sequence[Example]) -> Manifest:
    """A manifest whose vocabulary comes from these examples alone."""
    words: set[tuple[str, str]] = set()
    node_types: set[str] = set()
    for example in examples:
        for bags in example.members:
            words.update((word, example.bug) for label in bags.labels for word in subtokens(label))
            node_types.update(*bags.paths)
    bugs_with = Counter(word for word, _ in words)
    common = sorted(word for word, bugs in bugs_with.items() if bugs >= _LEAST_BUGS_FOR_A_WORD)
    return Manifest(config, Calibration(), common, sorted(node_types))


def fit(
    manifest: Manifest, fixes: Sequence[Example], everyday: Sequence[Example], device: str, progress: Progress
) -> Cache:
    """Trains for a fixed number of steps, so that no held-out data chooses an epoch.

    The first output learns from `fixes` alone. The second tells the overfitting ones from `everyday` edits.
    """
    config = manifest.config
    torch.manual_seed(config.seed)
    generator = np.random.default_rng(config.seed)
    vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
    network = Cache(manifest).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), config.learning_rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, config.learning_rate, config.steps, pct_start=0.1
    )
    chances = even_weights(fixes) / len(fixes)
    for _ in progress(range(config.steps), "Training"):
        drawn = [fixes[place] for place in generator.choice(len(fixes), config.batch_size, p=chances)]
        patches = [example.members for example in drawn]
        for place in (
            generator.choice(len(everyday), config.batch_size // _EVERYDAY_SHARE) if everyday else ()
        ):
            members = everyday[place].members
            patches.append([members[generator.integers(len(members))]])
        features = vocabulary.encode([bags for patch in patches for bags in patch])
        membership = torch.block_diag(*(torch.ones(1, len(patch)) for patch in patches))
        logits = network(*(torch.from_numpy(ids).to(device) for ids in features), membership.to(device))
        labels = torch.from_numpy(labels_of(drawn)).to(device)
        loss = binary_cross_entropy_with_logits(logits[: len(drawn), 0], labels.float())
        if everyday:
            for unusual, target in ((logits[: len(drawn), 1][labels], 1.0), (logits[len(drawn) :, 1], 0.0)):
                loss = loss + binary_cross_entropy_with_logits(unusual, torch.full_like(unusual, target)) / 2
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.cpu().eval()
