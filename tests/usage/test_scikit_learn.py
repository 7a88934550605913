"""The estimators follow scikit-learn's protocol, and work inside its tools."""

import numpy as np
import pytest

import classics as c
from tests.estimators import ESTIMATORS, name_of

pytest.importorskip("sklearn")
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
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
