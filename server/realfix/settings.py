"""Which model runs, and where. The same two settings serve every front end."""

import os
from dataclasses import dataclass
from pathlib import Path

from realfix_model.errors import RealfixError

DEVICES = ("auto", "cpu", "cuda")


@dataclass(frozen=True)
class ModelSettings:
    device: str = "auto"
    folder: Path | None = None

    @staticmethod
    def resolve(device: str | None = None, folder: str | None = None) -> "ModelSettings":
        """A flag or an editor setting, else the environment, else the default."""
        device = device or os.environ.get("REALFIX_DEVICE") or "auto"
        folder = folder or os.environ.get("REALFIX_MODEL")
        if device not in DEVICES:
            raise RealfixError(f"device must be one of {', '.join(DEVICES)}, not `{device}`")
        return ModelSettings(device, Path(folder).expanduser().absolute() if folder else None)
