"""The editor's settings. Each has a default."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from realfix.settings import ModelSettings
from realfix_model.errors import RealfixError

_KINDS = {"device": (str, "text"), "model": (str, "a path"), "debounceMs": (int, "a whole number"),
          "codeLens": (bool, "true or false"), "trusted": (bool, "true or false")}  # fmt: skip


@dataclass(frozen=True)
class Options:
    device: str | None = None
    model: str | None = None
    debounce_ms: int = 150
    code_lens: bool = True
    trusted: bool = True  # whether the user may ask for the workspace's code to be run

    def overridden_by(self, settings: dict[str, Any], folder: Path | None) -> "Options":
        """These options, but for those that the editor sets. A relative `model` starts at `folder`."""
        given = {key: settings[key] for key in _KINDS if settings.get(key) not in (None, "")}
        for key, value in given.items():
            kind, wording = _KINDS[key]
            if type(value) is not kind:
                raise RealfixError(f"the setting `{key}` must be {wording}, not `{value}`")
        if folder and "model" in given:
            given["model"] = str(folder / Path(given["model"]).expanduser())
        return Options(
            given.get("device", self.device),
            given.get("model", self.model),
            given.get("debounceMs", self.debounce_ms),
            given.get("codeLens", self.code_lens),
            given.get("trusted", self.trusted),
        )

    @property
    def model_settings(self) -> ModelSettings:
        return ModelSettings.resolve(self.device, self.model)
