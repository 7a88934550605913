"""Ridge, lasso and elastic net, for a number, two classes or more."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.linear.elastic_net import penalised_fit, proximal_newton
from classics.linear.families import Binomial, Gaussian, class_family
from classics.linear.newton import newton
from classics.numerics.hessians import NewtonEquations, hessian
from tests.definitions import linear as definition
from tests.strategies import (
    Sample,
    gaussian_samples,
    generators,
    other_units,
    tied_samples,
    wide_samples,
)

fewer = settings(max_examples=settings().max_examples // 2)
ratios = st.sampled_from([0.0, 0.02, 0.5, 1.0])
samples = st.one_of(gaussian_samples(), wide_samples(), tied_samples())


def as_task(sample, continuous):
    """(the path function, y, the family, y as a matrix)"""
    if continuous:
        y = 3 * sample.y + sample.rng.normal(size=len(sample.y))
        return c.linear_path, y, "gaussian", y[:, None]
    if sample.K == 2:
        return c.logistic_path, sample.y, "binomial", sample.y[:, None]
    return c.logistic_path, sample.y, "multinomial", np.eye(sample.K)[sample.y]


def as_matrix(coef):
    return np.atleast_2d(coef).T


def assert_optimal(path, X, Y, family, alpha, weights, factors, standardize=True):
    centred = X - np.average(X, axis=0, weights=weights)
    sds = np.sqrt(np.average(centred**2, axis=0, weights=weights)) + 1e-9 * (np.ptp(X, axis=0) == 0)
    sds = sds if standardize else np.ones(len(sds))
    for lam, coef, intercept in zip(path.lambdas, path.coef, path.intercept, strict=True):
        B, scores = as_matrix(coef) * sds[:, None], X @ as_matrix(coef) + intercept
        arguments = (B, scores, weights, factors / factors.mean())
        assert definition.worst_violation(centred / sds, Y, family, lam, alpha, *arguments) < 1e-7


@given(samples, st.booleans(), ratios, st.booleans())
def test_the_conditions_for_a_minimum_hold_at_every_lambda(sample, continuous, alpha, standardize):
    """The objective is convex, so they are sufficient. The intercept's residuals sum to 0."""
    (path_of, y, family, Y), (X, _, _, rng) = as_task(sample, continuous), sample
    weights, factors = rng.uniform(0.2, 2, len(y)), rng.uniform(0.5, 2, X.shape[1])
    path = path_of(X, y, alpha, None, standardize, factors, weights)
    assert_optimal(path, X, Y, family, alpha, weights, factors, standardize)


@fewer
@given(gaussian_samples(features=(3, 8), spare=(150, 200)), st.booleans(), ratios)
def test_they_hold_on_tall_data_and_with_a_free_feature(sample, continuous, alpha):
    """There least squares works from cross-products alone."""
    (path_of, y, family, Y), X = as_task(sample, continuous), sample.X
    factors = np.arange(X.shape[1]) > 0
    path = path_of(X, y, alpha, penalty_factors=factors)
    assert_optimal(path, X, Y, family, alpha, np.ones(len(y)), 1.0 * factors)
    assert path.coef[0][..., 0].all()


@pytest.mark.parametrize(("K", "alpha"), [(2, 0), (2, 1), (3, 0.5), (4, 1)])
def test_they_hold_with_so_many_cases_that_an_old_hessian_is_reused(K, alpha):
    """It may slow the descent, but cannot change its end."""
    rng = np.random.default_rng(K)
    y = np.arange(1500) % K
    X = rng.normal(size=(1500, 6)) + rng.normal(size=(K, 6))[y]
    path_of, y, family, Y = as_task(Sample(X, y, X, rng), continuous=False)
    assert_optimal(path_of(X, y, alpha), X, Y, family, alpha, np.ones(1500), np.ones(6))


