"""A probe.

The project is a tiny Maven one, so start-up is nearly all of the time. astroturf replays the same change,
with its filter off.
"""

import shutil
import statistics
import subprocess
import sys
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from commands import REALFIX, program
from inputs import Inputs
from results import Results, Row
from timing import CannotMeasure, Command, Time, in_turns

sys.path.append(str(Path(__file__).parents[2] / "tests"))
shop, repos = import_module("probe_projects"), import_module("repos")

PROBE = [*REALFIX, "probe", "--no-coverage"]
# In both, the fix turns one test green, and a second test's expectation is edited.
CHANGES = {
    "Three questions, on a test bent to pass": (shop.TOTAL, shop.WRONG_TOTAL, shop.FIXED),
    "Three questions, on a test that follows the fix": (
        shop.POSTAGE,
        shop.POSTAGE.replace("5", "7"),
        shop.FIXED.replace("return 5", "return 7"),
    ),
}


def measure(inputs: Inputs) -> Results:
    for name, change in CHANGES.items():
        folder = inputs.folder()
        stage(folder, *change)
        ours = Command([*PROBE, "--mutants=0"], folder, "red-to-green")
        peer = Command([program("astroturf"), "--no-prefilter", "--json"], folder, "BasketTest")
        our_time, peer_time = in_turns([ours, peer], 1)
        yield Row(name, our_time, "astroturf", peer_time)
    cold = Command([program("mvn"), "--batch-mode", "test"], folder, "BUILD SUCCESS").timed()
    shutil.rmtree(folder / "target")
    yield Row("Each further mutant", Time(seconds_a_mutant(folder)), "A cold `mvn test`", cold)


def seconds_a_mutant(folder: Path) -> float:
    """The mean time from the announcement of one mutant to that of the next."""
    with subprocess.Popen(PROBE, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        moments = [time.perf_counter() for line in process.stderr if line.startswith(b"Mutant")]
    if len(moments) < 2:
        raise CannotMeasure("the probe announced no mutants")
    return statistics.mean(later - earlier for earlier, later in pairwise(moments))


def stage(folder: Path, old_test: str, new_test: str, code: str) -> None:
    repo = repos.Repo(folder)
    files = {"pom.xml": shop.pom(), ".mvn/maven.config": "--offline\n", ".gitignore": "target\n"}
    repo.commit(files | {shop.BASKET: shop.BUGGY, shop.BASKET_TEST: shop.jupiter(shop.FITS, old_test)})
    repo.stage({shop.BASKET: code, shop.BASKET_TEST: shop.jupiter(shop.FITS, new_test)})
