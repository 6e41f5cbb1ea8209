"""Times every interface of realfix beside a peer, and says which targets are met.

The inputs are seeded picks from the clones. The output is Markdown. The exit code is 1 where a target is
missed or a part could not run.
"""

import os
import sys
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from git import GitCommandError

from inputs import Inputs
from realfix_model.errors import RealfixError
from results import ROWS_HEAD, Results, Row, Verdict, targets_table
from timing import CannotMeasure, seconds_of

# Each is a module in `parts`, with a title as its docstring's first line, and `measure(inputs)`.
_PARTS = (
    "one_edit", "many_files", "many_tests", "hook", "patches", "tree_diff", "log_and_score", "editor",
    "probe", "suggest", "train", "network",
)  # fmt: skip

# Scratch repositories must not run the user's hooks, or wait for a key to sign with.
_GIT_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull} | {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "bench"), ("EMAIL", "bench@realfix.invalid"))
}


class _Benchmark:
    def __init__(self, clones: list[Path], seed: int) -> None:
        self._clones = clones
        self._seed = seed
        self.verdicts: list[Verdict] = []
        self.failures: list[str] = []

    def run(self, name: str) -> None:
        part = import_module(f"parts.{name}")
        print(f"## {str(part.__doc__).splitlines()[0].removesuffix('.')}\n\n{ROWS_HEAD}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            inputs = Inputs(self._clones, Path(scratch), self._seed)
            seconds = seconds_of(lambda: self._print(name, part.measure(inputs)))
        print(f"{name} took {seconds:.0f} s", file=sys.stderr)

    def _print(self, name: str, results: Results) -> None:
        remarks = []
        try:
            for result in results:
                if isinstance(result, Row):
                    print(result, flush=True)
                elif isinstance(result, Verdict):
                    self.verdicts.append(result)
                else:
                    remarks.append(result)
        except (CannotMeasure, GitCommandError, RealfixError) as error:
            self.failures.append(name)
            remarks.append(f"Not measured: {error}")
        print("".join(f"\n{remark}\n" for remark in remarks), flush=True)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+", metavar="CLONE", help="of a Java project; only read")
    parser.add_argument(
        "--only", nargs="+", choices=_PARTS, default=_PARTS, metavar="PART", help="%(choices)s"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for clone in options.clones:
        if not clone.is_dir():
            parser.error(f"{clone} is not a folder")
    os.environ.update(_GIT_SETTINGS)
    benchmark = _Benchmark(options.clones, options.seed)
    for name in options.only:
        benchmark.run(name)
    print(f"## Targets\n\n{targets_table(benchmark.verdicts)}")
    return int(bool(benchmark.failures) or not all(verdict.met for verdict in benchmark.verdicts))


if __name__ == "__main__":
    sys.exit(main())
