"""Standard errors and Wald tests for a fit without a penalty, as R's `glm` and `lm` print them.

A penalised coefficient is biased on purpose, and has no such test.
"""

import numpy as np

from classics.core.text import aligned_numbers, text_table
from classics.linear.problem import Problem
from classics.numerics.arrays import Array, ratio
from classics.numerics.distributions import normal_cdf, two_sided_p


def standard_errors(
    problem: Problem, coef: Array, intercept: Array, n: float
) -> tuple[Array, float] | None:
    """Of the intercept and coefficients, from the inverse Hessian; and the df of their tests."""
    design, family = problem.design, problem.family
    df = n - len(design.Z) if problem.is_regression else np.inf
    if df <= 0:
        return None
    level = 0.0 if problem.is_regression else intercept + coef @ design.means
    fit = family.at(np.append(level, coef * design.sds)[None] @ design.Z)
    covariance = np.linalg.inv(n * family.hessian(design.Z, np.zeros(len(design.Z)), fit))
    if problem.is_regression:
        covariance *= 2 * n * fit.loss / df
    at_zero = np.append(1, -design.means / design.sds)
    variances = np.append(at_zero @ covariance @ at_zero, covariance.diagonal()[1:] / design.sds**2)
    return np.sqrt(np.maximum(variances, 0)), df


def wald_table(estimates: Array, errors: Array, df: float, names: Array) -> str:
    """Each estimate, its standard error, their ratio and its p-value."""
    z = np.where((errors == 0) & (estimates != 0), np.inf, ratio(estimates, errors))
    p = two_sided_p(z, np.full(len(z), df)) if df < np.inf else 2 * normal_cdf(-np.abs(z))
    columns = [aligned_numbers(estimates, 4), aligned_numbers(errors, 4)]
    columns += [[f"{each:.3f}" for each in z], [f"{each:.3g}" for each in p]]
    header = ["", "estimate", "std. error", "t" if df < np.inf else "z", "p"]
    return text_table(header, zip(["(intercept)", *names], *columns, strict=True))
