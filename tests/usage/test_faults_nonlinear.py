"""Hard inputs for the SVM, the network and the smoothers."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.manual import ROOT

R = np.random.default_rng


MANY_CLASSES = """
import pickle, re
from pathlib import Path
import numpy as np
import classics as c

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

X, y, before = np.random.default_rng(0).normal(size=(3000, 2)), np.arange(3000) // 10, peak()
model = c.SVM().fit(X, y)
votes = model.decision_function(X[:200]).sum(axis=1)
print(peak() - before, len(pickle.dumps(model)), votes.min(), votes.max())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's count of peak memory.")
def test_an_svm_of_300_classes_fits_and_predicts_in_little_memory():
    """A row of coefficients for each of the 44,850 pairs would take 1 GB."""
    printed = subprocess.check_output([sys.executable, "-c", MANY_CLASSES], cwd=ROOT, text=True)
    peak, pickled, *votes = map(float, printed.split())
    assert peak < 100e6
    assert pickled < 15e6
    assert_array_equal(votes, 300 * 299 / 2)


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
    model.machines_ = [m._replace(a=2 * m.a, b=2 * m.b) for m in model.machines_]
    assert_allclose(model.pairwise_scores(diabetes.X), 2 * before)
    for name in ("dual_coef_", "coef_", "intercept_"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(model, name)[0] = 0


@pytest.mark.parametrize("smoother", [c.SmoothingSpline, c.LocalRegression])
def test_copies_and_groups_leave_a_smoothers_cross_validation_together(smoother):
    X = R(0).uniform(size=(60, 1))
    y = np.sin(6 * X[:, 0]) + R(1).normal(0, 0.3, 60)
    alone = smoother().fit(X, y)
    copies, responses, groups = X.repeat(3, axis=0), y.repeat(3), np.arange(180) // 3
    near = copies + R(2).normal(0, 1e-4, (180, 1)), responses + R(3).normal(0, 1e-3, 180)
    for model in (smoother().fit(copies, responses, groups), smoother().fit(*near, groups)):
        assert model.df_ == pytest.approx(alone.df_, rel=0.02)
        assert model.loo_error_ == pytest.approx(alone.loo_error_, rel=0.02)
    with pytest.raises(ValueError, match="groups has only one value"):
        smoother().fit(X, y, groups=np.zeros(60))


def test_an_svm_shows_only_its_latest_fit(diabetes):
    model = c.SVM("polynomial", degree=2, coef0=1)
    for name in ("dual_coef_", "coef_", "intercept_"):
        with pytest.raises(AttributeError, match="not fitted"):
            getattr(model, name)
    X, y = np.asarray(diabetes.X), diabetes.y
    model.fit(X, y).set_params(cost=9)
    assert "cost = 1, gamma = 0.2, degree = 2, coef0 = 1" in model.summary()
    assert model.set_params(kernel="precomputed").fit(np.eye(len(y)), y).support_vectors_.size == 0


@pytest.mark.parametrize(
    "model",
    [c.SVM(), c.SVM("linear"), c.NeuralNetwork(), c.SmoothingSpline(), c.LocalRegression(0.5)],
    ids=repr,
)
def test_a_fitted_model_shares_no_array_with_its_caller(model):
    X, new = R(0).normal(size=(2, 60, 2))
    y = 1.0 * (X[:, 0] > 0)
    said, summary = model.fit(X, y).predict(new), model.summary()
    X[:], y[:] = 0, 0
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert_array_equal(each.predict(new), said)
        assert each.summary() == summary


def test_a_span_that_fits_each_case_by_itself_alone_is_never_chosen():
    """With skewed x, the nearest neighbour predicts better than a wide polynomial does."""
    X, y = R(0).normal(size=(20, 1)) ** 3, R(1).normal(size=20)
    assert c.LocalRegression(0.15).fit(X, y).loo_error_ == np.inf
    assert c.LocalRegression().fit(X, y).df_ < 15


def test_rounding_never_settles_an_svms_tied_vote():
    """Pairs of classes that coincide, or share a mean, have f = 0 everywhere."""
    X, y = R(0).integers(-2, 3, (24, 1)), np.arange(24) % 12
    orders = [R(seed).permutation(24) for seed in range(5)]
    votes = [c.SVM("linear", 100).fit(X[rows], y[rows]).decision_function(X) for rows in orders]
    assert_array_equal(votes[1:], votes[:-1])


@pytest.mark.parametrize("Smoother", [c.SmoothingSpline, c.LocalRegression])
def test_one_far_outlier_does_not_flatten_the_curve(Smoother):
    """No other case can predict it, which says nothing of how smooth the rest should be."""
    rng = np.random.default_rng(0)
    x = rng.random(40)
    y = np.sin(8 * x) + rng.normal(0, 0.15, 40)
    model = Smoother().fit(np.append(x, 1000)[:, None], np.append(y, 0))
    assert np.mean((model.predict(x[:, None]) - np.sin(8 * x)) ** 2) < 0.02
