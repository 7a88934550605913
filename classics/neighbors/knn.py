"""The k-nearest-neighbour rule: find the k learning cases nearest to x, and let them vote."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from classics.core.checks import as_vector, check_choice, check_count, encode
from classics.core.decision import Priors, class_priors, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.text import sections, text_table
from classics.neighbors.distances import DISTANCES, prepared
from classics.numerics.arrays import TIE, Array, Data
from classics.numerics.frozen import read_only
from classics.numerics.shortlists import SAME_DISTANCE, shortlists


class KNN(ProbabilisticClassifier):
    """k nearest neighbours: P(class c | x) = the share of c among the k cases nearest to x.

    Every case as near as the k-th votes too. A drawn vote is taken again with k − 1, and the
    probabilities are the shares of the vote that decided: [1, 0], not [½, ½], for a draw at
    k = 2. A draw at k = 1 stands, and `predict` takes the first of the drawn classes.

    k: a number, or a sequence to choose from by leave-one-out; the smallest wins a tie.
    metric: "euclidean", "manhattan", "correlation" (1 − r) or "precomputed", for which X holds
        distances to the learning cases. Features are not rescaled, so standardise them first.
    priors: if given, a case of class c counts as π_c / (n_c / n) cases, as voter and as error.

    `fit` checks the data, numbers the classes from 0 and calls `_learn`, which sets `k_` and
    `priors_`. `predict_proba` is `_probabilities`, and `predict` takes the argmax of each row.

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
        for rows, _, distances, ballots in self._nearest(prepared(X, self._metric), self.k_):
            votes[rows] = self._vote(distances, ballots, self.k_)
        return normalised(votes)  # each row ÷ its sum

    def _nearest(self, X: Array, k: int, groups: Array | None = None) -> Iterator[Sequence[Array]]:
        """For m `rows` of X at a time, s learning `cases`, nearest first: every voter is there.

        `cases` and `distances` are (m, s). `ballots` is (m, s, classes): each case's weight,
        in the column of its class.
        """
        distance = DISTANCES[self._metric]
        ballot_of_class = np.diag(self._class_weights)
        # Shortlist the cases. Their `copies` are 1, except for an entry that stands for several
        # identical cases, and 0 for one that is in the row's own group or only pads the table.
        for rows, cases, copies in shortlists(X, self._X, self._y, k, distance, groups):
            # Measure.
            if distance is None:  # precomputed
                distances = X[rows[:, None], cases]
            else:
                distances = distance(X[rows, None], self._X[cases])
            distances[copies == 0] = distances.max()  # so that they take no neighbour's place

            # Sort.
            order = np.argsort(distances, axis=1, kind="stable")
            cases = np.take_along_axis(cases, order, axis=1)
            copies = np.take_along_axis(copies, order, axis=1)
            ballots = ballot_of_class.take(self._y[cases], axis=0) * copies[:, :, None]
            yield rows, cases, np.take_along_axis(distances, order, axis=1), ballots

    def _count(self, distances: Array, ballots: Array, k: int) -> Array:
        """(m, classes): the sum of the ballots of each row's k nearest cases."""
        radius = distances[:, k - 1, None]  # the k-th smallest distance
        is_neighbour = distances <= radius * (1 + SAME_DISTANCE)  # (m, s)
        return np.vecmat(is_neighbour, ballots)  # is_neighbour[i] @ ballots[i] for each row i

    def _vote(self, distances: Array, ballots: Array, k: int) -> Array:
        """Count the votes, and where they are drawn count again with k − 1, k − 2, …, 1."""
        votes = self._count(distances, ballots, k)
        while k > 1 and (drawn := _is_leading(votes).sum(axis=1) > 1).any():
            k -= 1
            votes[drawn] = self._count(distances[drawn], ballots[drawn], k)
        if not self.priors_.all():  # if all the neighbours have prior 0, the priors decide
            votes[~votes.any(axis=1)] = self.priors_
        return votes

    @property
    def _class_weights(self) -> Array:
        """How much one case of each class counts. Without `priors` it is 1."""
        return self.priors_ / self._class_shares

    def _leave_one_out_errors(self, ks: Array, groups: Array) -> Array:
        """For each k, the error when each case is classified by the cases outside its group."""
        y = self._y
        is_wrong = np.empty((len(y), len(ks)), dtype=bool)
        for rows, _, distances, ballots in self._nearest(self._X, int(ks.max()), groups):
            for column, k in enumerate(ks):
                votes = self._vote(distances, ballots, k)
                is_wrong[rows, column] = _is_leading(votes).argmax(axis=1) != y[rows]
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

        Equally near cases come in row order. Any beyond the k_-th are not listed, but they vote.
        """
        X = prepared(self._new_cases(X), self._metric)
        how_far, which = np.empty((len(X), self.k_)), np.empty((len(X), self.k_), dtype=int)
        for rows, cases, distances, _ in self._nearest(X, self.k_):
            how_far[rows], which[rows] = distances[:, : self.k_], cases[:, : self.k_]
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
