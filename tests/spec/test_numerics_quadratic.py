"""Bounded Newton steps, against the conditions for a maximum."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from classics.numerics.quadratic import climb_within_bounds
from tests.strategies import generators


@given(generators, st.sampled_from([0.1, 1, 100]))
def test_a_climb_keeps_the_sum_and_ends_with_equal_gradients_at_the_free_entries(rng, bound):
    root, start = rng.normal(size=(6, 8)), rng.normal(size=6)
    K, high = root @ root.T, np.full(6, float(bound))
    x = climb_within_bounds(K, start, np.zeros(6), -high, high)
    gradient = start - K @ x
    assert_allclose(x.sum(), 0, atol=1e-9)
    assert (np.abs(x) <= bound).all()
    assert x @ (start + gradient) > 0
    assert_allclose(np.diff(gradient[np.abs(x) < bound]), 0, atol=1e-7)
