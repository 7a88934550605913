"""The solutions for a falling sequence of λ: a regularisation path."""

from functools import cached_property
from typing import Any

import numpy as np

from classics.core.checks import as_classes, as_numbers, as_weights, check_number
from classics.core.decision import bayes_decision
from classics.core.features import align, as_table, check_values
from classics.core.table import Table
from classics.core.text import quoted, text_table
from classics.linear.design import Coefficients
from classics.linear.families import class_probabilities
from classics.linear.problem import Penalty, Problem
from classics.numerics.arrays import Array, Data


class Path:
    """`lambdas`, falling; and for each, `coef`, `intercept`, `n_nonzero`, `deviance_explained`.

    `coef` is (λ, p), or (λ, K, p) for three or more classes, in the data's units. At any other
    λ, `at`, `predict` and `predict_proba` solve the problem again: they do not interpolate.
    """

    def __init__(
        self, problem: Problem, lambdas: Array | None, names: Array | None, classes: Array | None
    ) -> None:
        self._problem, self._names, self.classes = problem, names, classes
        self.lambdas, self._solutions, self.deviance_explained = problem.solve(lambdas)
        self.intercept = self._squeezed(self._solutions.intercepts)
        self.sds = problem.design.sds

    @cached_property
    def coef(self) -> Array:
        """The coefficients at each λ."""
        return self._squeezed(self._dense(self._solutions))

    @property
    def n_nonzero(self) -> Array:
        """How many features have a coefficient other than 0, at each λ."""
        return self._solutions.slopes.any(axis=1).sum(axis=1)

    @property
    def feature_names(self) -> Array:
        """The names that came with the data, or else x0, x1, …"""
        return Table(np.empty((0, len(self.sds))), self._names).labels

    def at(self, lam: float) -> tuple[Array, Array]:
        """The coefficients and the intercept at any λ."""
        solution = self._solution_at(lam)
        return self._squeezed(self._dense(solution))[0], self._squeezed(solution.intercepts)[0]

    def predict(self, X: Data, lam: float | None = None) -> Array:
        """The response or class of each case at one λ; or (λ, n), along the whole path."""
        if self.classes is None:
            return self._scores(X, lam)[..., 0]
        return self.classes[bayes_decision(self.predict_proba(X, lam))]

    def predict_proba(self, X: Data, lam: float | None = None) -> Array:
        """(n, K) at one λ; or (λ, n, K)."""
        if self.classes is None:
            raise ValueError("A linear path has no probabilities: use predict.")
        return class_probabilities(self._scores(X, lam))

    def summary(self) -> str:
        """The features used and the deviance explained, at each λ."""
        columns = zip(self.n_nonzero, 100 * self.deviance_explained, self.lambdas, strict=True)
        rows = [[i, df, f"{dev:.2f}", f"{lam:.4g}"] for i, (df, dev, lam) in enumerate(columns)]
        return text_table(["", "features", "% deviance", "lambda"], rows)

    __repr__ = summary

    def _solution_at(self, lam: float) -> Coefficients:
        known = np.flatnonzero(self.lambdas == check_number(lam, "lam"))
        if len(known) == 0:
            return self._problem.solve(np.array([float(lam)]))[1]
        columns, slopes, intercepts = self._solutions
        return Coefficients(columns, slopes[known], intercepts[known])

    def _scores(self, X: Data, lam: float | None) -> Array:
        table = align(as_table(X), self._names, {}, len(self.sds), "The path")
        check_values(table, "The path", missing=False, categories=False)
        if lam is None:
            return self._solutions.scores(np.asarray(table))
        return self._solution_at(lam).scores(np.asarray(table))[0]

    def _dense(self, solutions: Coefficients) -> Array:
        if len(solutions.columns) == len(self.sds):
            return solutions.slopes
        coef = np.zeros((*solutions.intercepts.shape, len(self.sds)))
        coef[..., solutions.columns] = solutions.slopes
        return coef

    @staticmethod
    def _squeezed(values: Array) -> Array:
        return values[:, 0] if values.shape[1] == 1 else values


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
    table = _checked(X, "logistic_path")
    classes, codes = as_classes(y, len(table))
    penalty = as_penalty(l1_ratio, standardize, penalty_factors, table.shape[1])
    problem = weighted_problem(np.asarray(table), codes, sample_weight, penalty, classes)
    return Path(problem, as_lambdas(lambdas), table.names, classes)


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
    table = _checked(X, "linear_path")
    penalty = as_penalty(l1_ratio, standardize, penalty_factors, table.shape[1])
    problem = weighted_problem(
        np.asarray(table), as_numbers(y, len(table)), sample_weight, penalty, None
    )
    return Path(problem, as_lambdas(lambdas), table.names, None)


def weighted_problem(
    X: Array, y: Array, sample_weight: Data, penalty: Penalty, classes: Any
) -> Problem:
    """The problem on the cases of positive weight."""
    weights = as_weights(sample_weight, len(y))
    if classes is not None and not (totals := np.bincount(y, weights)).all():
        raise ValueError(f"Every case of class {quoted(classes[totals.argmin()])} has weight 0.")
    kept = slice(None) if weights.all() else weights > 0
    return Problem(X[kept], y[kept], weights[kept], penalty)


def as_penalty(l1_ratio: float, standardize: bool, penalty_factors: Data, p: int) -> Penalty:
    """The checked penalty, with factors that sum to p."""
    factors = np.ones(p)
    if penalty_factors is not None:
        factors = as_numbers(penalty_factors, name="penalty_factors")
        if len(factors) != p or (factors < 0).any() or not factors.any():
            raise ValueError(f"penalty_factors must be {p} numbers from 0 up, not all of them 0.")
    alpha = check_number(l1_ratio, "l1_ratio", 0, 1)
    return Penalty(alpha, bool(standardize), factors / factors.mean())


def as_lambdas(lambdas: Data) -> Array | None:
    """The distinct values, falling."""
    if lambdas is None:
        return None
    values = np.unique(as_numbers(np.atleast_1d(lambdas), name="lambdas"))
    if values[0] < 0:
        raise ValueError(f"lambdas must not be negative, but one is {values[0]}.")
    return values[::-1]


def _checked(X: Data, owner: str) -> Table:
    table = as_table(X)
    check_values(table, owner, missing=False, categories=False)
    return table
