"""A case that is in the table twice must not be learned on one side and tested on the other.

But different cases can be equal by chance, as the answers to a few yes-or-no questions often
are. Equal rows count as replicates only if neither of two accounts of chance explains them:

1. The columns are independent, and rows coincide as often as their values are common.
2. The columns depend on each other. Then rows that are nearly equal are common too.

Properties: tests/spec/test_replicates.py.
"""

import numpy as np

from classics.core.checks import as_vector, encode
from classics.core.features import as_table
from classics.numerics.arrays import Array, Data

UNLIKELY = 0.25  # a row is unlikely to be met again if chance gives it fewer copies than this


def with_duplicates(X: Data, groups: Data = None) -> Array:
    """Groups for resampling: any that are given, joined wherever they hold replicate rows."""
    values = np.asarray(as_table(X))
    twin = _first_replicates(np.where(np.isnan(values), np.inf, values + 0.0))  # −0 becomes 0
    if groups is None:
        return encode(twin)[1]

    given, joined = encode(as_vector(groups, len(values), "groups"))[1], twin
    while True:  # each pass lowers some number, until every group and its twins agree
        before = joined
        for link in (given, twin):
            least = np.full(len(values), len(values))
            np.minimum.at(least, link, joined)
            joined = least[link]
        if np.array_equal(joined, before):
            return encode(joined)[1]


def _first_replicates(X: Array) -> Array:
    """For each row, the first of its replicates, or itself. A missing value is ∞."""
    itself = np.arange(len(X))
    first, which, copies = _distinct_rows(X)
    if len(first) == len(X):
        return itself
    rows = X[first]
    copies_by_chance = (len(X) - 1) * _chance_of_each(rows)
    unlikely = (copies_by_chance < UNLIKELY) & ~_is_blank(rows)
    repeated = np.count_nonzero(copies[unlikely] > 1)
    expected = copies_by_chance[unlikely].sum() / 2
    # Four times what chance gives; and a lone pair only if chance gives one in 1 table of 20.
    if repeated > 4 * expected + 0.8 and repeated > _nearly_repeated(rows, unlikely):
        return np.where(unlikely[which], first[which], itself)
    return itself


def _distinct_rows(X: Array) -> tuple[Array, Array, Array]:
    """Where each distinct row first stands, which of them each row is, and their counts."""
    rows = np.ascontiguousarray(X).view(f"V{X.shape[1] * X.itemsize}")[:, 0]
    return np.unique_all(rows)[1:]


def _chance_of_each(rows: Array) -> Array:
    """The probability of each distinct row, if its columns were drawn independently."""
    chance = np.ones(len(rows))
    for column in rows.T:
        values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        # A value seen once is rarer still if most of the values that could be written are unseen.
        gaps = np.diff(values[np.isfinite(values)])
        share_seen = max(gaps.min() / np.median(gaps), 1 / len(values)) if len(gaps) else 1.0
        chance *= np.where(counts == 1, share_seen, counts)[which] / len(rows)
    return chance


def _is_blank(rows: Array) -> Array:
    """Whether a row reports nothing at all, or gives one answer to three questions or more."""
    is_nothing = (rows == 0) | np.isinf(rows)
    is_one_answer = (rows == rows[:, :1]).all(axis=1) & (rows.shape[1] > 2)
    return is_nothing.all(axis=1) | is_one_answer


def _nearly_repeated(rows: Array, among: Array) -> int:
    """How many of these distinct rows equal another, but for a quarter of the columns.

    It is the second highest count of the four. One quarter may hold the only fine measurement,
    and leaving that out makes rows equal whatever the reason for the repeats.
    """
    p = rows.shape[1]
    if p == 1:
        return 0
    counts = []
    for quarter in np.array_split(np.arange(p), min(4, p)):
        _, which, copies = _distinct_rows(np.delete(rows, quarter, axis=1))
        counts.append(int(np.count_nonzero(copies[which][among] > 1)))
    return sorted(counts)[-2]
