"""Square matrices of a function of two points, held within bounded memory."""

from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms

KEPT = 2**23  # entries held at a time: 67 MB


class Points:
    """The rows of X, (..., n, p), which remember their lengths so that distances are one product.

    >>> points = Points.of(np.array([[0.0, 1], [3, 5]]))
    >>> points[:1].squared_distances(points), points[:1].products(points)
    (array([[ 0., 25.]]), array([[1., 5.]]))
    """

    def __init__(self, rows: Array) -> None:
        self._rows = rows  # each is (x, |x|², 1)

    @classmethod
    def of(cls, X: Array) -> Points:
        """From their coordinates."""
        rows = np.ones((*X.shape[:-1], X.shape[-1] + 2))
        rows[..., :-2], rows[..., -2] = X, squared_norms(X)
        return cls(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, some: slice | Array) -> Points:
        return Points(self._rows[some])

    @cached_property
    def _columns(self) -> Array:
        """Each is (−2z, 1, |z|²), since |x − z|² = −2 x·z + |x|² + |z|²."""
        columns = np.multiply(self._rows.mT, -2, order="C")
        columns[..., -2, :], columns[..., -1, :] = 1, self._rows[..., -2]
        return columns

    def products(self, others: Points) -> Array:
        """(..., n, others): x·z"""
        return self._rows[..., :-2] * -0.5 @ others._columns[..., :-2, :]

    def squared_distances(self, others: Points) -> Array:
        """(..., n, others): |x − z|²"""
        squares = self._rows @ others._columns
        return np.abs(squares, out=squares)  # below 0 only by rounding


type OfTwoPoints = Callable[[Points, Points], Array]


class LazyMatrix:
    """Stands in for `function(X, X)`: a row is computed when asked for, and the latest are kept.

    >>> matrix = LazyMatrix(Points.products, np.array([[1.0], [2], [3]]))
    >>> matrix[2]
    array([3., 6., 9.])
    """

    def __init__(self, function: OfTwoPoints, X: Array) -> None:
        self.function, self.X = function, X
        points = Points.of(X)
        self._row = lru_cache(max(KEPT // len(X), 2))(
            lambda i: function(points[i : i + 1], points)[0]
        )

    def __getitem__(self, rows: Any) -> Array:
        is_several = isinstance(rows, np.ndarray)
        return np.array([self._row(i) for i in rows]) if is_several else self._row(rows)


type Matrix = Array | LazyMatrix


def gram_matrix(function: OfTwoPoints, X: Array) -> Matrix:
    """`function(X, X)`, left lazy unless X is so wide that to compute any part twice is a waste."""
    is_wide = X.shape[1] > len(X) and len(X) ** 2 <= KEPT
    return _whole(function, X) if is_wide else LazyMatrix(function, X)


def submatrix(matrix: Matrix, rows: Array) -> Matrix:
    """`matrix[np.ix_(rows, rows)]`; if `rows` is (m, n), a stack of m such matrices.

    >>> submatrix(gram_matrix(Points.products, np.array([[1.0], [2], [3]])), np.array([0, 2]))
    array([[1., 3.],
           [3., 9.]])
    """
    if not isinstance(matrix, LazyMatrix):
        return matrix[rows[..., :, None], rows[..., None, :]]
    X, function, n = matrix.X, matrix.function, rows.shape[-1]
    if rows.ndim > 1:
        stacks = (Points.of(X[rows[some]]) for some in blocks(len(rows), n * (n + X.shape[1])))
        return np.concatenate([function(points, points) for points in stacks])
    most = KEPT if X.shape[1] > 60 else KEPT // 16  # one row at a time is slow if p is large
    return _whole(function, X[rows]) if n**2 <= most else LazyMatrix(function, X[rows])


def _whole(function: OfTwoPoints, X: Array) -> Array:
    points, matrix = Points.of(X), np.empty((len(X), len(X)))
    for some in blocks(len(X), len(X), 2**14, at_least=X.shape[1]):
        matrix[some] = function(points[some], points)
    return matrix


def weighted_sums(weights: Array, function: OfTwoPoints, X: Array, others: Points) -> Array:
    """`weights.T @ function(X, others)`, a few rows of X at a time, which stay in the cache."""
    points, sums = Points.of(X), np.zeros((weights.shape[1], len(others)))
    for some in blocks(len(X), len(others), 2**15):
        sums += weights[some].T @ function(points[some], others)
    return sums


def whole_power(x: Array, exponent: int) -> Array:
    """`x ** exponent` for an exponent of 1, 2, 3, …, by products, which are far quicker."""
    return reduce(np.multiply, [x] * exponent)
