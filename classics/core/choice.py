"""Summing up cross-validation, and choosing a model from it."""

import numpy as np

from classics.numerics.arrays import TIE, Array

RULES = ("min", "1se")


def mean_and_se(fold_means: Array, sizes: Array) -> tuple[Array, Array]:
    """The mean over folds (the first axis), weighted by their sizes, and its standard error.

    Learning sets overlap, so the folds are not independent: the error is a guide to the
    noise in the mean, not the basis of a confidence interval.
    """
    shares = sizes / sizes.sum()
    mean = shares @ fold_means
    return mean, np.sqrt(shares @ (fold_means - mean) ** 2 / (len(sizes) - 1))


def choose(errors: Array, standard_errors: Array, rule: str) -> int:
    """The position of the chosen model, among models listed from the simplest up.

    "min" takes the simplest with the least error. "1se" takes the simplest whose error is
    within one standard error of that.
    """
    least = errors.min()
    best = int(np.argmax(errors <= least + TIE * abs(least)))
    if rule == "min":
        return best
    return int(np.argmax(errors <= errors[best] + standard_errors[best] + TIE * abs(least)))
