"""Cubic B-splines: bumps, each spanning five knots, whose sums are the cubic splines."""

import numpy as np

from classics.numerics.arrays import Array


def b_splines(x: Array, knots: Array, derivative: int = 0) -> Array:
    """(n, knots + 2): the B-splines, or a derivative, at points x between the outer knots.

    By de Boor's recurrence, each of degree d is a blend of two of degree d − 1.

    >>> b_splines(np.array([0.0, 0.5]), knots=np.array([0.0, 1]))
    array([[1.   , 0.   , 0.   , 0.   ],
           [0.125, 0.375, 0.375, 0.125]])
    """
    t = np.concatenate([knots[:1]] * 3 + [knots] + [knots[-1:]] * 3)
    first = np.clip(knots.searchsorted(x, side="right") - 1, 0, len(knots) - 2)[:, None]
    values = np.ones((len(x), 1))  # only degree + 1 of them are not 0 at any x
    for degree in (1, 2, 3):
        low, high = t[first + np.arange(4 - degree, 4)], t[first + np.arange(4, 4 + degree)]
        if degree > 3 - derivative:  # the slope of a blend is a difference of its two parts
            rising = values * degree / (high - low)
            falling = -rising
        else:
            rising = values * (x[:, None] - low) / (high - low)
            falling = values - rising
        values = np.zeros((len(x), degree + 1))
        values[:, :-1] = falling
        values[:, 1:] += rising
    basis = np.zeros((len(x), len(knots) + 2))
    np.put_along_axis(basis, first + np.arange(4), values, axis=1)
    return basis


def extended_b_splines(x: Array, knots: Array) -> Array:
    """(n, knots + 2): the B-splines, carried on as straight lines beyond the outer knots."""
    inside = np.clip(x, knots[0], knots[-1])
    basis, out = b_splines(inside, knots), np.flatnonzero(x != inside)
    if len(out):
        basis[out] += (x - inside)[out, None] * b_splines(inside[out], knots, derivative=1)
    return basis


def curvature_root(knots: Array) -> Array:
    """R such that |R c|² = ∫ f″², for the spline f with the coefficients c."""
    widths = np.diff(knots)  # between knots f″ is linear, so two Gauss points are exact
    points = knots[:-1] + widths * (0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3))
    return b_splines(points.ravel(), knots, derivative=2) * np.sqrt(np.tile(widths, 2) / 2)[:, None]
