"""Which cases a network gets exactly right."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from realfix_model.generate.card import BEAMS_FOR_A_SUGGESTION
from realfix_model.generate.language import Language, member_of
from realfix_model.generate.learning.examples import Example
from realfix_model.generate.network import PointingT5
from realfix_model.java.snippets import parse_member

_BEAMS_AT_ONCE = {"cpu": 200, "cuda": 15_000}


def hits(network: PointingT5, language: Language, tests: Sequence[Example], beams: int) -> NDArray[np.bool_]:
    """Whether any beam is right."""
    found = np.zeros(len(tests), bool)
    for place, answers in _answers(network, language, tests, beams):
        found[place] = tests[place].answer in answers
    return found


def suggested_hits(
    network: PointingT5, language: Language, tests: Sequence[Example], count: int = 5
) -> NDArray[np.bool_]:
    """Whether one of the first suggestions is right, which as for users are distinct and parse."""
    found = np.zeros(len(tests), bool)
    for place, answers in _answers(network, language, tests, BEAMS_FOR_A_SUGGESTION * count):
        test = tests[place]
        if test.answer in answers:
            ahead = {tuple(answer) for answer in answers[: answers.index(test.answer)]}
            texts = (
                " ".join(language.words[number] for number in answer)
                for answer in ahead - {tuple(member_of(test.input))}
            )
            found[place] = len(ahead) < count or sum(bool(parse_member(text)) for text in texts) < count
    return found


def _answers(
    network: PointingT5, language: Language, tests: Sequence[Example], beams: int
) -> Iterator[tuple[int, list[list[int]]]]:
    """A test whose answer the network cannot write is not searched, and so counts as a miss."""
    order = sorted(
        (place for place, test in enumerate(tests) if test.output), key=lambda place: len(tests[place].input)
    )
    size = _BEAMS_AT_ONCE[network.device.type] // beams
    for start in range(0, len(order), size):
        places = order[start : start + size]
        searches = network.search([tests[place].input for place in places], beams)
        for place, outputs in zip(places, searches, strict=True):
            answers = (language.answer(tests[place].input, output) for output, _ in outputs)
            yield place, list(filter(None, answers))
