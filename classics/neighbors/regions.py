"""In few dimensions, most cases can be ruled out as neighbours without measuring them.

Any k cases give a query a radius that its true neighbours cannot lie beyond, and nearby cases
give a small one. Queries that lie together then need only the cases in one box around them.
"""

from collections.abc import Iterator

import numpy as np

from classics.neighbors.distances import Euclidean
from classics.numerics.arrays import Array, blocks

CELL = 96  # cases from which a radius is taken
TOGETHER = 160  # queries that share a box


def is_worthwhile(cases: Array, queries: Array) -> bool:
    """A box leaves out little unless there are many cases for each corner of the space."""
    return len(queries) > TOGETHER and len(cases) > 1000 * 2.5 ** min(cases.shape[1], 30)


def regions(
    metric: Euclidean, cases: Array, queries: Array, k: int
) -> Iterator[tuple[Array, Array]]:
    """Groups of queries, each with cases among which all their k nearest lie, in order."""
    radii = _radii(metric, cases, queries, k) * (1 + 1e-6)
    radii += 1e-15 * np.abs(queries).max(axis=1)
    low, high = (queries - radii[:, None]).T, (queries + radii[:, None]).T
    stack = [(np.arange(len(queries)), np.arange(len(cases)), np.ascontiguousarray(cases.T))]
    while stack:
        group, near, columns = stack.pop()
        inside = (columns >= low[:, group].min(axis=1)[:, None]) & (
            columns <= high[:, group].max(axis=1)[:, None]
        )
        kept = inside.all(axis=0).nonzero()[0]
        if len(group) <= TOGETHER:
            yield group, near[kept]
        else:
            near, columns = near[kept], columns.take(kept, axis=1)
            stack += [(half, near, columns) for half in _halves(queries, group)[2:]]


def _radii(metric: Euclidean, cases: Array, queries: Array, k: int) -> Array:
    """Each query's k-th distance within its own cell, after halving the cases again and again."""
    radii, stack = np.empty(len(queries)), [(np.arange(len(cases)), np.arange(len(queries)))]
    while stack:
        cell, group = stack.pop()
        if len(group) and len(cell) > max(CELL, 4 * k):
            j, middle, lower, upper = _halves(cases, cell)
            is_low = queries[group, j] < middle
            stack += [(lower, group[is_low]), (upper, group[~is_low])]
            continue
        for some in blocks(len(group), len(cell) * cases.shape[1]):
            differences = cases[cell].T[:, None, :] - queries[group[some]].T[:, :, None]
            measure = metric.exact(differences.reshape(len(differences), -1).T).reshape(
                -1, len(cell)
            )
            radii[group[some]] = np.partition(measure, k - 1)[:, k - 1]
    return metric.reported(radii)


def _halves(X: Array, rows: Array) -> tuple[int, float, Array, Array]:
    """A feature that is widely spread in these rows, its median, and the rows on either side."""
    j = int(np.ptp(X[rows[:: len(rows) // 32 + 1]], axis=0).argmax())
    values, half = X[rows, j], len(rows) // 2
    order = values.argpartition(half)
    return j, values[order[half]], rows[order[:half]], rows[order[half:]]
