"""The tree diff.

From the two texts of a method that a real commit edited to their edit script, parsing included.
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from inputs import Inputs
from realfix_model.java.snippets import diff_snippets
from results import Results, Row, Target, Verdict
from timing import CannotMeasure, Time, percentile, seconds_of

_PAIRS = 400
_PATIENCE_SECONDS = 2
_PEER = [
    os.environ.get("CODE_DIFF_PYTHON", sys.executable),
    str(Path(__file__).parents[1] / "code_diff_peer.py"),
    str(_PATIENCE_SECONDS),
]
_LEAST_RATIOS = {"the median": (50, 4), "p99": (99, 20)}


def measure(inputs: Inputs) -> Results:
    pairs = [
        (method.before.text, method.after.text)
        for method in inputs.edited_methods(_PAIRS)
        if method.before and method.after
    ]
    ours, theirs = [], []
    with subprocess.Popen(_PEER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        assert peer.stdin and peer.stdout
        for pair in pairs:
            print(json.dumps(pair), file=peer.stdin, flush=True)
            if not (answer := peer.stdout.readline()):
                raise CannotMeasure(
                    "set CODE_DIFF_PYTHON to a Python that has code-diff and tree-sitter-java"
                )
            if seconds := json.loads(answer):
                theirs.append(seconds)
                ours.append(seconds_of(partial(_edit_script, *pair)))
    if len(ours) < len(pairs) / 2:
        raise CannotMeasure(f"code-diff took only {len(ours)} of {len(pairs)} pairs")
    for name, (rank, least) in _LEAST_RATIOS.items():
        our_time, peer_time = (Time(percentile(times, rank)) for times in (ours, theirs))
        row = Row(f"{len(ours)} methods, {name}", our_time, "code-diff", peer_time)
        yield row
        yield Verdict(Target.TREE_DIFF, f"{row.ratio:.1f} times at {name}", row.ratio >= least)
    if refused := len(pairs) - len(ours):
        yield f"code-diff failed on {refused} more, which are left out."
    if cut_short := sum(seconds >= _PATIENCE_SECONDS for seconds in theirs):
        yield f"code-diff was stopped after {_PATIENCE_SECONDS} s on {cut_short} of them."


def _edit_script(before: str, after: str) -> object:
    return diff_snippets(before, after).edited
