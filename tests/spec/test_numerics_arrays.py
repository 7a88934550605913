"""The small array helpers, each against the obvious expression."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics import arrays, distributions, gaps, sharing
from tests.strategies import generators

sizes = st.integers(1, 40)


@given(st.integers(0, 50), sizes, sizes)
def test_blocks_cover_the_rows_in_order_within_the_budget(n, width, budget):
    """A block has one row at least."""
    parts = [range(n)[rows] for rows in arrays.blocks(n, width, budget)]
    assert [i for part in parts for i in part] == list(range(n))
    assert all(len(part) == 1 or 0 < len(part) * width <= budget for part in parts)


@given(generators, sizes)
def test_the_idioms_are_their_expressions(rng, p):
    """Zeros are among the values."""
    X, y = rng.integers(3, size=(5, p)) / 1.0, rng.integers(4, size=p)
    assert_array_equal(arrays.indicators(y, 4), np.eye(4)[y].T)
    assert_allclose(arrays.squared_norms(X), (X**2).sum(axis=1))
    assert_array_equal(
        arrays.ratio(X[0], y), [a / b if b else 0 for a, b in zip(X[0], y, strict=True)]
    )
    assert_allclose(arrays.capped_exp(X, 1), np.minimum(np.exp(X), np.e))
    assert_allclose(arrays.log(X[0]), [math.log(x) if x else -np.inf for x in X[0]])


@given(generators, sizes, sizes)
def test_the_largest_come_first_and_rounding_settles_no_tie(rng, m, k):
    """That is a stable sort of the exact values."""
    exact = rng.integers(5, size=m)
    noisy, order = exact * (1 + 1e-15 * rng.normal(size=m)), np.argsort(-exact, kind="stable")
    assert_array_equal(arrays.without_rounding_noise(noisy), exact)
    assert_array_equal(arrays.largest(noisy, k), order[:k])
    assert_array_equal(arrays.nonzero_by_size(noisy), order[exact[order] > 0])


@given(generators, sizes)
def test_medians_pass_over_gaps(rng, n):
    """The first row is whole, so every column has one."""
    X = np.where(rng.random((n, 6)) < 0.4, np.nan, rng.integers(9, size=(n, 6)))
    X[0] = 1
    assert_array_equal(gaps.medians(X), np.nanmedian(X, axis=0))


@given(generators, sizes, st.integers(1, 5), st.sampled_from([0.1, 0.9]))
def test_the_best_allowed_are_the_first_of_a_stable_sort(rng, p, k, share):
    """However far down they lie."""
    scores, allowed = rng.integers(6, size=(3, p)) / 1.0, rng.random((4, p)) < share
    f, i = np.divmod(np.arange(12), 4)
    columns, found = gaps.best_allowed(scores, f, allowed, i, k)
    for m in range(12):
        order = np.argsort(-scores[f[m]], kind="stable")
        assert_array_equal(columns[m, found[m]], order[allowed[i[m], order]][:k])


@given(generators, st.sampled_from([6, 30, 1500]), st.integers(2, 6))
def test_even_parts_are_all_used_and_spread_a_scarce_column(rng, m, V):
    """Up to V rows that have it go to different parts, and no part runs far ahead."""
    counts = np.column_stack([rng.integers(1, 9, m), rng.permutation(m) < rng.integers(V + 1)])
    part = sharing.even_parts(counts, V, rng)
    assert set(part) == set(range(V))
    assert np.bincount(part, counts[:, 1]).max() <= 1
    assert np.ptp(np.bincount(part, counts[:, 0])) <= 8 + m / 50


@given(generators, st.integers(10, 60), st.sampled_from([0.2, 0.5]))
def test_a_random_part_takes_the_fraction_of_rows_that_are_alike(rng, m, fraction):
    """To within rounding."""
    kind = rng.permutation(m) % 2
    chosen = sharing.random_part(3 * np.eye(2, dtype=int)[kind], fraction, rng)
    assert np.abs(np.bincount(kind, chosen) - fraction * np.bincount(kind)).max() < 1


@given(generators)
def test_the_t_tail_runs_from_cauchys_to_the_normal(rng):
    """These are Student's distribution with one degree of freedom, and its limit."""
    t = 3 * rng.normal(size=200)
    cauchy, normal = 1 - 2 * np.atan(np.abs(t)) / np.pi, 2 * distributions.normal_cdf(-np.abs(t))
    assert_allclose(distributions.two_sided_p(t, np.ones(200)), cauchy)
    assert_allclose(distributions.two_sided_p(t, np.full(200, 1e6)), normal, atol=1e-6)
