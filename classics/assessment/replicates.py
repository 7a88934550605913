"""A case that is in the table twice must not be learned on one side and tested on the other."""

import numpy as np

from classics.core.checks import as_vector, encode
from classics.core.features import as_table
from classics.numerics.arrays import Array, Data


def with_duplicates(X: Data, groups: Data = None) -> Array:
    """Groups for resampling: any that are given, joined wherever they hold identical rows.

    With a few features of few values, equal rows are different cases that could not help
    being equal. Then no rows are joined.
    """
    values = np.asarray(as_table(X))
    first: dict[int, int] = {}
    twin = np.arange(len(values))
    for i, row in enumerate(values):
        plain = np.where(row == row, row + 0.0, np.inf)  # one spelling of 0, and of NaN
        earlier = first.setdefault(hash(plain.tobytes()), i)
        if earlier < i and np.array_equal(values[earlier], row, equal_nan=True):
            twin[i] = earlier
    if _must_coincide(values, len(first)):
        twin = np.arange(len(values))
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


def _must_coincide(X: Array, distinct_rows: int) -> bool:
    """Whether the rows fill half of the grid that their values span, and that grid is coarse."""
    possible_rows, most_values = 1, 0
    for column in X.T:
        values = len(np.unique(column))
        possible_rows, most_values = possible_rows * values, max(most_values, values)
        if possible_rows > 2 * distinct_rows:
            return False
    return most_values <= 10 or 5 * distinct_rows <= len(X)
