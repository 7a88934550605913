"""Find the k nearest rows, and all that tie with the k-th, without a matrix of all distances."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.boxes import boxes, boxes_pay
from classics.numerics.norms import Norm
from classics.numerics.shortlists import SAME_DISTANCE, Shortlists, Teams


class Neighbours(NamedTuple):
    """One entry for each pair of a query and a neighbour, sorted by query and then by distance."""

    query: Array  # 0, 1, … within the block
    row: Array  # where the neighbour is in the index
    label: Array
    distance: Array
    rank: Array  # how many rows are strictly nearer: 0 to k − 1, and tied rows share it
    copies: Array  # 1, but for an entry that stands for many equal rows


class RowIndex:
    """Rows X (n, p) with labels from 0, ready to be searched for those nearest to other rows.

    The distance from a to b is as_distance(norm(a − b)), and as_distance must not decrease.
    With no norm, a query is its distances to the n rows.

    >>> from classics.numerics.norms import euclidean
    >>> index = RowIndex(np.array([[0.0], [1.0], [3.0], [5.0], [9.0]]), np.arange(5), euclidean)
    >>> ((_, found),) = index.nearest(np.array([[4.0]]), k=3)
    >>> found.row, found.distance, found.rank
    (array([2, 3, 1]), array([1., 1., 3.]), array([0, 0, 2]))
    """

    def __init__(
        self,
        X: Array,
        labels: Array,
        norm: Norm | None,
        as_distance: Callable[[Array], Array] = np.asarray,
    ) -> None:
        self.X, self.labels = X.copy(), labels.copy()
        self._norm, self._as_distance = norm, as_distance
        self._shortlists, self._width = Shortlists(X, norm), int(labels.max()) + 1
        self._runs = None if norm is None else _runs_of_equal_rows(self.X, labels)

    def nearest(self, queries: Array, k: int) -> Iterator[tuple[Array, Neighbours]]:
        """Blocks of queries, as their positions, each with its neighbours."""
        return self._search(queries, k, None)

    def nearest_outside(self, groups: Array, k: int) -> Iterator[tuple[Array, Neighbours]]:
        """As `nearest`, for the index's own rows: each searches only outside its group (from 0)."""
        return self._search(self.X, k, groups)

    def _search(self, A: Array, k: int, groups: Array | None) -> Iterator[tuple[Array, Neighbours]]:
        # Only k + 1 of any equal rows are searched. The last of those stands in for the rest.
        n = len(self.X)
        stand_in = np.arange(n)
        if self._runs is not None:
            order, start = self._runs
            stand_in[order] = order[np.minimum(np.arange(n), start + k)]
        copies = np.bincount(stand_in, minlength=n)
        searched, teams = copies.nonzero()[0], None
        if groups is not None:
            owners = groups.copy()
            owners[stand_in[groups != groups[stand_in]]] = -1  # it stands for several groups
            teams, memberships = (groups, owners), np.sort(groups * n + stand_in)

        for rows, i, j in self._candidates(A, searched, k, teams):
            counts = copies[j]
            if groups is not None and len(searched) < n:  # a query's own group does not count
                own = groups[rows[i]] * n + j
                counts -= memberships.searchsorted(own, "right") - memberships.searchsorted(own)
            distances = self._distances(A, rows[i], j)
            kept, rank = _nearest_first(i, distances, counts, k)
            j = j[kept]
            yield rows, Neighbours(i[kept], j, self.labels[j], distances[kept], rank, counts[kept])

    def _candidates(
        self, A: Array, searched: Array, k: int, teams: Teams
    ) -> Iterator[tuple[Array, Array, Array]]:
        """As `Shortlists.pairs`, among the searched rows, and box by box where that pays."""

        def teams_of(rows: Array, near: Array) -> Teams:
            return None if teams is None else (teams[0][rows], teams[1][near])

        B = self.X if len(searched) == len(self.X) else self.X[searched]
        every = np.arange(len(A))
        if self._norm is not None and boxes_pay(A, B):
            for rows, inside in boxes(A, B, k, self._norm, teams_of(every, searched)):
                shortlists, near = Shortlists(B[inside], self._norm), searched[inside]
                for some, i, j in shortlists.pairs(
                    A[rows], k, teams_of(rows, near), k * self._width
                ):
                    yield rows[some], i, near[j]
        else:
            shortlists = self._shortlists if B is self.X else Shortlists(B, self._norm)
            for some, i, j in shortlists.pairs(A, k, teams_of(every, searched), k * self._width):
                yield some, i, searched[j]

    def _distances(self, A: Array, i: Array, j: Array) -> Array:
        if self._norm is None:
            return A[i, j]
        lengths = np.empty(len(i))
        for pairs in blocks(len(i), A.shape[1]):
            differences = self.X.take(j[pairs], axis=0)
            differences -= A.take(i[pairs], axis=0)
            lengths[pairs] = self._norm(differences)
        return self._as_distance(lengths)


def _runs_of_equal_rows(X: Array, labels: Array) -> tuple[Array, Array] | None:
    """An order that brings equal rows of one label together, and where each one's run starts."""
    keys = np.einsum("ij,j->i", X, np.sin(np.arange(1, X.shape[1] + 1)))  # alike for equal rows
    ordered = np.sort(keys)
    if (ordered[1:] != ordered[:-1]).all():
        return None
    order = np.lexsort((keys, labels))
    X, labels = X[order], labels[order]
    opens_run = np.append(True, (X[1:] != X[:-1]).any(axis=1) | (labels[1:] != labels[:-1]))
    return order, np.maximum.accumulate(np.arange(len(X)) * opens_run)


def _nearest_first(query: Array, distances: Array, copies: Array, k: int) -> tuple[Array, Array]:
    """Which pairs are as near as their query's k-th, in order of distance, and their ranks."""
    starts = query.searchsorted(np.arange(query[-1] + 1))
    place = np.arange(len(query)) - starts[query]
    table = np.full((len(starts), place.max() + 1), np.inf)  # a row for each query
    table[query, place] = distances
    order = starts[query] + table.argsort(kind="stable")[query, place]
    distances, copies = distances[order], copies[order]

    before = copies.cumsum() - copies
    opens_tie = place == 0
    opens_tie[1:] |= distances[1:] > distances[:-1] * (1 + SAME_DISTANCE)
    rank = np.maximum.accumulate(before * opens_tie) - before[starts][query]
    kth = distances[before.searchsorted(before[starts] + k) - 1]
    is_near = distances <= kth[query] * (1 + SAME_DISTANCE)
    return order[is_near], rank[is_near]
