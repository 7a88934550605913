"""The best way to divide the levels of a categorical feature in two.

With two classes, order the levels by their share of one class: the best subset is a cut
in that order (Breiman and others, 1984). With more classes there is no such shortcut, so
all subsets are tried if the node has at most MOST_EXHAUSTIVE levels. Beyond that, the
levels are ordered by the share of each class in turn, which may miss the best subset.
"""

from functools import cache

import numpy as np

from classics.numerics.arrays import Array, blocks, ratio, without_rounding_noise
from classics.trees.impurity import Criterion
from classics.trees.rules import LEFT, RIGHT, UNKNOWN

MOST_EXHAUSTIVE = 12


def best_subsets(
    weights: Array, rows: Array, criterion: Criterion, min_leaf: int, tolerance: float
) -> tuple[Array, Array]:
    """The gain and each level's side, for many tables of classes by levels.

    `weights` is (K, tables, levels), and `rows`, (tables, levels), counts the cases.
    """
    gains, sides = np.zeros(len(rows)), np.full(rows.shape, UNKNOWN, dtype=np.int8)
    sizes = np.count_nonzero(rows, axis=1)
    for size in set(sizes.tolist()) - {0, 1}:  # tables with equally many levels go together
        exhaustive = size == 2 or (len(weights) > 2 and size <= MOST_EXHAUSTIVE)
        alike = (sizes == size).nonzero()[0]
        for some in blocks(len(alike), len(weights) * (2**size if exhaustive else size**2)):
            table = alike[some, None]
            level = rows[alike[some]].nonzero()[1].reshape(-1, size)
            present, counts = weights[:, table, level], rows[table, level]  # (K, t, size)
            subsets = all_subsets(size) if exhaustive else cuts_by_share(present)
            left, left_rows = _sum_over(subsets, present), _sum_over(subsets, counts)
            gain = criterion(left, present.sum(axis=-1, keepdims=True))  # (t, subsets)
            gain *= np.minimum(left_rows, counts.sum(axis=1)[:, None] - left_rows) >= min_leaf

            gains[table] = gain.max(axis=1, keepdims=True)
            best = (gain >= gains[table] - tolerance).argmax(axis=1)
            chosen = subsets[0 if exhaustive else np.arange(len(best)), best]
            sides[table, level] = np.where(chosen, LEFT, RIGHT)
    return gains, sides


@cache
def all_subsets(size: int) -> Array:
    """(1, subsets, size): 1 for the levels that go left. The last level always goes right."""
    return (np.arange(1, 2 ** (size - 1))[None, :, None] >> np.arange(size) & 1).astype(float)


def cuts_by_share(weights: Array) -> Array:
    """(tables, subsets, size): 1 for the levels with the 1, 2, … lowest shares of a class."""
    shares = ratio(weights[1:] if len(weights) == 2 else weights, weights.sum(axis=0))
    place = without_rounding_noise(shares).argsort(kind="stable").argsort()
    below = place[:, :, None, :] < np.arange(1, place.shape[-1])[:, None]
    return np.concatenate(below, axis=1).astype(float)


def _sum_over(subsets: Array, amounts: Array) -> Array:
    return (subsets @ amounts[..., None])[..., 0]
