"""Grid search, and nested cross-validation."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.strategies import gaussian_samples

K = [9, 5, 1]


@given(gaussian_samples(spare=(8, 12)), st.sampled_from(["min", "1se"]))
def test_the_table_holds_means_over_folds_and_the_rule_takes_the_earliest_that_it_may(sample, rule):
    """The chosen setting is then fitted to all the cases."""
    X, y, new, _ = sample
    folds = y.argsort().argsort() % 3  # each has every class
    tuned = c.Tuned(c.KNN(), {"k": K}, folds, rule=rule).fit(X, y)
    said = [c.cross_validate(c.KNN(k), X, y, folds).predictions for k in K]
    for name in ("kappa", "accuracy"):
        scores = [[getattr(c, name)(y[folds == v], s[folds == v]) for v in range(3)] for s in said]
        mean, se = np.mean(scores, axis=1), np.std(scores, axis=1, ddof=1) / np.sqrt(3)
        assert_allclose(
            [tuned.results_.mean[name], tuned.results_.se[name]], [mean, se], atol=1e-12
        )
    allowance = se[np.argmax(mean.round(9))] * (rule == "1se")
    k = K[np.argmax(mean >= mean.max() - allowance - 1e-9)]
    assert tuned.best_params_ == {"k": k}
    assert_array_equal(tuned.predict_proba(new), c.KNN(k).fit(X, y).predict_proba(new))


def test_on_noise_the_best_score_is_optimistic_and_the_nested_one_is_not():
    """Over 30 datasets, each mean is compared with 1/2 in units of its standard error."""
    rng, y, found = np.random.default_rng(0), np.arange(24) % 2, []
    pipeline = c.Pipeline([c.SelectFeatures(), c.KNN()])
    tuned = c.Tuned(
        pipeline, {"selectfeatures__k": [1, 4, 20], "knn__k": [1, 5]}, 3, random_state=0
    )
    for X in rng.normal(size=(30, 24, 20)):
        nested = 1 - c.cross_validate(tuned, X, y, 3, random_state=0).error
        found.append([tuned.fit(X, y).results_.mean["accuracy"].max(), nested])
    best, nested = (np.mean(found, axis=0) - 0.5) / (np.std(found, axis=0) / np.sqrt(30))
    assert best > 3 > abs(nested)


def test_any_metric_can_decide_in_its_own_direction(diabetes):
    """Errors are minimised and merits maximised. A certain mistake has infinite log loss."""
    X, y = diabetes.X, diabetes.y

    def chosen(metric, **options):
        return (
            c.Tuned(c.KNN(), {"k": [100, 3]}, 5, metric=metric, random_state=0, **options)
            .fit(X, y)
            .best_params_["k"]
        )

    assert [chosen(m) for m in ("kappa", "error", "balanced_error", c.accuracy, c.error_rate)] == [
        3
    ] * 5
    assert chosen(c.error_rate, maximise=True) == chosen("log_loss") == 100
    assert chosen(lambda truth, said: 0.5 if len(set(said)) > 2 else np.nan, maximise=True) == 3
    prostate = c.load_prostate()
    ridge = c.Tuned(c.LinearRegression(l1_ratio=0), {"lam": np.array([100, 0.1])}, "loo")
    assert ridge.fit(prostate.X, prostate.y).best_params_ == {"lam": 0.1}


def test_a_setting_that_fails_is_reported_and_an_executor_changes_nothing(leukemia, pyplot):
    """Only if all fail is there an error."""
    model = c.Pipeline([c.SelectFeatures(), c.QDA()])
    tuned = c.Tuned(model, {"selectfeatures__k": [2, 3, 40]}, 4, 2, random_state=0)
    text = tuned.fit(leukemia.X, leukemia.y).summary()
    assert "40} could not be fitted" in text
    assert [t.get_text() for t in c.plots.plot_tuning(tuned).get_xticklabels()] == ["2", "3"]
    with ThreadPoolExecutor(2) as pool:
        assert tuned.set_params(executor=pool).fit(leukemia.X, leukemia.y).summary() == text
    for grid, message in [
        ({"selectfeatures__k": [40]}, "No setting"),
        ({"k": [1]}, "no parameter 'k'"),
        ({"k": 1}, "lists"),
    ]:
        with pytest.raises(ValueError, match=message):
            c.Tuned(model, grid).fit(leukemia.X, leukemia.y)


@pytest.mark.parametrize("metric", ["kappa", c.auc, partial(c.sensitivity, positive=True)])
def test_folds_that_lack_a_class_are_pooled(diabetes, metric):
    """Within such a fold these measures are 0 or undefined, whatever the setting."""
    X, y = diabetes.X, diabetes.y == "overt"
    groups = np.arange(145) % 4 + 4 * y
    tuned = c.Tuned(c.KNN(), {"k": [100, 3]}, "loo", metric=metric).fit(X, y, groups)
    assert tuned.best_params_ == {"k": 3}
    assert tuned.results_.metric in ("kappa", "auc", "sensitivity")
    said = c.cross_validate(c.KNN(3), X, y, "loo", groups=groups).predictions
    assert tuned.results_.mean["kappa"][1] == pytest.approx(c.kappa(y, said))


def test_for_a_mean_the_pooled_standard_error_is_the_usual_one(diabetes):
    """The jackknife of a mean is its standard deviation over √n."""
    X, y = diabetes.X, diabetes.y
    right = c.cross_validate(c.LDA(), X, y, "loo").predictions == y
    se = c.Tuned(c.LDA(), {"priors": [None]}, "loo").fit(X, y).results_.se["accuracy"]
    assert se == pytest.approx([right.std(ddof=1) / np.sqrt(145)])
