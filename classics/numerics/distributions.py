"""Tail probabilities of the normal and t distributions."""

import math
from typing import Any

import numpy as np

from classics.numerics.arrays import Array, log


def normal_cdf(z: Any) -> Array:
    """P(Z < z) for a standard normal Z, in the shape of z.

    >>> normal_cdf([-1.96, 0, 1.96]).round(3)
    array([0.025, 0.5  , 0.975])
    """
    return np.vectorize(math.erfc)(-np.asarray(z) / math.sqrt(2)) / 2


def two_sided_p(t: Array, degrees: Array) -> Array:
    """P(|T| > |t|) for Student's T with ν degrees of freedom; both arguments are (m,).

    It is I_x(ν / 2, 1 / 2) at x = ν / (ν + t²), with I the incomplete beta function.

    >>> two_sided_p(np.array([0, 1, 2.228]), np.array([5.0, 1, 10])).round(3)
    array([1.  , 0.5 , 0.05])
    """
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
    moving = np.ones(x.shape, dtype=bool)
    for step in range(1, 2000):
        m = step // 2
        top = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        d = top * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + d / upper, 1 / (1 + d * lower)
        value *= upper * lower
        if step % 2:
            moving &= np.abs(upper * lower - 1) >= 1e-14
        if not moving.any():
            return 1 / (a * value)
    raise ArithmeticError("The continued fraction of the incomplete beta function diverged.")
