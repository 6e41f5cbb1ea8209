"""How much longer ten times the input takes, for each of many shapes of change.

python bench/growth.py [WORD ...]    only the shapes with one of these words in their name
"""

import cProfile
import gc
import multiprocessing
import pstats
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

from realfix.assess import assess
from realfix.changes.change import Change, FileChange
from realfix.formats.text import TextFormat
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from shapes import SHAPES, Shape

PATIENCE_SECONDS = 20


def check(scorer: Scorer, shape: Shape, size: int) -> Callable[[], object]:
    file = FileChange(shape.path, shape.path, shape.text(size, "+"), shape.text(size, "-"))
    return lambda: list(TextFormat(colour=False).lines(assess(Change([file]), scorer)))


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(name: str, profile: bool) -> None:
    gc.set_threshold(200_000)  # as the command has it
    shape = SHAPES[name]
    sized = partial(check, Scorer(ModelSettings("cpu")), shape)
    sized(2)()
    small = seconds(sized(shape.size))
    print(f"{name:<34}{shape.size:>8,}{small:>8.3f} s", end="", flush=True)
    if profile:
        with cProfile.Profile() as profiler:
            sized(5 * shape.size)()
        pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(30)
    else:
        large = seconds(sized(10 * shape.size))
        print(f"{large:>8.2f} s{large / small:>6.0f} times", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--profile", action="store_true", help="show where five times the input takes long")
    options = parser.parse_args()
    for name in (name for name in SHAPES if any(word in name for word in options.words)):
        process = multiprocessing.Process(target=measure, args=(name, options.profile))
        process.start()
        process.join(PATIENCE_SECONDS)
        if process.is_alive():
            process.kill()
            print(f"  over {PATIENCE_SECONDS} s", flush=True)


if __name__ == "__main__":
    main()
