"""Shortlists of near rows, against the matrix of all distances."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from classics.neighbors.distances import euclidean, manhattan
from classics.numerics import nearest
from classics.numerics.shortlists import shortlists
from tests.strategies import generators


def largest_gap(a, b):
    return np.abs(a - b).max(axis=-1)


def canberra(a, b):
    return (np.abs(a - b) / (1 + a + b)).sum(axis=-1)


def stretched(a, b):
    return euclidean(a * [1, 3], b * [1, 3])


@pytest.mark.parametrize("distance", [euclidean, manhattan, largest_gap, canberra, stretched])
@given(
    generators,
    st.integers(1, 9),
    st.sampled_from([1, 2, 12, 10**6]),
    st.sampled_from([2, 20, 250]),
    st.booleans(),
)
def test_a_shortlist_has_every_row_outside_the_group_that_is_as_near_as_the_kth(
    distance, rng, k, n_values, n_groups, by_boxes
):
    """Equal rows may come as one entry, so entries are counted with their copies."""
    X, labels = rng.integers(n_values, size=(250, 2)).astype(float), rng.integers(2, size=250)
    groups = rng.permutation(250) % n_groups
    distances = np.where(groups[:, None] == groups, np.inf, distance(X[:, None], X))
    smallest = np.sort(distances)[:, :k]
    is_near = distances <= smallest[:, -1:]

    counts = np.zeros((250, 2))
    with mock.patch.object(nearest, "boxes_pay", return_value=by_boxes):
        for rows, cases, copies in shortlists(X, X, labels, k, distance, groups):
            listed = np.where(copies > 0, distance(X[rows, None], X[cases]), np.inf)
            assert_array_equal(np.sort(listed)[:, :k], smallest[rows])
            voters = copies * (listed <= smallest[rows, -1:])
            np.add.at(counts, (rows[:, None], labels[cases]), voters)
    assert_array_equal(counts, is_near @ np.eye(2)[labels])
