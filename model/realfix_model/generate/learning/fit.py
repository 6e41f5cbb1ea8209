"""The two stages of training: cross-entropy, then the contrastive pass."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from realfix_model.errors import RealfixError
from realfix_model.generate.card import Config
from realfix_model.generate.language import PAD, Language
from realfix_model.generate.learning.cases import PUBLISHED
from realfix_model.generate.learning.examples import Example
from realfix_model.generate.network import PointingT5, padded, precision
from realfix_model.progress import Progress
from realfix_model.training.contrastive import EACH_EPOCH, Outcome, contrastive_pass, warm_then_cool

_BATCHES_SORTED_TOGETHER = 16
_PASS_EPOCHS = 4
_VALIDATION_CASES = 256


def fit(
    examples: Sequence[Example], language: Language, config: Config, device: str, progress: Progress
) -> PointingT5:
    """Trains for a fixed number of steps, so that no held-out data chooses an epoch."""
    if not examples:
        raise RealfixError("a task has no cases to learn from; `--mined` adds some")
    torch.manual_seed(config.seed)
    network = PointingT5(config, len(language.words))
    network.to(device).train()
    optimiser = torch.optim.AdamW(_groups(network, config.learning_rate), betas=(0.9, 0.98), fused=True)
    rates = warm_then_cool(optimiser, config.steps)
    batches = _batches(examples, config, config.batch_size)
    for _ in progress(range(config.steps), "Training the generator"):
        loss = _work(network, [(example.input, example.output) for example in next(batches)])[0]
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        rates.step()
    network.eval()  # type: ignore[no-untyped-call]
    return network


def after_the_pass(
    network: PointingT5,
    examples: Sequence[Example],
    validation: Sequence[Example],
    config: Config,
    schedule: str,
    progress: Progress,
) -> PointingT5:
    """A copy that has had the pass. Each input comes with one of its variants, or itself if it has none."""
    network = deepcopy(network)
    torch.manual_seed(config.seed)
    draw = random.Random(config.seed)
    batches = _batches(examples, config, config.batch_size // 2)

    def next_batch() -> Outcome:
        batch = next(batches)
        pairs = [(example.input, example.output) for example in batch]
        pairs += [draw.choice(example.variants or [pair]) for example, pair in zip(batch, pairs, strict=True)]
        groups = torch.tensor([hash(tuple(example.input)) for example in batch], device=network.device)
        return Outcome(*_work(network, pairs), groups.repeat(2))

    held_out = [(example.input, example.output) for example in validation[:_VALIDATION_CASES]]
    if schedule == EACH_EPOCH and not held_out:
        raise RealfixError("there are too few cases to hold any out for stopping early")
    contrastive_pass(
        network,
        next_batch,
        schedule,
        steps_per_epoch=max(1, round(config.steps * config.pass_share / _PASS_EPOCHS)),
        epochs=_PASS_EPOCHS,
        rate=config.learning_rate / 5,
        groups=_groups(network, config.learning_rate / 5),
        validation_loss=lambda: _work(network, held_out)[0].item(),
        progress=progress,
    )
    return network


def weights_of(examples: Sequence[Example], config: Config) -> list[float]:
    return [config.published_weight if example.case.source == PUBLISHED else 1 for example in examples]


def _groups(network: PointingT5, rate: float) -> list[dict[str, Any]]:
    """T5's weights differ a hundredfold in scale, so each moves at a rate in proportion to its own."""
    by_scale = defaultdict(list)
    for weights in network.parameters():
        by_scale[2.0 ** round(math.log2(weights.square().mean().sqrt().item()))].append(weights)
    return [
        {"params": alike, "lr": rate * min(scale, 0.5), "weight_decay": 0.005 / min(scale, 0.5)}
        for scale, alike in by_scale.items()
    ]


def _work(network: PointingT5, pairs: Sequence[tuple[list[int], list[int]]]) -> tuple[Tensor, Tensor]:
    """The cross-entropy, and each input's mean state."""
    inputs, outputs = (padded(side).to(network.device) for side in zip(*pairs, strict=True))
    with precision(network.device):
        states = network.read(inputs)
        loss = network.loss(inputs, states, outputs)
    present = (inputs != PAD)[..., None]
    return loss, (states * present).sum(1) / present.sum(1)


def _batches(examples: Sequence[Example], config: Config, size: int) -> Iterator[list[Example]]:
    """Endless, and each of inputs of like length, since padding costs as much as words."""
    draw = random.Random(config.seed)
    chances = list(accumulate(weights_of(examples, config)))
    while True:
        drawn = draw.choices(examples, cum_weights=chances, k=size * _BATCHES_SORTED_TOGETHER)
        drawn.sort(key=lambda example: len(example.input))
        for place in draw.sample(range(_BATCHES_SORTED_TOGETHER), _BATCHES_SORTED_TOGETHER):
            yield drawn[place * size : (place + 1) * size]
