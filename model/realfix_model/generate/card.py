"""A generator folder's files, and the card that describes them. Reading it needs no torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from realfix_model.errors import RealfixError
from realfix_model.generate.tasks import Task

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "weights"
CARD = "card.json"
WEIGHTS = "generator.safetensors"

LEAST_HIT_RATE = 0.15
# Some beams repeat another, or do not parse.
BEAMS_FOR_A_SUGGESTION = 3


@dataclass(frozen=True)
class Config:
    """The network's sizes, and how it is trained."""

    size: int = 128
    heads: int = 4
    encoder_layers: int = 5
    decoder_layers: int = 2
    dropout: float = 0.1
    batch_size: int = 256
    learning_rate: float = 0.04  # beside the scale of each weight
    steps: int = 600
    pass_share: float = 0.2  # the contrastive pass's steps, beside those
    published_weight: float = 3.0  # how often a published pair is drawn, beside a mined one
    seed: int = 0


@dataclass(frozen=True)
class Card:
    """`hit_rates` are the shares of held-out cases where one of five suggestions is right."""

    config: Config
    words: list[str]
    hit_rates: dict[Task, float] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)

    def is_worth_offering(self, task: Task) -> bool:
        return self.hit_rates.get(task, 0) >= LEAST_HIT_RATE

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION} | asdict(self)
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
        (folder / CARD).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    @staticmethod
    def read(folder: Path | None = None) -> "Card":
        path = (folder or SHIPPED) / CARD
        try:
            content = json.loads(path.read_bytes())
            if (version := content.pop("format_version")) != FORMAT_VERSION:
                raise RealfixError(f"{path} has format {version}, and this realfix reads {FORMAT_VERSION}")
            return Card(Config(**content.pop("config")), **content)
        except FileNotFoundError as error:
            raise RealfixError(f"{path.parent} is no generator folder: it has no {CARD}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RealfixError(f"{path} is damaged: {error}") from error
