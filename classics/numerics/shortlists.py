"""Rule out distant rows cheaply: measure all pairs in single precision, and allow for the error."""

import math
from collections.abc import Iterator

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms
from classics.numerics.norms import Norm, euclidean

SAME_DISTANCE = 1e-9  # relative
AT_ONCE = 2**21  # pairs of rows that are measured together
FEW = 200  # rows of B that are not worth any further shortcut

type Teams = tuple[Array, Array] | None  # a number for each row of A and of B: equals never pair


class Shortlists:
    """For each row of A, a few rows of B that surely hold its k nearest and all that tie with them.

    With no norm, a row of A is its distances to the rows of B.

    >>> B = np.array([[0.0], [1.0], [3.0], [5.0], [9.0]])
    >>> list(Shortlists(B, euclidean).pairs(np.array([[4.0], [8.0]]), k=1))
    [(array([0, 1]), array([0, 0, 1]), array([2, 3, 4]))]
    """

    def __init__(self, B: Array, norm: Norm | None) -> None:
        self.n, self.norm = len(B), norm
        if norm is not None:
            self._centre = np.sort(B[[0, len(B) // 2, -1]], axis=0)[1]  # no lone outlier moves it
            self._low, self._high = B.min(), B.max()
            self._range = self._high - self._low if self._high - self._low > 1e-300 else 1.0
            self._B = self._shortened(B)

    def pairs(
        self, A: Array, k: int, teams: Teams = None, width: int = 1
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Blocks (rows, i, j), sorted by i and then j: B[j] is on the shortlist of A[rows[i]].

        A block is short enough that the caller can keep `width` numbers for each of its rows.
        """
        # Deal B into bundles. The k least of their minima belong to k different rows, so no
        # neighbour lies beyond them, and only a bundle whose minimum is within reach is opened.
        n = self.n
        size = max(min(math.isqrt(2 * n // k), n // (4 * k)), 1) if n > FEW else 1
        count = -(-n // size)  # bundle b holds the rows b, b + count, …
        step = min(max(AT_ONCE // n, min(256, 4 * AT_ONCE // n + 1)), len(A))
        space = np.empty(size * count * step, float if self.norm is None else self._B.dtype)
        for block in blocks(len(A), 1, step):
            rough = space[: size * count * len(A[block])].reshape(size * count, -1)
            rough[n:] = np.inf
            sizes = self._measure(A[block], out=rough[:n])
            if teams is not None:
                _keep_apart(rough, teams[0][block], teams[1])
            bundles = rough.reshape(size, count, -1)
            minima = np.ascontiguousarray(bundles.min(axis=0).T)  # (block, count)
            reach = self._with_slack(np.partition(minima, k - 1)[:, k - 1], sizes)
            is_open = minima <= reach[:, None]
            most = size * int(is_open.sum(axis=1).max()) if n > FEW else n
            for some in blocks(len(reach), max(most, width), AT_ONCE // 4):
                i, j = _true_cells(is_open[some])
                if size > 1:
                    opened = bundles[:, :, some].transpose(1, 2, 0)[j, i]  # (pairs, size)
                    pair, place = _true_cells(opened <= reach[some][i, None])
                    i, j = i[pair], place * count + j[pair]
                    j = np.sort(i * n + j) - i * n
                yield np.arange(some.start, some.stop) + block.start, i, j

    def _shortened(self, X: Array) -> Array:
        """Rows (x, |x|², 1), with x moved and scaled so that those of B lie within ±1."""
        p = X.shape[1]
        short = np.empty((len(X), p + 2), np.float32 if p <= 2000 else float)
        for rows in blocks(*X.shape):
            np.multiply(X[rows] - self._centre, 1 / self._range, out=short[rows, :p])
        short[:, p], short[:, p + 1] = squared_norms(short[:, :p]), 1
        return short

    def _measure(self, A: Array, out: Array) -> Array | float:
        """Fill `out`, (B, A), with rough distances, and return how large each row of A is."""
        if self.norm is None:
            out[:] = A.T
            return 0.0
        # A row that would overflow is brought nearer. It is still too far to rule anything out.
        a = self._shortened(A.clip(self._low - 1e12 * self._range, self._high + 1e12 * self._range))
        if self.norm is euclidean:  # |a − b|² = −2 a·b + |b|² + |a|², by one matrix product
            other = -2 * a
            other[:, -2], other[:, -1] = 1, a[:, -2]
            np.matmul(self._B, other.T, out=out)
            return a[:, -2]
        a, by_row = a[:, :-2], np.empty(out.T.shape, out.dtype)
        for some in blocks(self.n, a.shape[1], 2**18):
            b = np.asfortranarray(self._B[some, :-2])  # NumPy is slow along short rows
            for rows in blocks(len(a), b.size):
                by_row[rows, some] = self.norm((b.T - a[rows, :, None]).mT)
        out[:] = by_row.T
        return self.norm(a)

    def _with_slack(self, reach: Array, sizes: Array | float) -> Array:
        """Allow for ties, and for the error in both the reach and a distance beside it.

        A sum of p terms errs by at most p roundings of the sizes of a and b, and a b that is
        near a cannot be much larger than a.
        """
        limits = np.finfo(reach.dtype)
        roundings = 1 if self.norm is None else 8 * (self._B.shape[1] + 2)
        slack = (2 * SAME_DISTANCE + roundings * limits.eps) * (sizes + np.abs(reach))
        return np.minimum(reach + slack + (self.norm is not None) * 1e-22, limits.max)


def _keep_apart(rough: Array, of_columns: Array, of_rows: Array) -> None:
    """Put ∞ wherever a row and a column are of one team."""
    rows = np.isin(of_rows, of_columns).nonzero()[0] if len(of_rows) > FEW else slice(len(of_rows))
    rough[rows] = np.where(of_rows[rows, None] == of_columns, np.inf, rough[rows])


def _true_cells(mask: Array) -> tuple[Array, Array]:
    """`np.nonzero` of a matrix, several times as quick."""
    cells = mask.ravel().nonzero()[0]
    rows = cells // mask.shape[1]
    return rows, cells - rows * mask.shape[1]
