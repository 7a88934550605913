"""The support vector machine: the widest margin, at a cost for each case that intrudes on it.

    minimise   |f|² / 2 + cost × Σ max(0, 1 − y_i f(x_i)),     f(x) = Σ β_i K(x_i, x) + b

Only the cases on or inside the margin, the support vectors, have β ≠ 0. With more than two
classes there is a machine for each pair, and they vote; a tie goes to the first class.

Definition: tests/definitions/nonlinear.py. Properties: tests/spec/test_svm.py.
"""

from itertools import combinations

import numpy as np

from classics.core.checks import check_choice, check_count, check_number, warn
from classics.core.features import LARGEST
from classics.core.models import ScoringClassifier
from classics.core.text import named_numbers, sections
from classics.nonlinear.kernels import KEPT, Kernel, LazyRows
from classics.nonlinear.smo import Dual
from classics.numerics.arrays import Array, Data, blocks, ratio
from classics.numerics.columns import means_and_sds

OTHER_NAMES = {"radial": "rbf", "poly": "polynomial"}
KERNELS = ("linear", "polynomial", "rbf", "precomputed")


def _machine(K: Array | LazyRows, y: Array, cost: float) -> tuple[Array, tuple[float, ...]]:
    """β; and the intercept, the objective, and how small a score is mere rounding."""
    dual = Dual(K, y, cost)
    if not dual.solve():
        warn("The SVM stopped short of its optimum. Standardise, or lower the cost.")
    size_of_scores = min(np.abs(y - dual.gradient).max(), 1.0)
    return dual.beta, (dual.intercept, dual.objective, 1e-9 * size_of_scores + 1e-15)


class SVM(ScoringClassifier):
    """`kernel` is "linear", "polynomial", "rbf" or "precomputed". `gamma` defaults to 1/p.

    With "precomputed", X holds each case's kernel values with the learning cases.
    `decision_function` is f(x) for two classes, with the margins at ±1, and otherwise the votes.

    After `fit`: `support_` (rows), and for each of `pairs_` a row of `dual_coef_` (β),
    `intercept_` and `objective_` (the dual's). A linear kernel also gives `coef_`.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        cost: float = 1.0,
        gamma: float | None = None,
        standardize: bool = True,
        degree: int = 3,
        coef0: float = 0.0,
    ) -> None:
        self.kernel = kernel
        self.cost = cost
        self.gamma = gamma
        self.standardize = standardize
        self.degree = degree
        self.coef0 = coef0

    def _learn(self, X: Array, y: Array) -> None:
        cost, self._kernel = check_number(self.cost, "cost", strict=True), self._checked_kernel(X)
        X = X if self._is_pairwise else self._learn_scale(X)
        whole = X if self._is_pairwise else None  # the kernel of all the cases
        if X.shape[1] > len(X) and len(X) ** 2 <= KEPT:  # it is dear, and serves every pair
            whole = self._kernel.matrix(X)
        self.pairs_ = np.array(list(combinations(range(len(self.classes_)), 2)))
        beta, summaries = np.zeros((len(self.pairs_), len(y))), []
        for pair, (a, b) in enumerate(self.pairs_):
            rows = np.flatnonzero((y == a) | (y == b))
            K = self._kernel.rows(X[rows]) if whole is None else whole[np.ix_(rows, rows)]
            beta[pair, rows], summary = _machine(K, np.where(y[rows] == b, 1.0, -1.0), cost)
            summaries.append(summary)
            del K  # before the next is made
        self.support_ = np.flatnonzero((np.abs(beta) > 1e-12 * np.abs(beta).max()).any(axis=0))
        self.dual_coef_, self.n_support_ = beta[:, self.support_], np.bincount(y[self.support_])
        self._intercepts, self.objective_, self._rounding = np.transpose(summaries)
        if not self._is_pairwise:
            self._vectors = self._kernel.right(X[self.support_])

    def _checked_kernel(self, X: Array) -> Kernel:
        name = check_choice(OTHER_NAMES.get(str(self.kernel), self.kernel), "kernel", KERNELS)
        if name == "precomputed" and (
            X.shape[0] != X.shape[1] or np.abs(X - X.T).max() > 1e-5 * np.abs(X).max()
        ):
            raise ValueError(f"A precomputed kernel must be square and symmetric; X is {X.shape}.")
        gamma = (
            1 / X.shape[1] if self.gamma is None else check_number(self.gamma, "gamma", strict=True)
        )
        return Kernel(
            name, gamma, check_count(self.degree, "degree"), check_number(self.coef0, "coef0")
        )

    def _learn_scale(self, X: Array) -> Array:
        """Centring changes only the polynomial kernel. For the others it saves digits."""
        self._centre, sds = means_and_sds(X)
        self._scale = ratio(1.0, sds) if self.standardize else np.ones(len(sds))
        if self._kernel.name == "polynomial" and not self.standardize:
            self._centre = np.zeros(len(sds))
        return self._scaled(X)

    def _scaled(self, X: Array) -> Array:
        scaled = X - self._centre
        scaled *= self._scale
        return scaled

    @property
    def _is_pairwise(self) -> bool:
        return self.kernel == "precomputed"

    @property
    def coef_(self) -> Array:
        """(pairs, p): for a linear kernel, f(x) = coef_ · x + intercept_ in the data's units."""
        self._require_fit()
        if self._kernel.name != "linear":
            raise AttributeError("Only a linear kernel has coefficients.")
        return self.dual_coef_ @ self._vectors[:-2].T * self._scale

    @property
    def intercept_(self) -> Array:
        """(pairs,): b, or for a linear kernel the value of f at x = 0."""
        return self._intercepts - (self.coef_ @ self._centre if hasattr(self, "coef_") else 0)

    def pairwise_scores(self, X: Data) -> Array:
        """(n, pairs): f(x) for each pair of classes, positive towards the second."""
        return self._pairwise(self._new_cases(X))

    def _pairwise(self, X: Array) -> Array:
        scores = np.empty((len(X), len(self.pairs_)))
        weights = self.coef_.T if self._kernel.name == "linear" else None
        for rows in blocks(len(X), len(self.support_) + X.shape[1], at_least=128):
            if self._is_pairwise:
                scores[rows] = X[rows, self.support_] @ self.dual_coef_.T
            elif weights is not None:
                scores[rows] = (X[rows] - self._centre) @ weights
            else:
                cases = self._scaled(X[rows])
                if not np.vdot(cases, cases) < LARGEST**2:  # so far off that it would overflow
                    cases = cases.clip(-LARGEST, LARGEST)
                products = self._kernel.left(cases) @ self._vectors
                scores[rows] = self._kernel.of(products) @ self.dual_coef_.T
        scores += self._intercepts
        return np.where(np.abs(scores) > self._rounding, scores, 0.0)  # else it would settle ties

    def _scores(self, X: Array) -> Array:
        scores, K = self._pairwise(X), len(self.classes_)
        if K == 2:
            return np.hstack([0 * scores, scores])
        for_second, (first, second) = (1 + np.sign(scores)) / 2, np.eye(K)[self.pairs_.T]
        return (1 - for_second) @ first + for_second @ second

    def _describe(self) -> str:
        gamma = f", gamma = {self._kernel.gamma:.4g}" * (self._kernel.name in ("rbf", "polynomial"))
        return sections(
            f"Support vector machine: {self._kernel.name} kernel, cost = {self.cost:g}{gamma}",
            f"Support vectors:\n{named_numbers(self.n_support_, self.classes_)}",
        )
