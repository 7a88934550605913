"""The support vector machine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.nonlinear import finishing, kernels, smo
from tests.definitions.nonlinear import KERNELS, kernel_matrix, svm_dual, svm_primal
from tests.strategies import any_samples, gaussian_samples, generators, wide_samples

names = st.sampled_from(list(KERNELS))
two_classes = st.one_of(any_samples(classes=(2, 2)), wide_samples((2, 2)))


@given(two_classes, names, st.sampled_from([0.01, 1, 100]))
def test_the_primal_and_dual_objectives_meet(sample, name, cost):
    """No feasible dual value exceeds any primal one, so equality proves both optimal."""
    X, y, new, _ = sample
    X, new = X - X.mean(axis=0), new - X.mean(axis=0)
    model = c.SVM(name, cost, 0.3, standardize=False, coef0=1).fit(X, y)
    K, signs, beta = kernel_matrix(name, X, X, 0.3), 2 * y - 1, np.zeros(len(y))
    beta[model.support_] = model.dual_coef_[0]
    assert beta.sum() == pytest.approx(0, abs=1e-9 * cost)
    assert ((signs * beta >= 0) & (signs * beta <= cost)).all()
    assert model.objective_[0] == pytest.approx(svm_dual(K, signs, beta))
    primal = svm_primal(K, signs, cost, beta, model.intercept_[0])
    assert primal == pytest.approx(model.objective_[0], abs=1e-7 * cost * len(y))
    expected = kernel_matrix(name, new, X, 0.3) @ beta + model.intercept_
    assert_allclose(model.decision_function(new), expected, atol=1e-7)


@given(gaussian_samples(classes=(2, 2)), names)
def test_priors_scale_each_cases_cost_by_its_classs_prior_over_its_share(sample, name):
    """The primal with those costs meets the dual."""
    X, y, *_ = sample
    X, costs = X - X.mean(axis=0), (np.array([0.2, 0.8]) / (np.bincount(y) / len(y)))[y]
    model = c.SVM(name, 1, 0.3, False, coef0=1, priors={1: 0.8, 0: 0.2}).fit(X, y)
    K, signs, beta = kernel_matrix(name, X, X, 0.3), 2 * y - 1, np.zeros(len(y))
    beta[model.support_] = model.dual_coef_[0]
    assert ((signs * beta >= 0) & (signs * beta <= costs * (1 + 1e-12))).all()
    primal = svm_primal(K, signs, costs, beta, model.intercept_[0])
    assert primal == pytest.approx(svm_dual(K, signs, beta), abs=1e-7 * len(y))


@given(gaussian_samples(classes=(2, 2)), names)
def test_every_step_of_smo_gains_and_together_they_reach_the_maximum(sample, name):
    """Newton's steps only save time."""
    X, y, *_ = sample
    X = c.Standardize().fit_transform(X)
    K = kernel_matrix(name, X, X, 0.3)
    dual = smo.Dual(K.__getitem__, 2.0 * y - 1, np.full(len(y), 0.1))
    objectives = [0, *(svm_dual(K, dual.y, dual.a) for _ in dual.smo(smo.TOLERANCE))]
    assert np.diff(objectives).min() > -1e-12
    assert objectives[-1] == pytest.approx(c.SVM(name, 0.1, 0.3, coef0=1).fit(X, y).objective_[0])


@given(generators, names, st.sampled_from([0.01, 1, 100]), st.integers(1, 12))
def test_each_pairs_machine_is_that_of_its_two_classes_alone(rng, name, cost, size):
    """Whole numbers bring ties and equal cases."""
    X, y = rng.integers(-2, 3, (5 * size, 2)), np.arange(5).repeat(size)
    model = c.SVM(name, cost, 0.3, standardize=False, coef0=1).fit(X, y)
    for pair, objective, f in zip(
        model.pairs_, model.objective_, model.pairwise_scores(X).T, strict=True
    ):
        rows = np.isin(y, pair)
        alone = c.SVM(name, cost, 0.3, standardize=False, coef0=1).fit(X[rows], y[rows])
        assert objective == pytest.approx(alone.objective_[0])
        assert_allclose(f[rows], alone.decision_function(X[rows]), atol=1e-5)


