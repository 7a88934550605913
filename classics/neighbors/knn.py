"""The k-nearest-neighbour rule: find the k learning cases nearest to x, and let them vote.

    P(class c | x) = the share of the votes that go to class c

Two rules keep the answer free of row order and of chance. Every case as near as the k-th votes
too. And a drawn vote is taken again with k − 1, so where the two nearest disagree, the nearer
takes all. Only a draw at k = 1 stands, and `predict` gives it to the first of the drawn classes.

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
from classics.numerics.shortlists import shortlists, sums_by_label, with_ties


def nearest(distances: Array, k: int) -> Array:
    """For each row of distances, the columns of the k least, and of any tied, nearest first.

    All rows get as many columns as the row with the most ties needs.
    """
    order = np.argsort(distances, axis=1, kind="stable")
    kth_distance = np.take_along_axis(distances, order[:, [k - 1]], axis=1)
    is_neighbour = distances <= with_ties(kth_distance)
    return order[:, : is_neighbour.sum(axis=1).max()]


def count_votes(distances: Array, labels: Array, weights: Array, k: int, K: int) -> Array:
    """(m, K): for each of m new cases, the votes that its k nearest give to each class.

    The three arrays have a row for each new case, and a column for each learning case near it,
    nearest first. Each case's weight is 1, unless there are priors or merged copies.
    """
    is_neighbour = distances <= with_ties(distances[:, [k - 1]])
    return sums_by_label(weights * is_neighbour, labels, K)


def decisive_votes(distances: Array, labels: Array, weights: Array, k: int, K: int) -> Array:
    """Count the votes, and where they are drawn count again with k − 1, k − 2, …, 1."""
    votes = count_votes(distances, labels, weights, k, K)
    while k > 1 and (drawn := _is_leading(votes).sum(axis=1) > 1).any():
        k -= 1
        votes[drawn] = count_votes(distances[drawn], labels[drawn], weights[drawn], k, K)
    return votes


class KNN(ProbabilisticClassifier):
    """k nearest neighbours.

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
        self._metric = check_choice(self.metric, "metric", DISTANCES)
        if self._is_pairwise and X.shape != (n, n):
            raise ValueError(f"Precomputed distances must be square, not of shape {X.shape}.")
        self._X, self._y = prepared(X, self._metric).copy(), y.copy()  # the model is its cases
        self._class_shares = np.bincount(y) / n
        self.priors_ = class_priors(self.priors, self.classes_, np.bincount(y))
        self.k_ = self._choose_k(groups)

    def _probabilities(self, X: Array) -> Array:
        votes = np.empty((len(X), len(self.classes_)))
        for near in self._search(prepared(X, self._metric), self.k_):
            votes[near.rows] = self._votes(near, self.k_)
        return normalised(votes)  # each row ÷ its sum, with near ties made exact

    def _search(self, X: Array, k: int, groups: Array | None = None) -> Iterator[Neighbours]:
        """Measure the distances from a block of X to the learning cases, and keep the nearest."""
        for block in shortlists(X, self._X, self._y, k, DISTANCES[self._metric], groups):
            # As far as the answer goes, `rows` is all of X and `cases` is every learning case.
            rows, cases, copies = block  # (m,), (m, s) and (m, s)
            distances = self._distances(X, rows, cases)
            distances[copies == 0] = np.inf  # these may not vote, as a case may not for itself
            kept = np.arange(len(rows))[:, None], nearest(distances, k)
            yield Neighbours(rows, cases[kept], distances[kept], copies[kept])

    def _distances(self, X: Array, rows: Array, cases: Array) -> Array:
        """From each of these rows of X to each of its learning cases."""
        distance = DISTANCES[self._metric]
        if distance is None:  # X holds the distances already
            return X[rows[:, None], cases]
        return distance(X[rows, None], self._X[cases])

    def _votes(self, near: Neighbours, k: int) -> Array:
        labels = self._y[near.cases]
        weights = self._class_weights[labels] * near.copies
        votes = decisive_votes(near.distances, labels, weights, k, len(self.classes_))
        if not self.priors_.all():  # if all the neighbours have prior 0, the priors decide
            votes[~votes.any(axis=1)] = self.priors_
        return votes

    @property
    def _class_weights(self) -> Array:
        """How much one case of each class counts. Without `priors` it is 1."""
        return self.priors_ / self._class_shares

    # The choice of k

    def _choose_k(self, groups: Data) -> int:
        """The k that was given; or of several, the smallest of least leave-one-out error."""
        n = len(self._y)
        groups = np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]
        if np.ndim(self.k) == 0:
            self._ks, self._errors = _usable(self.k, n), None
            return int(self._ks[0])
        self._ks = _usable(self.k, n - int(np.bincount(groups).max()))
        self._errors = errors = self._leave_one_out_errors(self._ks, groups)
        return int(self._ks[errors <= errors.min() * (1 + TIE)].min())

    def _leave_one_out_errors(self, ks: Array, groups: Array) -> Array:
        """For each k, the error when each case is classified by the cases outside its group.

        The class weights stay those of all the cases, since they are what the model will use.
        """
        y = self._y
        is_wrong = np.empty((len(y), len(ks)), dtype=bool)
        for near in self._search(self._X, int(ks.max()), groups):
            for column, k in enumerate(ks):
                winners = _is_leading(self._votes(near, k)).argmax(axis=1)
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
        for near in self._search(X, self.k_):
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


class Neighbours(NamedTuple):
    """A row for each of some new cases: k learning cases in order, and perhaps farther ones."""

    rows: Array  # which new cases
    cases: Array
    distances: Array
    copies: Array  # 1; more where identical cases are merged, and 0 for one that may not vote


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
