"""The objective of glmnet, for one dataset and any λ.

    loss + λ Σ_j f_j [α |b_j| + (1 − α) b_j² / 2]

The loss is minus the mean log-likelihood, or half the mean squared error. α is `l1_ratio`:
1 is the lasso and 0 is ridge. The factors f_j average 1. The intercept is free. With
`standardize`, b_j is the coefficient of the feature scaled to unit variance (divisor n).

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.core.checks import warn
from classics.linear.continuation import Continuation
from classics.linear.design import Coefficients, Design, row_space
from classics.linear.families import Family, Gaussian, class_family
from classics.linear.newton import MOST_STEPS
from classics.numerics.arrays import Array, ratio

GRID = 100


@dataclass(frozen=True)
class Penalty:
    """All of the penalty but λ."""

    l1_ratio: float
    standardize: bool
    factors: Array


class Solutions(NamedTuple):
    """At each λ, the standardised coefficients of some rows of the design."""

    lambdas: Array
    rows: Array
    b: Array  # (λ, M, rows)
    losses: Array

    def followed_by(self, last: Solutions) -> Solutions:
        """These, and one more that has every row."""
        b = np.zeros((len(self.b) + 1, *last.b.shape[1:]))
        b[:-1, :, self.rows], b[-1] = self.b, last.b[0]
        lambdas, losses = np.append(self.lambdas, last.lambdas), np.append(self.losses, last.losses)
        return Solutions(lambdas, last.rows, b, losses)


class Problem:
    """`y` holds floats for a regression, or whole numbers for classes. Weights are positive."""

    def __init__(self, X: Array, y: Array, weights: Array, penalty: Penalty) -> None:
        weights = weights / weights.sum()
        self.penalty, self.shape, self.is_regression = penalty, X.shape, y.dtype.kind == "f"
        self.design = Design(X, weights, penalty.factors, penalty.l1_ratio, penalty.standardize)
        self._centre = y[0] + weights @ (y - y[0]) if self.is_regression else 0.0
        self.family: Family
        if self.is_regression:
            self.family = Gaussian(y - self._centre, weights)
            self.null_loss = float(weights @ self.family.y**2 / 2)
        else:
            self.family, shares = class_family(y, weights), np.bincount(y, weights)
            self.null_loss = float(-shares @ np.log(shares))
        self.is_determined = True  # whether the fit at λ = 0 was finite and unique

    def solve(
        self, lambdas: Array | None, tolerance: float = 1e-9
    ) -> tuple[Array, Coefficients, Array]:
        """The falling λ, by default glmnet's; the coefficients; the share of deviance explained."""
        if lambdas is None or lambdas[-1] > 0:
            found = self._penalised(lambdas, tolerance)
        elif len(lambdas) == 1:
            found = self._unpenalised()
        else:
            found = self._penalised(lambdas[:-1], tolerance).followed_by(self._unpenalised())
        coefficients = self.design.in_data_units(found.rows, found.b)
        intercepts = coefficients.intercepts
        intercepts += self._centre - intercepts.mean(axis=1, keepdims=True) * (found.b.shape[1] > 1)
        return found.lambdas, coefficients, self._explained(found.losses)

    def _penalised(self, lambdas: Array | None, tolerance: float) -> Solutions:
        Z, family, l1, l2, basis = self._smallest_form
        path = Continuation(Z, family, l1, l2)
        if path.is_unbounded:
            warn("The features without a penalty separate the classes: no finite estimate exists.")
        is_automatic, solutions, losses = lambdas is None, [], []
        lambdas = self._grid(path) if lambdas is None else lambdas
        for lam in lambdas.tolist():
            for between in _stepping_stones(min(path.lam, path.entry), lam):
                path.solve(between, 1e-3 * between)
            # The conditions compare gradients with λ, so a tiny λ needs a finer tolerance.
            fineness = min(max(1e5 * lam, 1e-4 * family.scale), family.scale)
            result = path.solve(lam, tolerance * fineness)
            if not result.converged:
                warn(f"The fit at lam={lam:.4g} stopped short, after {MOST_STEPS} steps.")
            solutions.append(result.coefficients)
            losses.append(result.fit.loss)
            if is_automatic and len(losses) >= 5 and self._has_levelled_off(*losses[-2:]):
                break

        b: Array = np.zeros((len(solutions), len(path.b)))
        for row, solution in zip(b, solutions, strict=True):
            row[: len(solution)] = solution
        rows, b = path.rows, b.reshape(len(b), -1, family.outputs).mT
        if basis is None:
            used = b.any(axis=(0, 1)) | (rows == 0)
            rows, b = rows[used], b[..., used]
        else:
            b = (b.reshape(-1, len(rows)) @ basis[rows]).reshape(len(b), family.outputs, -1)
            rows = np.arange(b.shape[-1])
        return Solutions(lambdas[: len(b)], rows, b, np.array(losses))

    def _unpenalised(self) -> Solutions:
        """Maximum likelihood. Of equally good fits it takes the shortest in the rows of Z."""
        Z, basis = row_space(self.design.Z[1:], whiten=True)
        none = np.zeros(1 + len(Z))
        fit = Continuation(np.vstack([self.design.Z[:1], Z]), self.family, none, none)
        self.is_determined = len(Z) == self.shape[1] and not fit.is_unbounded
        if fit.is_unbounded:
            warn("The classes are separable, so no finite estimate exists. Set lam above 0.")
        elif len(Z) < len(self.design.columns):
            warn(
                f"The {len(self.design.columns)} features have rank {len(Z)}, so no unique "
                "estimate exists. Drop some, or set lam above 0."
            )
        elif not fit.null.converged:
            warn(f"The fit stopped short, after {MOST_STEPS} steps.")
        b = fit.b.reshape(-1, self.family.outputs).T
        b = np.hstack([b[:, :1], b[:, 1:] @ basis])
        return Solutions(np.zeros(1), np.arange(b.shape[1]), b[None], np.array([fit.null.fit.loss]))

    @cached_property
    def _smallest_form(self) -> tuple[Array, Family, Array, Array, Array | None]:
        """An equivalent problem, and the matrix that turns its coefficients into ours."""
        Z, family, l1, l2 = self.design.Z, self.family, self.design.l1, self.design.l2
        is_wide_ridge = self.penalty.l1_ratio == 0 and np.count_nonzero(l2) > Z.shape[1]
        if is_wide_ridge and l2.max() < 1e6 * l2[l2 > 0].min():
            # n combinations of the features stand for all, unless one would swamp the others.
            free, scale = np.flatnonzero(l2 == 0), ratio(1.0, np.sqrt(l2))
            scores, basis = row_space(Z * scale[:, None])
            basis = np.vstack([free[:, None] == np.arange(len(Z)), basis * scale])
            l2 = np.append(np.zeros(len(free)), np.ones(len(scores)))
            return np.vstack([Z[free], scores]), family, 0 * l2, l2, basis
        if self.is_regression and Z.shape[1] > 2 * len(Z):
            # Tall least squares needs only the cross-products, which p + 2 cases can supply.
            weighted = np.vstack([Z, family.y / family.scale])
            weighted *= np.sqrt(family.weights)
            squares, axes = np.linalg.eigh(weighted @ weighted.T)
            root = axes * np.sqrt(np.maximum(squares, 0))
            return root[:-1], Gaussian(root[-1] * family.scale, np.ones(len(root))), l1, l2, None
        return Z, family, l1, l2, None

    def _grid(self, path: Continuation) -> Array:
        """From the least λ at which the lasso keeps nothing, down to a small part of it."""
        alpha, largest = self.penalty.l1_ratio, path.entry
        if alpha < 0.001:
            slope = path.null.fit.slope
            if slope.shape[1] != self.shape[0]:  # the cases were replaced by fewer
                slope = self.family.at(path.b[None] @ self.design.Z[path.rows]).slope
            gradients = np.abs(slope @ self.design.Z.T).max(axis=0)
            largest = ratio(gradients, self.design.factors).max() / 0.001
        if largest * max(alpha, 0.001) * self.design.factors.max() < 1e-9 * self.family.scale:
            largest = self.family.scale  # no feature is related to y at all
        return largest * np.geomspace(1, 0.01 if self.shape[0] < self.shape[1] else 1e-4, GRID)

    def _explained(self, loss: Array) -> Array:
        return np.clip(ratio(self.null_loss - loss, self.null_loss), 0, 1)

    def _has_levelled_off(self, before: float, now: float) -> bool:
        of_what = self.null_loss - now if self.is_regression else self.null_loss
        return now <= 0.001 * self.null_loss or before - now <= 1e-5 * of_what


def _stepping_stones(start: float, lam: float) -> Iterator[float]:
    """Values of λ on the way down, since a long jump admits many features that then leave."""
    for _ in range(30):
        start *= 0.5
        if start <= 1.2 * lam:
            return
        yield start
