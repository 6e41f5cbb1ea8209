"""A second fine-tuning, in which an input's variants pull together and all others push apart.

After Harris, "Scheduled Contrastive Loss in Continued Transfer Learning for Software Engineering Tasks".
"""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import LambdaLR

from realfix_model.progress import Progress, silent

VARIANTS = 10
CONTROL = "no contrastive loss"
EACH_EPOCH = "fibonacci in each epoch"
LEARNED = "learned"

_FIBONACCI = (1, 1, 2, 3, 5, 8, 13, 21, 34, 55)
# Similarities are cosines, so a temperature of 55 would flatten them all. The schedules count in this unit.
_UNIT = 0.02
_LOSS_WEIGHT = 0.1


def _linear(done: float) -> float:
    return _FIBONACCI[0] + done * (_FIBONACCI[-1] - _FIBONACCI[0])


def _fibonacci(done: float) -> float:
    return _FIBONACCI[min(int(done * len(_FIBONACCI)), len(_FIBONACCI) - 1)]


_CURVES: dict[str, Callable[[float], float]] = {
    "linear": _linear,
    "linear decreasing": lambda done: _linear(1 - done),
    "fibonacci": _fibonacci,
    "fibonacci decreasing": lambda done: _fibonacci(1 - done),
}
SCHEDULES = (*_CURVES, EACH_EPOCH, LEARNED, CONTROL)


class Outcome(NamedTuple):
    """A model's work on one batch."""

    loss: Tensor  # of its own task
    vectors: Tensor  # [inputs, size]
    groups: Tensor  # [inputs], equal for the variants of one input


def contrastive_loss(vectors: Tensor, groups: Tensor, temperature: Tensor | float) -> Tensor:
    """The mean surprise at an input's variants, among the batch. One without variants only repels."""
    directions = nn.functional.normalize(vectors.float(), dim=1)
    itself = torch.eye(len(groups), dtype=torch.bool, device=groups.device)
    similarities = (directions @ directions.T / temperature).masked_fill(itself, -1e9)
    variants = (groups[:, None] == groups) & ~itself
    surprise = -(similarities.log_softmax(1) * variants).sum(1) / variants.sum(1).clamp(min=1)
    return surprise.sum() / variants.any(1).sum().clamp(min=1)


def temperature_at(schedule: str, step: int, steps_per_epoch: int, epochs: int) -> float:
    if schedule == EACH_EPOCH:
        return _UNIT * _fibonacci(step % steps_per_epoch / steps_per_epoch)
    return _UNIT * _CURVES[schedule](step / (steps_per_epoch * epochs))


def warm_then_cool(optimiser: torch.optim.Optimizer, steps: int) -> LambdaLR:
    return LambdaLR(optimiser, lambda step: min(20 * (step + 1) / steps, 1.5 * (1 - step / steps), 1))


def contrastive_pass(
    model: nn.Module,
    next_batch: Callable[[], Outcome],
    schedule: str,
    *,
    steps_per_epoch: int,
    epochs: int,
    rate: float,
    validation_loss: Callable[[], float],
    groups: Sequence[dict[str, Any]] = (),
    progress: Progress = silent,
) -> None:
    """Only a schedule that ends with each epoch can stop early, so only that asks for `validation_loss`.

    `groups` are the optimiser's, for a model whose weights do not all move at `rate`.
    """
    log_temperature = nn.Parameter(torch.tensor(math.log(0.1), device=next(model.parameters()).device))
    own = {"params": [log_temperature], "lr": 0.01, "weight_decay": 0}
    optimiser = torch.optim.AdamW([*(groups or [{"params": model.parameters()}]), own], rate)
    steps = steps_per_epoch * epochs
    rates = warm_then_cool(optimiser, steps)
    best_loss, best_weights = math.inf, None
    model.train()
    for step in progress(range(steps), "Contrastive pass"):
        loss, vectors, inputs = next_batch()
        if schedule != CONTROL:
            temperature = (
                log_temperature.exp().clamp(min=_UNIT)
                if schedule == LEARNED
                else temperature_at(schedule, step, steps_per_epoch, epochs)
            )
            loss = loss + _LOSS_WEIGHT * contrastive_loss(vectors, inputs, temperature)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        rates.step()
        if schedule == EACH_EPOCH and (step + 1) % steps_per_epoch == 0:
            model.eval()
            with torch.no_grad():
                held_out = validation_loss()
            if held_out >= best_loss:
                break
            best_loss, best_weights = held_out, deepcopy(model.state_dict())
            model.train()
    if best_weights:
        model.load_state_dict(best_weights)
    model.eval()
