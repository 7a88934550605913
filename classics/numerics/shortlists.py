"""Shortlists of the rows that may be among the k nearest."""

from collections.abc import Iterator

import numpy as np

from classics.numerics.arrays import Array
from classics.numerics.nearest import Distance, near_rows

FEW_NUMBERS = 2**15  # to measure so few is quicker than to rule any out


def with_ties(distance: Array) -> Array:
    """The distance, and a hair more for rounding.

    >>> (0.1 + 0.2 <= with_ties(np.array([0.3]))).tolist()
    [True]
    """
    return distance + 1e-9 * np.abs(distance)


def sums_by_label(values: Array, labels: Array, K: int) -> Array:
    """(m, K), whose column c is `(values * (labels == c)).sum(axis=1)`.

    >>> sums_by_label(np.array([[1.0, 2, 4]]), np.array([[0, 2, 0]]), 3)
    array([[5., 0., 2.]])
    """
    m = len(values)
    cells = labels * m + np.arange(m)[:, None]
    return np.bincount(cells.ravel(), values.ravel(), K * m).reshape(K, m).T


def shortlists(
    A: Array, B: Array, labels: Array, k: int, distance: Distance | None, groups: Array | None
) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks (rows of A, some rows of B for each, copies) that hold each one's k nearest in B.

    The first branch below is the plain answer: all of B. The rest is only speed: rows come in
    blocks, cases too far to matter are dropped, some identical cases of one label come as one
    entry with more `copies`, and short lists are padded with entries of 0 copies.
    With `groups` (numbered from 0), A is B, and a row's own group has 0 copies.
    With no distance, A holds the distances to B.

    >>> B = np.array([[0.0], [1.0], [3.0], [5.0], [9.0]])
    >>> list(shortlists(abs(4 - B.T), B, np.arange(5), 1, None, None))
    [(array([0]), array([[0, 1, 2, 3, 4]]), array([[1, 1, 1, 1, 1]]))]
    """
    n = len(B)
    if len(A) * n * (B.shape[1] + 8) <= FEW_NUMBERS:
        rows, cases = np.indices((len(A), n))
        copies = np.ones_like(cases) if groups is None else 1 * (groups[rows] != groups[cases])
        yield rows[:, 0], cases, copies
        return

    stand_in = np.arange(n) if distance is None else _stand_ins(B, labels, groups, k)
    counts = np.bincount(stand_in, minlength=n)
    kept, apart = np.flatnonzero(counts), None
    if groups is not None:
        owners = groups.copy()
        owners[stand_in[groups != groups[stand_in]]] = -1  # it stands for cases of several groups
        apart, members = (groups, owners[kept]), np.sort(groups * n + stand_in)

    searched = B[kept] if len(kept) < n else B
    width = 1 if distance is None else B.shape[1]  # numbers for each entry
    for rows, lengths, near in near_rows(A, searched, k, distance, apart):
        cases, copies = kept[near], counts[kept[near]]
        if groups is not None and len(kept) < n:  # take off the copies in the row's own group
            own = groups[rows].repeat(lengths) * n + cases
            copies -= members.searchsorted(own, "right") - members.searchsorted(own, "left")
        for some, entries, is_real in _tables(lengths, width):
            yield rows[some], cases[entries], copies[entries] * is_real


def _stand_ins(B: Array, labels: Array, groups: Array | None, k: int) -> Array:
    """Each row's own number; but of identical rows, one stands for all save the first and last k.

    They are in order of group, so k are still there when any one group is left out.
    """
    place, keys = np.arange(len(B)), np.einsum("ij,j->i", B, np.sin(1 + np.arange(B.shape[1])))
    ordered = np.sort(keys)  # identical rows have the same key
    if (ordered[2 * k :] != ordered[: -2 * k]).all():
        return place
    order = np.lexsort((place if groups is None else groups, keys, labels))
    B, labels = B[order], labels[order]
    run = np.append(0, (B[1:] != B[:-1]).any(axis=1) | (labels[1:] != labels[:-1])).cumsum()
    start, stop = run.searchsorted(run, "left") + k, run.searchsorted(run, "right") - k
    return order[np.where((start <= place) & (place < stop), start, place)][order.argsort()]


def _tables(lengths: Array, width: int) -> Iterator[tuple[Array, Array, Array]]:
    """Lists that lie end to end, as padded tables: which lists, their entries, which are real."""
    starts, waiting = lengths.cumsum() - lengths, np.argsort(-lengths)  # like lengths go together
    while len(waiting):
        place = np.arange(lengths[waiting[0]])
        step = max(2**18 // (len(place) * width), 1)
        some, waiting = waiting[:step], waiting[step:]
        is_real = place < lengths[some, None]
        yield some, starts[some, None] + place * is_real, is_real