@pytest.mark.parametrize(("K", "p", "spread"), [(1, 160, 0), (2, 160, 0), (5, 20, 0), (5, 20, 30)])
def test_they_hold_for_a_ridge_with_many_coefficients(K, p, spread):
    """There Newton's equations are solved by iteration, unless the features are too alike."""
    rng = np.random.default_rng(K)
    X = rng.normal(size=(200, p)) + spread * rng.normal(size=(200, 12)) @ rng.normal(size=(12, p))
    sample = Sample(X, np.arange(200) % max(K, 2), X, rng)
    path_of, y, family, Y = as_task(sample, K == 1)
    assert_optimal(path_of(X, y, 0, [1, 1e-2, 1e-6]), X, Y, family, 0, np.ones(200), np.ones(p))


@fewer
@given(generators, st.integers(2, 3), ratios)
def test_they_hold_on_sparse_counts_with_nested_columns_and_a_class_of_two(rng, K, alpha):
    """Such columns coincide, or are sums of each other, so the Hessian is often singular."""
    X = rng.poisson(3, (30, 120)) * (rng.random((30, 120)) < 0.06)
    X = np.hstack([X, X[:, :40] + X[:, 40:80], 2 * X[:, :20]])
    y = np.minimum(np.arange(30) // (28 // (K - 1)), K - 1)
    Y, family = (y[:, None], "binomial") if K == 2 else (np.eye(K)[y], "multinomial")
    assert_optimal(c.logistic_path(X, y, alpha), X, Y, family, alpha, np.ones(30), np.ones(180))


@fewer
@given(gaussian_samples(classes=(2, 3)), st.booleans(), ratios, st.floats(0.03, 0.3))
def test_the_solution_is_that_of_coordinate_descent(sample, continuous, alpha, lam):
    """Both on a path and between its values of λ."""
    (path_of, y, family, Y), X = as_task(sample, continuous), sample.X
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    B, intercept = definition.coordinate_descent(Z, Y, family, lam, alpha)
    for path in (path_of(Z, y, alpha, [1, lam]), path_of(Z, y, alpha, [1, 0.01])):
        assert_allclose(as_matrix(path.at(lam)[0]), B, atol=1e-6)
        assert_allclose(path.at(lam)[1], intercept, atol=1e-6)


@given(st.one_of(gaussian_samples(), wide_samples()), st.booleans(), st.sampled_from([0.3, 1.0]))
def test_the_lasso_keeps_nothing_from_lambda_max_up(sample, continuous, alpha):
    """At 0 the gradient is the covariance with y, and the penalty must outweigh the largest."""
    (path_of, y, _, Y), X = as_task(sample, continuous), sample.X
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    largest = np.abs(Z.T @ Y).max() / len(y) / alpha
    path = path_of(X, y, alpha)
    assert_allclose(
        path.lambdas[:2], largest * np.geomspace(1, 0.01 if len(X) < len(X.T) else 1e-4, 100)[:2]
    )
    assert_array_equal(
        path_of(X, y, alpha, largest * np.array([5, 1, 0.999])).n_nonzero > 0, [0, 0, 1]
    )
    assert path.deviance_explained[0] == pytest.approx(0, abs=1e-9)
    assert (np.diff(path.deviance_explained) > 0).all()
    assert (path.deviance_explained[4:-1] <= 0.999).all()


@given(st.one_of(gaussian_samples(), wide_samples()), st.floats(1e-3, 10))
def test_ridge_has_its_closed_form(sample, lam):
    """(XᵀX / n + λ I) b = Xᵀy / n, on centred data."""
    (_, y, _, _), X = as_task(sample, True), sample.X
    centred, (n, p) = X - X.mean(axis=0), X.shape
    expected = np.linalg.solve(centred.T @ centred / n + lam * np.eye(p), centred.T @ y / n)
    model = c.LinearRegression(lam, 0.0, standardize=False).fit(X, y)
    assert_allclose(model.coef_, expected, atol=1e-7)
    assert model.intercept_ == pytest.approx(y.mean() - X.mean(axis=0) @ expected, abs=1e-7)
    assert model.deviance_explained_ == pytest.approx(model.score(X, y))


@given(gaussian_samples(), ratios)
def test_units_matter_only_to_a_penalty_without_standardisation(sample, alpha):
    """A feature in small units needs a large coefficient, which the penalty then forbids."""
    X, y, new, rng = sample
    convert = other_units(rng, X.shape[1])
    for model in (c.LinearRegression(0.01, alpha), c.LinearRegression(0, alpha, standardize=False)):
        expected = model.fit(X, y).predict(new)
        assert_allclose(model.fit(convert(X), y).predict(convert(new)), expected, atol=1e-6)
    raw = c.LinearRegression(0.01, alpha, standardize=False).fit(X * 1e-6, y)
    assert_allclose(raw.predict(new * 1e-6), y.mean(), atol=1e-6)


@given(gaussian_samples(classes=(2, 3)), ratios)
def test_duplicate_columns_share_their_coefficient_equally(sample, alpha):
    """The lasso is indifferent between them, and no order of the columns should decide."""
    X, y, _, _ = sample
    wider = np.column_stack([X, 3 * X[:, 0] + 1, -X[:, 0]])
    coef = c.LogisticRegression(0.02, alpha).fit(wider, y).coef_
    assert_allclose(3 * coef[:, -2], coef[:, 0], atol=1e-9)
    assert_allclose(-coef[:, -1], coef[:, 0], atol=1e-9)


@given(gaussian_samples(), ratios)
def test_weights_equal_repeated_rows(sample, alpha):
    """In the standardisation too."""
    X, y, new, rng = sample
    w = rng.integers(3, size=len(y))
    w[np.unique(y, return_index=True)[1]] = 1
    model = c.LogisticRegression(0.03, alpha)
    expected = model.fit(X.repeat(w, axis=0), y.repeat(w)).predict_proba(new)
    assert_allclose(model.fit(X, y, w).predict_proba(new), expected, atol=1e-6)


@given(gaussian_samples())
def test_a_path_may_end_in_least_squares(sample):
    """λ = 0 is no penalty."""
    X, y, new, _ = sample
    expected = np.linalg.lstsq(np.c_[np.ones(len(y)), X], y)[0]
    path = c.linear_path(X, y, lambdas=[0, 0.1, 100])
    assert_allclose(
        path.predict(new)[[0, 2]],
        [np.full(8, y.mean()), expected[0] + new @ expected[1:]],
        atol=1e-9,
    )
    assert_allclose(path.coef[1], c.LinearRegression(0.1).fit(X, y).coef_, atol=1e-8)


@fewer
@given(
    gaussian_samples(classes=(2, 2), spare=(8, 12)),
    st.sampled_from(["deviance", "misclassification", "auc", "mse"]),
)
def test_the_cross_validated_curve_equals_the_explicit_loop(sample, measure):
    """Each fold is standardised by itself, and the 1-SE rule takes the largest λ that it may."""
    X, y, new, _ = sample
    folds, lambdas = np.argsort(np.argsort(y, kind="stable")) % 3, [0.3, 0.1, 0.03]
    score = {
        "deviance": lambda y, P: 2 * c.log_loss(y, np.clip(P[:, 1], 1e-5, 1 - 1e-5)),
        "misclassification": lambda y, P: c.error_rate(y, P.argmax(axis=1)),
        "auc": lambda y, P: c.auc(y, P[:, 1]),
        "mse": lambda y, P: 2 * c.mean_squared_error(y, P[:, 1]),
    }[measure]
    model = c.LogisticRegressionCV(0.5, lambdas, folds, measure).fit(X, y)
    for lam, mean in zip(lambdas, model.cv_mean_, strict=True):
        P = c.cross_validate(c.LogisticRegression(lam, 0.5), X, y, folds).probabilities
        by_fold = [score(y[folds == v], P[folds == v]) for v in range(3)]
        assert mean == pytest.approx(np.average(by_fold, weights=np.bincount(folds)), abs=1e-6)
    errors = model.cv_mean_ * (-1 if measure == "auc" else 1)
    best = lambdas.index(model.lambda_min_)
    assert errors[best] == pytest.approx(errors.min())
    assert (
        model.lambda_1se_
        == model.lambdas_[errors <= errors[best] + model.cv_se_[best] + 1e-9].max()
    )
    expected = c.LogisticRegression(model.lambda_1se_, 0.5).fit(X, y).predict_proba(new)
    assert_allclose(model.predict_proba(new), expected, atol=1e-6)


@given(gaussian_samples(), st.booleans())
def test_every_form_of_the_second_derivative_is_the_change_in_the_gradient(sample, continuous):
    """A wrong one would only slow Newton's method down, so no solution can show it."""
    (_, y, _, _), (X, _, _, rng) = as_task(sample, continuous), sample
    family = (Gaussian if continuous else class_family)(y, rng.dirichlet(np.ones(len(y))))
    b, v = rng.normal(size=(2, family.outputs, X.shape[1]))
    ahead, behind = (family.derivatives((b + h * v) @ X.T)[0] @ X for h in (1e-6, -1e-6))
    change, (_, W) = (ahead - behind) / 2e-6, family.derivatives(b @ X.T)
    assert_allclose(hessian(X, W) @ v.ravel(), change.ravel(), atol=1e-6)
    assert_allclose(NewtonEquations(X).solve(W, np.ones(X.shape[1]), change + v), v, atol=1e-6)


def test_both_solvers_minimise_whatever_loss_a_family_gives():
    """The complementary log-log link, whose slope is not w (μ − y)."""

    class LogLog(Binomial):
        def mean(self, eta):
            return -np.expm1(-np.exp(eta))

        def loss(self, eta):
            return np.vdot(self.weights, np.where(self.y, -np.log(self.mean(eta)), np.exp(eta)))

        def derivatives(self, eta):
            mu, rate = self.mean(eta), np.exp(eta)
            return self.weights * rate * (1 - self.y / mu), self.weights * rate**2 * (1 - mu) / mu

    rng = np.random.default_rng(0)
    Z = np.c_[np.ones(200), rng.normal(size=(200, 2))]
    family = LogLog(1.0 * (Z[:, 1] / 2 > rng.normal(size=200)), np.full(200, 1 / 200))
    l1 = np.array([0, 0.02, 0.02])
    for b, sizes in [(newton(Z, family)[0], 0), (penalised_fit(Z, family, l1, 0 * l1), l1)]:
        near = b + 1e-4 * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
        assert np.argmin([family.loss(Z @ a) + np.sum(sizes * np.abs(a)) for a in near]) == 0


@pytest.mark.parametrize(("n", "p"), [(40, 1500), (3000, 20)])
@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_the_shortcuts_for_large_data_change_no_coefficient(n, p, alpha):
    """Working sets, a ridge in the span of the cases, and least squares from cross-products."""
    rng = np.random.default_rng(n)
    Z, f = np.c_[np.ones(n), rng.normal(size=(n, p))], 0.05 * (np.arange(1 + p) > 0)
    y, weights = Z[:, 1] + rng.normal(size=n), np.full(n, 1 / n)
    for family in (Gaussian(y, weights), class_family(1 * (y > 0), weights)):
        problem = Z, family, alpha * f, (1 - alpha) * f
        plain = proximal_newton(*problem, start=np.zeros((1, 1 + p)))
        assert_allclose(penalised_fit(*problem), plain.b, atol=1e-6)


@given(gaussian_samples(features=(2, 5)))
def test_selected_features_are_ranked_on_the_standardised_scale(sample):
    """Otherwise the units would decide which seems to matter most."""
    X, y, _, rng = sample
    model = c.LinearRegression(0.05).fit(other_units(rng, X.shape[1])(X), y)
    sizes = np.abs(c.LinearRegression(0.05).fit(X / X.std(axis=0), y).coef_)
    assert_array_equal(model.selected_, np.argsort(-sizes)[: np.count_nonzero(sizes)])


@given(gaussian_samples(classes=(3, 4)))
def test_a_free_feature_does_not_drift_in_the_direction_that_changes_nothing(sample):
    """Its coefficients start with a sum of 0 over the classes, and the steps keep that."""
    X, y, _, _ = sample
    Z, family = np.c_[np.ones(len(y)), X], class_family(y, np.full(len(y), 1 / len(y)))
    l1, start = 0.01 * (np.arange(Z.shape[1]) > 0), np.zeros((sample.K, Z.shape[1]))
    fit = proximal_newton(Z, family, l1, 0 * l1, start, 1e-9)
    assert fit.b[:, 0].sum() == pytest.approx(0, abs=1e-9)
