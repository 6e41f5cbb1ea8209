"""Writes a model folder, with the network both as float weights and as int8 graphs."""

import logging
import tempfile
import warnings
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import save_file

from realfix_model.cache.bags import Bag
from realfix_model.cache.features import Vocabulary
from realfix_model.cache.manifest import FLOAT_WEIGHTS, INT8_CLASSIFIER, INT8_ENCODER, Manifest
from realfix_model.cache.network import Cache
from realfix_model.facts.scorers import FactScorers


def write_model(folder: Path, manifest: Manifest, network: Cache, scorers: FactScorers) -> None:
    manifest.write(folder)
    scorers.write(folder)
    save_file(network.state_dict(), folder / FLOAT_WEIGHTS)
    sample = Bag(["a", "b"], ["c d", "e"], ["b", "a"])
    features = Vocabulary(manifest.subtokens, manifest.node_types).encode([[sample] * 3])
    inputs = {name: torch.from_numpy(ids) for name, ids in features._asdict().items()}
    free_axes = {"leaves": {0: "leaves"}, "paths": {0: "paths"}, "triples": {1: "paths_in_a_tree"}}
    _write_int8(network.encoder, inputs, free_axes, folder / INT8_ENCODER)
    _write_int8(network.classifier, {"patches": network.encoder(**inputs)}, {}, folder / INT8_CLASSIFIER)


def _write_int8(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], free_axes: dict[str, dict[int, str]], path: Path
) -> None:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        floats, quantised = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        # Only the tracing exporter gives an LSTM node that the quantiser takes.
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            floats,
            input_names=list(inputs),
            dynamic_axes=free_axes,
            dynamo=False,
        )
        logging.disable(logging.WARNING)
        try:
            # Seven-bit weights cannot overflow on x86 processors without VNNI, so all CPUs agree.
            quantize_dynamic(
                floats, quantised, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
            )
        finally:
            logging.disable(logging.NOTSET)
        # Fused here, once, so that no check spends its start on it. This level is the same on every CPU.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(path)
        onnxruntime.InferenceSession(quantised, options, ["CPUExecutionProvider"])
