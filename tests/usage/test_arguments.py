"""Every argument is checked under its own name, and has the effect that it promises."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.estimators import ESTIMATORS, name_of

X = np.random.default_rng(0).normal(size=(24, 2))
y = np.arange(24) % 2
ANYTHING = {
    "standardize",
    "random_ties",
    "maximise",
    "drop_first",
    "executor",
    "estimator",
    "categorical",
}
NEEDS = {"mixing": {"resample": "convex"}, "folds": {"prune": "min"}, "df": {"learner": "spline"}}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=name_of)
def test_a_senseless_value_of_any_argument_is_refused_by_name(estimator):
    arguments = estimator.get_params(deep=False)
    for name in arguments.keys() - ANYTHING - {"steps"}:
        if not isinstance(arguments[name], bool):
            others = {key: value for key, value in NEEDS.get(name, {}).items() if key in arguments}
            for value in ("senseless", -1):
                with pytest.raises(ValueError, match=rf"\b{name}\b"):
                    c.clone(estimator).set_params(**{name: value}, **others).fit(X, y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: c.predictive_values(y, y, 2), "prevalence must be"),
        (lambda: c.jaccard(0 * y, 0 * y), "Jaccard is undefined, because nothing is positive"),
        (lambda: c.sensitivity(0 * y, y), "Sensitivity is undefined, because no case is positive"),
        (
            lambda: c.specificity(0 * y + 1, y),
            "Specificity is undefined, because no case is negative",
        ),
        (lambda: c.lda_errors(X, y), "X must be finite and (datasets, n, p)"),
        (lambda: c.lda_errors([X], [y / 2]), "y must hold whole numbers"),
        (lambda: c.lda_errors([X], [2 * y]), "needs two cases in every dataset"),
        (lambda: c.GaussianRule(X[:2], np.eye(2)).fit(X, y + 1), "A label is 2"),
        (lambda: c.QDA().fit(X * np.c_[y, 1 + y], y), "'x0'"),
        (lambda: c.Bagging(None, 2).fit(X, y).proximity_map(X[:1]), "at least two cases"),
        (
            lambda: c.Bagging(c.LDA(), 2).fit(X, y).proximities(),
            "Proximities need members that are all",
        ),
        (
            lambda: c.Bagging(None, 2).fit(X, y).proximities(X, oob=True),
            "oob=True is for learning cases",
        ),
        (
            lambda: c.Bagging(c.ClassificationTree(categorical=[0]), 2, "convex").fit(X, y),
            "needs numbers, not categorical",
        ),
        (lambda: c.error_rate(y, y[1:]), "prediction has 23 values for 24 cases"),
        (lambda: c.QDA().fit(X[:, [0, 0]], y), "the features are collinear in it"),
        (lambda: c.t_tests(X, y, 7), "positive is 7"),
        (
            lambda: c.LocalRegression(1.5).fit(X, y),
            "span must be above 0 and at most 1",
        ),
        (lambda: c.Tuned(c.KNN(), {"k": []}).fit(X, y), "grid holds no setting"),
        (lambda: c.SVM("precomputed").fit(X, y), "must be square and symmetric"),
        (lambda: c.SmoothingSpline(3, 1).fit(X, y), "df or lam, not both"),
        (lambda: c.LocalRegression(0).fit(X, y), "span must be above 0"),
        (lambda: c.LocalRegression(degree=3).fit(X, y), "degree must be 0, 1 or 2"),
        (
            lambda: c.LocalRegression().fit(np.ones((2, 41)), [0, 1]),
            "LocalRegression takes 40 columns at most",
        ),
        (lambda: c.LogisticRegression().fit(X, y, y), "Every case of class 0 has weight 0"),
        (lambda: c.linear_path(X, y).predict_proba(X), "A linear path has no probabilities"),
    ],
)
def test_a_refusal_says_why(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


@pytest.mark.parametrize(
    "run",
    [
        lambda **o: c.cross_validate(c.RandomForest(3), X, y, 2, **o).probabilities,
        lambda **o: c.compare({"a": c.RandomForest(3)}, X, y, 3, **o)["a"],
        lambda **o: c.nested_choice({"a": c.LDA(), "b": c.KNN()}, X, y, 3, **o).error,
        lambda **o: c.permutation_test(c.LDA(), X, y, 5, 2, **o).shuffled_errors,
        lambda **o: c.Tuned(c.KNN(), {"k": [1, 3]}, 3, **o).fit(X, y).results_.mean["kappa"],
        lambda **o: c.LogisticRegressionCV(lambdas=[0.1], folds=3, **o).fit(X, y).cv_mean_,
        lambda **o: c.RandomForest(3, **o).fit(X, y).in_bag_,
        lambda **o: c.Bagging(c.LDA(), 3, **o).fit(X, y).in_bag_,
    ],
)
def test_the_seed_fixes_the_result_and_the_executor_does_the_work(run):
    class Counting(ThreadPoolExecutor):
        calls = 0

        def submit(self, *arguments):
            self.calls += 1
            return super().submit(*arguments)

    with Counting(1) as pool:
        assert_array_equal(run(random_state=1, executor=pool), run(random_state=1))
    assert pool.calls > 0


def test_spline_bases_that_cannot_fit_are_refused(monkeypatch):
    monkeypatch.setattr("classics.core.checks.LARGEST_RESULT", 1000)
    with pytest.raises(ValueError, match="The spline bases would be 2 × 24 × 24"):
        c.ComponentwiseBoosting(1, "spline").fit(X, y)


def test_less_used_arguments_and_shapes():
    assert c.log_loss([1, 1], [[0.2, 0.5, 0.3]] * 2, classes=[0, 1, 2]) == pytest.approx(np.log(2))
    assert c.Bagging(None, 2).fit(X, y).proximity_map(X[:2]).shape == (2, 2)
    three = c.ComponentwiseBoosting(9).fit(X, np.arange(24) % 3)
    assert_allclose(three.effects(X), (X - X.mean(axis=0))[:, :, None] * three.coef_.T, atol=1e-12)


def test_the_documented_defaults():
    for model, defaults in [
        (c.KNN(), {"k": 5, "metric": "euclidean"}),
        (c.ClassificationTree(), {"criterion": "gini", "min_split": 2, "min_leaf": 1, "folds": 10}),
        (c.Bagging(), {"n_estimators": 100, "resample": "bootstrap", "mixing": 0.75}),
        (c.RandomForest(), {"n_estimators": 500, "max_features": "sqrt"}),
        (c.AdaBoost(), {"n_estimators": 100, "resample": False}),
        (c.LogisticRegression(), {"lam": 0, "l1_ratio": 1, "standardize": True}),
        (
            c.LogisticRegressionCV(),
            {"l1_ratio": 1, "folds": 10, "measure": "deviance", "rule": "1se"},
        ),
        (c.SVM(), {"kernel": "rbf", "cost": 1, "standardize": True, "degree": 3, "coef0": 0}),
        (c.Tuned(c.KNN(), {}), {"folds": 10, "repeats": 1, "rule": "min"}),
    ]:
        assert defaults.items() <= model.get_params().items()


def test_rare_corners_of_resampling():
    assert_array_equal(c.linear_path(X, y, lambdas=[0, 2, 1]).lambdas, [2, 1, 0])
    lonely = c.LogisticRegressionCV(lambdas=[9], folds=y, measure="mse").fit(X, y)
    assert lonely.cv_mean_ == [2]  # each fold is predicted, with certainty, as the other class
    assert c.Tuned(c.LDA(), {}, "loo", metric="log_loss").fit(X, y).results_.mean["log_loss"] > 0
    pairs = c.permutation_test(
        c.KNN(1), np.repeat([[0], [1]], 3, axis=0), [0] * 3 + [1] * 3, 40, 1, random_state=0
    )
    assert pairs.error == 0
    assert pairs.p_value == (1 + np.sum(pairs.shuffled_errors == 0)) / 41 > 1 / 41
    assert len(set(c.with_duplicates(X[:, :1].repeat(2, axis=0)))) == 24


def test_names_and_settings_reach_the_summary():
    named = c.Table(X, ["a", "b"], None, [f"s{i}" for i in range(24)])
    assert c.Pipeline([c.Standardize(), c.LDA()]).fit(named, y)[0]._row_names[3] == "s3"
    assert "gamma = 0.5" in c.SVM("polynomial").fit(X, y).summary()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: c.LDA(loss=np.zeros((2, 2))).fit(X, y), "loss is all zero"),
        (lambda: c.log_loss([0, 1], [[0.5, 0.4], [0.5, 0.5]]), "sum to 1"),
        (lambda: c.logistic_path(X * np.nan, y), "which logistic_path cannot use"),
        (lambda: c.logistic_path(X, y, lambdas=[1]).at(-1), "^lam must"),
        (lambda: c.SmoothingSpline().fit(np.tile(X, 50), y), "SmoothingSpline"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_tree_on_plain_numbers_explains_a_case_with_and_without_a_gap():
    tree = c.ClassificationTree().fit([[1, 1], [2, 2], [3, 3], [4, 4]], list("aabb"))
    assert "x0 >= 2.5 (it is 3)" in tree.explain([3, 1])
    assert "surrogate x1 < 2.5 (it is 1)" in tree.explain([np.nan, 1])
