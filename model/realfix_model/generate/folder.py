"""A trained generator, to and from disk."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as serialised

from realfix_model.errors import RealfixError
from realfix_model.generate.card import SHIPPED, WEIGHTS, Card
from realfix_model.generate.network import PointingT5


def save(folder: Path, card: Card, network: PointingT5) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: value.detach().half().cpu() for name, value in network.named_parameters()}
    (folder / WEIGHTS).write_bytes(serialised(weights))
    card.write(folder)


def load(folder: Path | None, device: str) -> tuple[Card, PointingT5]:
    card = Card.read(folder)
    network = PointingT5(card.config, len(card.words))
    path = (folder or SHIPPED) / WEIGHTS
    try:
        weights = load_file(path)
        for name, parameter in network.named_parameters():
            parameter.data.copy_(weights[name])
    except (SafetensorError, KeyError, RuntimeError, FileNotFoundError) as error:
        raise RealfixError(f"{path} is missing, damaged or another generator's: {error}") from error
    return card, network.to(device).eval()
