"""Local regression: a weighted least-squares fit around every point. See also smoothers.py.

Definition: tests/definitions/smoothers.py. Properties: tests/spec/test_smoothers.py.
"""

from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from classics.core.checks import check_count, check_number
from classics.core.models import Regressor
from classics.nonlinear.smoothers import (
    check_few_features,
    describe_smoothness,
    leave_one_out_squares,
    stiffest_best,
)
from classics.numerics.arrays import Array, blocks, ratio, squared_norms
from classics.numerics.columns import means_and_sds

SPANS = (1.0, 0.75, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.07, 0.05)


class LocalRegression(Regressor):
    """Loess: at each point, a polynomial fitted to the nearest share `span` of the cases.

    They are weighted by (1 − (d / radius)³)³, with d the distance in standard deviations.
    Without `span`, it is chosen from SPANS by leave-one-out. Every point costs a pass over
    the data. After `fit`: `span_`, `df_` and `loo_error_`.
    """

    def __init__(self, span: float | None = None, degree: int = 2) -> None:
        self.span = span
        self.degree = degree

    def _learn(self, X: Array, y: Array) -> None:
        check_few_features(X, "LocalRegression")
        if check_count(self.degree, "degree", 0) > 2:
            raise ValueError(f"degree must be 0, 1 or 2, not {self.degree}.")
        self._means, self._sds = means_and_sds(X)
        cases = ratio(X - self._means, self._sds)
        spans = SPANS if self.span is None else [check_number(self.span, "span", 0, 1)]
        if spans[0] == 0:
            raise ValueError("span must be above 0.")
        fits = [LocalFit(cases, y, max(int(len(y) * s + 1e-5), 1), self.degree) for s in spans]
        best = stiffest_best(np.array([fit.loo_error for fit in fits]), y) if fits[1:] else 0
        self.span_, self._local = spans[best], fits[best]

    df_ = property(lambda self: self._local.df, doc="The trace of the smoother.")
    loo_error_ = property(lambda self: self._local.loo_error, doc="The mean squared error.")

    def _predict(self, X: Array) -> Array:
        return self._local.at(ratio(X - self._means, self._sds))[0]

    def _describe(self) -> str:
        head = f"Local regression of degree {self.degree}, with span = {self.span_:g}"
        return f"{head}\n{describe_smoothness(self.df_, self.loo_error_)}"


class LocalFit:
    """Weighted least squares around each point, on its q nearest cases."""

    def __init__(self, X: Array, y: Array, q: int, degree: int) -> None:
        self.X, self.y, self.q = X, y, q
        columns = range(X.shape[1])
        self.terms = [
            t for d in range(degree) for t in combinations_with_replacement(columns, d + 1)
        ]

    @cached_property
    def _at_the_cases(self) -> tuple[Array, Array]:
        return self.at(self.X)

    @property
    def df(self) -> float:
        """The sum of the leverages."""
        return float(self._at_the_cases[1].sum())

    @property
    def loo_error(self) -> float:
        """The mean squared error of leave-one-out."""
        fitted, leverages = self._at_the_cases
        return float(leave_one_out_squares(self.y - fitted, leverages) / len(fitted))

    def at(self, points: Array) -> tuple[Array, Array]:
        """The fitted values, and the weight in each of a case at the point itself."""
        parts = blocks(len(points), len(self.X) * (1 + len(self.terms)) + len(self.terms) ** 2)
        fitted, leverages = np.hstack([self._at(points[rows]) for rows in parts])
        return fitted, leverages

    def _at(self, points: Array) -> tuple[Array, Array]:
        """Let the powers of x − point have the weighted mean m and covariance C.

        At the point every power is 0, so the regression on them gives

            fit = weighted mean of y − mᵀ C⁻¹ cov(powers, y),    leverage = (1 + mᵀ C⁻¹ m) / Σ w.
        """
        offsets = self.X.T - points[:, :, None]  # (points, p, n)
        weights, radius = tricube_weights(np.sqrt(squared_norms(offsets.mT)), self.q)
        total = weights.sum(axis=1)
        weights /= total[:, None]

        offsets /= radius[:, :, None]
        powers = np.empty((len(points), len(self.terms), len(self.X)))
        for t, term in enumerate(self.terms):
            powers[:, t] = offsets[:, term[0]] * (offsets[:, term[1]] if term[1:] else 1)
        m = powers @ weights[:, :, None]  # (points, terms, 1)
        powers -= m
        weighted = powers * weights[:, None, :]
        variances, axes = np.linalg.eigh(weighted @ powers.mT)
        inverse = np.where(variances > 1e-12, 1 / np.maximum(variances, 1e-12), 0.0)
        solved = (axes @ (inverse[:, :, None] * (axes.mT @ m)))[..., 0]  # C⁻¹ m
        fitted = weights @ self.y - np.vecdot(solved, weighted @ (self.y - self.y.mean()))
        return fitted, (1 + np.vecdot(solved, m[..., 0])) / total


def tricube_weights(distances: Array, q: int) -> tuple[Array, Array]:
    """(1 − (d / radius)³)³, and each row's radius.

    That is a hair more than its q-th distance, in case all the neighbours are just so far.
    """
    radius = np.partition(distances, q - 1)[:, q - 1, None] * (1 + 1e-8) + 1e-12
    near = np.minimum(distances / radius, 1)
    inside = 1 - near * near * near
    return inside * inside * inside, radius
