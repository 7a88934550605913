"""Standard errors and Wald tests for a fit without a penalty, as R's `glm` and `lm` print them.

A penalised coefficient is biased on purpose, and has no such test.
"""

from typing import NamedTuple

import numpy as np

from classics.core.checks import as_numbers
from classics.core.text import aligned_numbers, text_table
from classics.linear.design import DesignMatrix
from classics.linear.families import Family, Gaussian
from classics.linear.fitting import Fits
from classics.numerics.arrays import Array, Data, ratio
from classics.numerics.distributions import normal_cdf, two_sided_p
from classics.numerics.spans import weighted_gram


class StandardErrors(NamedTuple):
    """Of the intercept and the coefficients, with the degrees of freedom of their tests."""

    values: Array
    df: float


def standard_errors(
    design: DesignMatrix, family: Family, fits: Fits, sample_weight: Data
) -> StandardErrors | None:
    """From the inverse Hessian. None for a penalised or undetermined fit, or several scores."""
    if fits.lambdas[0] > 0 or not fits.is_determined or family.outputs > 1:
        return None
    Z, coef = design.Z, fits.coef[0]
    n = len(Z) if sample_weight is None else _number_of_cases(as_numbers(sample_weight))
    at_means = fits.intercept[0] - family.offset + coef @ design.means
    eta = np.column_stack([at_means, coef * design.sds]) @ Z.T
    (W,) = family.curvature(family.mean(eta)).diagonal
    covariance = np.linalg.inv(n * weighted_gram(Z, W))
    df = np.inf
    if isinstance(family, Gaussian):  # whose variance must be estimated
        if (df := n - Z.shape[1]) <= 0:
            return None
        covariance *= 2 * n * family.loss(eta) / df
    at_zero = np.append(1, -design.means / design.sds)  # the row of Z whose score is the intercept
    variances = np.append(at_zero @ covariance @ at_zero, covariance.diagonal()[1:] / design.sds**2)
    return StandardErrors(np.sqrt(np.maximum(variances, 0)), df)


def _number_of_cases(weights: Array) -> float:
    """Whole numbers count repeated rows. Other weights are relative: Kish's effective number."""
    if (weights == np.rint(weights)).all():
        return float(weights.sum())
    return float(1 / ((weights / weights.sum()) ** 2).sum())


def wald_table(estimates: Array, standard: StandardErrors, names: Array) -> str:
    """Each estimate, its standard error, their ratio and its p-value."""
    errors, df = standard
    z = np.where((errors == 0) & (estimates != 0), np.inf, ratio(estimates, errors))
    p = two_sided_p(z, np.full(len(z), df)) if df < np.inf else 2 * normal_cdf(-np.abs(z))
    columns = [aligned_numbers(estimates, 4), aligned_numbers(errors, 4)]
    columns += [[f"{each:.3f}" for each in z], [f"{each:.3g}" for each in p]]
    header = ["", "estimate", "std. error", "t" if df < np.inf else "z", "p"]
    return text_table(header, zip(["(intercept)", *names], *columns, strict=True))
