"""The learners of componentwise boosting. Each smooths residuals r by one feature j:

    fit = U_jᵀ diag(ρ_j) U_j r

The rows of U_j are orthonormal functions of the feature, at the n cases, and ρ_j is the share
that is kept of each. A basis's `evaluate(x, θ)` gives Uᵀθ at new values x.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import check_fits_in_memory
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import Array, ratio
from classics.numerics.columns import means_and_sds

KNOTS = 22


class Line(NamedTuple):
    """The one function u = (x − mean) / length."""

    mean: float
    length: float

    def evaluate(self, x: Array, theta: Array) -> Array:
        return (x - self.mean) / self.length * theta


def lines(X: Array) -> tuple[Array, Array, list[Any]]:
    """U (p, 1, n), ρ (p, 1, 1) and the bases. With ρ = 1 the fit u (u · r) is least squares."""
    means, sds = means_and_sds(X, ddof=0)
    lengths = np.sqrt(len(X)) * sds
    U = ratio(X - means, lengths).T[:, None, :]
    return (
        U,
        np.ones((len(U), 1, 1)),
        list(map(Line, means.tolist(), lengths.tolist(), strict=True)),
    )


def splines(X: Array, df: float) -> tuple[Array, Array, list[Any]]:
    """The same for smoothing splines: ρ = 1 / (1 + λ roughness), with λ such that Σ ρ = df."""
    (n, p), most = X.shape, KNOTS + 2  # a feature of few values has fewer functions, then zeros
    check_fits_in_memory((p, most, n), "The spline bases")
    bases = [SplineBasis(X[:, [j]], KNOTS) for j in range(p)]
    U, rho = np.zeros((p, most, n)), np.zeros((p, most, 1))
    for j, basis in enumerate(bases):
        size = len(basis.roughness)
        U[j, :size] = basis(X[:, [j]]).T
        rho[j, :size, 0] = basis.shrinkage(basis.lambda_for(df))
    return U, rho, bases
