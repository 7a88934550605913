"""Hard inputs for the SVM, the network and the smoothers."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c

R = np.random.default_rng


def test_an_svm_of_300_classes_fits_and_predicts_in_little_memory():
    """A row of coefficients for each of the 44,850 pairs would take 1 GB."""
    X, y = R(0).normal(size=(3000, 2)), np.arange(3000) // 10
    tracemalloc.start()
    try:
        model = c.SVM().fit(X, y)
        votes = model.decision_function(X[:200])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6
    assert len(pickle.dumps(model)) < 15e6
    assert_array_equal(votes.sum(axis=1), 300 * 299 / 2)


def test_an_svm_with_equal_priors_finds_a_rare_class():
    """The best rule finds 76% of each class."""
    y = 1 * (np.arange(300) < 30)
    X = R(0).normal(size=(300, 5)) + np.outer(y, [1.4, 0, 0, 0, 0])
    events = R(1).normal(size=(2000, 5)) + np.array([1.4, 0, 0, 0, 0])
    assert c.SVM("linear").fit(X, y).predict(events).mean() < 0.1
    assert 0.65 < c.SVM("linear", priors="equal").fit(X, y).predict(events).mean() < 0.85
    with pytest.raises(ValueError, match="priors must be above 0"):
        c.SVM(priors=[1, 0]).fit(X, y)


def test_an_svms_priors_are_scikit_learns_class_weights(diabetes):
    svm = pytest.importorskip("sklearn.svm")
    X, y = np.asarray(c.Standardize().fit_transform(diabetes.X)), diabetes.y
    theirs = svm.SVC(gamma="auto", class_weight="balanced", tol=1e-9, decision_function_shape="ovo")
    ours = c.SVM(priors="equal").fit(X, y)
    assert_allclose(ours.pairwise_scores(X), -theirs.fit(X, y).decision_function(X), atol=1e-5)
    assert_array_equal(ours.support_, np.sort(theirs.support_))


def test_an_svm_predicts_from_what_it_shows_or_refuses_the_change(diabetes):
    model = c.SVM("linear").fit(diabetes.X, diabetes.y)
    before = model.pairwise_scores(diabetes.X)
    model.beta_ *= 2
    model.b_ *= 2
    assert_allclose(model.pairwise_scores(diabetes.X), 2 * before)
    for name in ("dual_coef_", "coef_", "intercept_"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(model, name)[0] = 0
