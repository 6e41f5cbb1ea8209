"""The contrastive pass, on a linear model."""

import pytest
import torch

from realfix_model.training.contrastive import (
    CONTROL,
    EACH_EPOCH,
    SCHEDULES,
    Outcome,
    contrastive_loss,
    contrastive_pass,
    temperature_at,
)

GROUPS = torch.arange(8).repeat(2)


def trained(schedule, validation_losses):
    """Variants share their first four coordinates. Also gives the weights at each check."""
    torch.manual_seed(0)
    inputs = torch.cat([torch.randn(8, 4).repeat(2, 1), 3 * torch.randn(16, 2)], dim=1)
    model, checked = torch.nn.Linear(6, 6), []

    def validation_loss():
        checked.append(model.weight.clone())
        return validation_losses[len(checked) - 1]

    def next_batch():
        vectors = model(inputs)
        return Outcome(0 * vectors.sum(), vectors, GROUPS)

    contrastive_pass(
        model, next_batch, schedule, steps_per_epoch=30, epochs=4, rate=0.03, validation_loss=validation_loss
    )
    return model, inputs, checked


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_every_schedule_but_the_control_pulls_variants_together(schedule):
    model, inputs, _ = trained(schedule, [4, 3, 2, 1])
    assert (contrastive_loss(model(inputs), GROUPS, 0.1) < 1) == (schedule != CONTROL)


def test_a_schedule_for_each_epoch_stops_early_and_keeps_the_best_weights():
    model, _, checked = trained(EACH_EPOCH, [2, 1, 3, 0])
    assert len(checked) == 3
    assert torch.equal(model.weight, checked[1])


def test_the_schedules_have_their_shapes():
    def curve(schedule, epochs=1):
        steps = range(1, 20 * epochs, 2)
        return [round(temperature_at(schedule, step, 20, epochs) / 0.02) for step in steps]

    assert curve("fibonacci") == [1, 1, 2, 3, 5, 8, 13, 21, 34, 55] == curve("fibonacci decreasing")[::-1]
    assert curve(EACH_EPOCH, epochs=2) == 2 * curve("fibonacci")
    assert curve("linear") == sorted(set(curve("linear"))) == curve("linear decreasing")[::-1]
