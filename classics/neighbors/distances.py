"""Distances between cases, each in two forms: exact, and quick but rough.

The rough form measures every pair in single precision, and states how wrong it can be.
It serves only to rule cases out. Those that remain are measured exactly.
"""

import numpy as np

from classics.core.checks import check_choice, check_fits_in_memory
from classics.core.features import as_table, check_values
from classics.numerics.arrays import EPSILON, Array, Data, blocks, squared_norms


class Euclidean:
    """The squared distance Σ (x_j − y_j)², which orders the cases as the distance does."""

    def prepare(self, X: Array) -> Array:
        """The cases, in the form in which they are compared."""
        return X

    def exact(self, differences: Array) -> Array:
        """The measure, from rows of differences."""
        return squared_norms(differences)

    def reported(self, measure: Array) -> Array:
        """The distance as users know it."""
        return np.sqrt(measure)

    def rough(self, cases: Array, queries: Array, out: Array) -> None:
        """Fill `out`, (cases, queries). Both come from Shortened, as rows (x, |x|², 1).

        |x − y|² = −2 x·y + |x|² + |y|², so one matrix product gives all the pairs.
        """
        other = -2 * queries
        other[:, -2], other[:, -1] = 1, queries[:, -2]
        np.matmul(cases, other.T, out=out)


class Correlation(Euclidean):
    """1 − r. For rows that are centred and of unit length, |x − y|² = 2 (1 − r).

    A constant row has no profile. It gets an axis to itself, and so r = 0 with any that has one.
    """

    def prepare(self, X: Array) -> Array:
        if X.shape[1] == 1:
            raise ValueError("A row of 1 feature(s) has no correlation. Use another metric.")
        constant = np.ptp(X, axis=1, keepdims=True) <= 4 * EPSILON * np.abs(X[:, :1])
        profiles = np.hstack([(X - X.mean(axis=1, keepdims=True)) * ~constant, constant])
        return profiles / np.sqrt(squared_norms(profiles))[:, None]

    def exact(self, differences: Array) -> Array:
        measure = squared_norms(differences)
        return np.where(measure < 1e-24, 0.0, measure)  # r = 1 but for rounding

    def reported(self, measure: Array) -> Array:
        return measure / 2


class Manhattan(Euclidean):
    """Σ |x_j − y_j|."""

    def exact(self, differences: Array) -> Array:
        return np.einsum("...j->...", np.abs(differences))

    def reported(self, measure: Array) -> Array:
        return measure

    def rough(self, cases: Array, queries: Array, out: Array) -> None:
        """No product helps here, so add up the features, a few at a time."""
        x, y = np.ascontiguousarray(cases[:, :-2].T), queries[:, :-2].T
        for some in blocks(len(queries), len(cases)):
            total = np.zeros(out.T[some].shape, out.dtype)
            for j in blocks(len(x), total.size):
                gaps = x[j, None, :] - y[j, some, None]
                np.abs(gaps, out=gaps)
                total += gaps[0] if len(gaps) == 1 else gaps.sum(axis=0)
            out[:, some] = total.T


METRICS = {"euclidean": Euclidean(), "manhattan": Manhattan(), "correlation": Correlation()}


class Shortened:
    """Learning cases as `rows` (x, |x|², 1), with x near the origin and within ±1."""

    def __init__(self, cases: Array) -> None:
        a, b, c = cases[0], cases[len(cases) // 2], cases[-1]
        self._centre = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))  # the median
        self._low, self._high = cases.min(), cases.max()
        self._range = self._high - self._low if self._high - self._low > 1e-300 else 1.0
        self.rows = self._as_rows(cases)

    def like(self, queries: Array) -> Array:
        """Queries in the same form. One so far off that it would overflow is brought nearer.

        It is still so far that the rough measure rules out no case.
        """
        low, high = self._low - 1e12 * self._range, self._high + 1e12 * self._range
        is_inside = low <= queries.min() and queries.max() <= high
        return self._as_rows(queries if is_inside else queries.clip(low, high))

    def _as_rows(self, X: Array) -> Array:
        p = X.shape[1]
        short = np.empty((len(X), p + 2), np.float32 if p <= 2000 else float)
        for rows in blocks(*X.shape):
            np.multiply(X[rows] - self._centre, 1 / self._range, out=short[rows, :p])
        short[:, p], short[:, p + 1] = squared_norms(short[:, :p]), 1
        return short


def rough_error(metric: Euclidean, queries: Array, rough: Array) -> Array:
    """A bound on how far a rough measure of this size, or a smaller one, can be from the truth.

    A sum of p terms errs by at most p roundings of the sizes of x and y, and a y that is
    near x cannot be much larger than x. The last term allows for underflow.
    """
    roundings, size = queries.shape[1] + 2, metric.exact(queries[:, :-2]) + np.abs(rough)
    return 4 * roundings * float(np.finfo(rough.dtype).eps) * size + 1e-30


def pairwise_distances(X: Data, Y: Data = None, metric: str = "euclidean") -> Array:
    """The exact distance from every row of X to every row of Y, which defaults to X."""
    measure = METRICS[check_choice(metric, "metric", METRICS)]
    tables = [as_table(X), as_table(X if Y is None else Y)]
    for table in tables:
        check_values(table, "A distance", missing=False, categories=False)
    A, B = (measure.prepare(np.asarray(table)) for table in tables)
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"X has {A.shape[1]} features and Y has {B.shape[1]}.")
    check_fits_in_memory((len(A), len(B)), "The matrix of distances")
    distances = np.empty((len(A), len(B)))
    for columns in blocks(*B.shape):
        for rows in blocks(len(A), B[columns].size):
            distances[rows, columns] = measure.reported(measure.exact(A[rows, None] - B[columns]))
    return distances
