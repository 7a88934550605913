"""A two-sample t-test for every feature."""

import math
from typing import Any, NamedTuple

import numpy as np

from classics.core.arrays import Array, Data, log, ratio
from classics.core.checks import as_classes, find_class, warn
from classics.core.features import as_table, check_values
from classics.core.moments import class_moments, differ
from classics.core.text import MOST_ROWS, listing, text_table


class TTests(NamedTuple):
    """One entry a feature. Differences are the positive class's mean minus the other's."""

    statistic: Array
    p_value: Array
    difference: Array
    degrees_of_freedom: Array
    feature_names: Array

    def __str__(self) -> str:
        rows = (
            [
                self.feature_names[j],
                *(f"{v[j]:.4g}" for v in (self.difference, self.statistic, self.p_value)),
            ]
            for j in np.argsort(self.p_value, kind="stable")[:MOST_ROWS]
        )
        return text_table(["feature", "difference", "t", "p"], rows)


def t_tests(X: Data, y: Data, positive: Any = None, equal_variance: bool = True) -> TTests:
    """Two-sided tests of the class `positive` against the rest; by default the second of two.

    The test is Student's, or Welch's if not `equal_variance`. A constant feature has t = 0,
    and one that varies only between the classes has t = ±∞.
    """
    table = as_table(X)
    check_values(table, "A t-test", missing=False, categories=False)
    classes, codes = as_classes(y, len(table))
    if positive is None and len(classes) > 2:
        raise ValueError(
            f"Say which of {listing(classes)} to test against the rest, with positive=."
        )
    k = 1 if positive is None else find_class(positive, classes, "positive")
    moments = class_moments(np.asarray(table), (codes == k).astype(int), 2)
    n = moments.counts[:, None]
    if n.sum() < 3 or (n.min() < 2 and not equal_variance):
        raise ValueError(f"Classes of {n[0, 0]} and {n[1, 0]} cases are too small for this test.")

    degrees = np.full(table.shape[1], n.sum() - 2.0)
    if equal_variance:
        variance = moments.pooled_variances * (1 / n).sum()
    else:
        parts = moments.squares / (n - 1) / n  # the variance of each mean
        variance = parts.sum(axis=0)
        inverse = (ratio(parts, variance) ** 2 / (n - 1)).sum(axis=0)  # Satterthwaite
        np.divide(1, inverse, out=degrees, where=inverse > 0)

    difference = moments.means[1] - moments.means[0]
    perfect = (variance == 0) & differ(moments.means)
    t = np.where(perfect, np.copysign(np.inf, difference), ratio(difference, np.sqrt(variance)))
    return TTests(t, two_sided_p(t, degrees), difference, degrees, table.labels)


def two_sided_p(t: Array, degrees: Array) -> Array:
    """P(|T| > |t|) = I_x(ν / 2, 1 / 2) at x = ν / (ν + t²), with I the incomplete beta function."""
    t_squared = np.minimum(np.abs(t), 1e150) ** 2
    x, rest = degrees / (degrees + t_squared), t_squared / (degrees + t_squared)
    a, b = degrees / 2, 0.5
    # The continued fraction is quick left of the mean; on the right, I_x(a, b) = 1 − I_1−x(b, a).
    left = x < (a + 1) / (a + b + 2)
    log_gamma = np.vectorize(math.lgamma)
    distinct, which = np.unique(a, return_inverse=True)
    log_beta = (log_gamma(distinct) + math.lgamma(b) - log_gamma(distinct + b))[which]
    front = np.exp(a * log(x) + b * log(rest) - log_beta)
    tail = front * _beta_fraction(
        np.where(left, a, b), np.where(left, b, a), np.where(left, x, rest)
    )
    return np.where(np.isinf(t), 0.0, np.where(left, tail, 1 - tail))


def _beta_fraction(a: Array, b: Array, x: Array) -> Array:
    """1 / (a (1 + d_1 / (1 + d_2 / (1 + …)))), evaluated from the front by Lentz's method."""
    value, upper, lower = np.ones_like(x), np.ones_like(x), np.zeros_like(x)
    for step in range(1, 2000):
        m = step // 2
        top = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        d = top * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + d / upper, 1 / (1 + d * lower)
        value *= upper * lower
        if step % 2 and np.abs(upper * lower - 1).max() < 1e-14:
            break
    else:
        warn("The p-values have not converged to full precision.")
    return 1 / (a * value)
