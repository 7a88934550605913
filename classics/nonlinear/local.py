"""Local regression. Definition: tests/definitions/smoothers.py."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np

from classics.core.checks import check_count, check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import SUMMARY, check_few_features, first_least, group_numbers
from classics.numerics.arrays import Array, Data, blocks, ratio, squared_norms
from classics.numerics.columns import means_and_sds

SPANS = (1.0, 0.75, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.07, 0.05)


class LocalRegression(Regressor):
    """Loess: around each point x0, a polynomial of `degree` 0, 1 or 2, by weighted least squares.

        minimise   Σ w_i (y_i − polynomial(x_i − x0))²,     w_i = (1 − (|x_i − x0| / radius)³)³

    The fit at x0 is the polynomial's intercept, which is linear in y: the fitted values are S y.
    Distances are in standard deviations. The radius takes in the share `span` of the cases; by
    default, the one of SPANS that does best by leave-one-out. `fit` and `predict` check the data,
    then call `_learn` and `_predict`. After `fit`: `span_`, `X_` (standardised) and `y_`.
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
        self._groups = group_numbers(groups, len(y))
        if self.span is None:
            self.span_ = SPANS[first_least(self._loo_errors(SPANS), y)]
        elif 0 < check_number(self.span, "span", -np.inf) <= 1:
            self.span_ = float(self.span)
        else:
            raise ValueError(f"span must be above 0 and at most 1, not {self.span!r}.")

    def _predict(self, X: Array) -> Array:
        points, mean = ratio(X - self._means, self._sds), self.y_.mean()
        fitted = np.empty(len(points))
        for rows, B, w in self._neighbourhoods(points, self.span_):
            S = smoother_rows(B, w)  # (points, n)
            fitted[rows] = mean + S @ (self.y_ - mean)  # S y, with less rounding
        return fitted

    def _neighbourhoods(self, points: Array, span: float) -> Iterator[tuple[slice, Array, Array]]:
        """For a few points x0 at a time: which, the polynomial's terms B and the weights w."""
        n, p = self.X_.shape
        q = max(int(span * n + 1e-5), 1)  # the cases within the radius
        terms = comb(p + max(self.degree_, 1), p)  # which only sets the size of a block
        for rows in blocks(len(points), terms * (n + terms)):
            offsets = self.X_.T - points[rows, :, None]  # (points, p, n): x_i − x0
            distances = np.sqrt(squared_norms(offsets.mT))  # (points, n)
            to_qth_nearest = np.partition(distances, q - 1)[:, q - 1, None]
            radius = to_qth_nearest * (1 + 1e-8) + 1e-12  # a hair more, lest all q have weight 0
            # Rescaling the terms changes the slopes, and leaves the intercept as it is.
            B = polynomial_terms(offsets / radius[:, :, None], self.degree_)
            yield rows, B, tricube(distances / radius)

    def _loo_errors(self, spans: Sequence[float]) -> Array:
        """The mean squared error at each span, over the cases that some span can predict."""
        squares = np.array([self._left_out_squares(span) for span in spans])  # (spans, n)
        can_predict = np.isfinite(squares).any(axis=0)  # not so for a far outlier
        return squares[:, can_predict].mean(axis=1) if can_predict.any() else squares[:, 0]

    def _left_out_squares(self, span: float) -> Array:
        """Each case's squared error with no weight on itself or its group, at the same radius."""
        y, squares = self.y_ - self.y_.mean(), np.empty(len(self.y_))
        for rows, B, w in self._neighbourhoods(self.X_, span):
            w[self._groups == self._groups[rows, None]] = 0.0
            S = smoother_rows(B, w)
            # If enough cases are left to fix the polynomial, S reproduces each term: 0 at x0.
            is_fixed = (w.sum(axis=1) >= 1e-7) & (np.abs(np.matvec(B, S)) <= 1e-6).all(axis=1)
            squares[rows] = np.where(is_fixed, (y[rows] - S @ y) ** 2, np.inf)
        return squares

    @property
    def loo_error_(self) -> float:
        """The mean squared error of leave-one-out."""
        self._require_fit()
        return float(self._left_out_squares(self.span_).mean())

    @property
    def df_(self) -> float:
        """The effective degrees of freedom: the trace of S."""
        self._require_fit()
        parts = self._neighbourhoods(self.X_, self.span_)
        return float(sum(np.trace(smoother_rows(B, w)[:, rows]) for rows, B, w in parts))

    def _describe(self) -> str:
        head = f"Local regression of degree {self.degree_}, with span = {self.span_:g}"
        return SUMMARY.format(head, self.df_, self.loo_error_)


def tricube(u: Array) -> Array:
    """(1 − u³)³ up to u = 1, and 0 beyond. Products are far quicker than powers."""
    inside = np.maximum(1 - u * u * u, 0)
    return inside * inside * inside


def polynomial_terms(x: Array, degree: int) -> Array:
    """(points, terms, n), from (points, p, n): each feature, then each product, but not the 1."""
    if degree < 2:
        return x if degree == 1 else x[:, :0]
    pairs = combinations_with_replacement(range(x.shape[1]), 2)
    return np.concatenate([x, *(x[:, j, None] * x[:, k, None] for j, k in pairs)], axis=1)


def smoother_rows(B: Array, w: Array) -> Array:
    """(points, n): for each point the row l of S, such that l·y is the intercept of y on 1 and B.

    This is ESL's b(x0)ᵀ (BᵀWB)⁻¹ BᵀW, with the 1 taken out of B so that ties cannot make the
    intercept ambiguous. B is (points, terms, n) and w is (points, n).

    As in any regression, intercept = mean of y − means of B · slopes, and slopes = C⁻¹ cov(B, y),
    with C the covariance of B. All are weighted by w. So l = w − (C⁻¹ means)ᵀ (B − means) w.
    """
    w = ratio(w, w.sum(axis=1, keepdims=True))
    means = np.matvec(B, w)  # (points, terms)
    centred = B - means[:, :, None]
    weighted = centred * w[:, None]
    d, V = np.linalg.eigh(weighted @ centred.mT)  # C = V diag(d) Vᵀ; skip any d near 0
    C_inverse_means = np.matvec(V, np.vecmat(means, V) / np.where(d > 1e-12, d, np.inf))
    return w - np.vecmat(C_inverse_means, weighted)
