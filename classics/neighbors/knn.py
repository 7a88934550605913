"""The k-nearest-neighbour rule: find the k learning cases nearest to x, and let them vote.

    P(class c | x) = the share of class c among the k cases nearest to x

`count_votes` is the whole rule. The class feeds it distances, and can choose k.

Definition: tests/definitions/neighbours.py. Properties: tests/spec/test_neighbours.py.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from classics.core.checks import as_vector, check_choice, check_count, encode
from classics.core.decision import Priors, class_priors, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.text import sections, text_table
from classics.neighbors.distances import DISTANCES, prepared
from classics.numerics.arrays import TIE, Array, Data
from classics.numerics.frozen import read_only
from classics.numerics.shortlists import shortlists, with_ties


def count_votes(distances: Array, in_class: Array, weights: Array, k: int) -> Array:
    """(m, K): for each of m new cases, the votes of its k nearest among s learning cases.

    distances: (m, s), ascending in each row. in_class: (m, s, K), whether that learning case is
    of each class. weights: (m, s), how much its vote counts, which is usually 1.
    """
    kth_distance = distances[:, k - 1, None]
    is_neighbour = distances <= with_ties(kth_distance)  # all that are tied with the k-th vote too
    return np.vecmat(is_neighbour * weights, in_class)  # the neighbours' weights, summed by class


def vote(distances: Array, in_class: Array, weights: Array, k: int) -> Array:
    """Count the votes, and where they are drawn count again with k − 1, k − 2, …, 1."""
    votes = count_votes(distances, in_class, weights, k)
    while k > 1 and (drawn := _is_leading(votes).sum(axis=1) > 1).any():
        k -= 1
        votes[drawn] = count_votes(distances[drawn], in_class[drawn], weights[drawn], k)
    return votes


class Nearby(NamedTuple):
    """For m rows of X, the s learning cases nearest to each: k of them, or more if some tie."""

    rows: Array  # (m,)
    cases: Array  # (m, s), nearest first. The rest are as in `count_votes`.
    distances: Array
    in_class: Array
    weights: Array


class KNN(ProbabilisticClassifier):
    """k nearest neighbours.

    No coin is tossed. A drawn vote is taken again without the farthest neighbours, and the
    probabilities are the shares of the vote that decided: [1, 0], not [½, ½], for a draw at
    k = 2. A draw at k = 1 stands, and `predict` takes the first of the drawn classes.

    k: a number, or a sequence to choose from by leave-one-out; the smallest wins a tie.
    metric: "euclidean", "manhattan", "correlation" (1 − r) or "precomputed", for which X holds
        distances to the learning cases. Features are not rescaled, so standardise them first.
    priors: if given, a case of class c counts as π_c / (n_c / n) cases, as voter and as error.

    `fit` checks the data, numbers the classes from 0 and calls `_learn`, which sets `k_` and
    `priors_`. `predict_proba` is `_probabilities`, and `predict` takes the argmax of each row.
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
        n = len(y)
        if self._is_pairwise and X.shape != (n, n):
            raise ValueError(f"Precomputed distances must be square, not of shape {X.shape}.")
        groups = np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]
        self._metric = check_choice(self.metric, "metric", DISTANCES)

        self._X, self._y = prepared(X, self._metric).copy(), y.copy()  # the model is its cases
        self._class_shares = np.bincount(y) / n
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))

        if np.ndim(self.k) == 0:
            self._ks, self._errors = _usable(self.k, n), None
            self.k_ = int(self._ks[0])
        else:
            self._ks = _usable(self.k, n - int(np.bincount(groups).max()))
            self._errors = errors = self._leave_one_out_errors(self._ks, groups)
            self.k_ = int(self._ks[errors <= errors.min() * (1 + TIE)].min())

    def _probabilities(self, X: Array) -> Array:
        votes = np.empty((len(X), len(self.classes_)))
        for near in self._nearest_first(prepared(X, self._metric), self.k_):
            votes[near.rows] = self._vote(near, self.k_)
        return normalised(votes)  # each row ÷ its sum

    def _nearest_first(self, X: Array, k: int, groups: Array | None = None) -> Iterator[Nearby]:
        """Measure the distances from the rows of X to the learning cases, and sort them.

        On small data `shortlists` gives every row and every case at once, each with 1 copy. On
        large data it gives a block of rows at a time, drops cases too far away to vote, and
        merges identical ones. A case that must not vote, as in leave-one-out, has 0 copies.
        """
        distance = DISTANCES[self._metric]
        for rows, cases, copies in shortlists(X, self._X, self._y, k, distance, groups):
            if distance is None:  # X holds the distances already
                distances = X[rows[:, None], cases]
            else:
                distances = distance(X[rows, None], self._X[cases])  # (m, s)
            distances[copies == 0] = np.inf

            order = np.argsort(distances, axis=1, kind="stable")
            distances = np.take_along_axis(distances, order, axis=1)
            s = np.count_nonzero(distances <= with_ties(distances[:, [k - 1]]), axis=1).max()
            cases = np.take_along_axis(cases, order[:, :s], axis=1)  # no more can have a vote
            copies = np.take_along_axis(copies, order[:, :s], axis=1)

            labels = self._y[cases]
            in_class = np.eye(len(self.classes_)).take(labels, axis=0)
            weights = copies * self._class_weights[labels]
            yield Nearby(rows, cases, distances[:, :s], in_class, weights)

    def _vote(self, near: Nearby, k: int) -> Array:
        votes = vote(near.distances, near.in_class, near.weights, k)
        if not self.priors_.all():  # if all the neighbours have prior 0, the priors decide
            votes[~votes.any(axis=1)] = self.priors_
        return votes

    @property
    def _class_weights(self) -> Array:
        """How much one case of each class counts. Without `priors` it is 1."""
        return self.priors_ / self._class_shares

    def _leave_one_out_errors(self, ks: Array, groups: Array) -> Array:
        """For each k, the error when each case is classified by the cases outside its group.

        The class weights stay those of all the cases, since they are what the model will use.
        """
        y = self._y
        is_wrong = np.empty((len(y), len(ks)), dtype=bool)
        for near in self._nearest_first(self._X, int(ks.max()), groups):
            for column, k in enumerate(ks):
                winners = _is_leading(self._vote(near, k)).argmax(axis=1)
                is_wrong[near.rows, column] = winners != y[near.rows]
        return self._class_weights[y] @ is_wrong / len(y)

    # What a fitted model shows

    @property
    def candidates_(self) -> Array:
        """The values of k that there were enough cases for, in ascending order."""
        return read_only(self._ks)

    @property
    def loo_errors_(self) -> Array | None:
        """The leave-one-out error of each of `candidates_`; None if k was a single number."""
        return None if self._errors is None else read_only(self._errors)

    def neighbours(self, X: Data) -> tuple[Array, Array]:
        """The distances to each case's k_ nearest learning cases, and their rows, nearest first.

        Cases that are tied with the k_-th vote too, but are not listed.
        """
        X = prepared(self._new_cases(X), self._metric)
        how_far, which = np.empty((len(X), self.k_)), np.empty((len(X), self.k_), dtype=int)
        for near in self._nearest_first(X, self.k_):
            how_far[near.rows] = near.distances[:, : self.k_]
            which[near.rows] = near.cases[:, : self.k_]
        return how_far, which

    @property
    def _is_pairwise(self) -> bool:
        return self.metric == "precomputed"

    def _describe(self) -> str:
        head = f"{self.k_}-nearest-neighbour rule on {len(self._y)} cases, {self._metric} distance"
        if self._errors is None:
            return head
        rows = zip(self._ks, (f"{error:.4f}" for error in self._errors), strict=True)
        warning = "The least of these errors is optimistic: cross-validate the whole model instead."
        return sections(head, text_table(["k", "leave-one-out error"], rows), warning)


def _is_leading(votes: Array) -> Array:
    """Which classes have the most votes, but for rounding."""
    votes = np.asfortranarray(votes)  # only for speed
    return votes >= votes.max(axis=1, keepdims=True) * (1 - TIE)


def _usable(k: int | Sequence[int], n: int) -> Array:
    """The values of k that n voters are enough for, in ascending order."""
    given = sorted({check_count(value, "k") for value in np.array(k, dtype=object).flat})
    if not given:
        raise ValueError("k is empty: give at least one number of neighbours.")
    if given[0] > n:
        raise ValueError(f"k={k!r} needs more cases than the {n} that can vote.")
    return np.array([value for value in given if value <= n])