@given(gaussian_samples(classes=(2, 2)))
def test_only_the_support_vectors_matter(sample):
    """The others lie beyond the margin, where the hinge is flat."""
    X, y, new, _ = sample
    model = c.SVM(standardize=False).fit(X, y)
    again = c.SVM(standardize=False).fit(X[model.support_], y[model.support_])
    assert_allclose(again.dual_coef_, model.dual_coef_, atol=1e-3)
    assert_allclose(
        np.diff(again.decision_function(new)), np.diff(model.decision_function(new)), atol=1e-5
    )
    margins = (2 * y - 1) * model.decision_function(X)
    assert (margins[model.support_] < 1 + 1e-6).all()
    assert (np.delete(margins, model.support_) > 1 - 1e-6).all()


@given(gaussian_samples(classes=(3, 4)))
def test_with_more_classes_a_machine_for_each_pair_votes(sample):
    """A linear machine is a hyperplane in the data's own units."""
    X, y, new, _ = sample
    model, votes = c.SVM("linear").fit(X, y), np.zeros((len(new), sample.K))
    scale = c.Standardize().fit(X).transform
    for pair in model.pairs_:
        alone = c.SVM("linear", standardize=False).fit(
            scale(X)[np.isin(y, pair)], y[np.isin(y, pair)]
        )
        votes[np.arange(len(new)), alone.predict(scale(new))] += 1
    assert_array_equal(model.decision_function(new), votes)
    assert_allclose(model.pairwise_scores(new), new @ model.coef_.T + model.intercept_, atol=1e-8)


@given(gaussian_samples(), names)
def test_a_precomputed_kernel_gives_the_same_machine_also_in_cross_validation(sample, name):
    """The cases enter only through the kernel."""
    X, y, new, _ = sample
    direct, given = c.SVM(name, 1, 0.2, False, coef0=1), c.SVM("precomputed")
    K = kernel_matrix(name, X, X, 0.2)
    scores = given.fit(K, y).pairwise_scores(kernel_matrix(name, new, X, 0.2))
    assert_allclose(scores, direct.fit(X, y).pairwise_scores(new), atol=1e-4)
    said = [
        c.cross_validate(m, Z, y, 3, random_state=0).predictions
        for m, Z in ((direct, X), (given, K))
    ]
    assert_array_equal(*said)


def test_bounded_memory_changes_nothing_and_stopping_short_warns(diabetes, monkeypatch):
    """Rows that fall out of the cache are computed again."""
    X, y = diabetes.X, diabetes.y
    expected = c.SVM().fit(X, y).pairwise_scores(X)
    monkeypatch.setattr(kernels, "MOST_HELD", 300)
    monkeypatch.setattr(finishing, "MOST_FREE", 0)
    assert_allclose(c.SVM().fit(X, y).pairwise_scores(X), expected, atol=1e-6)
    monkeypatch.setattr(finishing, "MOST_ROUNDS", 1)
    with pytest.warns(c.FitWarning, match="stopped short"):
        c.SVM().fit(X, y)


def test_tiny_scores_keep_their_sign_and_an_overflow_is_refused():
    """At a low cost f is nearly flat, yet still rises towards the second class."""
    X, y = np.array([[-2.0], [-1], [1], [2]]), [0, 0, 1, 1]
    assert_array_equal(c.SVM("linear", standardize=False).fit(X * 1e-6, y).predict(X * 1e-6), y)
    with pytest.raises(ValueError, match="overflows"):
        c.SVM("polynomial", standardize=False).fit(X * 1e60, y)
    with pytest.raises(ValueError, match="overflows"):
        c.SVM("polynomial").fit(X, y).predict(X * 1e120)
    assert c.SVM().fit(X * 1e-5, y).decision_function([[1e150]]) == pytest.approx(0, abs=1e-6)
