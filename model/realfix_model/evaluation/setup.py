"""What every experiment is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from realfix_model.evaluation.published import Trainer
from realfix_model.progress import Progress
from realfix_model.training.examples import Example, Mask, mask


@dataclass(frozen=True)
class Setup:
    corpus: Path
    commits: Sequence[Example]
    plots: Path
    trainer: Trainer
    progress: Progress


def made_by_tools(examples: Sequence[Example]) -> Mask:
    return mask(examples, lambda example: example.about["origin"] != "developer")
