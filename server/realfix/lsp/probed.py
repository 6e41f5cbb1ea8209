"""A probe's results, which hold for the texts that it ran and for no others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from realfix.assess import assess
from realfix.changes.buffers import Baseline
from realfix.changes.change import Change
from realfix.changes.repository import Repository, Unreadable
from realfix.conventions import is_assessed
from realfix.report import Report
from realfix.scoring import Scorer
from realfix_model.java.source import decode

if TYPE_CHECKING:
    from realfix.probe.run import Observations


@dataclass(frozen=True, eq=False)
class Probed:
    base: str | None
    texts: Mapping[str, str | None]  # of the changed files and the open ones
    observations: Observations

    def holds_for(self, change: Change, opened: Mapping[str, str]) -> bool:
        """`change` is what the editor shows, with the `opened` texts in it."""
        assert change.repository
        repository = change.repository
        return (
            change.base == self.base
            and all(file.path in self.texts for file in change.files if file.path in opened)
            and all(opened[path] == text for path, text in self.texts.items() if path in opened)
            and all(saved_text(repository, path) == self.texts[path] for path in self.texts.keys() - opened)
        )

    def change(self, baseline: Baseline) -> Change:
        return baseline.with_texts(
            {path: text for path, text in self.texts.items() if text is not None and is_assessed(path)}
        )

    def report(self, baseline: Baseline, scorer: Scorer) -> Report:
        return self.observations.report(self.change(baseline), partial(assess, scorer=scorer))


def saved_text(repository: Repository, path: str) -> str | None:
    try:
        return decode(repository.saved_file(path))
    except Unreadable:
        return None
