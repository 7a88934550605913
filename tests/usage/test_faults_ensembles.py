"""Votes, suspects, messages and summaries of ensembles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c

Tree = c.ClassificationTree


@pytest.mark.parametrize("costs", [{"loss": 2 - 2 * np.eye(3)}, {"priors": "equal"}])
@pytest.mark.parametrize(
    "make", [c.LDA, lambda **costs: Tree(max_depth=2, **costs), lambda **k: Tree(prune=0.02, **k)]
)
def test_spelling_out_the_default_loss_or_priors_changes_nothing(make, costs):
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 2)) + y[:, None]
    plain, spelled = (c.Bagging(m, 9, random_state=0).fit(X, y) for m in (make(), make(**costs)))
    assert_allclose(spelled.predict_proba(X), plain.predict_proba(X))
    assert_array_equal(spelled.predict(X), plain.predict(X))


def test_a_change_to_the_ballots_reaches_predictions_and_out_of_bag_figures(diabetes):
    class Contrary(c.Bagging):
        def _ballots(self, X, rows):
            return (ballot[:, ::-1] for ballot in super()._ballots(X, rows))

    X, y = diabetes.X, diabetes.y
    plain, contrary = (kind(None, 9, random_state=0).fit(X, y) for kind in (c.Bagging, Contrary))
    assert_allclose(contrary.predict_proba(X), plain.predict_proba(X)[:, ::-1])
    assert_allclose(contrary.oob_votes_, plain.oob_votes_[:, ::-1])
    assert contrary.oob_error_ > 2 * plain.oob_error_


def test_a_case_that_was_never_out_of_the_bag_is_no_suspect(diabetes):
    forest = c.RandomForest(2, random_state=0).fit(diabetes.X, diabetes.y)
    assert set(forest.suspects(2)) == set(np.flatnonzero((forest.in_bag_ == 0).any(axis=0)))


def test_a_members_error_says_that_it_is_about_a_resample():
    X, y = np.random.default_rng(0).normal(size=(12, 5)), np.arange(12) % 2
    c.QDA().fit(X, y)
    with pytest.raises(ValueError, match=r"resample that holds \d+ of the 12 cases"):
        c.Bagging(c.QDA(), 20, random_state=0).fit(X, y)


def test_cases_of_weight_zero_are_absent_from_boosting_by_resampling():
    X, y = np.repeat([[0], [1], [2]], 20, axis=0), np.repeat([0, 1, 0], 20)
    model = c.AdaBoost(None, 3, True, random_state=0).fit(X, y, X[:, 0] < 2)
    assert_allclose(model.weights_, np.log(79))


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (c.AdaBoost(None, 3), {"resample": True, "estimator": c.LDA()}),
        (c.Bagging(None, 3), {"resample": "convex", "estimator": c.LDA()}),
        (c.RandomForest(3), {"max_features": 1}),
        (c.ComponentwiseBoosting(3), {"learner": "spline", "step": 1}),
    ],
)
def test_a_summary_describes_the_fit_whatever_is_set_later(model, changes, diabetes):
    before = model.fit(diabetes.X, diabetes.y).summary()
    assert model.set_params(**changes).summary() == before


def test_a_class_of_prior_zero_never_wins_the_vote():
    X, y = np.arange(20.0)[:, None], np.arange(20) // 10
    model = c.Bagging(c.ClassificationTree(priors=[0, 1]), 5, random_state=0).fit(X, y)
    assert model.predict(X).tolist() == [1] * 20
