"""Standardising, spans, screening and Newton's systems, against the plain NumPy expressions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics.columns import means_and_sds
from classics.numerics.hessians import NewtonEquations, hessian, weighted_gram
from classics.numerics.screening import Screen
from classics.numerics.spans import equal_columns, row_space
from tests.strategies import generators

sides = st.integers(1, 12)


@given(generators, st.integers(0, 1), st.booleans())
def test_weighted_means_and_sds_are_those_of_repeated_rows(rng, ddof, has_gaps):
    X, counts = rng.normal(size=(9, 4)) + 1e6, rng.integers(1, 4, size=9)
    X[:, 0] = 0.1
    X[:3, 1] = np.nan if has_gaps else 0
    repeated = X.repeat(counts, axis=0)
    means, sds = means_and_sds(X, counts, ddof)
    assert_allclose(means, np.nanmean(repeated, axis=0))
    assert_allclose(sds[1:], np.nanstd(repeated[:, 1:], axis=0, ddof=ddof))
    assert sds[0] == 0


@given(generators, sides, sides, sides)
def test_the_row_space_has_the_rank_and_gives_the_matrix_back(rng, n, p, rank):
    rank = min(n, p, rank)
    left, right = (np.linalg.qr(rng.normal(size=(side, rank)))[0] for side in (n, p))
    Z = left * rng.uniform(0.1, 10, rank) @ right.T
    coordinates, basis = row_space(Z)
    assert_allclose(coordinates @ basis, Z, atol=1e-9)
    assert_allclose(basis @ basis.T, np.eye(rank), atol=1e-9)


@pytest.mark.parametrize("n", [3, 30_000])
def test_cross_products(n):
    rng = np.random.default_rng(n)
    Z, weights = rng.normal(size=(n, 7)), rng.random(n)
    assert_allclose(weighted_gram(Z, weights), Z.T * weights @ Z, atol=1e-8)


@given(generators, sides)
def test_equal_columns_are_found_up_to_sign_unless_their_tags_differ(rng, p):
    source, tags = rng.integers(4, size=p), rng.integers(2, size=(1, p)) * 1.0
    Z = rng.normal(size=(6, 4))[:, source] * rng.choice([-1, 1], p)
    kept, copy_of, signs = equal_columns(Z, tags)
    assert_array_equal(Z[:, kept][:, copy_of] * signs, Z)
    assert_array_equal(kept, np.sort(np.unique(2 * source + tags[0], return_index=True)[1]))


@given(generators, st.integers(1, 3))
def test_a_screen_finds_what_the_whole_product_does_as_the_vectors_drift(rng, M):
    Z, scales, V = rng.normal(size=(8, 300)), rng.uniform(0.5, 2, 300), rng.normal(size=(M, 8))
    screen, besides = Screen(Z, scales), np.arange(5)
    for drift in (0, 0, 0.01, 0.03, 0.1, 1, 0):
        V = (V + drift * rng.normal(size=V.shape)) * (1 - drift / 2)
        sizes = np.abs(V @ Z).max(axis=0) * scales
        limit = np.sort(sizes)[-8:-6].mean()
        expected = np.setdiff1d(np.flatnonzero(sizes > limit), besides)
        assert_array_equal(screen.above(V, limit, besides), expected[np.argsort(-sizes[expected])])


def random_hessian(rng, n, p, M):
    """Z, the weights, and their Hessian as a plain matrix."""
    Z, shares = rng.normal(size=(n, p)), rng.dirichlet(np.ones(M + (M == 1)), n).T[:M]
    W = np.eye(M)[..., None] * shares - (M > 1) * shares[:, None] * shares
    return Z, shares, np.einsum("kli,ia,ib->kalb", W, Z, Z).reshape(M * p, M * p)


@given(generators, st.sampled_from([(9, 4), (5, 40), (60, 50), (600, 9)]), st.sampled_from([1, 3]))
def test_a_system_of_any_shape_is_solved_among_the_places_given(rng, shape, M):
    Z, W, H = random_hessian(rng, *shape, M)
    v, ridge = rng.normal(size=(M, shape[1])), rng.uniform(0.1, 1, shape[1])
    among = rng.random(v.shape) < 0.8
    ridge[0], among[:, 0] = 0, np.arange(M) == 0
    x = NewtonEquations(Z).solve(W, ridge, v, among)
    assert_allclose(hessian(Z, W), H, atol=1e-8)
    assert_allclose(((H @ x.ravel()).reshape(v.shape) + ridge * x)[among], v[among], atol=1e-7)
    assert not x[~among].any()


@pytest.mark.parametrize(("p", "M"), [(160, 1), (30, 3)])
def test_a_large_system_is_solved_closely_once_its_right_side_is_small(p, M):
    rng = np.random.default_rng(0)
    (Z, W, H), v = random_hessian(rng, 200, p, M), 1e-7 * rng.normal(size=(M, p))
    rest = (H + np.eye(M * p)) @ NewtonEquations(Z).solve(W, np.ones(p), v).ravel() - v.ravel()
    assert np.linalg.norm(rest) < 0.01 * np.linalg.norm(v)
