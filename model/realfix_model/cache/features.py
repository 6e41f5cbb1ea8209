"""Bags as arrays. Training and both runtimes take their input from here."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.bags import Bags
from realfix_model.cache.paths import PATH_LENGTH
from realfix_model.java.words import MAX_SUBTOKENS

PADDING, UNKNOWN = 0, 1
_MOST_ROWS_KEPT = 20_000

Ids = NDArray[np.int64]


class Features(NamedTuple):
    """The network's input. Row 0 of `leaves` and of `paths` is what padding points at."""

    leaves: Ids  # [distinct leaves, MAX_SUBTOKENS]
    paths: Ids  # [distinct paths, PATH_LENGTH]
    triples: Ids  # [members * 3, paths in a tree, 3]: rows of `leaves`, `paths` and `leaves`


class Vocabulary:
    def __init__(self, subtokens: Sequence[str], node_types: Sequence[str]) -> None:
        self._leaf_rows = _Rows(subtokens, MAX_SUBTOKENS)
        self._path_rows = _Rows(node_types, PATH_LENGTH)

    def encode(self, members: Sequence[Bags]) -> Features:
        """One batch, in which a leaf or path that occurs many times is held, and later embedded, once."""
        bags = [bag for member in members for bag in member]
        firsts, paths, lasts = zip(*bags, strict=True)
        leaf_places, path_places = _places(firsts + lasts), _places(paths)
        width = max(1, *map(len, paths))
        cells: list[int] = []
        for column, places in ((firsts, leaf_places), (paths, path_places), (lasts, leaf_places)):
            for texts in column:
                cells += map(places.__getitem__, texts)
                cells += repeat(PADDING, width - len(texts))
        triples = np.array(cells, np.int64).reshape(3, len(bags), width).transpose(1, 2, 0).copy()
        return Features(self._leaf_rows.table(leaf_places), self._path_rows.table(path_places), triples)


def _places(columns: Iterable[Sequence[str]]) -> dict[str, int]:
    """The distinct texts, numbered from 1 in the order in which they come."""
    return dict(zip(dict.fromkeys(chain.from_iterable(columns)), count(1)))


class _Rows(dict[str, bytes]):
    """Each text's ids, packed as a row of a table. Most texts come again and again, so they are kept."""

    def __init__(self, words: Sequence[str], width: int) -> None:
        self._ids = {word: place for place, word in enumerate(words, UNKNOWN + 1)}
        self._width = width

    def __missing__(self, text: str) -> bytes:
        if len(self) >= _MOST_ROWS_KEPT:
            self.clear()
        ids = [self._ids.get(word, UNKNOWN) for word in text.split()] + [PADDING] * self._width
        row = self[text] = array("q", ids[: self._width]).tobytes()
        return row

    def table(self, texts: Iterable[str]) -> Ids:
        rows = bytearray().join(map(self.__getitem__, ("", *texts)))
        return np.frombuffer(rows, np.int64).reshape(-1, self._width)
