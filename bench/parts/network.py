"""The network.

From a changed method's paths to its logit. The peer is the same network in 32-bit floats, in torch's
inference mode, with as many threads as suit it best.
"""

import os
from collections.abc import Sequence
from functools import partial

import torch

from inputs import Inputs
from realfix_model.cache.bags import Bags
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import SHIPPED
from realfix_model.cache.torch_runtime import load_network
from realfix_model.model import Model, input_of
from results import Results, Row, Target, Verdict
from timing import Time, median, seconds_of

_MEMBERS = 256
_ROUNDS = 5


def measure(inputs: Inputs) -> Results:
    model = Model.load(device="cpu")
    manifest = model.manifest
    members = [input_of(method.diff, manifest.config).bags for method in inputs.edited_methods(_MEMBERS)]
    vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
    network = load_network(SHIPPED, manifest).eval()

    def in_int8(batches: list[list[Bags]]) -> None:
        for batch in batches:
            model.runtime.classify(model.runtime.encode(batch))

    def in_floats(batches: Sequence[list[Bags]], threads: int) -> None:
        torch.set_num_threads(threads)
        with torch.inference_mode():
            for batch in batches:
                network.classifier(network.encoder(*map(torch.from_numpy, vocabulary.encode(batch))))

    for name, size in (("alone", 1), (f"in a batch of {len(members)}", len(members))):
        batches = [members[start : start + size] for start in range(0, len(members), size)]
        rivals = [partial(in_int8, batches)]
        rivals += [partial(in_floats, batches, threads) for threads in {1, os.cpu_count() or 1}]
        turns = [[seconds_of(rival) / len(members) for rival in rivals] for _ in range(_ROUNDS)]
        ours, *theirs = map(median, zip(*turns, strict=True))
        row = Row(f"A member, {name}", Time(ours), "torch", Time(min(theirs)))
        yield row
        yield Verdict(Target.NETWORK, f"{row.ratio:.1f} times for a member {name}", row.ratio >= 2)
