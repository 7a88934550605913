"""B-splines and matrix roots, against the obvious NumPy."""

from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from classics.nonlinear.spline_basis import root_of_omega
from classics.numerics.splines import add_rows, b_splines, diagonalise_both
from tests.strategies import generators


@given(generators, st.integers(2, 8))
def test_b_splines_give_any_cubic_its_slope_and_its_curvature(rng, count):
    knots = rng.uniform(0.2, 1, count).cumsum()
    cubic, x = np.polynomial.Polynomial(rng.normal(size=4)), np.linspace(*knots[[0, -1]], 200)
    c = np.linalg.lstsq(b_splines(x, knots), cubic(x))[0]
    assert_allclose(b_splines(x, knots) @ c, cubic(x), atol=1e-8)
    integral = (cubic.deriv(2) ** 2).integ(lbnd=knots[0])(knots[-1])
    assert_allclose(np.sum((root_of_omega(knots) @ c) ** 2), integral)
    assert_allclose(b_splines(x, knots, derivative=1) @ c, cubic.deriv()(x), atol=1e-8)


@given(generators)
def test_roots_stand_for_their_squares(rng):
    parts = [rng.normal(size=(9, 3)) * (rng.random(3) < 0.8) for _ in range(8)]
    B, R = np.vstack(parts), rng.normal(size=(5, 3))
    F = reduce(add_rows, parts, np.zeros((0, 3)))
    assert_allclose(F.T @ F, B.T @ B, atol=1e-10)
    assert len(F) <= 12
    T, r = diagonalise_both(F, R, balance=3)
    assert_allclose((F @ T).T @ F @ T, np.eye(3), atol=1e-9)
    assert_allclose((R @ T).T @ R @ T, np.diag(r), atol=1e-9)
