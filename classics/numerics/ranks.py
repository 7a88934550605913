"""A matrix whose columns are sorted once, so that later sorts are of small integers."""

import numpy as np

from classics.numerics.arrays import EPSILON, Array, blocks


class RankedColumns:
    """The rank of an entry is how many distinct values lie below it in its column.

    NaN has the rank `missing`, which is above all others. The arrays have a row for each column.

    >>> X = RankedColumns(np.array([[7.0], [2.0], [np.nan], [7.0], [3.0]]))
    >>> X.ranks.tolist(), X.n_values.tolist(), X.value(0, 1).item()
    ([[2, 0, 5, 2, 1]], [3], 3.0)
    """

    def __init__(self, values: Array) -> None:
        n, p = values.shape
        self.values, self.missing = values, n
        kind = np.int16 if n < 2**15 else np.int32
        self.order = np.empty((p, n), kind)  # the rows, from the least value up
        self.sorted_ranks = np.zeros((p, n), kind)
        self.ranks = np.empty((p, n), kind)
        self._row_with_rank = np.zeros((p, n + 1), kind)
        self.n_values = np.empty(p, int)
        for some in blocks(p, n):
            columns = np.ascontiguousarray(values[:, some].T)
            self.order[some] = order = columns.argsort(axis=1)
            j = np.arange(len(columns))[:, None]
            cells = j * n + order
            ascending, ranks = columns.take(cells), self.sorted_ranks[some]
            is_missing = np.isnan(ascending)
            ranks[:, 1:] = (ascending[:, 1:] > ascending[:, :-1]).astype(int).cumsum(axis=1)
            self.n_values[some] = ranks[:, -1] + 1
            ranks[is_missing] = self.missing
            self.ranks[some].ravel()[cells] = ranks
            self._row_with_rank[some].ravel()[j * (n + 1) + ranks] = order
        self.has_missing = bool((self.sorted_ranks[:, -1] == self.missing).any())

    def value(self, column: Array, rank: Array) -> Array:
        """The value that has each rank in each column."""
        return self.values[self._row_with_rank[column, rank], column]


def midpoints(low: Array, high: Array) -> tuple[Array, Array]:
    """Halfway between two values; and that less its rounding error, yet above the lower value.

    >>> middle, bound = midpoints(np.array([0.1]), np.array([0.2]))
    >>> 0.15 >= middle, 0.15 >= bound
    (array([False]), array([ True]))
    """
    middle = (low + high) / 2
    bound = middle - 4 * EPSILON * (np.abs(low) + np.abs(high))
    return middle, np.where(bound > low, bound, high)
