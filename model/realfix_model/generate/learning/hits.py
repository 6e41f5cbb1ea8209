"""Which cases a network gets exactly right."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from realfix_model.generate.language import Language
from realfix_model.generate.learning.examples import Example, is_right
from realfix_model.generate.network import PointingT5

_BEAMS_AT_ONCE = {"cpu": 200, "cuda": 5000}


def hits(network: PointingT5, language: Language, tests: Sequence[Example], beams: int) -> NDArray[np.bool_]:
    found = np.zeros(len(tests), bool)
    # No search can find an answer that the network cannot write.
    order = sorted(
        (place for place, test in enumerate(tests) if test.output), key=lambda p: len(tests[p].input)
    )
    size = _BEAMS_AT_ONCE[network.device.type] // beams
    for start in range(0, len(order), size):
        places = order[start : start + size]
        searches = network.search([tests[place].input for place in places], beams)
        for place, outputs in zip(places, searches, strict=True):
            found[place] = any(is_right(tests[place], output, language) for output, _ in outputs)
    return found
