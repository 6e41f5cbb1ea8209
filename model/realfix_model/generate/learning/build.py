"""Trains a generator for all four tasks, measures it, and writes its folder."""

from collections import Counter
from pathlib import Path

from realfix_model.generate.card import Card, Config
from realfix_model.generate.folder import load, save
from realfix_model.generate.learning.cases import PUBLISHED
from realfix_model.generate.learning.data import Data
from realfix_model.generate.learning.fit import after_the_pass, fit
from realfix_model.generate.learning.hits import suggested_hits
from realfix_model.generate.network import PointingT5
from realfix_model.progress import Progress

SCHEDULE = "fibonacci"
_MOST_TESTS = {"cpu": 1000, "cuda": None}


def build(data: Data, out: Path, config: Config, with_pass: bool, device: str, progress: Progress) -> Card:
    network = fit(data.training, data.language, config, device, progress)
    if with_pass:
        network = after_the_pass(network, data.training, data.validation, config, SCHEDULE, progress)
    return publish(network, data, out, config, progress)


def publish(network: PointingT5, data: Data, out: Path, config: Config, progress: Progress) -> Card:
    cases = [example.case for example in data.training]
    samples = {task: tests[: _MOST_TESTS[network.device.type]] for task, tests in data.tests.items() if tests}
    about = {
        "cases": dict(Counter(case.task for case in cases)),
        "published_cases": sum(case.source == PUBLISHED for case in cases),
        "projects": len({case.source for case in cases} - {PUBLISHED}),
        "test_cases": {task: len(tests) for task, tests in samples.items()},
    }
    card = Card(config, list(data.language.words), {}, about)
    save(out, card, network)
    # As users will have it, in half precision.
    _, saved = load(out, network.device.type)
    for task, tests in progress(samples.items(), "Measuring"):
        card.hit_rates[task] = round(float(suggested_hits(saved, data.language, tests).mean()), 4)
    card.write(out)
    return card
