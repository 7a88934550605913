"""The array work under the trees, against the obvious NumPy expression."""

from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics.cuts import cheapest_cuts
from classics.numerics.first_axis import sum_of, sum_of_squares
from classics.numerics.keyed_random import integers_below, random_subsets, random_true, subkeys
from classics.numerics.ranks import RankedColumns
from classics.numerics.records import join, put, take
from classics.numerics.segments import Segments, as_integers_if_whole
from classics.numerics.subtrees import Subtree
from tests.strategies import generators


def with_gaps(rng, n, values, missing):
    return np.where(rng.random((n, 3)) < missing, np.nan, rng.integers(values, size=(n, 3)))


@given(generators)
def test_segments_do_to_each_piece_what_numpy_does_to_an_array(rng):
    """Even if the pieces differ in scale by 200 powers of ten."""
    pieces = Segments(rng.integers(1, 6, 5))
    values = rng.integers(1, 4, pieces.ends[-1]) * pieces.spread(10.0 ** rng.uniform(-200, 0, 5))
    parts = [values[part] for part in pieces.slices()]
    assert_allclose(pieces.sums(values), [part.sum() for part in parts])
    assert_array_equal(pieces.varies(values), [len(set(part)) > 1 for part in parts])
    first_least = pieces.first_true((values == pieces.spread(pieces.minima(values)))[None])
    assert_array_equal(first_least[0] - pieces.starts, [part.argmin() for part in parts])
    whole, unit = pieces.in_whole_units(values)
    assert_allclose(whole * pieces.spread(unit), values, rtol=1e-13)


@pytest.mark.parametrize("values", [[1, 2], [1, 2.5], [2**30, 2**30]])
def test_short_integers_are_used_only_where_no_sum_can_change(values):
    assert as_integers_if_whole(np.array(values, float)).sum() == sum(values)
    assert (as_integers_if_whole(np.array(values, float)).dtype == np.int32) == (values == [1, 2])


@given(generators, st.sampled_from([7, 2**20, 2**30]))
def test_packed_keys_sort_each_segment_whether_they_are_short_or_long(rng, highest):
    """Segment, value and place are the digits of one integer, so it sorts as the triple does."""
    pieces = Segments(rng.integers(1, 20, 6))
    values = rng.integers(highest, size=(3, pieces.ends[-1]), endpoint=True).astype(np.int32)
    order, ascending = pieces.sorter(highest)(values)
    assert_array_equal(order, [np.lexsort((row, pieces.labels())) for row in values])
    assert_array_equal(ascending, np.take_along_axis(values, order, axis=1))


@given(generators)
def test_a_rank_is_a_position_among_the_distinct_values(rng):
    X = with_gaps(rng, 12, 8, 0.2)
    ranked = RankedColumns(X)
    for j, x in enumerate(X.T):
        seen = ~np.isnan(x)
        assert_array_equal(ranked.ranks[j, seen], np.unique(x[seen], return_inverse=True)[1])
        assert (ranked.ranks[j, ~seen] == ranked.missing).all()
        assert_array_equal(ranked.value(j, ranked.ranks[j]), x)


@given(generators, st.sampled_from([3, 1000]), st.sampled_from([0, 0.2]), st.booleans())
def test_the_cheapest_cut_is_the_lowest_of_least_cost_among_all_cuts(rng, values, missing, whole):
    """By counting and by sorting, in integers and in floats, and with rows that add nothing."""
    X, lists = with_gaps(rng, 30, values, missing), Segments(rng.integers(1, 31, 4))
    rows = np.concatenate([np.sort(rng.permutation(30)[:size]) for size in lists.sizes])
    amounts = rng.integers(3, size=(2, len(rows))) * (1 if whole else 0.3)
    columns, ranked = rng.integers(3, size=(2, 4)), RankedColumns(X)

    def cost(left, right):
        return abs(left[0] - right[1])

    cuts = cheapest_cuts(ranked, rows, lists, columns, amounts, cost, np.full(4, 1e-9))
    for (f, g), j in np.ndenumerate(columns):
        x, own = X[rows[lists.slices()[g]], j], amounts[:, lists.slices()[g]]
        distinct = np.unique(x[~np.isnan(x)])
        costs = np.array([cost(own @ (x <= v), own @ (x > v)) for v in distinct[:-1]], float)
        assert cuts.cost[f, g] == pytest.approx(costs.min(initial=np.inf), abs=1e-9)
        if len(costs):
            best = np.argmax(costs <= costs.min() + 1e-9)
            around = ranked.value(j, [cuts.below[f, g], cuts.above[f, g]])
            assert_array_equal(around, distinct[best : best + 2])


@given(generators)
def test_a_subtree_sums_over_branches_as_a_recursion_does(rng):
    children = [[0, 0]]
    for _ in range(12):
        leaf = rng.choice([t for t, (left, _) in enumerate(children) if left == t])
        children[leaf] = [len(children), len(children) + 1]
        children += [[t, t] for t in children[leaf]]
    values, subtree = rng.normal(size=len(children)), Subtree.whole(np.array(children))

    def leaves(t):
        return [t] if children[t][0] == t else [*leaves(child) for child in children[t]]

    while len(subtree.splits):
        assert subtree.leaves.tolist() == leaves(0)
        branches = [leaves(t) for t in subtree.splits]
        assert_allclose(subtree.sum_over_leaves_below(values), [values[b].sum() for b in branches])
        assert_array_equal(subtree.count_leaves_below(), [len(b) for b in branches])
        which = rng.random(len(subtree.splits)) < 0.2
        for t in subtree.splits[which]:
            children[t] = [t, t]
        subtree = subtree.collapsed(which)


@given(generators, st.integers(1, 3))
def test_sums_along_the_first_axis_are_numpys(rng, length):
    x = rng.random((length, 2, 3))
    assert_allclose([sum_of(x), sum_of_squares(x)], [x.sum(axis=0), (x**2).sum(axis=0)])


def test_records_are_indexed_joined_and_assigned_field_by_field():
    Pair = namedtuple("Pair", "first rest")
    record = Pair(np.arange(3), Pair(np.arange(3, 6), np.arange(6, 9)))
    put(record, [0], take(record, [2]))
    joined = join([record, take(record, [1])])
    assert_array_equal([joined.first, *joined.rest], np.add([[0], [3], [6]], [2, 1, 2, 1]))
    assert join([record, record._replace(rest=None)]).rest is None


def test_every_subset_is_equally_likely_to_be_drawn():
    """Ten sets of 3 from 5, for 10,000 keys: each count is 1,000 with an SD of 30."""
    drawn = random_subsets(5, 3, subkeys(np.arange(10_000), 0))
    sets, counts = np.unique(np.sort(drawn, axis=0), axis=1, return_counts=True)
    assert sets.shape == (3, 10)
    assert (np.diff(sets, axis=0) > 0).all()
    assert np.abs(counts - 1000).max() < 4 * 30


def test_keyed_draws_are_uniform_and_do_not_depend_on_the_other_keys():
    """Three choices for 9,000 keys: each count is 3,000 with an SD of 45."""
    keys, mask = np.arange(9000), np.tile([[True], [False], [True], [True]], 9000)
    assert np.abs(np.bincount(integers_below(3, keys, 4)) - 3000).max() < 4 * 45
    assert np.abs(np.bincount(random_true(mask, keys)) - [3000, 0, 3000, 3000]).max() < 4 * 45
    assert_array_equal(random_true(mask[:, :9], keys[50:59]), random_true(mask, keys)[50:59])
