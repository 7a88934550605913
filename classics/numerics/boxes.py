"""In few dimensions, rule out most rows as neighbours without measuring them.

Any k rows give a radius that the k nearest cannot lie beyond, and nearby rows give a small one.
Rows that lie together then need only what is in one box around them.
"""

from collections.abc import Iterator

import numpy as np

from classics.numerics.arrays import Array, blocks

CELL = 96  # rows of B from which a radius is taken
TOGETHER = 160  # rows of A that share a box


def boxes_pay(A: Array, B: Array, k: int) -> bool:
    """A box leaves out little unless B has many rows for each corner of the space."""
    return len(A) > TOGETHER and len(B) > max(1000 * 2.5 ** min(B.shape[1], 30), 20 * k)


def boxes(A: Array, B: Array, k: int, q: int) -> Iterator[tuple[Array, Array]]:
    """Sets of rows of A, each with the rows of B, in order, among which all their k nearest lie.

    Nearness is by Σ |a − b|^q.

    >>> B = np.array([[0.0], [1.0], [3.0], [5.0], [9.0]])
    >>> list(boxes(np.array([[2.0], [4.0]]), B, 1, q=2))
    [(array([0, 1]), array([1, 2, 3]))]
    """
    radii = _radii(A, B, k, q) * (1 + 1e-6)
    margins = radii[:, None] + 1e-11 * np.abs(A).max(axis=1)[:, None]
    low, high = (A - margins).T, (A + margins).T
    stack = [(np.arange(len(A)), np.arange(len(B)), np.ascontiguousarray(B.T))]
    while stack:
        rows, near, columns = stack.pop()
        is_above = columns >= low[:, rows].min(axis=1, keepdims=True)
        is_below = columns <= high[:, rows].max(axis=1, keepdims=True)
        inside = (is_above & is_below).all(axis=0).nonzero()[0]
        if len(rows) <= TOGETHER:
            yield rows, near[inside]
        else:
            near, columns = near[inside], columns.take(inside, axis=1)
            stack += [(half, near, columns) for half in _halves(A, rows)[2:]]


def _radii(A: Array, B: Array, k: int, q: int) -> Array:
    """Each row's k-th distance within its own cell, after halving B again and again."""
    radii, stack = np.empty(len(A)), [(np.arange(len(B)), np.arange(len(A)))]
    while stack:
        cell, rows = stack.pop()
        if len(rows) and len(cell) > max(CELL, 4 * k):
            j, middle, lower, upper = _halves(B, cell)
            is_low = A[rows, j] < middle
            stack += [(lower, rows[is_low]), (upper, rows[~is_low])]
            continue
        for some in blocks(len(rows), len(cell) * B.shape[1]):
            gaps = np.abs(np.ascontiguousarray(B[cell].T) - A[rows[some], :, None])
            radii[rows[some]] = np.partition((gaps**q).sum(axis=1), k - 1)[:, k - 1] ** (1 / q)
    return radii


def _halves(X: Array, rows: Array) -> tuple[int, float, Array, Array]:
    """A column that is widely spread in these rows, its median, and the rows on either side."""
    j = int(np.ptp(X[rows[:: len(rows) // 32 + 1]], axis=0).argmax())
    values, half = X[rows, j], len(rows) // 2
    order = values.argpartition(half)
    return j, values[order[half]], rows[order[:half]], rows[order[half:]]
