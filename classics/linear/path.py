"""The solutions for a falling sequence of λ: a regularisation path. fitting.py finds them."""

from typing import Any

import numpy as np

from classics.core.checks import as_classes, as_numbers, as_response, check_number
from classics.core.decision import bayes_decision
from classics.core.features import align, as_table, check_values
from classics.core.table import Table, default_names
from classics.core.text import text_table
from classics.linear.design import weighted_cases
from classics.linear.families import Gaussian, class_family, class_probabilities
from classics.linear.fitting import PathSolver, with_zeros
from classics.numerics.arrays import Array, Data


def logistic_path(
    X: Data,
    y: Data,
    l1_ratio: float = 1.0,
    lambdas: Data = None,
    standardize: bool = True,
    penalty_factors: Data = None,
    sample_weight: Data = None,
) -> Path:
    """The path of a logistic regression, for two or more classes.

    Without `lambdas` it takes up to 100 values, from the least λ at which the lasso keeps no
    feature down to 1e-4 of it (0.01 if n < p), and stops once the fit levels off.
    """
    table = _checked(as_table(X), "logistic_path")
    classes, y = as_classes(y, len(table))
    X, y, weights = weighted_cases(np.asarray(table), y, sample_weight, classes)
    penalty = {"l1_ratio": l1_ratio, "standardize": standardize, "penalty_factors": penalty_factors}
    return Path(PathSolver(X, class_family(y, weights), penalty), lambdas, table.names, classes)


def linear_path(
    X: Data,
    y: Data,
    l1_ratio: float = 1.0,
    lambdas: Data = None,
    standardize: bool = True,
    penalty_factors: Data = None,
    sample_weight: Data = None,
) -> Path:
    """As `logistic_path`, for a continuous response."""
    table = _checked(as_table(X), "linear_path")
    X, y, weights = weighted_cases(np.asarray(table), as_response(y, len(table)), sample_weight)
    penalty = {"l1_ratio": l1_ratio, "standardize": standardize, "penalty_factors": penalty_factors}
    return Path(PathSolver(X, Gaussian(y, weights), penalty), lambdas, table.names, classes=None)


class Path:
    """`lambdas`, falling; and for each, `coef`, `intercept`, `n_nonzero`, `deviance_explained`.

    `coef` is (λ, p), or (λ, K, p) for three or more classes, in the data's units. At any other
    λ, `at`, `predict` and `predict_proba` solve the problem: they do not interpolate. That needs
    the learning cases, which a pickled path goes without.
    """

    def __init__(
        self, solver: PathSolver, lambdas: Data, names: Array | None, classes: Array | None
    ) -> None:
        self._solver, self._names, self.classes, self.sds = solver, names, classes, solver.sds
        self.lambdas, self.coef, self.intercept, self.deviance_explained = self._solve(lambdas)

    def _solve(self, lambdas: Data) -> tuple[Array, Array, Array, Array]:
        fits = self._solver.fits_at(None if lambdas is None else _falling(lambdas))
        coef, intercept = with_zeros(fits.coef, fits.is_used), fits.intercept
        if self._solver.family.outputs == 1:
            coef, intercept = coef[:, 0], intercept[:, 0]
        return fits.lambdas, coef, intercept, fits.deviance_explained

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_solver": None}

    @property
    def n_nonzero(self) -> Array:
        """How many features have a coefficient other than 0, at each λ."""
        return self.coef.reshape(len(self.lambdas), -1, len(self.sds)).any(axis=1).sum(axis=1)

    @property
    def feature_names(self) -> Array:
        """The names that came with the data, or else x0, x1, …"""
        return default_names(len(self.sds)) if self._names is None else self._names

    def at(self, lam: float) -> tuple[Array, Array]:
        """The coefficients and the intercept at any λ."""
        if check_number(lam, "lam") in self.lambdas:
            row = self.lambdas.tolist().index(lam)
            return self.coef[row].copy(), self.intercept[row].copy()
        if self._solver is None:
            raise ValueError(
                f"lam={lam:g} is not among this path's lambdas, and a pickled path has no learning "
                f"cases from which to find it. Fit them again, with lambdas=[{lam:g}]."
            )
        _, coef, intercept, _ = self._solve([lam])
        return coef[0], intercept[0]

    def predict(self, X: Data, lam: float | None = None) -> Array:
        """The response or class of each case at one λ; or (λ, n), along the whole path."""
        if self.classes is None:
            return self._eta(X, lam)[..., 0]
        return self.classes[bayes_decision(self.predict_proba(X, lam))]

    def predict_proba(self, X: Data, lam: float | None = None) -> Array:
        """(n, K) at one λ; or (λ, n, K)."""
        if self.classes is None:
            raise ValueError("A linear path has no probabilities: use predict.")
        return class_probabilities(self._eta(X, lam))

    def _eta(self, X: Data, lam: float | None) -> Array:
        """(n, M) at one λ; or (λ, n, M)."""
        p = len(self.sds)
        table = align(as_table(X), self._names, {}, p, "The path")
        check_values(table, "The path", missing=False, categories=False, tiny=True)
        X = np.asarray(table)
        if lam is None:
            return path_scores(X, self.coef, self.intercept)
        coef, intercept = self.at(lam)
        return path_scores(X, coef[None], intercept[None])[0]

    def summary(self) -> str:
        """The features used and the deviance explained, at each λ."""
        columns = zip(self.n_nonzero, 100 * self.deviance_explained, self.lambdas, strict=True)
        rows = [[i, df, f"{dev:.2f}", f"{lam:.4g}"] for i, (df, dev, lam) in enumerate(columns)]
        return text_table(["", "features", "% deviance", "lambda"], rows)

    __repr__ = summary


def path_scores(X: Array, coef: Array, intercept: Array) -> Array:
    """η = intercept + coef · x, (λ, n, M), for every λ in one product."""
    eta = coef.reshape(intercept.size, X.shape[1]) @ X.T  # (λ × M, n)
    eta += intercept.reshape(-1, 1)
    return eta.reshape(len(coef), -1, len(X)).mT


def _falling(lambdas: Data) -> Array:
    values = np.unique(as_numbers(np.atleast_1d(lambdas), name="lambdas"))
    if values[0] < 0:
        raise ValueError(f"lambdas must not be negative, but one is {values[0]}.")
    return values[::-1]


def _checked(table: Table, owner: str) -> Table:
    check_values(table, owner, missing=False, categories=False)
    return table
