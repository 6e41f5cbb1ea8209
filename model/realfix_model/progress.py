"""How long work tells a front end where it is."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        """Hands the items on, showing how many have passed. May raise, to cancel the work."""


def silent(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return items
