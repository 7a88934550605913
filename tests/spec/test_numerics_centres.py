"""Moments, sphering and distances to centres, against the obvious expressions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from classics.numerics import centres
from classics.numerics.moments import class_moments, residuals
from classics.numerics.sphering import cross_products, sphere
from tests.strategies import generators

offsets = st.sampled_from([0, 1e8])


@given(generators, offsets)
def test_moments_and_residuals_are_those_of_each_labels_rows(rng, offset):
    X, y = rng.normal(size=(20, 3)) + offset, rng.permutation(20) % 3
    moments = class_moments(X, y)
    for k, (count, mean, squares) in enumerate(zip(*moments, strict=True)):
        rows = X[y == k] - offset
        assert_allclose(mean - offset, rows.mean(axis=0), atol=1e-7)
        assert_allclose(squares, count * rows.var(axis=0))
    assert_allclose(residuals(X, y, moments), X - moments.means[y])


@given(generators, st.integers(1, 80))
def test_sphering_turns_the_matrix_into_the_identity_of_its_rank(rng, p):
    R = rng.normal(size=(120 if p % 2 else 6, p)) * 10 ** rng.uniform(-5, 5, p)
    S, sphering = R.T @ R / 7, sphere(cross_products(R, 7))
    assert_allclose(cross_products(R, 7) + 0, S)
    assert_allclose(sphering.matrix.T @ S @ sphering.matrix, np.eye(min(R.shape)), atol=1e-7)
    assert sphering.rank == min(R.shape)
    if p <= len(R):
        assert_allclose(sphering.log_determinant, np.linalg.slogdet(S)[1], atol=1e-6)


@given(generators, offsets, st.sampled_from([1, 1e4]), st.integers(1, 6))
def test_distances_and_projections_are_those_of_the_differences(rng, offset, spread, d):
    """Wherever the origin is, and however far apart the centres are."""
    C = spread * rng.normal(size=(3, 4)) + offset
    X = C[rng.integers(3, size=9)] + rng.normal(size=(9, 4))
    weights, A = rng.random((3, 4)), rng.normal(size=(3, 4, d))
    gaps = X[:, None] - C  # (n, K, p)
    assert_allclose(centres.squared_distances(X, C, weights), (gaps**2 * weights).sum(axis=2))
    relative = centres.relative_distances(X, C, weights[0])
    assert_allclose(np.diff(relative), np.diff(gaps**2 @ weights[0]), atol=1e-9)
    assert_allclose(centres.sphered_distances(X, C, A), (np.vecmat(gaps, A) ** 2).sum(axis=2))
    assert_allclose(centres.project(X, C[0], A[0]), gaps[:, 0] @ A[0], atol=1e-9)
