"""The best way to divide the levels of a category in two. A first reading can skip this.

With two classes, order the levels by their share of one class: the best subset is a cut
in that order (Breiman and others, 1984). With more classes there is no such shortcut, so
all subsets are tried if the node has at most MOST_EXHAUSTIVE levels. Beyond that, the
levels are ordered by the share of each class in turn, which may miss the best subset.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from classics.numerics.arrays import Array, blocks, without_rounding_noise
from classics.numerics.cuts import Cost, tabulator
from classics.trees.cases import LearningSet, Nodes
from classics.trees.splits import LEFT, RIGHT, UNKNOWN

MOST_EXHAUSTIVE = 12


def best_subsets(
    nodes: Nodes,
    features: Array,
    cases: LearningSet,
    statistics: Array,
    cost: Cost,
    level_scores: Callable[[Array], Array],
    tolerance: Array,
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """In batches: (row of `features`, node, least cost, side of each level)."""
    orders = len(level_scores(statistics[:, :1]))
    for row, node, tables in _tables_by_level(nodes, features, cases, statistics):
        is_present = tables.any(axis=0)  # (tables, levels)
        sizes = is_present.sum(axis=1)
        for size in set(sizes.tolist()) - {0, 1}:  # tables with equally many levels go together
            is_exhaustive = size == 2 or (orders > 1 and size <= MOST_EXHAUSTIVE)
            alike = np.flatnonzero(sizes == size)
            for some in blocks(len(alike), len(tables) * (2**size if is_exhaustive else size**2)):
                t = alike[some]
                level = is_present[t].nonzero()[1].reshape(-1, size)
                sums = tables[:, t[:, None], level]  # (s, t, size)
                subsets = all_subsets(size) if is_exhaustive else cuts_in_order(level_scores(sums))
                left, right = np.matvec(subsets, sums), np.matvec(1 - subsets, sums)
                costs = cost(left, right)  # (t, subsets)

                least, each = costs.min(axis=1), np.arange(len(t))
                best = (costs <= (least + tolerance[node[t]])[:, None]).argmax(axis=1)
                goes_left = subsets[best] if is_exhaustive else subsets[each, best]
                sides = np.full(is_present[t].shape, UNKNOWN)
                sides[each[:, None], level] = np.where(goes_left, LEFT, RIGHT)
                yield row[t], node[t], least, sides


@cache
def all_subsets(size: int) -> Array:
    """(subsets, size): 1 for the levels that go left. The last level always goes right."""
    return (np.arange(1, 2 ** (size - 1))[:, None] >> np.arange(size) & 1).astype(float)


def cuts_in_order(scores: Array) -> Array:
    """(tables, subsets, size): 1 for the levels with the 1, 2, … lowest scores, in each order."""
    place = without_rounding_noise(scores).argsort(kind="stable").argsort()
    is_lower = place[:, :, None, :] < np.arange(1, place.shape[-1])[:, None]
    return np.concatenate(is_lower, axis=1).astype(float)


def _tables_by_level(
    nodes: Nodes, features: Array, cases: LearningSet, statistics: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """In batches: (row of `features`, node, the (s, tables, levels) sums) for each category."""
    levels = cases.coding.most_levels
    tabulate = tabulator(cases.ranked, nodes.rows, nodes, statistics, levels)
    is_category = cases.coding.is_categorical[features] & np.ones(len(nodes), dtype=bool)
    rows = np.flatnonzero(is_category.any(axis=1))
    for some in blocks(len(rows), len(nodes.rows) + len(statistics) * len(nodes) * levels, 2**19):
        row, node = is_category[rows[some]].nonzero()
        yield rows[some][row], node, tabulate(features[rows[some]])[:, row, node]
