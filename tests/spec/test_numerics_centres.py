"""Moments, sphering and distances to centres, against the obvious expressions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from classics.discriminant.sphering import sphere, sphere_large, sphere_wide
from classics.numerics.centres import recentred
from classics.numerics.moments import column_means, column_squares, residuals
from tests.strategies import generators

offsets = st.sampled_from([0, 1e8])


@given(generators, offsets)
def test_means_and_squares_are_those_of_each_labels_rows(rng, offset):
    X, y = rng.normal(size=(20, 3)) + offset, rng.permutation(20) % 3
    means = np.array([column_means(X[y == k]) for k in range(3)])
    R = residuals(X, y, means)
    for k, mean in enumerate(means):
        rows = X[y == k] - offset
        assert_allclose(mean - offset, rows.mean(axis=0), atol=1e-7)
        assert_allclose(column_squares(R[y == k]), len(rows) * rows.var(axis=0))
    assert_allclose(R, X - means[y])


@given(generators, st.integers(1, 80))
def test_sphering_turns_the_matrix_into_the_identity_of_its_rank(rng, p):
    R = rng.normal(size=(120 if p % 2 else 6, p)) * 10 ** rng.uniform(-5, 5, p)
    S = R.T @ R
    for A in [sphere(S), sphere_large(S)] if p <= len(R) else [sphere_wide(R)]:
        assert_allclose(A.T @ S @ A, np.eye(min(R.shape)), atol=1e-7)


@given(generators, offsets, st.sampled_from([1, 1e4]))
def test_recentred_products_give_the_differences_between_distances(rng, offset, spread):
    """Wherever the origin is, and however far apart the centres are."""
    C = spread * rng.normal(size=(3, 4)) + offset
    X = C[rng.integers(3, size=9)] + rng.normal(size=(9, 4))
    scores = recentred(lambda X, C: 2 * X @ C.T - (C**2).sum(axis=1), X, C)
    assert_allclose(np.diff(scores), -np.diff(((X[:, None] - C) ** 2).sum(axis=2)), atol=1e-9)
