"""Standard errors and Wald tests for a fit without a penalty, as R's `glm` and `lm` print them.

A penalised coefficient is biased on purpose, and has no such test.
"""

from typing import NamedTuple

import numpy as np

from classics.core.text import aligned_numbers, text_table
from classics.linear.families import Family, Gaussian
from classics.numerics.arrays import Array, ratio
from classics.numerics.distributions import normal_cdf, two_sided_p
from classics.numerics.hessians import weighted_gram


class StandardErrors(NamedTuple):
    """Of the intercept and each feature that varies, with the tests' degrees of freedom."""

    values: Array
    df: float


def standard_errors(
    Z: Array, family: Family, b: Array, means: Array, sds: Array, n: float
) -> StandardErrors | None:
    """From the covariance (n Zᵀ W Z)⁻¹, where n is the total weight. None for K > 2 classes."""
    if family.outputs > 1:
        return None
    eta, varies = b @ Z.T, sds > 0
    _, (W,) = family.derivatives(eta)
    kept, means, sds = np.append(True, varies), means[varies], sds[varies]
    covariance = np.linalg.inv(n * weighted_gram(Z, W)[np.ix_(kept, kept)])
    df = np.inf
    if isinstance(family, Gaussian):  # whose variance is estimated, as RSS / df
        if (df := n - len(covariance)) <= 0:
            return None
        covariance *= 2 * n * family.loss(eta) / df
    at_zero = np.append(1, -means / sds)  # the row of Z whose score is the intercept
    variances = np.append(at_zero @ covariance @ at_zero, covariance.diagonal()[1:] / sds**2)
    return StandardErrors(np.sqrt(np.maximum(variances, 0)), df)


def wald_table(estimates: Array, standard: StandardErrors, names: Array) -> str:
    """Each estimate, its standard error, their ratio and its p-value."""
    errors, df = standard
    z = np.where((errors == 0) & (estimates != 0), np.inf, ratio(estimates, errors))
    p = two_sided_p(z, np.full(len(z), df)) if df < np.inf else 2 * normal_cdf(-np.abs(z))
    columns = [aligned_numbers(estimates, 4), aligned_numbers(errors, 4)]
    columns += [[f"{each:.3f}" for each in z], [f"{each:.3g}" for each in p]]
    header = ["", "estimate", "std. error", "t" if df < np.inf else "z", "p"]
    return text_table(header, zip(["(intercept)", *names], *columns, strict=True))
