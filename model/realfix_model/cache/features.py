"""Bags as arrays. Training and both runtimes take their input from here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.bags import Bags
from realfix_model.cache.paths import PATH_LENGTH
from realfix_model.java.words import MAX_SUBTOKENS

PADDING, UNKNOWN = 0, 1

Ids = NDArray[np.int64]


class Features(NamedTuple):
    """The network's input. Row 0 of `leaves` and of `paths` is what padding points at."""

    leaves: Ids  # [distinct leaves, MAX_SUBTOKENS]
    paths: Ids  # [distinct paths, PATH_LENGTH]
    triples: Ids  # [members * 3, paths in a tree, 3]: rows of `leaves`, `paths` and `leaves`


class Vocabulary:
    def __init__(self, subtokens: Sequence[str], node_types: Sequence[str]) -> None:
        self._subtokens = {word: place for place, word in enumerate(subtokens, UNKNOWN + 1)}
        self._node_types = {word: place for place, word in enumerate(node_types, UNKNOWN + 1)}

    def encode(self, members: Sequence[Bags]) -> Features:
        """One batch, in which a leaf or path that occurs many times is held, and later embedded, once."""
        bags = [bag for member in members for bag in member]
        leaves: dict[str, int] = {}
        paths: dict[str, int] = {}
        filled = _filled([len(bag.paths) for bag in bags], max(1, *(len(bag.paths) for bag in bags)))
        triples = np.zeros((*filled.shape, 3), np.int64)
        for column, rows in enumerate((leaves, paths, leaves)):
            triples[filled, column] = [
                rows.setdefault(text, len(rows) + 1) for bag in bags for text in bag[column]
            ]
        return Features(
            _table(leaves, self._subtokens, MAX_SUBTOKENS),
            _table(paths, self._node_types, PATH_LENGTH),
            triples,
        )


def _table(texts: Iterable[str], ids: dict[str, int], width: int) -> Ids:
    rows = [text.split()[:width] for text in ("", *texts)]
    table = np.zeros((len(rows), width), np.int64)
    table[_filled([len(row) for row in rows], width)] = [
        ids.get(word, UNKNOWN) for row in rows for word in row
    ]
    return table


def _filled(lengths: list[int], width: int) -> NDArray[np.bool_]:
    return np.arange(width) < np.array(lengths)[:, None]
