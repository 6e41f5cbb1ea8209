"""The int8 export on ONNX Runtime: the default, which needs no torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from realfix_model.cache.bags import Bags
from realfix_model.cache.features import Ids, Vocabulary
from realfix_model.cache.manifest import INT8_CLASSIFIER, INT8_ENCODER, Manifest, broken_folder
from realfix_model.cache.runtime import Floats


class Int8Runtime:
    """Runs one member at a time: dynamic quantisation scales by the whole input, neighbours included."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder = folder
        self._vocabulary = Vocabulary(manifest.subtokens, manifest.node_types)
        self._sessions = {name: self._open(name) for name in (INT8_ENCODER, INT8_CLASSIFIER)}

    def encode(self, members: Sequence[Bags]) -> Floats:
        inputs = (self._vocabulary.encode([bags])._asdict() for bags in members)
        return np.concatenate([self._run(INT8_ENCODER, **features) for features in inputs])

    def classify(self, vectors: Floats) -> Floats:
        return np.concatenate([self._run(INT8_CLASSIFIER, patches=vector[None]) for vector in vectors])

    def _open(self, name: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # The work is too small to share out, and a pool's threads spin while the server idles.
        options.intra_op_num_threads = 1
        # Optimising these small graphs takes longer than it saves.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.enable_mem_pattern = False
        try:
            graph = (self._folder / name).read_bytes()
            return onnxruntime.InferenceSession(
                graph, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise broken_folder(self._folder, f"{name}: {error}") from error

    def _run(self, name: str, **inputs: Ids | Floats) -> Floats:
        try:
            output: Floats = self._sessions[name].run(None, inputs)[0]
        except Exception as error:
            raise broken_folder(self._folder, f"{name} does not fit its manifest: {error}") from error
        return output
