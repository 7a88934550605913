"""Sums along a short first axis, with fewer passes over the array than `sum(axis=0)` takes."""

import numpy as np

from classics.numerics.arrays import Array


def sum_of(x: Array) -> Array:
    """x.sum(axis=0)

    >>> sum_of(np.array([[1, 2], [3, 4]])), sum_of_squares(np.array([[1, 2], [3, 4]]))
    (array([4, 6]), array([10, 20]))
    """
    return x[0] + x[1] if len(x) == 2 else x.sum(axis=0)


def sum_of_squares(x: Array) -> Array:
    """(x**2).sum(axis=0)"""
    return np.einsum("k...,k...->...", x, x)
