"""Exponentials, against the obvious NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from classics.numerics.exponentials import log_sum_exp, logistic
from tests.strategies import generators


@given(generators, st.sampled_from([1, 1e4]))
def test_exponentials_do_not_overflow(rng, scale):
    x = scale * rng.normal(size=(3, 5))
    assert_allclose(log_sum_exp(x), np.logaddexp.reduce(x), atol=1e-12)
    assert_allclose(logistic(x), (1 + np.tanh(x / 2)) / 2, atol=1e-12)
