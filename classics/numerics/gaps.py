"""Order statistics of arrays in which some cells are absent."""

import numpy as np

from classics.numerics.arrays import Array, blocks, without_rounding_noise


def medians(X: Array) -> Array:
    """(p,): the middle value of each column of (n, p), NaN aside, or 0 if it has no other.

    >>> medians(np.array([[1, np.nan], [np.nan, np.nan], [2, np.nan], [9, np.nan]]))
    array([2., 0.])
    """
    ordered = np.sort(X, axis=0)  # NaN goes last
    counts, columns = len(X) - np.isnan(X).sum(axis=0), np.arange(X.shape[1])
    return np.nan_to_num(ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2


def best_allowed(scores: Array, f: Array, allowed: Array, i: Array, k: int) -> tuple[Array, Array]:
    """For each pair of f and i, the k columns of largest `scores[f]` where `allowed[i]` is true.

    `scores` is (F, p) and not negative, `allowed` (n, p), and f and i are (m,). The columns are
    (m, k), best first and a tie to the earliest, with a mask that is false where they ran out.

    >>> scores, allowed = np.array([[0.1, 0.9, 0.5]]), np.array([[1, 1, 1], [0, 0, 1]]) > 0
    >>> columns, found = best_allowed(scores, np.array([0, 0]), allowed, np.array([0, 1]), 2)
    >>> np.where(found, columns, -1).tolist()
    [[1, 2], [2, -1]]
    """
    p = scores.shape[1]
    k = min(k, p)
    columns, found = np.zeros((len(f), k), dtype=int), np.zeros((len(f), k), dtype=bool)
    # They are nearly always among the few best of all. Widen only for the pairs that fall short.
    pending, width = np.arange(len(f)), min(2 * k + 2, p)
    while len(pending):
        is_needed = np.bincount(f[pending], minlength=len(scores)) > 0
        shortlists = np.empty((len(scores), width), dtype=int)
        shortlists[is_needed] = _best_in_rows(scores[is_needed], width)
        for some in blocks(len(pending), width):
            pairs = pending[some]
            listed = shortlists[f[pairs]]
            is_allowed = allowed[i[pairs, None], listed]
            first = np.argsort(~is_allowed, axis=1, kind="stable")[:, :k]
            first += width * np.arange(len(pairs))[:, None]
            columns[pairs], found[pairs] = listed.take(first), is_allowed.take(first)
        pending = pending[~found[pending, -1] & (width < p)]
        width = min(4 * width, p)
    return columns, found


def _best_in_rows(scores: Array, width: int) -> Array:
    least = np.partition(scores, -width, axis=1)[:, [-width]]
    row, column = np.divmod(np.flatnonzero(scores >= least * (1 - 1e-9)), scores.shape[1])
    order = np.lexsort((-without_rounding_noise(scores[row, column]), row))
    first = np.searchsorted(row, np.arange(len(scores)))
    return column[order][first[:, None] + np.arange(width)]
