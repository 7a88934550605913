"""Where no finite or unique estimate exists, and other trouble for linear models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.linear import elastic_net


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1]),
        ([0, 1, 1.00001, 9], [0, 0, 1, 1]),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([1, 3, 2, 4, 8, 9], [0, 0, 1, 1, 2, 2]),
    ],
    ids=["complete", "narrow", "touching", "one class of three"],
)
def test_separation_gives_the_right_labels_and_a_warning(x, y):
    with pytest.warns(c.FitWarning, match="no finite estimate"):
        model = c.LogisticRegression().fit(np.c_[x], y)
    assert_array_equal(model.predict(np.c_[x])[[0, -2, -1]], np.array(y)[[0, -2, -1]])
    assert np.isfinite(model.coef_).all()
    assert "std. error" not in model.summary()


def test_a_far_outlier_on_the_right_side_is_not_separation():
    near = c.LogisticRegression().fit(np.c_[[1, 2, 3, 4]], [0, 1, 0, 1])
    far = c.LogisticRegression().fit(np.c_[[1, 2, 3, 4, 1000]], [0, 1, 0, 1, 1])
    assert_allclose(far.coef_, near.coef_, rtol=1e-6)


def test_a_free_feature_that_separates_is_reported():
    with pytest.warns(c.FitWarning, match="without a penalty separate"):
        c.LogisticRegression(0.1, penalty_factors=[0, 1]).fit(
            [[1, 5], [2, 1], [3, 2], [4, 4]], [0, 0, 1, 1]
        )


def test_collinear_features_give_the_same_fit_and_a_warning():
    data = c.load_prostate()
    wider = np.column_stack([data.X, data.X.sum(axis=1), np.ones(97)])
    with pytest.warns(c.FitWarning, match="no unique estimate"):
        model = c.LinearRegression().fit(wider, data.y)
    assert_allclose(model.predict(wider), c.LinearRegression().fit(data.X, data.y).predict(data.X))


@pytest.mark.parametrize("Model", [c.LogisticRegression, c.LinearRegression])
def test_a_constant_column_is_named_and_leaves_the_other_tests_alone(Model, diabetes):
    X, y = np.asarray(diabetes.X)[:, :2], 1 * (diabetes.y == "chemical")
    summary = Model().fit(np.c_[X, np.full(len(y), 7.0)], y).summary()
    assert summary == Model().fit(X, y).summary() + "\nConstant, so left out: x2"


def test_one_huge_column_does_not_hide_the_others_from_a_wide_ridge():
    X, y = np.random.default_rng(0).normal(size=(10, 30)), np.arange(10.0)
    ridge = c.LinearRegression(0.1, 0, standardize=False)
    fits = [ridge.fit(X * [unit, *[1] * 29], y).coef_[1:] for unit in (1e4, 1e8)]
    assert_allclose(*fits, atol=1e-6)
    assert np.abs(fits[1]).max() > 0.1


def test_constant_responses_and_features():
    X = np.random.default_rng(0).normal(size=(20, 3))
    assert_allclose(c.LinearRegressionCV().fit(X, np.full(20, 0.1)).predict(X), 0.1)
    model = c.LogisticRegressionCV().fit(np.ones((20, 2)), np.arange(20) < 5)
    assert_allclose(model.predict_proba([[7, 7]]), [[0.75, 0.25]])


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_lasso_path_follows_the_units_of_the_response(unit):
    data = c.load_prostate()
    plain, scaled = c.linear_path(data.X, data.y), c.linear_path(data.X, (data.y + 1000) * unit)
    assert_allclose(scaled.coef / unit, plain.coef, atol=1e-8)


def test_a_class_of_one_is_absent_from_one_fold():
    X, y = np.c_[[*range(1, 13), 30]], [0] * 6 + [1] * 6 + [2]
    assert np.isfinite(c.LogisticRegressionCV(random_state=0).fit(X, y).cv_mean_).all()


def test_a_solver_that_stops_short_warns(diabetes, monkeypatch):
    monkeypatch.setattr(elastic_net, "MOST_STEPS", 2)
    with pytest.warns(c.FitWarning) as caught:
        c.LogisticRegression(0.001).fit(diabetes.X, diabetes.y)
    assert "stopped short" in str(caught[-1].message)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (c.LogisticRegression(-1), "lam"),
        (c.LogisticRegression(l1_ratio=2), "l1_ratio"),
        (c.LogisticRegression(penalty_factors=[1]), "penalty_factors must be 5"),
        (c.LogisticRegressionCV(lambdas=[1, -1]), "negative"),
        (c.LogisticRegressionCV(measure="auc"), "two classes"),
        (c.LogisticRegressionCV(rule="best"), "rule"),
        (c.LinearRegression(), "must hold numbers"),
    ],
)
def test_a_bad_argument_is_named(model, message, diabetes):
    with pytest.raises(ValueError, match=message):
        model.fit(diabetes.X, diabetes.y)


def test_the_plots_name_the_leading_features_and_mark_both_choices(pyplot):
    data = c.load_prostate()
    model = c.LinearRegressionCV(random_state=0).fit(data.X, data.y)
    for against in ("lambda", "norm"):
        assert c.plots.plot_path(model, against).get_legend().texts[0].get_text() == "lcavol"
    marks = [line.get_xdata()[0] for line in c.plots.plot_cv(model).lines[-2:]]
    assert marks == [model.lambda_min_, model.lambda_1se_]
    assert model.summary().index("lcavol") < model.summary().index("svi")
