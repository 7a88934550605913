"""The columns that have a large product with a vector, mostly without multiplying them all."""

from functools import cached_property

import numpy as np

from classics.numerics.arrays import Array, squared_norms


class Screen:
    """For Z (n, p) and vectors V (M, n), the size of column j is max |V Z_j| × scales_j.

    >>> screen = Screen(np.array([[1.0, 0.0, 3.0], [0.0, 2.0, 1.0]]), scales=np.ones(3))
    >>> screen.above(np.array([[1.0, 1.0]]), 1.5, besides=np.array([2]))
    array([1])
    """

    def __init__(self, Z: Array, scales: Array) -> None:
        self._Z, self._scales = Z, scales
        self._known: tuple[Array, Array] | None = None  # the last V taken in full, and its sizes

    def above(self, V: Array, limit: float, besides: Array) -> Array:
        """The columns whose size exceeds the limit, other than `besides`, the largest first."""
        if self._known is not None:
            # V is c times the known one, plus a rest whose share Cauchy–Schwarz bounds.
            known, sizes = self._known
            c = np.vdot(V, known) / (np.vdot(known, known) or 1.0)
            rest = np.sqrt(squared_norms(V - c * known).max())
            bounds = abs(c) * sizes + rest * self._lengths
            bounds[besides] = 0.0
            doubtful = np.flatnonzero(bounds > limit)
            if len(doubtful) <= len(bounds) // 20 or rest == 0:
                sizes = self._sizes(V, doubtful) if rest else bounds[doubtful]
                return doubtful[sizes > limit][np.argsort(-sizes[sizes > limit])]
        sizes = self._sizes(V, slice(None))
        self._known = V, sizes.copy()
        sizes[besides] = 0.0
        columns = np.flatnonzero(sizes > limit)
        return columns[np.argsort(-sizes[columns])]

    def _sizes(self, V: Array, columns: Array | slice) -> Array:
        return np.abs(V @ self._Z[:, columns]).max(axis=0) * self._scales[columns]

    @cached_property
    def _lengths(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->j", self._Z, self._Z)) * self._scales
