"""Local regression (loess): around each point x, a polynomial fitted by weighted least squares.

    minimise   Σ w_i (y_i − polynomial(x_i − x))²,     w_i = (1 − (d_i / radius)³)³

d_i is case i's distance from x, and the radius takes in the share `span` of the cases. The fit at
x is the polynomial's intercept. That is linear in y, so the fitted values are S y, and the
effective degrees of freedom are the trace of S.

Definition: tests/definitions/smoothers.py. Properties: tests/spec/test_smoothers.py.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np

from classics.core.checks import check_count, check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import (
    check_few_features,
    describe_smoothness,
    leaving_together,
    stiffest_best,
)
from classics.numerics.arrays import Array, Data, blocks, ratio, squared_norms
from classics.numerics.columns import means_and_sds
from classics.numerics.roots import intercept_weights

SPANS = (1.0, 0.75, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.07, 0.05)


class LocalRegression(Regressor):
    """Loess, with distances in standard deviations. Every point costs a pass over the data.

    Without `span`, it is chosen from SPANS by leave-one-out.
    After `fit`: `span_`, `df_`, `loo_error_`, and the cases, `X_` (standardised) and `y_`.
    """

    def __init__(self, span: float | None = None, degree: int = 2) -> None:
        self.span = span
        self.degree = degree

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Store the cases. In leave-one-out, those with one value of `groups` leave together."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data = None) -> None:
        check_few_features(X, "LocalRegression")
        self.degree_ = check_count(self.degree, "degree", 0)
        if self.degree_ > 2:
            raise ValueError(f"degree must be 0, 1 or 2, not {self.degree}.")
        self._means, self._sds = means_and_sds(X)
        self.X_, self.y_ = ratio(X - self._means, self._sds), y.copy()
        self._groups = leaving_together(X, y, groups)
        if self.span is None:
            errors = np.array([self._loo_error(span) for span in SPANS])
            self.span_ = SPANS[stiffest_best(errors, y)]
        else:
            self.span_ = check_number(self.span, "span", 0, 1)
            if self.span_ == 0:
                raise ValueError("span must be above 0.")

    def _predict(self, X: Array) -> Array:
        points, mean = ratio(X - self._means, self._sds), self.y_.mean()
        fitted = np.empty(len(points))
        for rows in self._blocks(len(points)):
            terms, weights = self._regressions(points[rows], self.span_)
            S = intercept_weights(terms, weights)  # (points, n): each y_i's part in each fit
            fitted[rows] = mean + S @ (self.y_ - mean)
        return fitted

    def _regressions(self, points: Array, span: float) -> tuple[Array, Array]:
        """Around each point: the polynomial's terms, (points, terms, n), and the cases' weights."""
        offsets = self.X_.T - points[:, :, None]  # (points, p, n)
        distances = np.sqrt(squared_norms(offsets.mT))  # (points, n)
        q = max(int(span * len(self.y_) + 1e-5), 1)
        to_qth_nearest = np.partition(distances, q - 1)[:, q - 1, None]
        radius = to_qth_nearest * (1 + 1e-8) + 1e-12  # a hair more, in case all q are just so far
        terms = polynomial_terms(offsets / radius[:, :, None], self.degree_)
        return terms, tricube(distances / radius)

    def _loo_error(self, span: float) -> float:
        """Predict each case with no weight on itself or its group, but with the same radius."""
        y, squares = self.y_ - self.y_.mean(), 0.0
        for rows in self._blocks(len(y)):
            terms, weights = self._regressions(self.X_[rows], span)
            weights[self._groups == self._groups[rows, None]] = 0.0
            S = intercept_weights(terms, weights)
            # Each term is 0 at the case itself. If S cannot tell that, too few others are near.
            if weights.sum(axis=1).min() < 1e-7 or (np.abs(np.matvec(terms, S)) > 1e-6).any():
                return np.inf
            squares += np.sum((y[rows] - S @ y) ** 2)
        return float(squares / len(y))

    @property
    def loo_error_(self) -> float:
        """The mean squared error of leave-one-out."""
        return self._loo_error(self.span_)

    @property
    def df_(self) -> float:
        """The trace of S."""
        trace = 0.0
        for rows in self._blocks(len(self.y_)):
            S = intercept_weights(*self._regressions(self.X_[rows], self.span_))
            trace += float(np.trace(S[:, rows]))
        return trace

    def _blocks(self, points: int) -> Iterator[slice]:
        n, p = self.X_.shape
        terms = comb(p + max(self.degree_, 1), p)
        return blocks(points, terms * (n + terms))

    def _describe(self) -> str:
        head = f"Local regression of degree {self.degree_}, with span = {self.span_:g}"
        return f"{head}\n{describe_smoothness(self.df_, self.loo_error_)}"


def tricube(u: Array) -> Array:
    """(1 − u³)³ up to u = 1, and 0 beyond."""
    u = np.minimum(u, 1)
    inside = 1 - u * u * u
    return inside * inside * inside


def polynomial_terms(x: Array, degree: int) -> Array:
    """(points, terms, n), from (points, p, n): each feature, and for degree 2 each product."""
    if degree < 2:
        return x if degree == 1 else x[:, :0]
    pairs = combinations_with_replacement(range(x.shape[1]), 2)
    return np.concatenate([x, *(x[:, j, None] * x[:, k, None] for j, k in pairs)], axis=1)
