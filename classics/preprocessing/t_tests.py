"""A two-sample t-test for every feature."""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import as_classes, find_class
from classics.core.features import as_table, check_values
from classics.core.text import MOST_ROWS, listing, text_table
from classics.numerics.arrays import Array, Data, ratio
from classics.numerics.distributions import two_sided_p
from classics.numerics.moments import column_means, column_squares, differ, residuals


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
    X, y = np.asarray(table), (codes == k).astype(int)
    means = np.array([column_means(X[y == 0]), column_means(X[y == 1])])
    R = residuals(X, y, means)
    squares = np.array([column_squares(R[y == 0]), column_squares(R[y == 1])])
    n = np.bincount(y)[:, None]
    if n.sum() < 3 or (n.min() < 2 and not equal_variance):
        raise ValueError(f"Classes of {n[0, 0]} and {n[1, 0]} cases are too small for this test.")

    degrees = np.full(table.shape[1], n.sum() - 2.0)
    if equal_variance:
        pooled = squares.sum(axis=0) / degrees
        variance = pooled * (1 / n).sum()  # of the difference between the means
    else:
        parts = squares / (n - 1) / n  # the variance of each mean
        variance = parts.sum(axis=0)
        inverse = (ratio(parts, variance) ** 2 / (n - 1)).sum(axis=0)  # Satterthwaite
        np.divide(1, inverse, out=degrees, where=inverse > 0)

    difference = means[1] - means[0]
    perfect = (variance == 0) & differ(means)
    t = np.where(perfect, np.copysign(np.inf, difference), ratio(difference, np.sqrt(variance)))
    return TTests(t, two_sided_p(t, degrees), difference, degrees, table.labels)
