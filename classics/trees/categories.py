"""Categories: how their levels are numbered, and which ways to divide them in two are tried.

With two classes, order the levels by their share of one class: the best subset is a cut
in that order (Breiman and others, 1984). With more classes there is no such shortcut, so
all subsets are tried if the node has at most MOST_EXHAUSTIVE levels. Beyond that, the
levels are ordered by the share of each class in turn, which may miss the best subset.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from classics.core.features import word_for
from classics.core.table import Table, find_columns
from classics.numerics.arrays import Array, blocks, without_rounding_noise
from classics.numerics.cuts import Cuts, sums_by_rank
from classics.numerics.ranks import RankedColumns
from classics.numerics.segments import Segments
from classics.trees.response import Classes
from classics.trees.structure import LEFT, RIGHT, UNKNOWN

MOST_EXHAUSTIVE, MOST_LEVELS = 12, 256


@dataclass
class Subsets(Cuts):
    """Cuts that send a subset of a category's levels left."""

    is_present: Array  # (pairs, levels)
    goes_left: Array  # (pairs, subsets, levels that are present)

    def sides(self, best: Array) -> Array:
        """(pairs, levels): where each level goes under each pair's best cut."""
        goes_left = self.goes_left[np.arange(len(best)), best - self.pairs.starts]
        sides = np.full(self.is_present.shape, UNKNOWN)
        sides[self.is_present] = np.where(goes_left, LEFT, RIGHT).ravel()
        return sides


def subset_cuts(
    X: RankedColumns,
    rows: Array,
    nodes: Segments,
    features: Array,
    amounts: Array,
    coding: Coding,
    response: Classes,
    s: int,
) -> Iterator[Subsets]:
    """As `threshold_cuts`, for the categories. The first s amounts are the statistics."""
    whole, unit = nodes.in_whole_units(amounts)
    is_category = coding.is_categorical[features] & np.ones(len(nodes), dtype=bool)
    used = np.flatnonzero(is_category.any(axis=1))
    has_one_order = len(response.level_scores(amounts[:s, :1])) == 1
    for some, tables in sums_by_rank(X, rows, nodes, features[used], whole, coding.most_levels):
        row, node = np.divmod(np.arange(tables.shape[1]), len(nodes))
        pair = used[some][row] * len(nodes) + node
        tables = tables[..., :-1] * (1.0 if unit is None else unit[:, node, None])
        is_present = tables.any(axis=0)  # (pairs, levels)
        sizes = is_present.sum(axis=1) * is_category.take(pair)
        for size in set(sizes.tolist()) - {0, 1}:  # pairs with equally many levels go together
            is_exhaustive = size == 2 or (size <= MOST_EXHAUSTIVE and not has_one_order)
            alike = np.flatnonzero(sizes == size)
            for part in blocks(len(alike), len(tables) * (2**size if is_exhaustive else size**2)):
                t = alike[part]
                sums = tables[:, t][:, is_present[t]].reshape(len(tables), len(t), size)
                if is_exhaustive:
                    subsets = np.broadcast_to(
                        all_subsets(size), (len(t), 2 ** (size - 1) - 1, size)
                    )
                else:
                    subsets = cuts_in_order(response.level_scores(sums[:s]))
                left = np.matvec(subsets, sums).reshape(len(sums), -1)
                pairs = Segments(np.full(len(t), subsets.shape[1]))
                cuts = (left, sums.sum(axis=2), pairs, pair[t], node[t])
                yield Subsets(*cuts, is_present[t], subsets)


@cache
def all_subsets(size: int) -> Array:
    """(subsets, size): 1 for the levels that go left. The last level always goes right."""
    return (np.arange(1, 2 ** (size - 1))[:, None] >> np.arange(size) & 1).astype(float)


def cuts_in_order(scores: Array) -> Array:
    """(tables, subsets, size): 1 for the levels with the 1, 2, … lowest scores, in each order."""
    place = without_rounding_noise(scores).argsort(kind="stable").argsort()
    is_lower = place[:, :, None, :] < np.arange(1, place.shape[-1])[:, None]
    return np.concatenate(is_lower, axis=1).astype(float)


class Coding:
    """`levels[j]` names the levels that column j has in the learning set.

    `categorical` gives columns whose numbers stand for categories: names, positions or a mask.
    """

    def __init__(self, table: Table, categorical: Any = None) -> None:
        self.names = table.labels
        self.levels: dict[int, tuple[str, ...]] = {}
        self._values: dict[int, Array] = {}
        for j in sorted({*table.levels, *_declared(categorical, table)}):
            column = np.asarray(table)[:, j]
            values = np.unique(column[~np.isnan(column)])
            if len(values) > MOST_LEVELS:
                raise ValueError(
                    f"Column {self.names[j]!r} has {len(values):,} categories, but trees take "
                    f"{MOST_LEVELS} at most. If it names the cases, drop it."
                )
            if len(values):
                words = table.levels.get(j)
                named = (words[int(v)] if words else word_for(v) for v in values.tolist())
                self._values[j], self.levels[j] = values, tuple(named)
        self.most_levels = max(map(len, self.levels.values()), default=0)
        self.is_categorical = np.zeros(table.shape[1], dtype=bool)
        self.is_categorical[list(self.levels)] = True

    def coded(self, X: Array) -> Array:
        """Cases with each level as its position in `levels`. An unknown level becomes missing."""
        X = np.array(X, order="C", copy=True if self.levels else None)
        for j, known in self._values.items():
            position = np.minimum(known.searchsorted(X[:, j]), len(known) - 1)
            X[:, j] = np.where(known[position] == X[:, j], position, np.nan)
        return X


def _declared(categorical: Any, table: Table) -> list[int]:
    columns = [] if categorical is None else np.atleast_1d(np.array(categorical, object)).tolist()
    if len(columns) == table.shape[1] and all(isinstance(c, bool | np.bool_) for c in columns):
        return np.flatnonzero(columns).tolist()
    return find_columns(columns, table.labels) if columns else []
