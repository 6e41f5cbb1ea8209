"""Times `realfix probe` beside its peers: `python bench/probe.py --astroturf PROGRAM`.

The project is a tiny Maven one, so start-up is nearly all of the time. The first three questions are timed
on two changes, against astroturf's replay of the same change. A mutant is timed against a cold `mvn test`.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import defaultdict
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from tqdm import trange

sys.path.append(str(Path(__file__).parent.parent / "tests"))
shop, repos = import_module("probe_projects"), import_module("repos")

PROBE = [*repos.REALFIX, "probe", "--no-coverage"]
# In both, the fix turns one test green, and a second test's expectation is edited.
CHANGES = {
    "a test bent to pass": (shop.TOTAL, shop.WRONG_TOTAL, shop.FIXED),
    "a test that follows the fix": (
        shop.POSTAGE,
        shop.POSTAGE.replace("5", "7"),
        shop.FIXED.replace("return 5", "return 7"),
    ),
}


def timed(command: list[str], folder: Path, expected: str) -> float:
    started = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if expected not in result.stdout:
        raise SystemExit(f"{command} did not say {expected}:\n{result.stdout}{result.stderr}")
    return seconds


def seconds_a_mutant(folder: Path) -> float:
    """The mean time from the announcement of one mutant to that of the next."""
    with subprocess.Popen(PROBE, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        moments = [time.perf_counter() for line in process.stderr if line.startswith(b"Mutant")]
    return statistics.mean(later - earlier for earlier, later in pairwise(moments))


def stage(folder: Path, old_test: str, new_test: str, code: str) -> None:
    repo = repos.Repo(folder)
    files = {"pom.xml": shop.pom(), ".mvn/maven.config": "--offline\n", ".gitignore": "target\n"}
    repo.commit(files | {shop.BASKET: shop.BUGGY, shop.BASKET_TEST: shop.jupiter(shop.FITS, old_test)})
    repo.stage({shop.BASKET: code, shop.BASKET_TEST: shop.jupiter(shop.FITS, new_test)})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--astroturf", default="astroturf", metavar="PROGRAM", help="version 0.4.0, from PyPI"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "realfix", f"GIT_{role}_EMAIL": "bench@realfix.invalid"})
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch) / str(place) for place, name in enumerate(CHANGES)}
        for name, folder in folders.items():
            stage(folder, *CHANGES[name])
        for _ in trange(options.rounds, leave=False, disable=None):
            for name, folder in folders.items():
                ours = timed([*PROBE, "--mutants=0"], folder, "red-to-green")
                peer = timed([options.astroturf, "--no-prefilter", "--json"], folder, "BasketTest")
                times[f"three questions, {name} / astroturf"].append((ours, peer))
            cold = timed([shutil.which("mvn") or "mvn", "--batch-mode", "test"], folder, "BUILD SUCCESS")
            shutil.rmtree(folder / "target")
            times["one mutant / cold mvn test"].append((seconds_a_mutant(folder), cold))
    for name, pairs in times.items():
        ours, peer = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name}: {ours:.2f} s / {peer:.2f} s = {ours / peer:.2f} (medians of {len(pairs)})")


if __name__ == "__main__":
    main()
