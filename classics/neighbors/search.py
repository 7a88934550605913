"""Find the k nearest learning cases of each query, and all that tie with the k-th.

Rough distances rule out nearly all cases, and exact ones order the rest. Queries go in
blocks, so the matrix of all distances never exists.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from classics.neighbors.distances import Correlation, Euclidean, Shortened, rough_error
from classics.neighbors.regions import is_worthwhile, regions
from classics.numerics.arrays import Array, blocks

SAME_DISTANCE = 1e-9  # relative
BLOCK = 2**21  # pairs


class Neighbours(NamedTuple):
    """One entry a (query, neighbour) pair, sorted by query and then by distance."""

    query: Array  # counted from the start of the block
    case: Array
    measure: Array
    rank: Array  # how many cases are strictly nearer, so that tied cases share a rank


class Index:
    """The learning cases, ready to be searched. With no metric, a query is its distances."""

    def __init__(self, metric: Euclidean | None, cases: Array) -> None:
        self.metric, self.cases = metric, cases
        self._short = None if metric is None else Shortened(cases)

    def search(
        self, queries: Array, k: int, skip_self: bool = False
    ) -> Iterator[tuple[Array, Neighbours]]:
        """The rows of each block of queries, and their neighbours.

        With `skip_self` the queries are the cases, and none is its own neighbour.
        """
        metric, cases, every = self.metric, self.cases, np.arange(len(queries))
        if metric is None or isinstance(metric, Correlation) or not is_worthwhile(cases, queries):
            for rows, found in self._search_all(queries, k, every if skip_self else None):
                yield every[rows], found
            return
        for group, near in regions(metric, cases, queries, k + skip_self):
            own = near.searchsorted(group) if skip_self else None
            for rows, found in Index(metric, cases[near])._search_all(queries[group], k, own):
                yield group[rows], found._replace(case=near[found.case])

    def _search_all(
        self, queries: Array, k: int, own: Array | None
    ) -> Iterator[tuple[slice, Neighbours]]:
        """`own` gives each query a case to leave out."""
        n = len(self.cases)
        # `_shortlist` ranks n / size minima and opens k groups, so this size balances the two.
        size = max(min(math.isqrt(2 * n // k), n // (4 * k)), 1)
        fewest = min(256, 4 * BLOCK // n + 1)  # a product with few queries is slow
        for rows in blocks(len(queries), n, BLOCK, at_least=fewest):
            rough, error = self._rough(queries[rows], padding=-n % size)
            if own is not None:
                rough[own[rows], np.arange(rough.shape[1])] = np.inf
            query, case = _shortlist(rough, k, size, error)
            yield rows, _nearest(query, case, self._exact(queries[rows], query, case), k)

    def _rough(self, queries: Array, padding: int) -> tuple[Array, Callable[[Array], Any]]:
        """(cases + padding, queries) measures, and a function that bounds the error in them."""
        n = len(self.cases)
        if self.metric is None or self._short is None:
            return np.vstack([queries.T, np.full((padding, len(queries)), np.inf)]), lambda _: 0
        short = self._short.like(queries)
        rough = np.empty((n + padding, len(queries)), short.dtype)
        self.metric.rough(self._short.rows, short, out=rough[:n])
        rough[n:] = np.inf
        return rough, partial(rough_error, self.metric, short)

    def _exact(self, queries: Array, query: Array, case: Array) -> Array:
        if self.metric is None:
            return queries[query, case]
        measure = np.empty(len(query))
        for pairs in blocks(len(query), queries.shape[1]):
            differences = self.cases.take(case[pairs], axis=0)
            differences -= queries.take(query[pairs], axis=0)
            measure[pairs] = self.metric.exact(differences)
        return measure


def _shortlist(
    rough: Array, k: int, size: int, error: Callable[[Array], Any]
) -> tuple[Array, Array]:
    """The pairs (query, case) that may be among the k nearest, from (cases, queries) measures.

    Cut the cases into groups. The k least of the groups' minima belong to k different cases,
    so no neighbour is beyond them. Only a group whose minimum is within that reach is opened.
    """
    groups = rough.reshape(size, -1, rough.shape[1])  # group g: the cases g, g + count, …
    count = groups.shape[1]
    minima = np.ascontiguousarray(groups.min(axis=0).T)  # (queries, count)
    reach = np.partition(minima, k - 1)[:, k - 1]
    # Allow for ties, and for the error in both the reach and a measure beside it.
    reach = reach + SAME_DISTANCE * np.abs(reach) + 2 * error(reach)
    query, group = _rows_and_columns(np.flatnonzero(minima <= reach[:, None]), count)
    opened = groups.transpose(1, 2, 0)[group, query]  # (pairs, size)
    pair, place = _rows_and_columns(np.flatnonzero(opened <= reach[query, None]), size)
    query, case = query[pair], place * count + group[pair]
    offset = query * len(rough)
    return query, np.sort(offset + case) - offset  # each query's cases in row order


def _rows_and_columns(positions: Array, width: int) -> tuple[Array, Array]:
    """`np.divmod`, in half the time."""
    rows = positions // width
    return rows, positions - rows * width


def _nearest(query: Array, case: Array, measure: Array, k: int) -> Neighbours:
    """Lay each query's shortlist out as a row, and sort the rows."""
    starts = np.searchsorted(query, np.arange(query[-1] + 1))
    place = np.arange(len(query)) - starts[query]
    table = np.full((len(starts), place.max() + 1), np.inf)
    table[query, place] = measure
    order = starts[query] + table.argsort(kind="stable")[query, place]
    case, measure = case[order], measure[order]

    opens_tie = place == 0
    opens_tie[1:] |= measure[1:] > measure[:-1] * (1 + SAME_DISTANCE)
    rank = np.maximum.accumulate(np.arange(len(query)) * opens_tie) - starts[query]
    kth = measure[starts + k - 1]
    near = (measure <= kth[query] * (1 + SAME_DISTANCE)).nonzero()[0]
    return Neighbours(query[near], case[near], measure[near], rank[near])
