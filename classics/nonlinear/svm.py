"""The support vector machine: the widest margin, at a cost for each case that intrudes on it.

    minimise   |f|² / 2 + Σ cost_i max(0, 1 − y_i f(x_i)),     f(x) = Σ β_i K(x_i, x) + b

smo.py finds β and b for two classes, y = ±1: read it first. Only the cases on or inside the
margin, the support vectors, have β ≠ 0. With more classes each pair has a machine, and they
vote (one against one); a tie goes to the first class.

Definition: tests/definitions/nonlinear.py. Properties: tests/spec/test_svm.py.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.decision import Priors, class_priors
from classics.core.features import LARGEST
from classics.core.models import ScoringClassifier
from classics.core.text import named_numbers, sections
from classics.nonlinear.kernels import KERNELS, Kernel
from classics.nonlinear.smo import two_class_machine
from classics.numerics.arrays import Array, Data, blocks, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.frozen import read_only
from classics.numerics.gram import Matrix, Points, gram_matrix, submatrix, weighted_sums
from classics.numerics.stacks import stacks_of_equal_length


class SVM(ScoringClassifier):
    """`kernel` is "linear", "polynomial", "rbf" or "precomputed". `gamma` defaults to 1/p.

    With "precomputed", X holds each case's kernel values with the learning cases.
    `priors` multiplies the cost of each case by its class's prior ÷ its class's share of the cases.
    `decision_function` is f(x) for two classes, with the margins at ±1, and otherwise the votes.

    After `fit`: `support_` (rows), `support_vectors_` (standardised) and `support_classes_`.
    `beta_[i, k]` is support vector i's β in the machine of its own class against class k.
    Each of `pairs_` has its `b_` and `objective_` (the dual's), and, to read only, a row of
    `dual_coef_` (β), an `intercept_` and, for a linear kernel, a row of `coef_`.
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
        self.kernel_, costs = self._checked_kernel(X), self._class_costs(y)
        if self._is_pairwise:  # X is the kernel matrix
            self._learn_machines(X, y, costs)
        else:
            self._learn_scale(X)
            X = self._scaled(X)
            self._learn_machines(gram_matrix(self.kernel_, X), y, costs)
            self.support_vectors_ = X[self.support_]

    def _learn_machines(self, gram: Matrix, y: Array, costs: Array) -> None:
        """One against one. Pairs with equally many cases come stacked, to be fitted together."""
        K = len(self.classes_)
        self.pairs_ = np.array(list(combinations(range(K), 2)))
        members = [np.flatnonzero(y == k) for k in range(K)]
        rows_by_pair = [np.concatenate([members[a], members[b]]) for a, b in self.pairs_]

        beta = np.zeros((len(y), K))  # of each case, against each other class
        self.b_, self.objective_, self._rounding = np.zeros((3, len(self.pairs_)))
        for pair, rows in stacks_of_equal_length(rows_by_pair):
            first, second = self.pairs_[pair, :1], self.pairs_[pair, 1:]
            is_second = y[rows] == second
            signs, other_class = np.where(is_second, 1.0, -1.0), np.where(is_second, first, second)
            dual = two_class_machine(submatrix(gram, rows), signs, costs[y[rows]])
            beta[rows, other_class] = dual.beta.values
            self.b_[pair], self.objective_[pair] = dual.intercept(), dual.objective()
            self._rounding[pair] = dual.rounding_of_f()
            del dual  # and its kernel matrix, before the next is made

        self.support_ = np.flatnonzero(beta.any(axis=1))
        self.beta_, self.support_classes_ = beta[self.support_], y[self.support_]

    def _f(self, X: Array) -> Array:
        """(pairs, n): f(x) = Σ β_i K(x_i, x) + b for each pair of classes."""
        if self.kernel_.name == "linear":  # Σ β_i x_i·x = (Σ β_i x_i)·x
            sums = self.coef_ @ (X - self._centre).T
        else:
            sums = self._of_both_classes(self._kernel_sums(X))
        f = sums + self.b_[:, None]
        return np.where(np.abs(f) > self._rounding[:, None], f, 0.0)  # else rounding settles ties

    def _kernel_sums(self, X: Array) -> list[Array]:
        """For each class, (K, n): Σ β_i K(x_i, x) over its support vectors, against each class."""
        beta, by_class = self.beta_, self._support_by_class()
        if self.kernel_.name == "precomputed":
            return [beta[own].T @ X[:, self.support_[own]].T for own in by_class]
        cases = Points.of(self._scaled(X).clip(-LARGEST, LARGEST))  # so that none overflows
        vectors = self.support_vectors_
        return [weighted_sums(beta[own], self.kernel_, vectors[own], cases) for own in by_class]

    def _support_by_class(self) -> list[Array]:
        return [self.support_classes_ == k for k in range(len(self.classes_))]

    def _of_both_classes(self, sums_by_class: list[Array]) -> Array:
        """(pairs, n): the first class's sum against the second, plus the second's against it."""
        sums, (first, second) = np.array(sums_by_class), self.pairs_.T
        return sums[first, second] + sums[second, first]

    def _votes(self, f: Array) -> Array:
        """(K, n): each machine votes for one of its two classes, or, where f = 0, half for each."""
        K, (first, second) = len(self.classes_), self.pairs_.T
        for_second = (1 + np.sign(f)) / 2
        wins = np.zeros((K, K, f.shape[1]))  # (winner, loser, n)
        wins[second, first], wins[first, second] = for_second, 1 - for_second
        return wins.sum(axis=1)

    def _scores(self, X: Array) -> Array:
        if len(self.classes_) == 2:  # the first class scores 0, and the second f(x)
            return np.hstack([np.vstack([0 * f, f]) for f in self._f_in_blocks(X)]).T
        return np.hstack([self._votes(f) for f in self._f_in_blocks(X)]).T

    def pairwise_scores(self, X: Data) -> Array:
        """(n, pairs): f(x) for each pair of classes, positive towards the second."""
        return np.vstack([f.T for f in self._f_in_blocks(self._new_cases(X))])

    def _f_in_blocks(self, X: Array) -> Iterator[Array]:
        parts = blocks(len(X), max(len(self.pairs_), X.shape[1], 512), 2**19, at_least=24)
        return (self._f(X[rows]) for rows in parts)

    # The arguments

    def _class_costs(self, y: Array) -> Array:
        """(K,): the cost of a case of each class."""
        counts = np.bincount(y)
        priors, shares = class_priors(self.priors, self.classes_, counts), counts / len(y)
        if not priors.all():
            raise ValueError("An SVM's priors must be above 0. Leave such a class's cases out.")
        return check_number(self.cost, "cost", strict=True) * (priors / shares)

    def _checked_kernel(self, X: Array) -> Kernel:
        name = {"radial": "rbf", "poly": "polynomial"}.get(str(self.kernel), self.kernel)
        n, p = X.shape
        if self._is_pairwise and (n != p or np.abs(X - X.T).max() > 1e-5 * np.abs(X).max()):
            raise ValueError(f"A precomputed kernel must be square and symmetric; X is {X.shape}.")
        return Kernel(
            check_choice(name, "kernel", KERNELS),
            1 / p if self.gamma is None else check_number(self.gamma, "gamma", strict=True),
            check_count(self.degree, "degree"),
            check_number(self.coef0, "coef0"),
        )

    @property
    def _is_pairwise(self) -> bool:
        return self.kernel == "precomputed"

    def _learn_scale(self, X: Array) -> None:
        """Centring leaves a linear or rbf machine as it is, and saves digits."""
        means, sds = means_and_sds(X)
        is_centred = self.standardize or self.kernel_.name in ("linear", "rbf")
        self._centre = means if is_centred else np.zeros_like(means)
        self._scale = ratio(1.0, sds) if self.standardize else np.ones_like(sds)

    def _scaled(self, X: Array) -> Array:
        return (X - self._centre) * self._scale

    # The fit in other forms

    @property
    def n_support_(self) -> Array:
        """(K,): the number of support vectors of each class."""
        return read_only(np.bincount(self.support_classes_))

    @property
    def dual_coef_(self) -> Array:
        """(pairs, support vectors): β, which is 0 for the vectors of all other classes."""
        coefficients = np.zeros((len(self.pairs_), len(self.support_)))
        for row, (first, second) in zip(coefficients, self.pairs_, strict=True):
            row += self.beta_[:, second] * (self.support_classes_ == first)
            row += self.beta_[:, first] * (self.support_classes_ == second)
        return read_only(coefficients)

    @property
    def coef_(self) -> Array:
        """(pairs, p): for a linear kernel, f(x) = coef_ · x + intercept_ in the data's units."""
        self._require_fit()
        if self.kernel_.name != "linear":
            raise AttributeError("Only a linear kernel has coefficients.")
        sums = [self.beta_[own].T @ self.support_vectors_[own] for own in self._support_by_class()]
        return read_only(self._of_both_classes(sums) * self._scale)

    @property
    def intercept_(self) -> Array:
        """(pairs,): b, or for a linear kernel the value of f at x = 0."""
        shift = self.coef_ @ self._centre if self.kernel_.name == "linear" else 0
        return read_only(self.b_ - shift)

    def _describe(self) -> str:
        name, gamma = self.kernel_.name, self.kernel_.gamma
        setting = "" if name in ("linear", "precomputed") else f", gamma = {gamma:.4g}"
        return sections(
            f"Support vector machine: {name} kernel, cost = {self.cost:g}{setting}",
            f"Support vectors:\n{named_numbers(self.n_support_, self.classes_)}",
        )
