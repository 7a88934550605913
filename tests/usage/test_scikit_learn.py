"""The estimators follow scikit-learn's protocol, and work inside its tools."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import classics as c
from tests.estimators import ESTIMATORS, name_of

pytest.importorskip("sklearn")
from sklearn import clone, config_context
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import check_estimator

VARIANTS = [
    c.SVM("linear"),
    c.SVM("precomputed"),
    c.ComponentwiseRegression(40, "spline"),
    c.LogisticRegression(),
    c.LinearRegression(0.1),
    c.ClassificationTree(prune=0.01),
    c.Bagging(c.DLDA(), 5, "convex"),
    c.AdaBoost(c.DLDA(), 5, True),
    c.KNN([1, 3]),
    c.KNN(3, "precomputed"),
    c.Pipeline([c.Impute(), c.Standardize()]),
]
TRANSFORMERS = [e for e in ESTIMATORS + VARIANTS if hasattr(e, "transform")]
WEIGHT_CHECKS = ["check_sample_weight_equivalence_on_dense_data"]


@pytest.mark.filterwarnings("default::UserWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS + VARIANTS, ids=name_of)
def test_check_estimator(estimator, recwarn):
    is_loose = name_of(estimator).endswith("CV") or repr(estimator) == "LogisticRegression()"
    is_loose |= getattr(estimator, "resample", None) is True
    waived = dict.fromkeys(WEIGHT_CHECKS * is_loose, "it resamples, or has no unique fit")
    results = check_estimator(estimator, expected_failed_checks=waived, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 30
    assert not failed
    assert not [w for w in recwarn if issubclass(w.category, RuntimeWarning)]


def test_ours_work_in_its_pipelines_and_searches(diabetes):
    X, y, folds = diabetes.X, diabetes.y, np.arange(145) % 5
    theirs = cross_val_score(
        make_pipeline(StandardScaler(), c.KNN()), X, y, cv=PredefinedSplit(folds)
    )
    ours = c.Pipeline([c.Standardize(), c.KNN()])
    np.testing.assert_allclose(1 - theirs, c.cross_validate(ours, X, y, folds).fold_errors)
    search = GridSearchCV(ours, {"knn__k": [3, 100]}).fit(X, y)
    assert search.best_params_ == {"knn__k": 3}


def test_its_estimators_work_in_ours(diabetes):
    model = c.Pipeline([StandardScaler(), GaussianNB()])
    assert c.cross_validate(model, diabetes.X, diabetes.y, random_state=0).error < 0.15
    prostate = c.load_prostate()
    assert (
        c.cross_validate(Ridge(), prostate.X, prostate.y, random_state=0).error < prostate.y.var()
    )


@pytest.mark.parametrize("estimator", TRANSFORMERS, ids=name_of)
@pytest.mark.parametrize(
    "check",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
def test_whatever_transforms_names_its_output_and_can_return_frames(estimator, check):
    getattr(estimator_checks, check)(name_of(estimator), estimator)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_categories_survive_a_pipeline_of_frames(library, heart):
    pytest.importorskip(library)
    steps = [c.Impute(), c.Standardize(), c.Indicators(), c.SelectFeatures(4)]
    expected = c.Pipeline(steps).fit_transform(heart.X, heart.y)
    pipeline = make_pipeline(*steps).set_output(transform=library)
    frame = clone(pipeline).fit_transform(heart.X, heart.y)
    assert list(frame.columns) == expected.names.tolist()
    np.testing.assert_allclose(frame.to_numpy(), expected)
    assert list(pipeline.fit(heart.X, heart.y).get_feature_names_out()) == list(frame.columns)


@pytest.mark.parametrize("model", [c.LogisticRegression(0.01), c.ClassificationTree()], ids=name_of)
def test_requested_weights_are_routed_to_the_fit(model, diabetes):
    X, y, weights = diabetes.X[:, :2], diabetes.y, 1.0 + np.arange(145) % 7
    with config_context(enable_metadata_routing=True):
        asking = clone(model).set_fit_request(sample_weight=True)
        pipeline = make_pipeline(c.Impute(), asking.set_score_request(sample_weight=True))
        search = GridSearchCV(pipeline, {}, cv=2).fit(X, y, sample_weight=weights)
    expected = clone(model).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(search.predict_proba(X), expected.predict_proba(X))
    is_right = expected.predict(X) == y
    assert expected.score(X, y, weights) == pytest.approx(is_right @ weights / weights.sum())


def test_routed_groups_reach_a_fit_that_takes_them_without_being_requested(diabetes):
    X, y, groups = diabetes.X.repeat(2, axis=0), diabetes.y.repeat(2), np.arange(290) // 2
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(c.KNN([1, 3]), {}, cv=GroupKFold(2)).fit(X, y, groups=groups)
    expected = c.KNN([1, 3]).fit(X, y, groups).summary()
    assert search.best_estimator_.summary() == expected != c.KNN([1, 3]).fit(X, y).summary()


def test_its_clone_shares_an_executor():
    with ThreadPoolExecutor(1) as pool:
        assert clone(make_pipeline(c.RandomForest(executor=pool)))[0].executor is pool


def test_a_frozen_step_stays_as_it_was_fitted(diabetes):
    frame = pytest.importorskip("pandas").DataFrame(diabetes.X, columns=diabetes.feature_names)
    for scaler in StandardScaler().fit(frame[:9]), c.Standardize().fit(frame[:9]):
        pipeline = c.Pipeline([FrozenEstimator(scaler), c.KNN()])
        found = c.cross_validate(pipeline, frame, diabetes.y, random_state=0).probabilities
        scaled = scaler.transform(frame)
        expected = c.cross_validate(c.KNN(), scaled, diabetes.y, random_state=0).probabilities
        np.testing.assert_allclose(found, expected)
        assert pipeline.fit(frame, diabetes.y).score(frame, diabetes.y) > 0.8


def test_a_column_transformer_finds_its_columns_by_name(heart):
    pytest.importorskip("pandas")
    columns = make_column_transformer((StandardScaler(), ["age"]), (OneHotEncoder(), ["gender"]))
    plain = c.Pipeline([c.Indicators(), c.LDA()]), heart.X[:, ["age", "gender"]]
    expected = c.cross_validate(*plain, heart.y, random_state=0).probabilities
    for model in c.Pipeline([columns, c.LDA()]), make_pipeline(columns, c.LDA()):
        found = c.cross_validate(model, heart.X, heart.y, random_state=0).probabilities
        np.testing.assert_allclose(found, expected)
    fitted = c.Pipeline([columns, c.LDA()]).fit(heart.X, heart.y)
    np.testing.assert_array_equal(fitted.predict(heart.X[:, ::-1]), fitted.predict(heart.X))


def test_its_metrics_get_scores_and_are_maximised(diabetes):
    X, y = diabetes.X, diabetes.y == "chemical"
    theirs, ours = (
        c.Tuned(c.KNN(), {"k": [100, 9]}, 3, metric=metric, random_state=0).fit(X, y)
        for metric in (roc_auc_score, c.auc)
    )
    np.testing.assert_allclose(theirs.results_.mean["roc_auc_score"], ours.results_.mean["auc"])
    assert theirs.best_params_ == {"k": 9}
