"""The features in the form that the solver works on, and the way back to the data's units.

Features are rows here, so that a few of them are quick to pick out. The first row is all
ones: the intercept is a coefficient like any other, with no penalty.
"""

from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import EPSILON, Array, blocks, ratio, squared_norms


class Coefficients(NamedTuple):
    """Solutions at several λ, in the data's units, for the columns that any of them uses."""

    columns: Array
    slopes: Array  # (λ, M, columns)
    intercepts: Array  # (λ, M)

    def scores(self, X: Array) -> Array:
        """(λ, n, M)"""
        L, M, used = self.slopes.shape
        some = X if used == X.shape[1] else X[:, self.columns]
        scores = (self.slopes.reshape(L * M, used) @ some.T).reshape(L, M, -1)
        return (scores + self.intercepts[..., None]).mT


class Design:
    """Standardised features, each with its two penalties for λ = 1.

    The solver always sees standardised features. Not to standardise is to penalise b / sd.

    Features that are equal once standardised, up to sign, become one, whose coefficient they
    share equally. Left apart they would make the lasso's solution ambiguous, and slow.
    """

    def __init__(
        self, X: Array, weights: Array, factors: Array, l1_ratio: float, standardize: bool
    ) -> None:
        self.Z, self.means, self.sds = standardised_rows(X, weights)
        self.columns = np.flatnonzero(self.sds)
        units = np.ones(len(self.columns)) if standardize else self.sds[self.columns]
        l1, l2 = factors[self.columns] / units, factors[self.columns] / units**2
        if len(self.columns) < X.shape[1]:
            self.Z = self.Z[np.append(0, 1 + self.columns)]

        original, self._sign = _first_duplicates(self.Z[1:], l1, l2)
        kept = np.flatnonzero(original == np.arange(len(original)))
        self._row = 1 + kept.searchsorted(original)
        self._copies = np.bincount(self._row, minlength=1)
        if len(kept) < len(original):
            self.Z = self.Z[np.append(0, 1 + kept)]
        self.factors = np.append(0, l1[kept])
        self.l1 = l1_ratio * self.factors
        self.l2 = (1 - l1_ratio) * np.append(0, l2[kept] / self._copies[1:])

    def in_data_units(self, rows: Array, b: Array) -> Coefficients:
        """From b, (λ, M, rows), the coefficients of some rows of Z, of which the first is 0."""
        position = np.zeros(len(self.Z), dtype=int)
        position[rows] = np.arange(len(rows))
        used = np.flatnonzero(position[self._row])
        row, columns = self._row[used], self.columns[used]
        slopes = b.take(position[row], axis=-1)
        slopes *= self._sign[used] / self._copies[row] / self.sds[columns]
        return Coefficients(columns, slopes, b[..., 0] - slopes @ self.means[columns])


def standardised_rows(X: Array, weights: Array) -> tuple[Array, Array, Array]:
    """(1 + p, n): ones, and the features with weighted mean 0 and variance 1; means; SDs."""
    n, p = X.shape
    Z, means, sds = np.ones((1 + p, n)), X[0].copy(), np.empty(p)
    for cases in blocks(n, p, at_least=256):
        Z[1:, cases] = X[cases].T
    for some in blocks(p, n):
        rows = Z[1:][some]
        rows -= means[some, None]  # exactly 0 if the feature is constant
        offsets = rows @ weights
        rows -= offsets[:, None]
        means[some] += offsets
        spread = np.sqrt(np.square(rows) @ weights)
        sds[some] = np.where(spread > 2 * EPSILON * np.abs(means[some]), spread, 0.0)
        rows *= ratio(1.0, sds[some])[:, None]
    return Z, means, sds


def _first_duplicates(Z: Array, l1: Array, l2: Array) -> tuple[Array, Array]:
    """For each row, the row that stands for it, and the sign between them.

    Equal rows have equal products with any vector, so sorting by one such product brings
    them together. Only neighbours in that order need comparing in full.
    """
    original, sign = np.arange(len(Z)), np.ones(len(Z))
    probe = np.sin(np.arange(1.0, Z.shape[1] + 1))
    product = Z @ probe / np.sqrt(len(probe))
    key = np.abs(product) + np.log(l1 + 1e-200)  # rows with other penalties must stay apart
    order = key.argsort()
    starts_group = np.diff(key[order], prepend=-np.inf) > 1e-11
    first = order[np.maximum.accumulate(np.where(starts_group, original, 0))]
    rows, first = order[~starts_group], first[~starts_group]
    for some in blocks(len(rows), Z.shape[1]):
        a, b = rows[some], first[some]
        flip = np.where(product[a] * product[b] < 0, -1.0, 1.0)
        same = squared_norms(Z[a] - flip[:, None] * Z[b]) < 1e-20 * len(probe)
        same &= np.isclose(l1[a], l1[b], 1e-10, 0) & np.isclose(l2[a], l2[b], 1e-10, 0)
        original[a[same]], sign[a[same]] = b[same], flip[same]
    return original, sign


def row_space(Z: Array, whiten: bool = False) -> tuple[Array, Array]:
    """Orthogonal combinations of the rows of Z that span them, and their coefficients.

    There are at most n. A coefficient vector outside their span would change no fitted value
    and only add to a ridge penalty, so nothing is lost by working within it.
    """
    wide = len(Z) > Z.shape[1]
    squares, axes = np.linalg.eigh(Z.T @ Z if wide else Z @ Z.T)
    kept = squares > 1e-13 * squares.max(initial=0)
    lengths, axes = np.sqrt(squares[kept])[:, None], axes[:, kept].T
    scale = np.sqrt(Z.shape[1]) / lengths if whiten else 1.0
    if wide:
        return axes * lengths * scale, (axes * (scale / lengths)) @ Z.T
    return (axes * scale) @ Z, axes * scale
