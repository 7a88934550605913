"""Linear models and componentwise boosting are finished, weigh cases, and keep groups whole."""

import pickle
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c

R = np.random.default_rng
N = 203  # no other side of an array is this long
X = R(0).normal(size=(N, 3))
y = 1 * (X[:, 0] + R(1).normal(size=N) > 0)
FITS = {
    "logistic": lambda: c.LogisticRegression().fit(X, y),
    "linear": lambda: c.LinearRegression(0.1).fit(X, y),
    "logistic CV": lambda: c.LogisticRegressionCV(folds=3).fit(X, y),
    "linear CV": lambda: c.LinearRegressionCV(folds=3).fit(X, y),
    "logistic path": lambda: c.logistic_path(X, y),
    "linear path": lambda: c.linear_path(X, y),
    "lines": lambda: c.ComponentwiseBoosting(9).fit(X, y),
    "splines": lambda: c.ComponentwiseRegression(9, "spline").fit(X, y),
}


@pytest.mark.parametrize("name", FITS)
def test_a_pickle_predicts_the_same_and_holds_nothing_for_each_case(name):
    class NotingShapes(pickle.Pickler):
        def persistent_id(self, value):
            sides.update(value.shape if isinstance(value, np.ndarray) else ())

    fitted, sides = FITS[name](), set()
    NotingShapes(BytesIO()).dump(fitted)
    assert sides
    assert N not in sides
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), fitted.predict(X))


def test_a_pickled_path_asks_for_the_cases_at_a_new_lambda():
    path = c.logistic_path(X, y, lambdas=[0.1, 0.01])
    restored = pickle.loads(pickle.dumps(path))
    assert_array_equal(restored.predict_proba(X, 0.01), path.predict_proba(X, 0.01))
    with pytest.raises(ValueError, match=r"no learning cases.*lambdas=\[0.05\]"):
        restored.at(0.05)
    assert_allclose(path.at(0.05)[0], c.LogisticRegression(0.05).fit(X, y).coef_[0])


@pytest.mark.parametrize("Model", [c.LogisticRegressionCV, c.LinearRegressionCV])
def test_nothing_that_the_caller_does_to_an_array_changes_a_fit(Model):
    lambdas, folds, factors = np.array([0.1, 0.01]), np.arange(N) % 3, np.array([1.0, 2, 3])
    cases = X.copy(), 1.0 * y, 1.0 + y
    model = Model(lambdas=lambdas, folds=folds, penalty_factors=factors).fit(*cases)

    def shown():
        return model.summary(), model.path_.summary(), model.path_.predict(X, 0.05).tolist()

    before = shown()
    for array in (lambdas, folds, factors, *cases):
        array[:] = 0
    assert shown() == before


@pytest.mark.parametrize("name", ["logistic", "linear", "logistic CV", "logistic path", "lines"])
def test_a_coefficient_that_is_shown_is_in_use_or_read_only(name):
    fitted = FITS[name]()
    coef, before = fitted.coef if "path" in name else fitted.coef_, fitted.predict(X)
    with suppress(ValueError):
        coef *= -1
    assert not coef.flags.writeable or (fitted.predict(X) != before).any()


@pytest.mark.parametrize("Model", [c.LogisticRegression, c.LinearRegression])
def test_wald_tests_count_weights_as_rows_even_if_one_is_not_whole(Model):
    def table(*cases):
        return Model().fit(*cases).summary()

    counts = 1 + np.arange(N) % 3
    assert table(X, y, counts) == table(X.repeat(counts, axis=0), y.repeat(counts))
    assert table(X, y, counts + 1e-9 * (np.arange(N) == 0)) == table(X, y, counts)


@pytest.mark.parametrize("Model", [c.LogisticRegressionCV, c.LinearRegressionCV])
def test_the_curve_counts_weights_as_rows_whatever_their_scale(Model):
    counts, folds = np.arange(N) % 3, np.arange(N) % 4
    repeated = Model(folds=folds.repeat(counts)).fit(X.repeat(counts, axis=0), y.repeat(counts))
    weighted = Model(folds=folds).fit(X, y, counts / 1000)
    assert_allclose(weighted.cv_mean_, repeated.cv_mean_, atol=1e-5)
    assert_allclose(weighted.cv_se_, repeated.cv_se_, atol=1e-5)


@pytest.mark.parametrize("Model", [c.LogisticRegressionCV, c.LinearRegressionCV])
def test_copies_of_a_case_leave_together_so_that_noise_is_not_learned(Model):
    groups = np.arange(120) // 3
    noise, labels = R(0).normal(size=(40, 60))[groups], groups % 2
    apart = Model(random_state=0).fit(noise, labels)
    together = Model(random_state=0).fit(noise, labels, groups=groups)
    assert apart.cv_mean_.min() < 0.25 * apart.cv_mean_[0]
    assert together.cv_mean_.min() > 0.75 * together.cv_mean_[0]
    with pytest.raises(ValueError, match="one group in different folds"):
        Model(folds=np.arange(120) % 2).fit(noise, labels, groups=groups)


def test_weights_that_balance_the_classes_tune_and_decide_by_balanced_error():
    rare, folds = 1 * (np.arange(300) < 30), np.arange(300) // 2 % 5
    cases = R(0).normal(size=(300, 5)) + np.outer(rare, [1.4, 0, 0, 0, 0])
    weights = 1 / np.bincount(rare)[rare]
    model = c.LogisticRegressionCV(folds=folds, measure="misclassification")
    model.fit(cases, rare, weights, groups=np.arange(300) // 2)

    wrong = np.zeros(300)
    for test in (folds == v for v in range(5)):
        fit = c.LogisticRegression(model.lambda_).fit(cases[~test], rare[~test], weights[~test])
        wrong[test] = fit.predict(cases[test]) != rare[test]
    on_curve = model.cv_mean_[model.lambdas_ == model.lambda_]
    assert_allclose(on_curve, (wrong[:30].mean() + wrong[30:].mean()) / 2)
    new = R(1).normal(size=(2000, 5))
    assert model.predict(new).mean() < 0.35
    assert model.predict(new + np.array([1.4, 0, 0, 0, 0])).mean() > 0.65
