"""kNN on copies, groups and heavily tied data."""

import time
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.neighbors.distances import DISTANCES

R = np.random.default_rng


@pytest.fixture
def noise():
    rng = R(0)
    return rng.normal(size=(300, 2)), rng.random(300) < 0.2


def test_a_case_leaves_with_its_group_when_k_is_chosen(noise):
    X, y = noise[0].repeat(2, axis=0), noise[1].repeat(2)
    assert c.KNN([1, 25]).fit(X, y).k_ == 1
    assert c.KNN([1, 25]).fit(X, y, groups=np.arange(600) // 2).k_ == 25


def test_cross_validation_hands_its_groups_to_the_choice_of_k(noise):
    X, y, groups = noise[0].repeat(2, axis=0), noise[1].repeat(2), np.arange(600) // 2
    chosen, fixed = (
        c.cross_validate(c.KNN(k), X, y, groups=groups, random_state=0) for k in ([1, 25], 25)
    )
    assert_array_equal(chosen.probabilities, fixed.probabilities)


def test_in_a_bootstrap_sample_a_case_leaves_with_its_copies(noise):
    bagging = c.Bagging(c.KNN([1, 25]), 20, random_state=0).fit(*noise)
    assert {member.k_ for member in bagging.estimators_} == {25}


def test_a_k_needs_enough_cases_outside_the_largest_group(noise):
    groups = np.arange(300) < 10
    assert_array_equal(c.KNN([1, 10, 11]).fit(*noise, groups).candidates_, [1, 10])
    with pytest.raises(ValueError, match="more cases than the 10"):
        c.KNN([11]).fit(*noise, groups)


@pytest.mark.parametrize(("k", "cause"), [([1, 2.5], r"2\.5"), ([], "k is empty")])
def test_a_bad_k_is_named(noise, k, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        c.KNN(k).fit(*noise)


def test_groups_are_checked_even_if_k_is_given(noise):
    with pytest.raises(ValueError, match="groups"):
        c.KNN(3).fit(*noise, groups=[0, 1])


def cost(model, X):
    tracemalloc.start()
    start = time.process_time()
    model.fit(X, R(1).integers(2, size=len(X))).predict(X)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "correlation"])
@pytest.mark.parametrize("k", [5, [1, 5, 21]])
def test_tied_data_cost_no_more_than_untied(metric, k):
    seconds, peak = cost(c.KNN(k, metric), R(0).integers(2, size=(6000, 3)))
    assert seconds < 5 * cost(c.KNN(k, metric), R(0).normal(size=(6000, 3)))[0]
    assert peak < 100e6


def test_tied_precomputed_distances_need_little_memory():
    distances = 1 - np.eye(2000)
    assert cost(c.KNN([1, 5], "precomputed"), distances)[1] < 2 * distances.nbytes + 100e6


def test_the_neighbours_among_equal_rows_are_the_first_of_them():
    X = np.arange(60.0)[:, None] % 2
    distances, rows = c.KNN(4).fit(X, np.arange(60) % 3).neighbours([[0.75]])
    assert_array_equal(rows, [[1, 3, 5, 7]])
    assert_allclose(distances, 0.25)


def test_what_knn_shows_takes_effect_or_is_read_only(noise):
    model = c.KNN([1, 25]).fit(*noise)
    model.k_, model.priors_ = 7, np.array([0.5, 0.5])
    expected = c.KNN(7, priors="equal").fit(*noise).predict_proba(noise[0])
    assert_allclose(model.predict_proba(noise[0]), expected)
    for shown in (model.candidates_, model.loo_errors_):
        with pytest.raises(ValueError, match="read-only"):
            shown[0] = 0


def test_a_distance_that_rounds_below_zero_keeps_its_neighbour(monkeypatch):
    """As one that a reader adds, such as 1 − cosine, may."""
    monkeypatch.setitem(DISTANCES, "new", lambda a, b: np.abs(a - b).sum(axis=-1) - 2e-16)
    X, y = np.arange(6.0)[:, None], np.arange(6) % 2
    assert c.KNN(1, "new").fit(X, y).score(X, y) == 1
