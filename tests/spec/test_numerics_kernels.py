"""Gram matrices, stacks and bounded Newton steps, against the obvious NumPy."""

from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics import gram
from classics.numerics.quadratic import climb_within_bounds
from classics.numerics.stacks import Bounded, stacks_of_equal_length
from tests.strategies import generators

shapes = st.sampled_from([(6,), (3, 6)])


@given(generators, st.integers(1, 12), shapes, st.sampled_from([20, gram.KEPT]))
def test_a_submatrix_holds_the_function_of_its_points_however_it_is_kept(rng, p, shape, kept):
    X, rows = rng.normal(size=(9, p)), rng.integers(9, size=shape)
    for function, whole in (
        (gram.Points.products, X @ X.T),
        (gram.Points.squared_distances, ((X[:, None] - X) ** 2).sum(axis=2)),
    ):
        with patch.object(gram, "KEPT", kept):
            part = gram.submatrix(gram.gram_matrix(function, X), rows)
        expected = whole[rows[..., :, None], rows[..., None, :]]
        assert_allclose(part[np.arange(shape[0])], expected, atol=1e-12)
        assert_allclose(gram.weighted_sums(X, function, X, gram.Points.of(X)), X.T @ whole)
    assert_allclose(gram.whole_power(X, p), X**p)


@given(st.lists(st.integers(1, 4), max_size=4), st.integers(1, 12))
def test_stacks_hold_each_vector_once(lengths, repeats):
    lengths = lengths * repeats
    vectors, seen = [np.arange(n) + number for number, n in enumerate(lengths)], []
    for numbers, stack in stacks_of_equal_length(vectors):
        seen += np.ravel(numbers).tolist()
        assert_array_equal(np.atleast_2d(stack), [vectors[k] for k in np.ravel(numbers)])
    assert sorted(seen) == list(range(len(lengths)))


@given(generators, shapes)
def test_a_bounded_vector_knows_which_entries_can_move(rng, shape):
    x, scores = Bounded(-np.ones(shape), np.ones(shape)), rng.normal(size=shape)
    for _ in range(3):
        i, j = x.argmax_that_can_rise(scores), x.argmin_that_can_fall(scores)
        assert_array_equal(scores[i], np.where(x.values < 1, scores, -np.inf).max(axis=-1))
        assert_array_equal(scores[j], np.where(x.values > -1, scores, np.inf).min(axis=-1))
        x.add(i, 1.0)
        x.add(j, -0.5)
        assert_array_equal(x.is_free(), np.abs(x.values) < 1)


@given(generators, shapes, st.sampled_from([0.1, 1, 100]))
def test_a_climb_keeps_the_sum_and_ends_with_equal_gradients_at_the_free_entries(rng, shape, bound):
    root, start = rng.normal(size=(*shape, 8)), rng.normal(size=shape)
    K, gradient = root @ root.mT, start.copy()
    x = Bounded(np.full(shape, -bound), np.full(shape, bound))
    climb_within_bounds(K, x, gradient)
    assert_allclose(x.values.sum(axis=-1), 0, atol=1e-9)
    assert_allclose(gradient, start - np.matvec(K, x.values), atol=1e-9)
    assert (np.abs(x.values) <= bound).all()
    assert (np.vecdot(x.values, start + gradient) > 0).all()
    both_free = x.is_free()[..., None] & x.is_free()[..., None, :]
    assert_allclose((gradient[..., None] - gradient[..., None, :])[both_free], 0, atol=1e-7)
