"""What a runtime does, and which one a `device` setting means."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.bags import Bags
from realfix_model.cache.manifest import Manifest
from realfix_model.errors import RealfixError

Floats = NDArray[np.float32]

# Starting torch and CUDA takes seconds, and the int8 network a fraction of a millisecond a member.
GPU_PAYS_FROM_MEMBERS = 50_000


class Runtime(Protocol):
    def encode(self, members: Sequence[Bags]) -> Floats:
        """A vector for each member."""

    def classify(self, vectors: Floats) -> Floats:
        """A logit for each vector, or sum of vectors."""


def open_runtime(folder: Path, manifest: Manifest, device: str, expected_members: int) -> Runtime:
    if device == "cuda" or (device == "auto" and expected_members >= GPU_PAYS_FROM_MEMBERS and has_gpu()):
        require_gpu()
        from realfix_model.cache.torch_runtime import TorchRuntime

        return TorchRuntime(folder, manifest, "cuda")
    from realfix_model.cache.int8_runtime import Int8Runtime

    return Int8Runtime(folder, manifest)


def has_gpu() -> bool:
    if not find_spec("torch"):
        return False
    _leave_no_caches()
    import torch

    return torch.cuda.is_available()


def require_torch(purpose: str) -> None:
    if not all(map(find_spec, ("torch", "onnx", "sklearn", "matplotlib"))):
        raise RealfixError(
            f'{purpose} needs the torch extra: run `pip install ".[torch]"` in a clone of realfix'
        )
    _leave_no_caches()


def require_gpu() -> None:
    require_torch("device `cuda`")
    if not has_gpu():
        raise RealfixError("device is `cuda`, but torch finds no CUDA GPU; use `cpu` or `auto`")


def _leave_no_caches() -> None:
    from realfix_model.scratch import use_temporary_caches  # a check has no time to import it

    use_temporary_caches()
