"""The contrastive pass on the CACHE network. The shipped model does without it."""

from collections.abc import Iterator, Sequence
from random import Random

import torch

from realfix_model.cache.bags import member_bags
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import Config, Manifest
from realfix_model.cache.network import Cache
from realfix_model.failing import Context
from realfix_model.java.diff import TreeDiff
from realfix_model.java.rewrites.variants import variants
from realfix_model.model import Input, as_seen
from realfix_model.progress import Progress
from realfix_model.records import Record
from realfix_model.training.contrastive import VARIANTS, Outcome, contrastive_pass
from realfix_model.training.examples import Example, examples_of
from realfix_model.training.fit import loss_and_vectors
from realfix_model.training.weights import even_weights

_SHARE_OF_THE_PATCHES = 0.125
_OF_A_FAMILY_IN_A_BATCH = 4
_SHARE_OF_THE_STEPS = 0.4
_SHARE_OF_THE_RATE = 0.25


def with_variants(records: Sequence[Record]) -> Iterator[list[Record]]:
    """Families of a seeded sample: a patch, and then its variants, which respell its patched side."""
    random = Random(0)
    for record in random.sample(records, int(_SHARE_OF_THE_PATCHES * len(records))):
        first, *others = record["changes"]
        respelled = (first | {"after": text} for text in variants(first["after"], VARIANTS, random))
        yield [record | {"changes": [change, *others]} for change in (first, *respelled)]


def read_family(family: Sequence[Record], config: Config) -> list[Example]:
    def bags_alone(diff: TreeDiff, context: Context) -> Input:
        return Input(member_bags(as_seen(diff, config), config), {})

    return examples_of(family, bags_alone)


def contrast(
    network: Cache, manifest: Manifest, families: Sequence[list[Example]], device: str, progress: Progress
) -> None:
    config, draw = manifest.config, Random(manifest.config.seed)
    vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
    weights = even_weights([family[0] for family in families]).tolist()

    def next_batch() -> Outcome:
        drawn = draw.choices(range(len(families)), weights, k=config.batch_size // _OF_A_FAMILY_IN_A_BATCH)
        batch = [
            (group, example)
            for group in drawn
            for example in draw.sample(families[group], min(len(families[group]), _OF_A_FAMILY_IN_A_BATCH))
        ]
        groups, examples = zip(*batch, strict=True)
        loss, vectors = loss_and_vectors(network, vocabulary, examples, config, draw, device)
        return Outcome(loss, vectors, torch.tensor(groups, device=device))

    contrastive_pass(
        network.to(device),
        next_batch,
        "fibonacci",
        steps_per_epoch=1 + int(_SHARE_OF_THE_STEPS * config.steps),
        epochs=1,
        rate=_SHARE_OF_THE_RATE * config.learning_rate,
        validation_loss=lambda: 0.0,
        progress=progress,
    )
    network.cpu()
