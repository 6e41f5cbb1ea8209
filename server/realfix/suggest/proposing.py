"""What the generator is asked, and what it answers. Both are plain data, which can cross to a process."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from realfix_model.errors import RealfixError
from realfix_model.generate.card import Card
from realfix_model.generate.tasks import Task
from realfix_model.java.members import JavaFile
from realfix_model.scratch import use_temporary_caches

if TYPE_CHECKING:
    from realfix_model.generate.generator import Generator

Kind = Literal["fix", "mutant", "assertion"]


@dataclass(frozen=True)
class Request:
    kind: Kind
    task: Task
    text: str  # of the file
    start: int  # of the member
    subject: str | None  # the text of the class under test
    count: int


class Proposal(NamedTuple):
    text: str  # of the member
    probability: float


@dataclass(frozen=True)
class Proposer:
    """The generator, loaded at first need."""

    folder: str | None
    device: str

    @staticmethod
    def resolve(folder: str | None, device: str) -> Proposer:
        """A flag or an editor setting, else the environment, else the shipped generator."""
        folder = folder or os.environ.get("REALFIX_GENERATOR")
        return Proposer(folder and str(Path(folder).expanduser().absolute()), device)

    @cached_property
    def card(self) -> Card:
        return Card.read(self._path)

    def __call__(self, request: Request) -> list[Proposal]:
        member = next(member for member in JavaFile(request.text).members if member.start == request.start)
        if request.kind == "assertion":
            subject = JavaFile(request.subject) if request.subject else None
            found = self._generator.assertions(member, subject, request.count)
        else:
            suggest = self._generator.fixes if request.kind == "fix" else self._generator.mutants
            found = suggest(member, request.count)
        return [Proposal(suggestion.text, suggestion.probability) for suggestion in found]

    @cached_property
    def _generator(self) -> Generator:
        import torch

        from realfix_model.cache.runtime import require_gpu
        from realfix_model.generate.generator import Generator

        torch.set_num_threads(1)  # a search's steps are small, and on a busy machine threads mostly wait
        if self.device == "cuda":
            require_gpu()
        return Generator.load(self._path, "cuda" if self.device == "cuda" else "cpu")

    @property
    def _path(self) -> Path | None:
        return Path(self.folder) if self.folder else None


def require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers"))):
        # This names the Python, since an editor's server may live in an environment that the user never saw.
        command = f'"{sys.executable}" -m pip install ".[suggest]"'
        raise RealfixError(f"suggestions need the suggest extra: run `{command}` in a clone of realfix")
    use_temporary_caches()  # here, and not in a server's child, which is killed and so cleans nothing up
