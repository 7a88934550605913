"""Every way to cut a list of rows in two by the values of a column, with the sums on its left.

For one list, one column x and the (s, rows) amounts, `threshold_cuts` gives exactly

    order = x.argsort()
    is_cut = x[order][:-1] < x[order][1:]
    left = amounts[:, order].cumsum(axis=1)[:, :-1][:, is_cut]

once the rows where x is NaN are dropped. All else is speed: it does many lists and columns at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from classics.numerics.arrays import Array, blocks
from classics.numerics.ranks import RankedColumns
from classics.numerics.segments import Segments

FEW_VALUES = 64
AT_ONCE, TILE = 2**16, 2**15  # numbers sorted, and handed on, at a time
type Lines = Iterator[tuple[slice, Array, Array, Array]]  # columns, amounts, ranks, ends of pairs


@dataclass
class Cuts:
    """The cuts of several pairs of a column and a list, pair after pair, the lowest cut first."""

    left: Array  # (s, cuts): the sums on the left of each cut
    total: Array  # (s, pairs): the sums on both sides
    pairs: Segments  # how many cuts each pair has
    pair: Array  # (pairs,): where each is in a flattened (columns, lists) table
    owner: Array  # (pairs,): its list
    is_barred: Array | None = field(default=None, init=False)  # (cuts,): those never to be chosen

    def least_in_each_pair(self, cost: Array, tolerance: Array) -> tuple[Array, Array]:
        """argmin and min of the costs of each pair's cuts. Within its list's tolerance is a tie."""
        if self.is_barred is not None:
            cost = np.where(self.is_barred, np.inf, cost)
        least = self.pairs.minima(cost)
        tied = (~(cost > self.pairs.spread(least + tolerance.take(self.owner)))).nonzero()[0]
        return tied.take(tied.searchsorted(self.pairs.starts)), least


@dataclass
class Thresholds(Cuts):
    """Cut i lies between the values of ranks[place[i]] and ranks[place[i] + 1]."""

    ranks: Array
    place: Array

    def ranks_around(self, cut: Array) -> tuple[Array, Array]:
        """The ranks of the values below and above these cuts."""
        place = self.place.take(cut)
        return self.ranks.take(place), self.ranks.take(place + 1)


def threshold_cuts(
    X: RankedColumns, rows: Array, lists: Segments, columns: Array, amounts: Array
) -> Iterator[Thresholds]:
    """All the cuts, a few columns at a time. `rows` holds the lists end to end, each ascending.
    `columns` is (f, lists), or (f, 1) if all have the same.

    >>> X, one = RankedColumns(np.c_[[3.0, 1, 3, 2]]), Segments(np.array([4]))
    >>> next(threshold_cuts(X, np.arange(4), one, np.array([[0]]), np.array([[1, 2, 4, 8]]))).left
    array([[ 2., 10.]])
    """
    whole, unit = lists.in_whole_units(amounts)  # integers, whose running sums are exact
    values, list_totals = int(X.n_values[columns].max()), lists.sums(whole)
    if values <= FEW_VALUES and values * len(lists) < len(rows) and whole.any(axis=0).all():
        lines = _a_line_for_each_value(X, rows, lists, columns, whole, values)
    else:
        lines = _a_line_for_each_row(X, rows, lists, columns, whole)

    for some, running, ranks, ends in lines:
        # A cut follows each line whose value is below the next one's.
        owner, last = np.arange(len(ends)) % len(lists), ends - 1
        is_cut = np.empty(len(ranks), dtype=bool)
        is_cut[:-1], is_cut[last] = ranks[:-1] < ranks[1:], False
        total = list_totals.take(owner, axis=1)
        if X.has_missing:
            is_cut[:-1] &= ranks[1:] != X.missing
            running *= ranks != X.missing
            total = Segments(np.diff(ends, prepend=0)).sums(running)

        # One cumsum serves all the pairs, if each takes its total away again at its end.
        for sums, sums_in_pair in zip(running, total, strict=True):
            sums[last] -= sums_in_pair
        running.cumsum(axis=1, out=running, dtype=running.dtype)

        for pair, pairs, at in _tiles(is_cut, ends, len(running)):
            left = running.take(at, axis=1, mode="wrap").astype(float)
            both, its_list = total.take(pair, axis=1).astype(float), owner.take(pair)
            if unit is not None:
                left *= unit if len(lists) == 1 else pairs.spread(unit[:, its_list])
                both *= unit[:, its_list]
            yield Thresholds(left, both, pairs, pair + some.start * len(lists), its_list, ranks, at)


def _tiles(is_cut: Array, ends: Array, s: int) -> Iterator[tuple[Array, Segments, Array]]:
    """The pairs that have any cuts, a few at a time: which, how many each has, and where."""
    place = is_cut.nonzero()[0]
    before = np.concatenate([[0], place.searchsorted(ends)])
    n_cuts = before[1:] - before[:-1]
    has_cuts = (n_cuts > 0).nonzero()[0]
    for part in blocks(len(has_cuts), s * len(place) // max(len(has_cuts), 1), TILE):
        pair = has_cuts[part]
        yield pair, Segments(n_cuts.take(pair)), place[before[pair[0]] : before[pair[-1] + 1]]


def _a_line_for_each_row(
    X: RankedColumns, rows: Array, lists: Segments, columns: Array, amounts: Array
) -> Lines:
    """Sort each list by each column. One key holds list, rank and place: that beats argsort."""
    is_presorted = len(lists) == 1 and len(rows) == len(X.values)
    if not is_presorted:
        bits = np.frexp(lists.sizes - 1)[1]  # enough for a place in each list
        spans = np.int64(X.missing + 1) << bits
        kind = np.int32 if spans.sum() < 2**31 else np.int64
        first, shift = lists.spread(lists.starts), lists.spread(bits.astype(kind))
        lowest_key = lists.spread((spans.cumsum() - spans).astype(kind))
        base, mask = lowest_key + (np.arange(len(rows)) - first).astype(kind), (1 << shift) - 1
    room = np.empty(max(amounts.size, AT_ONCE), amounts.dtype)  # every block's lines, in turn
    for some in blocks(len(columns), amounts.size, AT_ONCE):
        if is_presorted:
            order, ranks = X.order[columns[some, 0]], X.sorted_ranks[columns[some, 0]]
        else:
            keys = (_ranks(X, rows, lists, columns[some]) << shift) + base
            keys.sort()
            keys -= lowest_key
            order, ranks = first + (keys & mask), keys >> shift
        ends = np.arange(0, order.size, len(rows))[:, None] + lists.ends
        lines = room[: len(amounts) * order.size].reshape(len(amounts), -1)
        yield some, amounts.take(order.ravel(), 1, lines, "wrap"), ranks.ravel(), ends.ravel()


def _a_line_for_each_value(
    X: RankedColumns, rows: Array, lists: Segments, columns: Array, amounts: Array, values: int
) -> Lines:
    """If the values are few, adding up the rows at each does the work of sorting."""
    ranks = np.append(np.arange(values), X.missing)
    for some, table in sums_by_rank(X, rows, lists, columns, amounts, values):
        pair, rank = (is_taken := table.any(axis=0)).nonzero()
        sums = table.reshape(len(table), -1).compress(is_taken.ravel(), axis=1)
        yield some, sums, ranks[rank], np.bincount(pair).cumsum()


def sums_by_rank(
    X: RankedColumns, rows: Array, lists: Segments, columns: Array, amounts: Array, values: int
) -> Iterator[tuple[slice, Array]]:
    """For a few columns at a time, (s, pairs, values + 1): each pair's sums over its rows of each
    rank. Higher ranks, NaN among them, go in the last place."""
    statistic, position = (amounts != 0).nonzero()  # zeros add nothing
    addends, owner = amounts[statistic, position], lists.owners()[position]
    s, width = len(amounts), len(lists) * (values + 1)
    for some in blocks(len(columns), len(position) + s * width, AT_ONCE):
        ranks = _ranks(X, rows, lists, columns[some]).take(position, axis=1)
        f = len(ranks)
        cells = np.minimum(ranks, values) + (statistic * f * width + owner * (values + 1))
        cells += width * np.arange(f)[:, None]
        table = np.zeros(s * f * width, amounts.dtype)
        np.add.at(table, cells.ravel(), np.tile(addends, f))
        yield some, table.reshape(s, -1, values + 1)


def _ranks(X: RankedColumns, rows: Array, lists: Segments, columns: Array) -> Array:
    if columns.shape[1] == 1:
        return X.ranks[columns[:, 0]].take(rows, axis=1)
    return X.ranks.take(lists.spread(columns * len(X.values)) + rows)
