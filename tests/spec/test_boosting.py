"""AdaBoost."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.definitions import ensembles as definition
from tests.definitions.trees import all_splits
from tests.strategies import any_samples, gaussian_samples

pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")
learners = st.sampled_from([None, c.ClassificationTree(max_depth=2, prune=0.0)])


@given(gaussian_samples(), learners)
def test_after_each_round_the_last_learner_is_as_good_as_guessing(sample, learner):
    """Its weighted error becomes 1 − 1/K, which for two classes is 1/2."""
    X, y, _, _ = sample
    model = c.AdaBoost(learner, 6, random_state=0).fit(X, y)
    assume(model.errors_.all() and model.weights_.all())
    history = definition.boosting_weights(model.estimators_, X, y)
    for b, member in enumerate(model.estimators_):
        wrong = member.predict(X) != y
        assert model.errors_[b] == pytest.approx(history[b] @ wrong)
        assert history[b + 1] @ wrong == pytest.approx(1 - 1 / sample.K)
        if learner is None:
            best = max(gain for gain, _, _ in all_splits(X, y, history[b]))
            assert member.root_.split.gain == pytest.approx(len(y) * best)
    assert_allclose(model.weights_, np.log((1 / model.errors_ - 1) * (sample.K - 1)))


@given(any_samples(), learners, st.booleans())
def test_each_stage_is_the_weighted_vote_so_far_and_obeys_the_bound(sample, learner, resample):
    """A misclassified case has at least half of all votes against it."""
    X, y, _, _ = sample
    model = c.AdaBoost(learner, 6, resample, random_state=0).fit(X, y)
    for b, said in enumerate(model.staged_predict(X)):
        votes = definition.votes(model.estimators_[: b + 1], X, sample.K, model.weights_)
        assert_allclose(votes[np.arange(len(y)), said], votes.max(axis=1))
        assert np.mean(said != y) <= model.error_bounds_[b] + 1e-12
    assert_array_equal(said, model.predict(X))
    margins = model.margins(X, y)
    assert (margins[said != y] <= 0).all()
    assert (margins[said == y] >= 0).all()


@given(gaussian_samples(classes=(2, 2)))
def test_for_two_classes_the_bound_is_the_product_of_the_normalisers(sample):
    """Each round multiplies the exponential loss by 2 √(e (1 − e))."""
    model = c.AdaBoost(None, 8, random_state=0).fit(sample.X, sample.y)
    assume(model.errors_.all())
    assert_allclose(
        model.error_bounds_, np.cumprod(2 * np.sqrt(model.errors_ * (1 - model.errors_)))
    )


def test_a_perfect_learner_decides_alone_or_by_resampling_resets_the_weights():
    """By resampling it votes as if it had made half a mistake."""
    X, y = np.arange(6)[:, None], [0, 1, 0, 0, 0, 1]
    model = c.AdaBoost(c.ClassificationTree(max_depth=2), random_state=0).fit(X, y)
    assert model.errors_[-1] == 0
    assert model.weights_[:-1].sum() < model.weights_[-1] < np.inf
    assert_array_equal(model.predict(X), y)

    X, y = np.repeat([[0], [1]], 20, axis=0), np.repeat([0, 1], 20)
    assert_allclose(c.AdaBoost(None, 5, True, random_state=0).fit(X, y).weights_, [np.log(79)] * 5)


def test_a_useless_learner_ends_reweighting_and_has_no_vote_in_resampling():
    """With nothing to split on, only the first round can beat chance."""
    X, y = np.ones((3, 1)), [0, 1, 1]
    assert_allclose(c.AdaBoost().fit(X, y).errors_, [1 / 3])
    model = c.AdaBoost(None, 30, True, random_state=0).fit(X, y)
    useless = model.errors_ > 0.5 - 1e-9
    assert len(useless) == 30
    assert_array_equal(model.weights_ == 0, useless)
    assert set(np.round(3 * model.errors_[1:][useless[:-1]], 9)) <= {1, 2}  # uniform again
    with pytest.warns(c.FitWarning, match="better than chance"):
        assert_allclose(c.AdaBoost().fit(X[:2], y[:2]).predict_proba(X[:1]), [[0.5, 0.5]])


def test_resampling_boosts_a_classifier_that_takes_no_weights(diabetes):
    """Drawing the hard cases more often does the work of weighting them."""
    X, y = diabetes.X, diabetes.y
    with pytest.raises(ValueError, match="resample=True"):
        c.AdaBoost(c.DLDA()).fit(X, y)
    boosted = c.AdaBoost(c.DLDA(), 50, True, random_state=0).fit(X, y)
    assert 1 - boosted.score(X, y) < (1 - c.DLDA().fit(X, y).score(X, y)) / 2


@given(gaussian_samples(features=(2, 4)), st.booleans())
def test_a_missing_value_at_prediction_follows_the_same_trees_surrogates(sample, resample):
    """They are added to the trees as they stand."""
    X, y, new, _ = sample
    model = c.AdaBoost(None, 5, resample, random_state=0).fit(X, y)
    before, gaps = model.predict_proba(new), np.where(np.eye(*new.shape), np.nan, new)
    votes = definition.votes(model.estimators_, gaps, sample.K, model.weights_)
    assume(votes.any())
    assert_allclose(model.predict_proba(gaps), votes / votes.sum(axis=1, keepdims=True))
    assert_array_equal(model.predict_proba(new), before)


@given(gaussian_samples())
def test_starting_weights_equal_repeated_rows(sample):
    """On one feature, so that no tie between features is left to chance."""
    X, y, new, rng = sample
    w = rng.integers(1, 4, len(y))
    weighted = c.AdaBoost(None, 5).fit(X[:, :1], y, w)
    repeated = c.AdaBoost(None, 5).fit(X[:, :1].repeat(w, axis=0), y.repeat(w))
    assert_allclose(weighted.error_bounds_, repeated.error_bounds_)
    assert_allclose(weighted.predict_proba(new[:, :1]), repeated.predict_proba(new[:, :1]))
