"""Against e1071, nnet, smooth.spline, loess and mboost."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.reference import values

R, BOOSTED = values("nonlinear"), values("boosting")
X, AT = np.c_[R["x"]], np.c_[R["at"]]


@pytest.mark.parametrize("case", R["machines"])
def test_svm_labels_support_vectors_and_dual_objective(case, diabetes, leukemia):
    (name, kernel, cost), theirs = case.split(), R["machines"][case]
    X, y = {
        "two": (diabetes.X, diabetes.y == "chemical"),
        "three": (diabetes.X, diabetes.y),
        "wide": (leukemia.X[:, :300], leukemia.y == "AML"),
    }[name]
    learn = np.arange(1, len(y) + 1) % 3 > 0
    model = c.SVM(kernel, float(cost)).fit(X[learn], y[learn])
    assert_array_equal(np.char.upper(model.predict(X).astype(str)), np.char.upper(theirs["said"]))
    assert_array_equal(model.support_ + 1, theirs["support"])
    if name != "three":
        assert model.objective_[0] == pytest.approx(theirs["objective"], rel=1e-8)


@pytest.mark.parametrize("name", R["networks"])
def test_the_networks_objective_at_nnets_weights_and_at_its_best_minimum(name, diabetes):
    """Which local minimum a fit reaches depends on the optimiser, so that is not compared."""
    X, y, theirs = (
        diabetes.X,
        diabetes.y if name == "three" else diabetes.y == "chemical",
        R["networks"][name],
    )
    model = c.NeuralNetwork(3, 0.2, random_state=0).fit(X, y)
    assert model.objective(X, y, theirs["weights"])[0] == pytest.approx(
        theirs["objective"], rel=1e-9
    )
    value, gradient = model.objective(X, y, theirs["best"])
    assert value == pytest.approx(theirs["least"], rel=1e-6)
    assert np.abs(gradient).max() < 1e-3 * value


@pytest.mark.parametrize("theirs", R["splines"])
def test_the_smoothing_spline(theirs):
    """R integrates the penalty with 0.333 for 1/3, which limits the agreement."""
    model = c.SmoothingSpline(theirs["df"]).fit(X, R["y"])
    assert_allclose(model.predict(AT), theirs["fitted"], atol=1e-3)
    assert model.lam_ == pytest.approx(theirs["lambda"], rel=5e-3)


def test_the_splines_choice_by_leave_one_out():
    assert c.SmoothingSpline().fit(X, R["y"]).df_ == pytest.approx(R["chosen"]["df"], rel=0.01)


@pytest.mark.parametrize("theirs", R["local"])
def test_local_regression(theirs):
    model = c.LocalRegression(theirs["span"], theirs["degree"]).fit(X, R["y"])
    assert_allclose(model.predict(AT), theirs["fitted"], atol=1e-6)
    assert model.df_ == pytest.approx(theirs["df"])


def test_componentwise_boosting_equals_glmboost_and_gamboost(diabetes):
    data = c.load_prostate()
    model = c.ComponentwiseRegression().fit(data.X, data.y)
    assert_array_equal(model.chosen_ + 2, BOOSTED["linear"]["chosen"])
    assert_allclose(model.coef_, BOOSTED["linear"]["coef"], atol=1e-12)
    assert_allclose(model.predict(data.X), BOOSTED["linear"]["fitted"])
    model = c.ComponentwiseBoosting().fit(diabetes.X, diabetes.y == "chemical")
    assert_allclose(model.coef_[0], BOOSTED["logistic"]["coef"], atol=1e-12)
    assert_allclose(model.predict_proba(diabetes.X)[:, 1], BOOSTED["logistic"]["fitted"])
    X = data.X[:, :4]
    fitted = c.ComponentwiseRegression(learner="spline").fit(X, data.y).predict(X)
    assert_allclose(fitted, BOOSTED["additive"], atol=1e-6)
