"""The float network on torch, for the GPU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from realfix_model.cache.bags import Bags
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import FLOAT_WEIGHTS, Manifest, broken_folder
from realfix_model.cache.network import Cache
from realfix_model.cache.runtime import Floats

_BATCH = 256


class TorchRuntime:
    def __init__(self, folder: Path, manifest: Manifest, device: str) -> None:
        self._device = device
        self._vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
        self._network = load_network(folder, manifest)
        # In doubles, the kernel that a batch's shape selects cannot show in a rounded risk.
        self._network.to(device, torch.float64).eval().requires_grad_(False)

    def encode(self, members: Sequence[Bags]) -> Floats:
        vectors = []
        for start in range(0, len(members), _BATCH):
            features = self._vocabulary.encode(members[start : start + _BATCH])
            vectors.append(
                self._network.encoder(*(torch.tensor(ids, device=self._device) for ids in features))
            )
        return _to_numpy(torch.cat(vectors))

    def classify(self, vectors: Floats) -> Floats:
        return _to_numpy(self._network.classifier(torch.tensor(vectors, device=self._device).double()))


def load_network(folder: Path, manifest: Manifest) -> Cache:
    network = Cache(manifest)
    try:
        network.load_state_dict(load_file(folder / FLOAT_WEIGHTS))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise broken_folder(folder, f"{FLOAT_WEIGHTS}: {error}") from error
    return network


def _to_numpy(values: torch.Tensor) -> Floats:
    return np.asarray(values.cpu(), dtype=np.float32)
