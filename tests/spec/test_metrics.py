"""Measures of performance, and the two curves."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import classics as c
from tests.definitions import assessment as textbook
from tests.strategies import generators, random_loss

# 8 ill and 12 well: 6 found, 2 missed, 3 false alarms, 9 cleared.
TRUTH = np.repeat(["ill", "ill", "well", "well"], [6, 2, 3, 9])
CALLS = np.repeat(["ill", "well", "ill", "well"], [6, 2, 3, 9])


@st.composite
def scored(draw):
    rng, n = draw(generators), draw(st.integers(0, 30))
    is_positive = np.append([True, False], rng.random(n) < 0.4)
    return is_positive, np.round(
        rng.normal(size=n + 2) + is_positive, draw(st.sampled_from([0, 9]))
    )


def test_every_two_class_measure_is_a_ratio_of_cells_of_the_confusion_table():
    """Rows are the truth. Sensitivity is about the ill, and specificity about the well."""
    assert_array_equal(c.confusion_table(TRUTH, CALLS), [[6, 2], [3, 9]])
    assert str(c.confusion_table(TRUTH, CALLS)).splitlines()[1].split() == ["ill", "6", "2"]
    assert c.error_rate(TRUTH, CALLS) == 5 / 20
    assert c.accuracy(TRUTH, CALLS) == 15 / 20
    assert c.sensitivity(TRUTH, CALLS, "ill") == 6 / 8
    assert c.specificity(TRUTH[:-2], CALLS[:-2], "ill") == 7 / 10
    assert c.balanced_error(TRUTH[:-2], CALLS[:-2]) == approx((2 / 8 + 3 / 10) / 2)
    assert c.jaccard(TRUTH, CALLS, "ill") == 6 / 11
    assert c.predictive_values(TRUTH, CALLS, positive="ill") == approx((6 / 9, 9 / 11))
    chance = (8 * 9 + 12 * 11) / 400
    assert c.kappa(TRUTH, CALLS) == approx((0.75 - chance) / (1 - chance))


@given(st.integers(1, 50))
def test_predictive_values_at_a_prevalence_are_those_of_a_population_that_has_it(copies):
    """Sensitivity and specificity do not change when the well are multiplied."""
    repeats = np.where(TRUTH == "well", copies, 1)
    truth, calls = TRUTH.repeat(repeats), CALLS.repeat(repeats)
    expected = [np.mean(truth[calls == label] == label) for label in ("ill", "well")]
    assert_allclose(c.predictive_values(TRUTH, CALLS, np.mean(truth == "ill"), "ill"), expected)


@given(generators, st.integers(2, 5))
def test_risk_is_the_mean_cost_of_calling_the_true_class_the_predicted_one(rng, K):
    """The loss is indexed [truth, prediction], in the order of `classes`."""
    (truth, calls), loss = rng.integers(K, size=(2, 12)), random_loss(rng, K)
    assert c.risk(truth, calls, loss, classes=range(K)) == approx(loss[truth, calls].mean())
    backwards = c.risk(truth, calls, loss[::-1, ::-1], classes=range(K)[::-1])
    assert backwards == approx(loss[truth, calls].mean())


def test_kappa_is_zero_for_a_constant_prediction_and_one_for_a_perfect_one():
    """A constant agrees with the truth exactly as often as chance does."""
    assert c.kappa(TRUTH, np.full(20, "well")) == approx(0)
    assert c.kappa(TRUTH, TRUTH) == 1
    assert c.kappa([1, 1], [1, 1]) == 0


@given(generators)
def test_log_loss_is_least_for_the_true_shares(rng):
    """This is Gibbs' inequality; the least value is the entropy."""
    honest = c.log_loss(TRUTH, np.tile([0.4, 0.6], (20, 1)))
    assert honest == approx(-0.4 * np.log(0.4) - 0.6 * np.log(0.6))
    assert c.log_loss(TRUTH, np.full(20, rng.random())) >= honest


def test_log_loss_is_infinite_when_certain_and_wrong():
    """Nothing is clipped."""
    assert c.log_loss([0, 1], [0.0, 1.0]) == 0
    assert c.log_loss([0, 1], [0.0, 0.0]) == np.inf


@given(generators)
def test_mean_squared_error_is_squared_bias_plus_variance(rng):
    """Expand the square about the mean error."""
    truth, guess = rng.normal(size=(2, 9))
    errors = guess - truth
    assert c.mean_squared_error(truth, guess) == approx(errors.mean() ** 2 + errors.var())
    assert c.r_squared(truth, guess) == approx(1 - (errors @ errors) / (9 * truth.var()))


@given(scored())
def test_the_area_under_the_roc_curve_is_the_rank_statistic(data):
    """Each negative case adds a strip as high as the share of positives above it."""
    assert c.auc(*data) == approx(textbook.rank_statistic(*data))


@given(scored())
def test_each_point_of_a_curve_is_the_rule_at_its_threshold(data):
    """A case is called positive when its score is at least the threshold."""
    truth, scores = data
    for x, y, threshold in zip(*c.roc_curve(truth, scores)[:3], strict=True):
        calls = scores >= threshold
        assert (1 - x, y) == approx((c.specificity(truth, calls), c.sensitivity(truth, calls)))
    curve = c.precision_recall_curve(truth, scores)
    for recall, precision, threshold in zip(*curve[:3], strict=True):
        assert recall == approx(np.mean(scores[truth] >= threshold))
        assert precision == approx(np.mean(truth[scores >= threshold]))
    assert curve.area == approx(textbook.average_precision(truth, scores))


def test_the_positive_class_is_never_guessed_from_the_alphabet():
    """'normal' sorts after 'cancer'."""
    with pytest.raises(ValueError, match="positive="):
        c.sensitivity(["cancer", "normal"], ["cancer", "cancer"])


def test_a_constant_truth_has_no_variance_to_explain():
    """Not even the trace of one that rounding gives to the mean of 0.1, 0.1 and 0.1."""
    assert c.r_squared([0.1] * 3, [0.2] * 3) == 0
