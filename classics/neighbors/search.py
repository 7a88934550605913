"""Find the k nearest learning cases of each query, and all that tie with the k-th.

Rough distances rule out nearly all cases, and exact ones order the rest. Queries go in
blocks, so the matrix of all distances never exists.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from classics.core.arrays import Array, blocks
from classics.neighbors.distances import Correlation, Euclidean, rough_error, shortened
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
    n = len(cases)
    short_cases, short = (cases, queries) if metric is None else shortened(cases, queries)
    size = max(min(math.isqrt(2 * n // k), n // (4 * k)), 1)  # of the groups in `_shortlist`
    for rows in blocks(len(queries), n, BLOCK, at_least=min(256, 4 * BLOCK // n + 1)):
        rough = np.empty((n + -n % size, rows.stop - rows.start), short.dtype)
        rough[n:] = np.inf
        if metric is None:
            rough[:n] = queries[rows].T
        else:
            metric.rough(short_cases, short[rows], out=rough[:n])
        if own is not None:
            rough[own[rows], np.arange(rough.shape[1])] = np.inf

        query, case = _shortlist(rough, k, size, partial(_allowance, metric, short[rows], k))
        if metric is None:
            measure = rough[case, query]
        else:
            measure = _measured(metric, queries[rows], query, cases, case)
        yield rows, _nearest(query, case, measure, k)


def _shortlist(
    rough: Array, k: int, size: int, allowance: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """The pairs (query, case) that may be among the k nearest, from (cases, queries) measures.

    Cut the cases into groups. The k least of the groups' minima belong to k different cases,
    so no neighbour is beyond them. Only a group whose minimum is within that reach is opened.
    """
    m = rough.shape[1]
    groups = rough.reshape(-1, size, m)
    minima = np.ascontiguousarray(groups.min(axis=1).T)  # (queries, groups)
    reach = np.partition(minima, k - 1)[:, k - 1]
    reach = reach + allowance(reach)
    query, group = np.divmod(np.flatnonzero(minima <= reach[:, None]), len(groups))
    pair, place = np.divmod(np.flatnonzero(groups[group, :, query] <= reach[query, None]), size)
    return query[pair], group[pair] * size + place


def _allowance(metric: Euclidean | None, queries: Array, k: int, reach: Array) -> Array:
    """For a chain of ties, and for the error in both the reach and a measure beside it."""
    error = 0 if metric is None else rough_error(metric, queries, reach)
    return k * SAME_DISTANCE * np.abs(reach) + 2 * error


def _measured(metric: Euclidean, queries: Array, query: Array, cases: Array, case: Array) -> Array:
    measure = np.empty(len(query))
    for pairs in blocks(len(query), cases.shape[1]):
        differences = cases.take(case[pairs], axis=0)
        differences -= queries.take(query[pairs], axis=0)
        measure[pairs] = metric.exact(differences)
    return measure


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
    near = (rank < k).nonzero()[0]
    return Neighbours(query[near], case[near], measure[near], rank[near])
