"""Nearest neighbours."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.numerics import nearest as search
from tests.definitions import neighbours as textbook
from tests.strategies import any_samples, gaussian_samples, generators, random_priors, tied_samples

metrics = st.sampled_from(["euclidean", "manhattan"])


@given(any_samples(), metrics, st.integers(1, 4))
def test_vote_shares_are_those_of_the_definition(sample, metric, k):
    """All cases tied with the k-th vote, and the farthest are dropped while the vote is tied."""
    X, y, new, _ = sample
    expected = [textbook.vote_shares(X, y, x, k, metric, sample.K) for x in new]
    assert_allclose(c.KNN(k, metric).fit(X, y).predict_proba(new), expected)


@given(gaussian_samples(features=(3, 8)), st.integers(1, 7))
def test_correlation_ignores_each_cases_level_and_spread(sample, k):
    """r is the cosine between centred rows."""
    X, y, new, rng = sample
    expected = [textbook.vote_shares(X, y, x, k, "correlation", sample.K) for x in new]
    rescaled = X * rng.uniform(0.1, 10, (len(X), 1)) + rng.normal(size=(len(X), 1))
    assert_allclose(c.KNN(k, "correlation").fit(rescaled, y).predict_proba(new), expected)


@pytest.mark.parametrize("metric", textbook.DISTANCES)
@given(gaussian_samples(features=(3, 6)))
def test_precomputed_distances_give_the_same_rule(metric, sample):
    """The rule uses the cases only through their distances."""
    X, y, new, _ = sample
    distances = c.pairwise_distances(new, X, metric)
    assert_allclose(
        distances, [[textbook.DISTANCES[metric](a, b) for b in X] for a in new], atol=1e-12
    )
    given_distances = c.KNN([1, 3, 5], "precomputed").fit(c.pairwise_distances(X, metric=metric), y)
    direct = c.KNN([1, 3, 5], metric).fit(X, y)
    assert_allclose(given_distances.predict_proba(distances), direct.predict_proba(new))
    nearest, rows = direct.neighbours(new)
    assert_allclose(nearest, np.sort(distances)[:, : direct.k_], atol=1e-12)
    assert_array_equal(rows, np.argsort(distances)[:, : direct.k_])


@given(any_samples(), metrics)
def test_one_search_gives_the_leave_one_out_error_of_every_k(sample, metric):
    """The neighbours for a smaller k are the first of those for a larger one."""
    X, y, _, _ = sample
    model = c.KNN([3, 1, 2, 1000], metric).fit(X, y)
    expected = [textbook.leave_one_out_error(X, y, k, metric) for k in (1, 2, 3)]
    assert_allclose(model.loo_errors_, expected)
    assert model.k_ == 1 + np.argmin(expected)


@given(any_samples(), metrics, st.integers(1, 4))
def test_with_priors_a_neighbour_votes_with_its_prior_over_the_size_of_its_class(sample, metric, k):
    """So each class has, in all, the weight of its prior."""
    X, y, new, rng = sample
    priors = random_priors(rng, sample.K)
    weights = priors / np.bincount(y)
    expected = [textbook.vote_shares(X, y, x, k, metric, sample.K, weights) for x in new]
    assert_allclose(c.KNN(k, metric, priors).fit(X, y).predict_proba(new), expected)


@given(generators, metrics, st.sampled_from([3, 10, 40]), st.sampled_from([2, 4, 1000]))
def test_k_is_chosen_by_leaving_out_groups_and_equal_priors_balance_the_error(
    rng, metric, n_groups, n_values
):
    """With few values most rows have many copies, within their group and outside it."""
    X, y = rng.integers(n_values, size=(40, 2)), (np.arange(40) < 12).astype(int)
    groups, weights = rng.permutation(40) % n_groups, 1 / np.bincount(y)
    mistakes = [textbook.leave_group_out_mistakes(X, y, groups, k, metric, weights) for k in (1, 3)]
    balanced = [(wrong[y == 0].mean() + wrong[y == 1].mean()) / 2 for wrong in mistakes]
    assert_allclose(c.KNN([1, 3], metric, "equal").fit(X, y, groups).loo_errors_, balanced)


def test_a_class_of_prior_zero_is_never_predicted():
    """Even where all the neighbours belong to it."""
    model = c.KNN(2, priors=[0, 0.25, 0.75]).fit([[0], [1], [5], [9]], [0, 0, 1, 2])
    assert_allclose(model.predict_proba([[0], [4]]), [[0, 0.25, 0.75], [0, 1, 0]])


@given(tied_samples(), metrics, st.integers(1, 4), st.sampled_from([1e-30, 0.1, 1e30]))
def test_a_common_unit_and_any_offsets_do_not_matter(sample, metric, k, unit):
    """They keep the order of the distances, ties included, although tenths are rounded."""
    X, y, new, rng = sample
    shift = rng.integers(-1000, 1000, X.shape[1])
    moved = c.KNN(k, metric).fit((X + shift) * unit, y).predict_proba((new + shift) * unit)
    assert_allclose(moved, c.KNN(k, metric).fit(X, y).predict_proba(new))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("far", [0, 1e4, 1e9, 1e40])
def test_the_rough_shortlist_never_loses_a_neighbour(metric, far):
    """Single precision cannot order a tight cluster far from the centre; the error bound knows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2500, 4))
    X[::3] += min(far, 1e9)
    X[1] = far
    distances, _ = c.KNN(7, metric).fit(X, np.arange(2500) % 2).neighbours(X)
    assert_allclose(
        distances, np.sort(np.partition(c.pairwise_distances(X, metric=metric), 7)[:, :7])
    )


def test_leave_one_out_skips_the_right_case_in_every_block():
    """Each case's nearest other case is its twin, which has the other label."""
    X = np.repeat(np.arange(1500.0), 2)[:, None]
    assert c.KNN([1]).fit(X, np.arange(3000) % 2).loo_errors_ == 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@given(generators, st.integers(1, 3), st.integers(1, 9), st.sampled_from([0, 1, 6]))
def test_ruling_out_far_regions_loses_no_neighbour(metric, rng, p, k, decimals):
    """No neighbour differs in any one feature by more than its distance. Ties are kept too."""
    X, y = rng.standard_t(2, (400, p)).round(decimals) + 1000, rng.integers(3, size=400)
    answers = []
    for is_used in (False, True):
        with mock.patch.object(search, "boxes_pay", return_value=is_used):
            model = c.KNN([k], metric).fit(X[:300], y[:300])
            answers.append([model.loo_errors_, model.predict_proba(X), model.neighbours(X)[0]])
    np.testing.assert_equal(*answers)


@given(generators)
def test_a_long_chain_of_near_ties_ends_at_the_same_case_in_any_row_order(rng):
    """Each is tied with the next, but only those tied with the k-th itself vote."""
    distances, y, order = 1 + 4e-10 * np.arange(100), np.arange(100) > 5, rng.permutation(100)
    model = c.KNN(5, "precomputed").fit(np.ones((100, 100)), y[order])
    assert_allclose(model.predict_proba(distances[None, order]), [[6 / 7, 1 / 7]])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_query_beyond_single_precision_is_measured_exactly(metric):
    """From so far every case is equally near, so all vote."""
    X, y = np.arange(40.0)[:, None] * 1e-100, np.arange(40) < 10
    assert_allclose(c.KNN(1, metric).fit(X, y).predict_proba([[1e140]]), [[0.75, 0.25]])
