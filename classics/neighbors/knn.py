"""The k-nearest-neighbour rule: find the k learning cases nearest to x, and let them vote.

Three rules keep the answer free of row order and of chance. Every case as near as the k-th
votes too. A drawn vote is taken again with k − 1. A draw at k = 1 goes to the first class.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from classics.core.checks import as_vector, check_choice, check_count, encode
from classics.core.decision import Priors, class_priors, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.text import sections, text_table
from classics.neighbors.distances import DISTANCES
from classics.numerics.arrays import TIE, Array, Data
from classics.numerics.frozen import read_only
from classics.numerics.nearest import Neighbours, RowIndex


class KNN(ProbabilisticClassifier):
    """k nearest neighbours.

    `k` is a number, or a sequence to choose from by leave-one-out; the smallest wins a tie.
    `metric` is "euclidean", "manhattan", "correlation" (1 − r) or "precomputed", in which
    case X holds each case's distances to the learning cases. With `priors`, a case counts in
    proportion to its class's prior ÷ its class's size, both as a voter and as an error.

    After `fit`: `k_` and `priors_`; and if k was chosen, `candidates_` and their `loo_errors_`.

    Definition: tests/definitions/neighbours.py. Properties: tests/spec/test_neighbours.py.
    """

    def __init__(
        self, k: int | Sequence[int] = 5, metric: str = "euclidean", priors: Priors = None
    ) -> None:
        self.k = k
        self.metric = metric
        self.priors = priors

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Store the cases. When k is chosen, those with one value of `groups` leave together."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data = None) -> None:
        if self._is_pairwise and X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed distances must be square, not of shape {X.shape}.")
        metric = self._metric = DISTANCES[check_choice(self.metric, "metric", DISTANCES)]
        # The model is the learning cases and their classes, kept ready to be searched.
        self._cases = RowIndex(metric.prepare(X), y, metric.norm, metric.as_distance)
        self._class_shares = np.bincount(y) / len(y)
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))

        if np.ndim(self.k) == 0:
            self._candidates, self._loo_errors = _usable(self.k, len(y)), None
            self.k_ = int(self._candidates[0])
        else:
            self.k_ = self._choose_k(y, groups)

    def _probabilities(self, X: Array) -> Array:
        votes = np.empty((len(X), len(self.classes_)), order="F")
        for block, neighbours in self._cases.nearest(self._metric.prepare(X), self.k_):
            votes_for_each_k = self._vote(neighbours, self.k_)  # (block, k_, K)
            votes[block] = votes_for_each_k[:, -1]
        return normalised(votes)

    def _vote(self, neighbours: Neighbours, k: int) -> Array:
        """(queries, k, K): each class's votes among the nearest 1, 2, …, k.

        `neighbours` has an entry for each voter: the `query` that it is near to, its `distance`
        from it, its `rank` (0 for the nearest; tied voters share one), its class `label`, and
        the number of equal `copies` that it stands for.
        """
        weights = self._class_weights[neighbours.label] * neighbours.copies  # each voter's say

        # ballots[query, rank, class] is the total weight of such voters.
        ballots = np.zeros((neighbours.query[-1] + 1, k, len(self.classes_)), order="F")
        np.add.at(ballots, (neighbours.query, neighbours.rank, neighbours.label), weights)
        votes = ballots.cumsum(axis=1)  # the nearest j are the nearest j − 1, and one rank more
        return _settle_draws(votes, self.priors_)

    @property
    def _class_weights(self) -> Array:
        """(K,): how much one case of each class counts. Without `priors` it is 1."""
        return self.priors_ / self._class_shares

    # The choice of k

    def _choose_k(self, y: Array, groups: Data) -> int:
        """The k that errs least when each case is classified by the cases outside its group."""
        n = len(y)
        groups = np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]
        candidates = _usable(self.k, n - int(np.bincount(groups).max()))

        is_wrong = np.empty((n, len(candidates)), dtype=bool)
        largest = candidates[-1]  # its neighbours include those of every smaller k
        for block, neighbours in self._cases.nearest_outside(groups, largest):
            votes = self._vote(neighbours, largest)[:, candidates - 1]  # (block, candidates, K)
            is_wrong[block] = _is_leading(votes).argmax(axis=2) != y[block, None]
        errors = self._class_weights[y] @ is_wrong / n

        self._candidates, self._loo_errors = candidates, errors
        return int(candidates[np.argmax(errors <= errors.min() * (1 + TIE))])

    # What a fitted model shows

    @property
    def candidates_(self) -> Array:
        """The values of k that there were enough cases for, in ascending order."""
        return read_only(self._candidates)

    @property
    def loo_errors_(self) -> Array | None:
        """The leave-one-out error of each candidate; None if k was given."""
        return None if self._loo_errors is None else read_only(self._loo_errors)

    def neighbours(self, X: Data) -> tuple[Array, Array]:
        """(distances, rows), both n × k_: each case's nearest learning cases, nearest first."""
        queries = self._new_cases(X)
        distances, rows = np.empty((len(queries), self.k_)), np.empty((len(queries), self.k_), int)
        for block, found in self._cases.nearest(self._metric.prepare(queries), self.k_):
            first_k = found.query.searchsorted(np.arange(len(block)))[:, None] + np.arange(self.k_)
            distances[block], rows[block] = found.distance[first_k], found.row[first_k]
        return distances, rows

    @property
    def _is_pairwise(self) -> bool:
        return self.metric == "precomputed"

    def _describe(self) -> str:
        n = len(self._cases.labels)
        head = f"{self.k_}-nearest-neighbour rule on {n} cases, {self.metric} distance"
        if self.loo_errors_ is None:
            return head
        rows = zip(self.candidates_, (f"{error:.4f}" for error in self.loo_errors_), strict=True)
        return sections(
            head,
            text_table(["k", "leave-one-out error"], rows),
            "The least of these errors is optimistic: cross-validate the whole model instead.",
        )


def _settle_draws(votes: Array, priors: Array) -> Array:
    """(queries, k, K) votes, in which a drawn vote is replaced by that of the next smaller k."""
    if not priors.all():  # where no voter has a say, the priors decide
        votes[~votes.any(axis=2)] = priors
    is_drawn = _is_leading(votes).sum(axis=2, keepdims=True) > 1  # (queries, k, 1)
    for j in range(1, votes.shape[1]):
        np.copyto(votes[:, j], votes[:, j - 1], where=is_drawn[:, j])
    return votes


def _is_leading(votes: Array) -> Array:
    """Which classes have the most votes, but for rounding."""
    return votes >= votes.max(axis=-1, keepdims=True) * (1 - TIE)


def _usable(k: int | Sequence[int], n: int) -> Array:
    """The values of k that n voters are enough for, in ascending order."""
    given = sorted({check_count(value, "k") for value in np.ravel(k).tolist()})
    if not given or given[0] > n:
        raise ValueError(f"k={k!r} needs more cases than the {n} that can vote.")
    return np.array([value for value in given if value <= n])
