"""The models that read the facts, and the file that holds them."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from realfix_model.cache.manifest import FACT_SCORERS, Manifest, broken_folder
from realfix_model.cache.runtime import Floats
from realfix_model.facts.forest import Forest


@dataclass(frozen=True)
class Ranker:
    """A weighted sum of standardised facts. One that is unknown, as NaN, adds nothing."""

    mean: Floats
    spread: Floats
    weights: Floats

    def standardised(self, rows: Floats) -> Floats:
        return np.nan_to_num((rows - self.mean) / self.spread)

    def scores(self, rows: Floats) -> Floats:
        # A matrix product would round by the number of rows.
        scores: Floats = (self.standardised(rows) * self.weights).sum(1)
        return scores


@dataclass(frozen=True)
class FactScorers:
    forest: Forest
    ranker: Ranker
    context: Ranker  # over the facts about failing tests
    unusual: Forest  # tells overfitting patches from people's everyday edits

    def write(self, folder: Path) -> None:
        named = {
            f"{name}.{part}": array
            for name, scorer in vars(self).items()
            for part, array in vars(scorer).items()
        }
        save_file(named, folder / FACT_SCORERS)

    @staticmethod
    def read(folder: Path, manifest: Manifest) -> "FactScorers":
        try:
            named = load_file(folder / FACT_SCORERS)
            forest, unusual = (
                Forest(*(named[f"{name}.{part.name}"] for part in fields(Forest)))
                for name in ("forest", "unusual")
            )
            ranker, context = (
                Ranker(*(named[f"{name}.{part.name}"] for part in fields(Ranker)))
                for name in ("ranker", "context")
            )
        except (OSError, SafetensorError, KeyError) as error:
            raise broken_folder(folder, f"{FACT_SCORERS}: {error}") from error
        if (len(ranker.weights), len(context.weights)) != (len(manifest.facts), len(manifest.context_facts)):
            raise broken_folder(folder, f"{FACT_SCORERS} does not fit its manifest")
        return FactScorers(forest, ranker, context, unusual)
