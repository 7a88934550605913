"""The array work under the trees, against the obvious NumPy expression."""

from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics.cuts import _a_line_for_each_row, threshold_cuts
from classics.numerics.keyed_random import integers_below, random_subsets, random_true, subkeys
from classics.numerics.ranks import RankedColumns
from classics.numerics.records import entries, join, put, take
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
    assert_array_equal(pieces.minima(values), [part.min() for part in parts])
    whole, unit = pieces.in_whole_units(values)
    assert_allclose(whole * pieces.spread(unit), values, rtol=1e-13)


@pytest.mark.parametrize("values", [[1, 2], [1, 2.5], [2**30, 2**30]])
def test_short_integers_are_used_only_where_no_sum_can_change(values):
    assert as_integers_if_whole(np.array(values, float)).sum() == sum(values)
    assert (as_integers_if_whole(np.array(values, float)).dtype == np.int32) == (values == [1, 2])


@given(generators, st.sampled_from([7, 2**20, 2**30]))
def test_packed_keys_sort_each_list_whether_they_are_short_or_long(rng, highest):
    """List, rank and place are the digits of one integer, so it sorts as the triple does."""
    lists = Segments(rng.integers(1, 20, 6))
    rows = np.arange(lists.ends[-1])
    X = RankedColumns(np.zeros((len(rows), 3)))
    X.missing, X.ranks = highest, rng.integers(highest + 1, size=(3, len(rows)), dtype=np.int32)
    ((_, order, ranks, _),) = _a_line_for_each_row(X, rows, lists, np.c_[:3], rows[None])
    expected = np.array([np.lexsort((row, lists.owners())) for row in X.ranks])
    assert_array_equal(order[0], expected.ravel())
    assert_array_equal(ranks, np.take_along_axis(X.ranks, expected, axis=1).ravel())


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

    found = {}
    for cuts in threshold_cuts(ranked, rows, lists, columns, amounts):
        costs = cost(cuts.left, cuts.pairs.spread(cuts.total) - cuts.left)
        best, least = cuts.least_in_each_pair(costs, np.full(4, 1e-9))
        found |= zip(cuts.pair, zip(least, *cuts.ranks_around(best), strict=True), strict=True)
    for (f, g), j in np.ndenumerate(columns):
        x, own = X[rows[lists.slices()[g]], j], amounts[:, lists.slices()[g]]
        distinct = np.unique(x[~np.isnan(x)])
        costs = np.array([cost(own @ (x <= v), own @ (x > v)) for v in distinct[:-1]], float)
        least, *ranks = found.get(4 * f + g, [np.inf])
        assert least == pytest.approx(costs.min(initial=np.inf), abs=1e-9)
        if len(costs):
            best = np.argmax(costs <= costs.min() + 1e-9)
            around = ranked.value(j, ranks)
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

    below = {t: leaves(t) for t in range(len(children))}
    while len(subtree.splits):
        for t in subtree.leaves:
            assert (subtree.leaf_above(below[t]) == t).all()
        assert subtree.leaves.tolist() == leaves(0)
        branches = [leaves(t) for t in subtree.splits]
        assert_allclose(subtree.sum_over_leaves_below(values), [values[b].sum() for b in branches])
        assert_array_equal(subtree.count_leaves_below(), [len(b) for b in branches])
        which = rng.random(len(subtree.splits)) < 0.2
        for t in subtree.splits[which]:
            children[t] = [t, t]
        subtree = subtree.collapsed(which)


@given(generators)
def test_entries_are_those_of_numpys_indexing(rng):
    M, i, j = rng.random((4, 3)), rng.integers(4, size=9), rng.integers(3, size=9)
    assert_array_equal(entries(M, i, j), M[i, j])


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
