"""Training.

Fine-tuning on a project's history, with the five held-out folds that the command reports on.
"""

import sys

from commands import REALFIX
from inputs import Inputs, name_of
from results import Results, Row
from timing import Command


def measure(inputs: Inputs) -> Results:
    clone = inputs.busy_clone("train")
    folder = inputs.checkout(clone)
    start_up = Command([sys.executable, "-c", "import torch, sklearn.ensemble, onnx"], folder).timed()
    for commits in (300, 1_000):
        options = ["--history", ".", "-n", str(commits), "--device=cpu", "--out", str(inputs.folder())]
        ours = Command([*REALFIX, "train", *options], folder, "Select it").timed()
        yield Row(
            f"{commits:,} commits of {name_of(clone)}", ours, "Importing torch and scikit-learn", start_up
        )
