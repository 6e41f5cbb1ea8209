"""Paths as arrays. Training and both runtimes take their input from here."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realfix_model.cache.paths import PATH_LENGTH, Trees, label_of

MAX_SUBTOKENS = 5
PADDING, UNKNOWN = 0, 1

_SUBTOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

Ids = NDArray[np.int64]


class Bags(NamedTuple):
    """A member's three trees, with each distinct label and path held once and no vocabulary applied.

    `triples` is [3, paths, 3]: a first label, a path and a last label, counted from 1 and padded with 0.
    """

    labels: list[str]
    paths: list[tuple[str, ...]]
    triples: Ids


class Features(NamedTuple):
    """The network's input. Row 0 of `leaves` and of `paths` is what padding points at."""

    leaves: Ids  # [distinct leaves, MAX_SUBTOKENS]
    paths: Ids  # [distinct paths, PATH_LENGTH]
    triples: Ids  # [members * 3, paths in a tree, 3]


def bags_of(trees: Trees) -> Bags:
    labels: dict[str, int] = {}
    paths: dict[tuple[str, ...], int] = {}
    triples = np.zeros((3, max(1, *map(len, trees)), 3), np.int64)
    for rows, tree in zip(triples, trees, strict=True):
        ids: list[int] = []
        for first, types, last in tree:
            ids += (
                labels.setdefault(label_of(first), len(labels) + 1),
                paths.setdefault(types, len(paths) + 1),
                labels.setdefault(label_of(last), len(labels) + 1),
            )
        rows.flat[: len(ids)] = ids
    return Bags(list(labels), list(paths), triples)


@lru_cache(maxsize=20_000)
def subtokens(label: str) -> tuple[str, ...]:
    """Split at case changes and underscores. An operator stays whole, and a string keeps its quote."""
    words = [word.lower() for word in _SUBTOKEN.findall(label[:200])]
    quote = [label[0]] if label.startswith(('"', "'")) else []
    return tuple((quote + words)[:MAX_SUBTOKENS] or [label[:4]])


class Vocabulary:
    def __init__(self, subtokens: Sequence[str], node_types: Sequence[str]) -> None:
        self.subtokens = {word: place for place, word in enumerate(subtokens, UNKNOWN + 1)}
        self.node_types = {word: place for place, word in enumerate(node_types, UNKNOWN + 1)}

    def encode(self, members: Sequence[Bags]) -> Features:
        """One batch, in which a label or path that several members share is held once."""
        labels: dict[str, int] = {}
        paths: dict[tuple[str, ...], int] = {}
        triples = np.zeros((len(members), 3, max(bags.triples.shape[1] for bags in members), 3), np.int64)
        for rows, bags in zip(triples, members, strict=True):
            label_ids = np.array([0, *(labels.setdefault(label, len(labels) + 1) for label in bags.labels)])
            path_ids = np.array([0, *(paths.setdefault(path, len(paths) + 1) for path in bags.paths)])
            for column, ids in enumerate((label_ids, path_ids, label_ids)):
                rows[:, : bags.triples.shape[1], column] = ids[bags.triples[..., column]]
        return Features(
            _table([subtokens(label) for label in labels], self.subtokens, MAX_SUBTOKENS),
            _table(list(paths), self.node_types, PATH_LENGTH),
            triples.reshape(len(members) * 3, -1, 3),
        )


def _table(rows: list[tuple[str, ...]], ids: dict[str, int], width: int) -> Ids:
    table = np.zeros((len(rows) + 1, width), np.int64)
    filled = np.arange(width) < np.array([0, *map(len, rows)])[:, None]
    table[filled] = [ids.get(word, UNKNOWN) for row in rows for word in row]
    return table
