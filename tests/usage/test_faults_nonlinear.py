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


@pytest.mark.parametrize("smoother", [c.SmoothingSpline, c.LocalRegression])
def test_copies_and_groups_leave_a_smoothers_cross_validation_together(smoother):
    X = R(0).uniform(size=(60, 1))
    y = np.sin(6 * X[:, 0]) + R(1).normal(0, 0.3, 60)
    alone = smoother().fit(X, y)
    copies, responses, groups = X.repeat(3, axis=0), y.repeat(3), np.arange(180) // 3
    near = copies + R(2).normal(0, 1e-4, (180, 1)), responses + R(3).normal(0, 1e-3, 180)
    for model in (smoother().fit(copies, responses), smoother().fit(*near, groups=groups)):
        assert model.df_ == pytest.approx(alone.df_, rel=0.02)
        assert model.loo_error_ == pytest.approx(alone.loo_error_, rel=0.02)
    with pytest.raises(ValueError, match="groups has only one value"):
        smoother().fit(X, y, groups=np.zeros(60))


@pytest.mark.parametrize("smoother", [c.SmoothingSpline, c.LocalRegression])
@pytest.mark.parametrize("noise", [0, 0.5])
def test_cases_that_are_equal_by_chance_leave_one_at_a_time(smoother, noise):
    """Whole-number responses at five doses."""
    X = R(0).integers(5, size=(300, 1))
    y = np.rint(X[:, 0] % 2 + R(1).normal(0, noise, 300))
    singly = smoother().fit(X, y, groups=np.arange(300))
    assert smoother().fit(X, y).loo_error_ == singly.loo_error_ < 0.4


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
