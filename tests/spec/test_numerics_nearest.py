"""The search for the nearest rows, against the matrix of all distances."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from classics.numerics import nearest
from classics.numerics.norms import euclidean, manhattan
from tests.strategies import generators


def largest_gap(vectors):
    return np.abs(vectors).max(axis=-1)


@pytest.mark.parametrize(("norm", "order"), [(euclidean, 2), (manhattan, 1), (largest_gap, np.inf)])
@given(
    generators,
    st.integers(1, 9),
    st.sampled_from([2, 12, 10**6]),
    st.sampled_from([2, 20, 250]),
    st.booleans(),
)
def test_the_search_finds_every_row_outside_the_group_that_is_as_near_as_the_kth(
    norm, order, rng, k, n_values, n_groups, by_boxes
):
    """Equal rows may come as one entry, so entries are counted with their copies."""
    X, labels = rng.integers(n_values, size=(250, 2)).astype(float), rng.integers(2, size=250)
    groups = rng.permutation(250) % n_groups
    distances = np.linalg.norm(X[:, None] - X, order, axis=2)
    distances[groups[:, None] == groups] = np.inf
    is_near = distances <= np.sort(distances)[:, [k - 1]]

    counts = np.zeros((250, 2))
    with mock.patch.object(nearest, "boxes_pay", return_value=by_boxes):
        for block, found in nearest.RowIndex(X, labels, norm).nearest_outside(groups, k):
            query = block[found.query]
            np.add.at(counts, (query, found.label), found.copies)
            assert_allclose(found.distance, np.linalg.norm(X[query] - X[found.row], order, axis=1))
            nearer = distances[query] < found.distance[:, None] * (1 - 1e-12)
            assert_array_equal(found.rank, nearer.sum(axis=1))
    assert_array_equal(counts, is_near @ np.eye(2)[labels])
