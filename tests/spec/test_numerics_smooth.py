"""B-splines, matrix roots and exponentials, against the obvious NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics import roots
from classics.numerics.b_splines import b_splines, curvature_root, extended_b_splines
from classics.numerics.exponentials import log_sum_exp, logistic
from classics.numerics.stacks import stacks_of_equal_values
from tests.strategies import generators


@given(generators, st.integers(2, 8))
def test_b_splines_give_any_cubic_its_curvature_and_its_tangent_beyond(rng, count):
    knots = rng.uniform(0.2, 1, count).cumsum()
    cubic, x = np.polynomial.Polynomial(rng.normal(size=4)), np.linspace(*knots[[0, -1]], 200)
    c = np.linalg.lstsq(b_splines(x, knots), cubic(x))[0]
    assert_allclose(b_splines(x, knots) @ c, cubic(x), atol=1e-8)
    integral = (cubic.deriv(2) ** 2).integ(lbnd=knots[0])(knots[-1])
    assert_allclose(np.sum((curvature_root(knots) @ c) ** 2), integral)
    tangent = cubic(knots[-1]) + 2 * cubic.deriv()(knots[-1])
    assert_allclose(extended_b_splines(knots[-1:] + 2, knots) @ c, tangent)


@given(generators)
def test_roots_stand_for_their_squares(rng):
    parts = [rng.normal(size=(9, 3)) * (rng.random(3) < 0.8) for _ in range(8)]
    B, R = np.vstack(parts), rng.normal(size=(5, 3))
    F = roots.square_root(parts, 3)
    assert_allclose(F.T @ F, B.T @ B, atol=1e-10)
    assert_allclose(roots.banded_product(parts[0], F), parts[0] @ F, atol=1e-12)
    assert_array_equal(roots.block_diagonal([F, F]), np.kron(np.eye(2), F))
    T, r = roots.diagonalise_both(F, R, balance=3)
    assert_allclose((F @ T).T @ F @ T, np.eye(3), atol=1e-9)
    assert_allclose((R @ T).T @ R @ T, np.diag(r), atol=1e-9)


@given(generators, st.integers(0, 3))
def test_intercept_weights_are_the_first_row_of_weighted_least_squares(rng, count):
    terms, weights = rng.normal(size=(count, 9)), rng.uniform(0.1, 1, 9)
    A = np.vstack([np.ones(9), terms])
    expected = np.linalg.solve(A * weights @ A.T, A * weights)[0]
    twice = np.vstack([terms, terms])
    assert_allclose(roots.intercept_weights(twice[None], weights[None])[0], expected, atol=1e-9)


@given(generators, st.integers(1, 9))
def test_each_row_of_a_stack_lists_the_positions_of_one_value(rng, budget):
    ids = rng.integers(8, size=20)
    rows = [row.tolist() for stack in stacks_of_equal_values(ids, budget) for row in stack]
    assert sorted(rows) == sorted(np.flatnonzero(ids == value).tolist() for value in set(ids))


@given(generators, st.sampled_from([1, 1e4]))
def test_exponentials_do_not_overflow(rng, scale):
    x = scale * rng.normal(size=(3, 5))
    assert_allclose(log_sum_exp(x), np.logaddexp.reduce(x), atol=1e-12)
    assert_allclose(logistic(x), (1 + np.tanh(x / 2)) / 2, atol=1e-12)
