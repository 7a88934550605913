"""The cheapest way to cut a list of rows in two by the values of a column, for many lists at once.

Put a list in order of the column. Moving the cut one place moves one row from right to left, so
running sums give the totals on the left of every cut, and the rest is on the right.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.ranks import RankedColumns
from classics.numerics.segments import Segments

type Cost = Callable[[Array, Array], Array]  # of the sums left and right: (s, ...) twice to (...)
FEW_VALUES = 64
SORTED_AT_ONCE, COSTED_AT_ONCE = 2**16, 2**14  # numbers, so that they stay in the cache


class Cuts(NamedTuple):
    """One cut for each of f columns in each of g lists. Rows with NaN are on neither side."""

    cost: Array  # (f, g); infinite where no cut is possible
    below: Array  # (f, g): the ranks of the values on either side of the cut
    above: Array
    total: Array  # (s, f or 1, g): the sums over both sides


# The places of each list after which a cut may come; and a function of columns that puts them in
# ascending order, giving the (s, f, places) amounts, and the (f, places) ranks and next ranks.
type _Places = tuple[Segments, Callable[[Array], tuple[Array, Array, Array]]]


def cheapest_cuts(
    X: RankedColumns,
    rows: Array,
    lists: Segments,
    columns: Array,
    amounts: Array,
    cost: Cost,
    tolerance: Array,
) -> Cuts:
    """For each list and column, the lowest cut whose cost is within a tolerance of the least.

    `rows`, (m,), holds the lists end to end, each in ascending order, and `amounts`, (s, m), what
    each row adds to its side. `columns` is (f, g), or (f, 1) if every list has
    the same. `tolerance` is (g,).

    >>> X, amounts = RankedColumns(np.c_[[3.0, 1, 4, 2, 5]]), np.array([[1.0, 1, 1, 1, 4]])
    >>> def imbalance(left, right):
    ...     return abs(left - right)[0]
    >>> one = Segments(np.array([5]))
    >>> cut = cheapest_cuts(X, np.arange(5), one, np.array([[0]]), amounts, imbalance, np.zeros(1))
    >>> X.value(0, cut.below), X.value(0, cut.above), cut.cost
    (array([[4.]]), array([[5.]]), array([[0.]]))
    """
    whole, unit = lists.in_whole_units(amounts)
    values = int(X.n_values[columns].max())
    if values <= FEW_VALUES and values * len(lists) < len(rows):
        places, in_order = _by_counting(X, rows, lists, whole, values)
    else:
        places, in_order = _by_sorting(X, rows, lists, whole)
    totals = [lists.sums(whole)[:, None]]  # (s, 1, g), unless the columns lack different rows
    unit_at = None if unit is None else places.spread(unit[:, None])
    total_at = _in_floats(places.spread(totals[0]), unit_at, slice(None))

    found = []
    for some in blocks(len(columns), max(total_at.size, len(rows)), SORTED_AT_ONCE):
        running, rank, next_rank = in_order(columns[some])
        if X.has_missing:
            running *= rank != X.missing
            totals.append(places.sums(running))
            total_at = _in_floats(places.spread(totals[-1]), unit_at, slice(None))
        running[..., places.ends - 1] -= totals[-1]  # so that the next list starts from 0
        running.ravel().cumsum(out=running.ravel(), dtype=running.dtype)

        costs, total = np.empty(rank.shape), np.broadcast_to(total_at, running.shape)
        for f in blocks(len(rank), running[:, 0].size, COSTED_AT_ONCE):
            for part in blocks(rank.shape[1], len(running), COSTED_AT_ONCE):
                left = _in_floats(running[:, f], unit_at, part)
                costs[f, part] = cost(left, total[:, f, part] - left)
        np.putmask(costs, (rank >= next_rank) | (next_rank == X.missing), np.inf)
        least = places.minima(costs)
        best = places.first_true(costs <= places.spread(least + tolerance))
        found.append((least, rank.take(best), next_rank.take(best)))

    least, below, above = map(np.concatenate, zip(*found, strict=True))
    total = np.concatenate(totals[1:] or totals, axis=1)
    return Cuts(least, below, above, total * (1.0 if unit is None else unit[:, None]))


def _in_floats(whole: Array, unit: Array | None, part: slice) -> Array:
    return whole[..., part].astype(float) if unit is None else whole[..., part] * unit[..., part]


def _by_sorting(X: RankedColumns, rows: Array, lists: Segments, whole: Array) -> _Places:
    """A place for each row."""
    is_presorted = len(lists) == 1 and len(rows) == len(X.values)
    sort = None if is_presorted else lists.sorter(X.missing)

    def in_order(columns: Array) -> tuple[Array, Array, Array]:
        if sort is None:
            order, rank = X.order[columns[:, 0]], X.sorted_ranks[columns[:, 0]]
        else:
            order, rank = sort(_ranks(X, rows, lists, columns))
        next_rank = np.empty_like(rank)
        next_rank[:, :-1], next_rank[:, lists.ends - 1] = rank[:, 1:], X.missing
        return whole.take(order, axis=1, mode="wrap"), rank, next_rank

    return lists, in_order


def _by_counting(
    X: RankedColumns, rows: Array, lists: Segments, whole: Array, values: int
) -> _Places:
    """A place for each value. If they are few, adding up at each does the work of sorting."""
    tabulate = tabulator(X, rows, lists, whole, values)
    is_empty = ~whole.any(axis=0, keepdims=True)  # such rows have values, but leave no sums
    tabulate_empty = tabulator(X, rows, lists, 1 * is_empty, values) if is_empty.any() else None

    def in_order(columns: Array) -> tuple[Array, Array, Array]:
        table = np.ascontiguousarray(tabulate(columns))
        is_taken = table.any(axis=0)
        if tabulate_empty:
            is_taken |= tabulate_empty(columns)[0] > 0
        rank = np.where(is_taken, np.arange(values), X.missing)  # (f, g, values)
        next_rank = np.full_like(rank, X.missing)
        next_rank[..., -2::-1] = np.minimum.accumulate(rank[..., :0:-1], axis=-1)
        flat = (len(columns), -1)
        return table.reshape(len(table), *flat), rank.reshape(flat), next_rank.reshape(flat)

    return Segments(np.full(len(lists), values)), in_order


def tabulator(
    X: RankedColumns, rows: Array, lists: Segments, amounts: Array, values: int
) -> Callable[[Array], Array]:
    """A function of columns that gives (s, f, g, values): each list's sums at the lowest ranks."""
    which, position = (amounts != 0).nonzero()  # zeros add nothing
    addends, label, rows = amounts[which, position], lists.labels().take(position), rows[position]
    s, g = len(amounts), len(lists)
    start = (which * g + label) * (values + 1)

    def tabulate(columns: Array) -> Array:
        if columns.shape[1] == 1:
            ranks = X.ranks[columns[:, 0]].take(rows, axis=1)
        else:
            ranks = X.ranks.take((columns * len(X.values)).take(label, axis=1) + rows)
        table = np.zeros((len(columns), s, g, values + 1), amounts.dtype)
        cells = start + np.minimum(ranks, values)  # NaN goes last, and is dropped
        cells += np.arange(0, table.size, table[0].size)[:, None]
        np.add.at(table.ravel(), cells.ravel(), np.tile(addends, len(columns)))
        return table[..., :values].swapaxes(0, 1)

    return tabulate


def _ranks(X: RankedColumns, rows: Array, lists: Segments, columns: Array) -> Array:
    """(f, m)"""
    if columns.shape[1] == 1:
        return X.ranks[columns[:, 0]].take(rows, axis=1)
    return X.ranks.take(lists.spread(columns * len(X.values)) + rows)
