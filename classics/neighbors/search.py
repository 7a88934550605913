"""Find the k nearest learning cases of each query, and all that tie with the k-th.

Rough distances rule out nearly all cases, and exact ones order the rest. Queries go in
blocks, so the matrix of all distances never exists.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array, blocks
from classics.neighbors.distances import Correlation, Euclidean, rough_error
from classics.neighbors.regions import is_worthwhile, regions

SAME_DISTANCE = 1e-9  # relative
BLOCK = 2**21  # pairs


class Neighbours(NamedTuple):
    """One entry a (query, neighbour) pair, sorted by query and then by distance."""

    query: Array  # counted from the start of the block
    case: Array
    measure: Array
    rank: Array  # how many cases are strictly nearer, so that tied cases share a rank


def search(
    metric: Euclidean | None, cases: Array, queries: Array, k: int, skip_self: bool = False
) -> Iterator[tuple[Array, Neighbours]]:
    """The rows of each block of queries, and their neighbours. With no metric, they are distances.

    With `skip_self` the queries are the cases, and none is its own neighbour.
    """
    every = np.arange(len(queries))
    if metric is None or isinstance(metric, Correlation) or not is_worthwhile(cases, queries):
        for rows, found in _search_all(metric, cases, queries, k, every if skip_self else None):
            yield every[rows], found
        return
    for group, near in regions(metric, cases, queries, k + skip_self):
        own = near.searchsorted(group) if skip_self else None
        for rows, found in _search_all(metric, cases[near], queries[group], k, own):
            yield group[rows], found._replace(case=near[found.case])


def _search_all(
    metric: Euclidean | None, cases: Array, queries: Array, k: int, own: Array | None
) -> Iterator[tuple[slice, Neighbours]]:
    """`own` gives each query a case to leave out."""
    if metric is not None:
        small_cases, small_queries = _centred_and_shortened(cases, queries)
        layout = metric.layout(small_cases)

    for rows in blocks(
        len(queries), len(cases), BLOCK, at_least=min(128, 8 * BLOCK // len(cases) + 1)
    ):
        rough = (
            queries[rows].copy() if metric is None else metric.rough(small_queries[rows], layout)
        )
        if own is not None:
            rough[np.arange(len(rough)), own[rows]] = np.inf

        reach = _at_least_kth_smallest(rough, k)
        if metric is not None:
            reach += 2 * rough_error(metric, small_queries[rows], reach)
        shortlist = rough <= (reach * (1 + k * SAME_DISTANCE))[:, None]
        query, case = np.divmod(np.flatnonzero(shortlist), len(cases))

        if metric is None:
            measure = rough[query, case]
        else:
            measure = _measured(metric, queries[rows], query, cases, case)
        yield rows, _nearest(query, case, measure, k)


def _centred_and_shortened(cases: Array, queries: Array) -> tuple[Array, Array]:
    """Both sets near the origin and within ±1, in single precision unless p is very large."""
    sample = cases[:: max(len(cases) // 15, 1)]
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    high, low = max(cases.max(), queries.max()), min(cases.min(), queries.min())
    scale = 1 / (high - low) if high - low > 1e-300 else 1.0
    precision = np.float32 if cases.shape[1] <= 2000 else np.float64

    def shortened(X: Array) -> Array:
        short = np.empty(X.shape, dtype=precision)
        for rows in blocks(*X.shape):
            short[rows] = (X[rows] - centre) * scale
        return short

    short_cases = shortened(cases)
    return short_cases, short_cases if queries is cases else shortened(queries)


def _at_least_kth_smallest(distances: Array, k: int) -> Array:
    """For each row a value that at least k entries do not exceed, and few more.

    Cut a row into groups. The k smallest of the groups' minima are k different entries,
    and taking minima is far cheaper than partitioning the whole row.
    """
    m, n = distances.shape
    groups = max(16 * k, 512)
    if n >= 2 * groups:
        distances = distances[:, : n - n % groups].reshape(m, -1, groups).min(axis=1)
    return np.partition(distances, k - 1, axis=1)[:, k - 1]


def _measured(metric: Euclidean, queries: Array, query: Array, cases: Array, case: Array) -> Array:
    measure = np.empty(len(query))
    for pairs in blocks(len(query), cases.shape[1]):
        differences = cases.take(case[pairs], axis=0)
        differences -= queries.take(query[pairs], axis=0)
        measure[pairs] = metric.exact(differences)
    return measure


def _nearest(query: Array, case: Array, measure: Array, k: int) -> Neighbours:
    order = np.lexsort((measure, query))
    case, measure = case[order], measure[order]
    place = np.arange(len(query))
    first = np.searchsorted(query, np.arange(query[-1] + 1))[query]  # where its query starts

    opens_tie = place == first
    opens_tie[1:] |= measure[1:] > measure[:-1] * (1 + SAME_DISTANCE)
    rank = np.maximum.accumulate(place * opens_tie) - first
    near = rank < k
    return Neighbours(query[near], case[near], measure[near], rank[near])
