"""Componentwise gradient boosting."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.ensembles.componentwise import CONSTANT
from classics.linear.families import class_family
from tests.definitions.ensembles import componentwise_least_squares
from tests.definitions.smoothers import spline_matrix
from tests.strategies import gaussian_samples, generators


@given(generators, st.sampled_from(["linear", "spline"]))
def test_each_round_adds_a_part_of_the_best_single_fit_to_the_residuals(rng, learner):
    """With few cases every value is a knot, so the learner is the exact smoothing spline."""
    X = rng.permuted(rng.uniform(0.1, 1, (20, 3)).cumsum(axis=0), axis=0)
    y = np.sin(X[:, 0]) + X[:, 1] / 5 + rng.normal(size=20)

    def smoother(x):
        if learner == "linear":
            return np.outer(x - x.mean(), x - x.mean()) / (len(x) * x.var())
        return spline_matrix(x, c.SmoothingSpline(df=4).fit(x[:, None], x).lam_)

    model = c.ComponentwiseRegression(15, learner, 0.3).fit(X, y)
    assert_allclose(
        model.predict(X), componentwise_least_squares(X, y, 15, 0.3, smoother), atol=1e-7
    )
    assert_allclose(model.predict(X), y.mean() + model.effects(X).sum(axis=1), atol=1e-9)


@given(gaussian_samples(), st.sampled_from(["linear", "spline"]))
def test_the_loss_falls_and_each_stage_is_a_shorter_run(sample, learner):
    """A short step along a fit to the negative gradient goes downhill."""
    X, y, new, _ = sample
    model = c.ComponentwiseBoosting(12, learner).fit(X, y)
    assert (np.diff(model.losses_) < 0).all()
    assert_allclose(model.losses_[-1], c.log_loss(y, model.predict_proba(X)))
    shorter = c.ComponentwiseBoosting(5, learner).fit(X, y)
    assert_array_equal(list(model.staged_predict(new))[4], shorter.predict(new))


def test_many_rounds_of_lines_reach_the_unpenalised_fit(diabetes):
    """It is a slow kind of coordinate descent."""
    data = c.load_prostate()
    boosted, exact = c.ComponentwiseRegression(500, step=1), c.LinearRegression()
    assert_allclose(boosted.fit(data.X, data.y).coef_, exact.fit(data.X, data.y).coef_, atol=1e-6)
    X, y = diabetes.X[:, ["rw", "insulin"]], diabetes.y
    boosted, exact = (
        c.ComponentwiseBoosting(2000, step=1).fit(X, y),
        c.LogisticRegression().fit(X, y),
    )
    assert_allclose(boosted.coef_, exact.coef_, atol=1e-6)
    assert_allclose(boosted.intercept_, exact.intercept_, atol=1e-6)


@given(gaussian_samples())
def test_every_kind_of_learner_starts_with_a_constant_that_is_not_shrunk(sample):
    """Boosted log odds drift from their best level, and only the constant can put that right."""
    family = class_family(sample.y, np.ones(len(sample.y)))
    family.null_scores = lambda: np.arange(family.outputs) + 3.0
    X = np.ones_like(sample.X)  # so that no feature can do better
    residuals = family.y - family.mean(family.null_scores()[:, None])
    for learner in ("linear", "spline"):
        model = c.ComponentwiseBoosting(1, learner, step=1, df=3)
        model._boost(X, family)
        assert_array_equal(model.chosen_, [CONSTANT])
        assert_allclose(model._theta[CONSTANT], residuals.mean(axis=1))
