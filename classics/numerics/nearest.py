"""Rule out distant rows cheaply: measure all pairs roughly, and allow for the error."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms
from classics.numerics.boxes import boxes, boxes_pay

type Distance = Callable[[Array, Array], Array]  # two (..., p) to (...)
type Apart = tuple[Array, Array] | None  # a number for each row of A and of B: equals never pair
type Lists = Iterator[tuple[Array, ...]]  # rows of A, their lists' lengths, the lists end to end


def all_distances(A: Array, B: Array, distance: Distance) -> Array:
    """`distance(A[:, None], B)`, (m, n), in blocks that stay in the processor's cache."""
    distances = np.empty((len(A), len(B)), A.dtype)
    for columns in blocks(len(B), B.shape[1], 2**17):
        b = np.asarray(B[columns], order="F" if distance is _city_block else "C")
        for rows in blocks(len(A), b.size):
            distances[rows, columns] = distance(A[rows, None], b)
    return distances


def near_rows(A: Array, B: Array, k: int, distance: Distance | None, apart: Apart) -> Lists:
    """For each row of A, an ascending list of rows of B, with all that are as near as its k-th."""
    q = None if distance is None or len(A) * B.size < 2**15 else _exponent(distance, B.shape[1])
    enough = k if apart is None else k + int(np.bincount(apart[1] + 1)[1:].max(initial=0))

    def in_boxes(q: int) -> Lists:
        for rows, inside in boxes(A, B, enough, q):
            in_box = None if apart is None else (apart[0][rows], apart[1][inside])
            for some, lengths, near in _within_reach(A[rows], B[inside], k, distance, q, in_box):
                yield rows[some], lengths, inside[near]

    if q is None or not boxes_pay(A, B, enough):
        return _within_reach(A, B, k, distance, q, apart)
    batches = itertools.batched(in_boxes(q), 16, strict=False)
    return (tuple(map(np.concatenate, zip(*batch, strict=True))) for batch in batches)


def _exponent(distance: Distance, p: int) -> int | None:
    """q = 1 or 2, if on trial the distance goes by Σ |a − b|^q. Only those have shortcuts."""
    a, b = np.sin(np.arange(6 * p)).reshape(2, 3, p) * [[1e-3], [1], [1e3]]
    found, squares = distance(a, b), squared_norms(a - b)
    for q, known in [(2, np.sqrt(squares)), (2, squares / 2), (1, _city_block(a, b))]:
        if (np.abs(found - known) <= 1e-12 * known).all():
            return q
    return None


def _city_block(a: Array, b: Array) -> Array:
    difference = a - b
    return np.einsum("...j->...", np.abs(difference, out=difference))


def _within_reach(
    A: Array, B: Array, k: int, distance: Distance | None, q: int | None, apart: Apart
) -> Lists:
    # Deal B into bundles. The k least of their minima belong to k different rows, so no
    # neighbour lies beyond them, and only a bundle whose minimum is within reach is opened.
    n, p = B.shape
    size = max(min(math.isqrt(2 * n // k), n // (4 * k)), 1) if n > 200 else 1
    count = -(-n // size)  # bundle b holds the rows b, b + count, …
    a, b = (A, B) if q is None else _in_single_precision(A, B)
    # A sum of p terms errs by at most p roundings of the sizes of a and b, and a b that is
    # near a cannot be much larger than a. The 3e-9 takes in ties.
    error = 3e-9 + (0 if q is None else 8 * (p + 4) * float(np.finfo(a.dtype).eps))
    step = min(max(2**21 // n, min(256, 2**23 // n + 1)), len(A))
    space = np.empty(size * count * step, a.dtype)
    for block in blocks(len(A), 1, step):
        rough = space[: size * count * len(a[block])].reshape(size * count, -1)  # (B, block)
        rough[n:] = np.inf
        if q == 2:  # |a − b|² = −2 a·b + |b|² + |a|², by one matrix product
            other, sizes = -2 * a[block], a[block, p]
            other[:, p], other[:, p + 1] = 1, sizes
            np.matmul(b, other.T, out=rough[:n])
        elif q == 1:
            rough[:n] = all_distances(a[block, :p], b[:, :p], _city_block).T
            sizes = np.abs(a[block, :p]).sum(axis=1)
        else:
            rough[:n] = (A[block] if distance is None else all_distances(A[block], B, distance)).T
            sizes = np.zeros(1)
        if apart is not None:
            own = np.flatnonzero(np.isin(apart[1], apart[0][block])) if n > 200 else slice(n)
            rough[own] = np.where(apart[1][own, None] == apart[0][block], np.inf, rough[own])

        bundles = rough.reshape(size, count, -1)
        minima = np.ascontiguousarray(bundles.min(axis=0).T)  # (block, count)
        kth = np.partition(minima, k - 1)[:, k - 1]
        reach = np.minimum(kth + error * (sizes + np.abs(kth)) + 1e-22, np.finfo(a.dtype).max)
        is_open = minima <= reach[:, None]
        for some in blocks(len(reach), size * int(is_open.sum(axis=1).max()), 2**19):
            i, j = np.divmod(np.flatnonzero(is_open[some]), count)
            if size > 1:
                opened = bundles[:, :, some].transpose(1, 2, 0)[j, i]  # (pairs, size)
                pair, place = np.divmod(np.flatnonzero(opened <= reach[some][i, None]), size)
                i, j = np.divmod(np.sort(i[pair] * n + place * count + j[pair]), n)
            yield np.arange(some.start, some.stop) + block.start, np.bincount(i), j


def _in_single_precision(A: Array, B: Array) -> Iterator[Array]:
    """A and then B as rows (x, |x|², 1), with x moved and scaled so that B lies within ±1."""
    p, low, high = B.shape[1], B.min(), B.max()
    centre = np.sort(B[[0, len(B) // 2, -1]], axis=0)[1]  # no lone outlier moves it
    spread = high - low if high - low > 1e-300 else 1.0
    # A row that would overflow is brought nearer. It is still too far to rule anything out.
    for X in (A.clip(low - 1e12 * spread, high + 1e12 * spread), B):
        short = np.empty((len(X), p + 2), np.float32 if p <= 2000 else float)
        for rows in blocks(*X.shape):
            np.multiply(X[rows] - centre, 1 / spread, out=short[rows, :p])
        short[:, p], short[:, p + 1] = squared_norms(short[:, :p]), 1
        yield short
