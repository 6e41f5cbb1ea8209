"""What a model says of examples, before any calibration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.manifest import Calibration
from realfix_model.cache.runtime import Floats
from realfix_model.model import Model, patch_vectors, risks_of
from realfix_model.training.examples import Example, Mask

_EXAMPLES_AT_ONCE = 128


def encoded(model: Model, examples: Sequence[Example]) -> Iterator[tuple[list[Example], Floats, Floats]]:
    """A batch at a time: the examples, their vectors, and their members' vectors."""
    for start in range(0, len(examples), _EXAMPLES_AT_ONCE):
        some = list(examples[start : start + _EXAMPLES_AT_ONCE])
        members = model.encode([member for example in some for member in example.members])
        yield some, patch_vectors(members, [len(example.members) for example in some]), members


@dataclass(frozen=True)
class Outputs:
    """`logits` has one for each example. The rest have one for each member, whose example is `owners`."""

    examples: list[Example]
    logits: Floats
    member_logits: Floats
    member_unusual: Floats

    @staticmethod
    def of(model: Model, examples: Sequence[Example]) -> "Outputs":
        parts = []
        for some, patches, members in encoded(model, examples):
            unusual = model.scorers.unusual.logits(model.facts(members))
            parts.append(Outputs(some, model.logits(patches), model.logits(members), unusual))
        return Outputs.joined(parts)

    @staticmethod
    def joined(parts: Sequence["Outputs"]) -> "Outputs":
        columns = [(part.logits, part.member_logits, part.member_unusual) for part in parts]
        arrays = map(np.concatenate, zip([np.zeros(0, np.float32)] * 3, *columns, strict=True))
        return Outputs([example for part in parts for example in part.examples], *arrays)

    @property
    def owners(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.examples)), [len(example.members) for example in self.examples])

    def risks(self, calibration: Calibration) -> Floats:
        return np.array(risks_of(self.logits, calibration))

    def most_unusual(self, calibration: Calibration) -> Floats:
        """For each example, the highest `member_unusual` among its members whose risk could be marked."""
        risky = np.array(risks_of(self.member_logits, calibration)) >= calibration.risk_from
        highest = np.full(len(self.examples), -np.inf, np.float32)
        np.maximum.at(highest, self.owners[risky], self.member_unusual[risky])
        return highest

    def marked(self, calibration: Calibration) -> Mask:
        return self.most_unusual(calibration) >= calibration.unusual_from
