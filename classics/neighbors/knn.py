"""The k-nearest-neighbour rule: a case gets the commonest class among its k neighbours.

Two rules keep the answer free of row order and of chance. Every case that is as near as
the k-th votes too. If the vote is tied, the farthest neighbours are dropped until it is
not; a tie among the very nearest goes to the first class.

The neighbours for the largest k include those for every smaller one, so one search gives
the leave-one-out error of all the candidates for k.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from classics.core.checks import check_choice, check_count
from classics.core.models import ProbabilisticClassifier
from classics.core.text import sections, text_table
from classics.neighbors.distances import METRICS
from classics.neighbors.search import Index, Neighbours
from classics.numerics.arrays import Array, Data


def votes_for_every_k(neighbours: Neighbours, y: Array, K: int, largest_k: int) -> Array:
    """(K, largest_k, queries): the votes for each class when k is 1, 2, …, with ties broken."""
    queries = neighbours.query[-1] + 1
    cell = (y[neighbours.case] * largest_k + neighbours.rank) * queries + neighbours.query
    arrivals = np.bincount(cell, minlength=K * largest_k * queries).reshape(K, largest_k, queries)
    votes = arrivals.cumsum(axis=1)

    # Dropping the farthest neighbours is going back to the last k that had a clear winner.
    is_clear = (votes == votes.max(axis=0)).sum(axis=0) == 1  # (largest_k, queries)
    last_clear = np.maximum.accumulate(np.arange(largest_k)[:, None] * is_clear)
    return votes[:, last_clear, np.arange(queries)]


class KNN(ProbabilisticClassifier):
    """k nearest neighbours.

    `k` is a number, or a sequence to choose from by leave-one-out; the smallest wins a tie.
    `metric` is "euclidean", "manhattan", "correlation" (1 − r) or "precomputed", in which
    case X holds each case's distances to the learning cases.

    After `fit`: `k_`; and if k was chosen, `candidates_` and their `loo_errors_`.

    Definition: tests/definitions/neighbours.py. Properties: tests/spec/test_neighbours.py.
    """

    def __init__(self, k: int | Sequence[int] = 5, metric: str = "euclidean") -> None:
        self.k = k
        self.metric = metric

    def _learn(self, X: Array, y: Array) -> None:
        self._metric = METRICS.get(check_choice(self.metric, "metric", [*METRICS, "precomputed"]))
        self._index, self._y = Index(self._metric, self._prepared(X).copy()), y
        if self._is_pairwise and X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed distances must be square, not of shape {X.shape}.")

        self.candidates_ = self._feasible(len(X))
        self.loo_errors_ = None
        if np.ndim(self.k) > 0:
            errors = np.zeros(len(self.candidates_))
            for rows, votes in self._votes(self._index.cases, self.candidates_[-1], skip_self=True):
                errors += (votes[:, self.candidates_ - 1].argmax(axis=0) != y[rows]).sum(axis=1)
            self.loo_errors_ = errors / len(y)
        self.k_ = int(self.candidates_[0 if self.loo_errors_ is None else errors.argmin()])

    def _probabilities(self, X: Array) -> Array:
        return self._shares(self._prepared(X))

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        if np.ndim(self.k) > 0 or self.k_ == len(y):  # a k must be chosen without the case
            return np.zeros((len(y), len(self.classes_))), np.zeros(len(y), dtype=bool)
        return self._shares(self._index.cases, skip_self=True), np.ones(len(y), dtype=bool)

    def _shares(self, queries: Array, skip_self: bool = False) -> Array:
        shares = np.empty((len(self.classes_), len(queries)))
        for rows, votes in self._votes(queries, self.k_, skip_self):
            shares[:, rows] = votes[:, -1] / votes[:, -1].sum(axis=0)
        return shares.T

    def _votes(self, queries: Array, k: int, skip_self: bool) -> Iterator[tuple[Array, Array]]:
        for rows, neighbours in self._index.search(queries, k, skip_self):
            yield rows, votes_for_every_k(neighbours, self._y, len(self.classes_), k)

    def neighbours(self, X: Data) -> tuple[Array, Array]:
        """(distances, rows), both n × k_: each case's nearest learning cases, nearest first."""
        queries = self._prepared(self._new_cases(X))
        measure = np.empty((len(queries), self.k_))
        cases = np.empty(measure.shape, dtype=int)
        for rows, found in self._index.search(queries, self.k_):
            first = np.flatnonzero(np.diff(found.query, prepend=-1))
            kept = first[:, None] + np.arange(self.k_)
            measure[rows], cases[rows] = found.measure[kept], found.case[kept]
        return measure if self._metric is None else self._metric.reported(measure), cases

    @property
    def _is_pairwise(self) -> bool:
        return self.metric == "precomputed"

    def _prepared(self, X: Array) -> Array:
        if self._metric is not None:
            return self._metric.prepare(X)
        if X.min() < 0:
            raise ValueError("Negative values in data: distances cannot be below 0.")
        return X

    def _feasible(self, n: int) -> Array:
        """The values of k that there are enough cases for, in ascending order."""
        given = sorted({check_count(k, "k") for k in np.ravel(self.k).tolist()})
        feasible = [k for k in given if k <= n - (np.ndim(self.k) > 0)]
        if not feasible:
            raise ValueError(f"k={self.k!r} needs more cases than the {n} that there are.")
        return np.array(feasible)

    def _describe(self) -> str:
        head = f"{self.k_}-nearest-neighbour rule on {len(self._y)} cases, {self.metric} distance"
        if self.loo_errors_ is None:
            return head
        rows = zip(self.candidates_, (f"{error:.4f}" for error in self.loo_errors_), strict=True)
        return sections(
            head,
            text_table(["k", "leave-one-out error"], rows),
            "The least of these errors is optimistic: cross-validate the whole model instead.",
        )
