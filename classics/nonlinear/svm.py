"""The support vector machine. Its dual problem is derived and solved in smo.py."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.decision import Priors, class_priors
from classics.core.features import LARGEST
from classics.core.models import ScoringClassifier
from classics.core.text import named_numbers
from classics.nonlinear.finishing import rounding_in_f, solve
from classics.nonlinear.kernels import KERNELS, Kernel
from classics.nonlinear.smo import Dual
from classics.numerics.arrays import Array, Data, blocks, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.frozen import read_only


class Machine(NamedTuple):
    """The solution for two classes: f(x) = Σ a_i K(x_i, x) + b."""

    support: Array  # which cases are the x_i
    a: Array  # α_i y_i
    b: float
    objective: float
    rounding: float  # a smaller |f| cannot be told from 0


class SVM(ScoringClassifier):
    """The widest margin between two classes, y = ±1, at a `cost` for each intrusion on it.

        minimise   |w|² / 2 + cost Σ max(0, 1 − y_i f(x_i))
        f(x) = w·h(x) + b = Σ α_i y_i K(x_i, x) + b,     where K(x, z) = h(x)·h(z)

    Only the support vectors, on or inside the margin, have α > 0. With more classes each pair has
    a machine, and they vote. `fit` checks the data and calls `_learn`; `predict` takes the class
    with the highest of `_scores`, the first in a tie; `decision_function` is f, or the votes.

    kernel: "linear", x·z; "polynomial", (gamma x·z + coef0)^degree, so the textbook's has
        gamma = coef0 = 1; "rbf", exp(−gamma |x − z|²); or "precomputed", when X holds each case's
        kernel values with the learning cases. `gamma` defaults to 1/p.
    standardize: whether to scale each feature to sd 1. Either way the kernel sees, and
        `support_vectors_` holds, (x − `centre_`) × `scale_`.
    priors: a case's cost is multiplied by its class's prior ÷ its class's share of the cases.

    After `fit`: `support_` (rows of X), and one of `machines_` for each of `pairs_` of classes.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        cost: float = 1.0,
        gamma: float | None = None,
        standardize: bool = True,
        degree: int = 3,
        coef0: float = 0.0,
        priors: Priors = None,
    ) -> None:
        self.kernel = kernel
        self.cost = cost
        self.gamma = gamma
        self.standardize = standardize
        self.degree = degree
        self.coef0 = coef0
        self.priors = priors

    def _learn(self, X: Array, y: Array) -> None:
        self._read_arguments(X)
        counts = np.bincount(y)
        priors = class_priors(self.priors, self.classes_, counts)
        if not priors.all():
            raise ValueError("An SVM's priors must be above 0. Leave such a class's cases out.")
        C = self.cost_ * (priors / (counts / len(y)))[y]  # each case's cost
        X = self._standardised(X)
        self.pairs_ = np.array(list(combinations(range(len(self.classes_)), 2)))
        self.machines_ = [self._machine(X, y, C, *pair) for pair in self.pairs_.tolist()]
        self.objective_ = np.array([m.objective for m in self.machines_])
        self.support_ = np.unique(np.concatenate([m.support for m in self.machines_], dtype=int))
        self.support_vectors_ = X[:0].copy() if self._is_pairwise else X[self.support_]
        self.n_support_ = np.bincount(y[self.support_])

    def _standardised(self, X: Array) -> Array:
        """Learn `centre_` and `scale_`. Centring alone changes no linear or rbf fit."""
        p = X.shape[1]
        means, sds = (np.zeros(p), np.ones(p)) if self._is_pairwise else means_and_sds(X)
        is_centred = self.standardize or self.kernel_.name in ("linear", "rbf")  # less rounding
        self.centre_ = means if is_centred else np.zeros(p)
        self.scale_ = ratio(1.0, sds) if self.standardize else np.ones(p)
        return (X - self.centre_) * self.scale_

    def _machine(self, X: Array, labels: Array, C: Array, first: int, second: int) -> Machine:
        """Solve the dual for the cases of two classes."""
        rows = np.flatnonzero((labels == first) | (labels == second))
        y = np.where(labels[rows] == second, 1.0, -1.0)
        K = (lambda i: X[rows[i]][rows]) if self._is_pairwise else self.kernel_.rows(X[rows])
        dual = Dual(K, y, C[rows])  # K(i) is row i of the kernel matrix
        solve(dual)  # runs the steps of `dual.smo` to their end
        least_b, greatest_b = dual.intercepts()
        b = (least_b + greatest_b) / 2
        is_support = dual.a != 0
        support = rows[is_support].astype(np.min_scalar_type(len(labels)))  # to save memory
        return Machine(support, dual.a[is_support], b, dual.objective(), rounding_in_f(dual))

    def _f(self, X: Array) -> Iterator[Array]:
        """For each machine, (n,): f(x) = Σ a_i K(x_i, x) + b."""
        X = ((X - self.centre_) * self.scale_).clip(-LARGEST, LARGEST)  # lest |x|² overflow
        if self.kernel_.name == "linear":  # the same, but quicker as w·x + b
            sums = (self._w(m) @ X.T for m in self.machines_)
        else:
            K = X.T[self.support_] if self._is_pairwise else self.kernel_(self.support_vectors_, X)
            sums = (m.a @ K[self._places(m)] for m in self.machines_)  # K is (vectors, n)
        for m, total in zip(self.machines_, sums, strict=True):
            f = total + m.b
            yield np.where(np.abs(f) > m.rounding, f, 0.0)  # or rounding would settle ties

    def _scores(self, X: Array) -> Array:
        if len(self.classes_) == 2:  # the first class scores 0, and the second f(x)
            return np.column_stack([np.zeros(len(X)), self._pairwise(X)])
        votes = np.zeros((len(self.classes_), len(X)))
        for rows in self._blocks(X):
            for (first, second), f in zip(self.pairs_, self._f(X[rows]), strict=True):
                for_second = (1 + np.sign(f)) / 2  # 1 where f > 0, and half a vote where f = 0
                votes[second, rows] += for_second
                votes[first, rows] += 1 - for_second
        return votes.T

    # Bookkeeping, and what a fitted model shows

    def _w(self, m: Machine) -> Array:
        """Σ a_i x_i, for a linear kernel."""
        return m.a @ self.support_vectors_[self._places(m)]

    def pairwise_scores(self, X: Data) -> Array:
        """(n, pairs): f(x) for each pair of classes, positive towards the second."""
        return self._pairwise(self._new_cases(X))

    def _pairwise(self, X: Array) -> Array:
        return np.hstack([list(self._f(X[rows])) for rows in self._blocks(X)]).T

    def _blocks(self, X: Array) -> Iterator[slice]:
        """A few cases at a time, so that K stays small."""
        width = X.shape[1] + (0 if self.kernel_.name == "linear" else len(self.support_))
        return blocks(len(X), width, at_least=min(128 + 4 * len(self.pairs_), 384))

    def _places(self, m: Machine) -> Array | slice:
        """Where a machine's support vectors stand among those of all the machines."""
        return slice(None) if len(self.machines_) == 1 else self.support_.searchsorted(m.support)

    def _read_arguments(self, X: Array) -> None:
        n, p = X.shape
        if self._is_pairwise and (n != p or np.abs(X - X.T).max() > 1e-5 * np.abs(X).max()):
            raise ValueError(f"A precomputed kernel must be square and symmetric; X is {X.shape}.")
        name = {"radial": "rbf", "poly": "polynomial"}.get(str(self.kernel), self.kernel)
        self.cost_ = check_number(self.cost, "cost", strict=True)
        self.kernel_ = Kernel(
            check_choice(name, "kernel", KERNELS),
            1 / p if self.gamma is None else check_number(self.gamma, "gamma", strict=True),
            check_count(self.degree, "degree"),
            check_number(self.coef0, "coef0"),
        )

    @property
    def _is_pairwise(self) -> bool:
        """Whether X is the kernel matrix itself."""
        return self.kernel == "precomputed"

    @property
    def dual_coef_(self) -> Array:
        """(pairs, support vectors): α_i y_i, or 0 for a vector that the machine does not use."""
        self._require_fit()
        table = np.zeros((len(self.pairs_), len(self.support_)))
        for row, m in zip(table, self.machines_, strict=True):
            row[self._places(m)] = m.a
        return read_only(table)

    @property
    def coef_(self) -> Array:
        """(pairs, p): for a linear kernel, f(x) = coef_ · x + intercept_ in the data's units."""
        self._require_fit()
        if self.kernel_.name != "linear":
            raise AttributeError("Only a linear kernel has coefficients.")
        return read_only([self._w(m) for m in self.machines_] * self.scale_)

    @property
    def intercept_(self) -> Array:
        """(pairs,): each machine's `b`; for a linear kernel, the one that suits `coef_`."""
        self._require_fit()
        b = np.array([m.b for m in self.machines_])
        return read_only(b - self.coef_ @ self.centre_ if self.kernel_.name == "linear" else b)

    def _describe(self) -> str:
        kernel, counts = self.kernel_, named_numbers(self.n_support_, self.classes_)
        head = f"Support vector machine: {kernel.name} kernel, cost = {self.cost_:g}"
        if kernel.name not in ("linear", "precomputed"):
            head += f", gamma = {kernel.gamma:.4g}"
        if kernel.name == "polynomial":
            head += f", degree = {kernel.degree}, coef0 = {kernel.coef0:g}"
        return f"{head}\n\nSupport vectors:\n{counts}"
