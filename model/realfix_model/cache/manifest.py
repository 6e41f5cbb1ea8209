"""A model folder's files, and the manifest that describes them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from realfix_model.errors import RealfixError
from realfix_model.risk import HIGH_FROM

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "weights"

MANIFEST = "manifest.json"
FLOAT_WEIGHTS = "network.safetensors"
FACT_SCORERS = "facts.safetensors"
INT8_ENCODER = "encoder.int8.onnx"
INT8_CLASSIFIER = "classifier.int8.onnx"

# A model whose manifest does not say so learned from trees as they were written.
_WHERE_UNSAID = {"normalises": False}


@dataclass(frozen=True)
class Config:
    """What the model sees, its sizes, and how it is trained. The defaults are the shipped model's."""

    normalises: bool = True  # reads the canonical form of each tree
    paths_in_a_subtree: int = 24
    paths_in_the_context: int = 6
    marks_edits: bool = True  # and hides the names of variables and types, which only tell the bug
    subtoken_size: int = 32
    node_type_size: int = 16
    lstm_size: int = 16
    tree_size: int = 64
    bilinear_rank: int = 32
    hidden_size: int = 64
    dropout: float = 0.4
    least_bugs_for_a_word: int = 20
    batch_size: int = 64
    paths_drawn: int = 8  # from each tree, at each step
    learning_rate: float = 2e-3
    steps: int = 500
    trees: int = 300
    ranker_weight: float = 6.0  # beside the forest's logit
    context_weight: float = 10.0
    network_weight: float = 0.2
    seed: int = 0


@dataclass(frozen=True)
class Calibration:
    """Risk is the sigmoid of `slope * squashed + intercept`, where the logit is squashed to within `limit`.

    It is raised unasked where it reaches `risk_from`, and the logit that the edit is unlike people's
    everyday ones reaches `unusual_from`.
    """

    slope: float = 1.0
    intercept: float = 0.0
    limit: float = 100.0
    risk_from: float = HIGH_FROM
    unusual_from: float = 0.0


class ReliabilityBin(NamedTuple):
    """Of `patches` on unseen bugs with a risk in this range, the share that was wrong, at even odds."""

    low: float
    high: float
    patches: int
    wrong: float


@dataclass(frozen=True)
class Manifest:
    config: Config
    calibration: Calibration
    subtokens: list[str]
    node_types: list[str]
    facts: list[str]
    context_facts: list[str]
    reliability: list[ReliabilityBin] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION} | asdict(self)
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
        (folder / MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    @staticmethod
    def read(folder: Path) -> "Manifest":
        try:
            content = json.loads((folder / MANIFEST).read_bytes())
            version = content.pop("format_version")
            if version != FORMAT_VERSION:
                raise broken_folder(
                    folder, f"its format is {version}, and this realfix reads {FORMAT_VERSION}"
                )
            calibration = Calibration(**{key: float(value) for key, value in content["calibration"].items()})
            reliability = [ReliabilityBin(*row) for row in content["reliability"]]
            parsed = {"config": Config(**_WHERE_UNSAID | content["config"]), "calibration": calibration}
            return Manifest(**content | parsed | {"reliability": reliability})
        except OSError as error:
            raise broken_folder(folder, f"{MANIFEST}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise broken_folder(folder, f"{MANIFEST} is damaged ({error})") from error


def broken_folder(folder: Path, cause: str) -> RealfixError:
    return RealfixError(f"cannot use the model folder {folder}: {' '.join(cause.split())}")
