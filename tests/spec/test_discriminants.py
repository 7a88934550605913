"""LDA, QDA, their diagonal forms, and Fisher's rule."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.definitions import discriminants as textbook
from tests.strategies import (
    gaussian_samples,
    generators,
    invertible,
    other_units,
    random_loss,
    random_priors,
    wide_samples,
)

every_rule = pytest.mark.parametrize("Rule", [c.LDA, c.QDA, c.DLDA, c.DQDA])


@every_rule
@given(gaussian_samples())
def test_posteriors_are_those_of_the_definition(Rule, sample):
    """Each rule puts its estimates of the means and covariances into Bayes' theorem."""
    X, y, new, rng = sample
    priors, covariances = random_priors(rng, sample.K), textbook.covariances(Rule.__name__, X, y)
    model = Rule(priors).fit(X, y)
    expected = textbook.posteriors(new, textbook.class_means(X, y), covariances, priors)
    assert_allclose(model.predict_proba(new), expected, atol=1e-8)
    assert_allclose(model.class_covariances(), covariances, atol=1e-9)
    assert_allclose(Rule().fit(X, y).priors_, np.bincount(y) / len(y))


@every_rule
def test_many_cases_give_the_definition_too(Rule):
    """Sums are taken block by block, which changes nothing."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=3000)
    X = rng.normal(size=(3000, 50)) + 0.2 * y[:, None]
    covariances = [np.cov(X[y == k].T) for k in range(3)]
    if Rule in (c.LDA, c.DLDA):
        covariances = [np.average(covariances, axis=0, weights=np.bincount(y) - 1)] * 3
    if Rule in (c.DLDA, c.DQDA):
        covariances = [np.diag(np.diag(S)) for S in covariances]
    expected = textbook.posteriors(X[::100], textbook.class_means(X, y), covariances, np.ones(3))
    assert_allclose(Rule("equal").fit(X, y).predict_proba(X)[::100], expected, atol=1e-9)


@pytest.mark.parametrize("Rule", [c.LDA, c.QDA])
@given(gaussian_samples())
def test_full_covariance_rules_are_affine_invariant(Rule, sample):
    """Under x → x A + b the covariance becomes Aᵀ Σ A, and A cancels from the distance."""
    X, y, new, rng = sample
    A, b = invertible(rng, X.shape[1]), rng.normal(size=X.shape[1]) * 100
    moved = Rule().fit(X @ A + b, y).predict_proba(new @ A + b)
    assert_allclose(moved, Rule().fit(X, y).predict_proba(new), atol=1e-7)


@every_rule
@given(gaussian_samples())
def test_units_and_offsets_do_not_matter(Rule, sample):
    """Every difference is divided by a standard deviation in the same unit."""
    X, y, new, rng = sample
    convert = other_units(rng, X.shape[1])
    converted = Rule().fit(convert(X), y).predict_proba(convert(new))
    assert_allclose(converted, Rule().fit(X, y).predict_proba(new), atol=1e-7)


@given(gaussian_samples(features=(1, 1)))
def test_with_one_feature_the_diagonal_rules_are_the_full_ones(sample):
    """A 1 × 1 matrix is diagonal."""
    X, y, new, _ = sample
    for diagonal, full in [(c.DLDA, c.LDA), (c.DQDA, c.QDA)]:
        assert_allclose(
            diagonal().fit(X, y).predict_proba(new), full().fit(X, y).predict_proba(new), atol=1e-9
        )


@given(gaussian_samples())
def test_discriminants_sphere_the_classes_and_order_the_spread_of_their_means(sample):
    """They solve B a = λ W a, so they make both matrices diagonal. Priors enter B alone."""
    X, y, _, rng = sample
    priors = random_priors(rng, sample.K)
    model = c.LDA(priors).fit(X, y)
    A, d = model.scaling_, min(sample.K - 1, X.shape[1])
    assert_allclose(A.T @ textbook.pooled_covariance(X, y) @ A, np.eye(d), atol=1e-8)
    between = A.T @ textbook.between_covariance(X, y, priors) @ A
    assert_allclose(between / np.trace(between), np.diag(model.proportion_of_trace_), atol=1e-8)
    assert (np.diff(model.proportion_of_trace_) <= 0).all()
    assert_allclose(priors @ model.transform(model.means_), 0, atol=1e-8)


@given(gaussian_samples())
def test_the_largest_standardised_coefficient_of_a_discriminant_is_positive(sample):
    """An eigenvector has no sign, so a rule that ignores units and class names gives it one."""
    X, y, _, _ = sample
    sds = np.sqrt(np.diag(textbook.pooled_covariance(X, y)))
    standardised = c.LDA().fit(X, y).scaling_ * sds[:, None]
    assert_array_equal(standardised.max(axis=0), np.abs(standardised).max(axis=0))


@given(gaussian_samples(), st.integers(1, 3))
def test_fishers_rule_is_the_nearest_mean_on_the_leading_eigenvectors(sample, d):
    """Those of W⁻¹ B maximise the ratio of variance between classes to variance within."""
    X, y, new, _ = sample
    assert_array_equal(c.FisherLDA(d).fit(X, y).predict(new), textbook.fisher_rule(X, y, new, d))


@given(gaussian_samples())
def test_fishers_rule_with_all_discriminants_is_lda_with_equal_priors(sample):
    """Outside the span of the means, a case is equally far from all of them."""
    X, y, new, _ = sample
    fisher, lda = c.FisherLDA().fit(X, y), c.LDA("equal").fit(X, y)
    assert_array_equal(fisher.predict(new), lda.predict(new))
    if sample.K == 2:
        log_odds = np.diff(np.log(lda.predict_proba(new)))[:, 0]
        assert_allclose(fisher.decision_function(new), log_odds, atol=1e-8)


@pytest.mark.parametrize("Rule", [c.LDA, c.DLDA])
@given(gaussian_samples())
def test_the_log_odds_of_a_linear_rule_are_its_boundary_function(Rule, sample):
    """With a common covariance, the terms in x² cancel from the log odds."""
    X, y, new, rng = sample
    model = Rule(random_priors(rng, sample.K)).fit(X, y)
    w, constant = model.boundary(1, 0)
    P = model.predict_proba(new)
    assert_allclose(new @ w + constant, np.log(P[:, 1] / P[:, 0]), atol=1e-7)


@given(gaussian_samples(classes=(2, 2)))
def test_a_loss_shifts_the_boundary_and_does_not_turn_it(sample):
    """It moves the threshold on the log odds from 0 to the log of the ratio of costs."""
    X, y, _, rng = sample
    model = c.LDA(loss=random_loss(rng, 2)).fit(X, y)
    w, constant = model.boundary(1, 0)
    assert_array_equal(model.predict(X), X @ w + constant > 0)
    assert_allclose(w, c.LDA().fit(X, y).boundary(1, 0)[0])


@every_rule
@given(gaussian_samples())
def test_the_distance_to_the_nearest_centre_is_mahalanobis(Rule, sample):
    """It is measured in all p dimensions, also those in which the means agree."""
    X, y, new, _ = sample
    classes = list(
        zip(textbook.class_means(X, y), textbook.covariances(Rule.__name__, X, y), strict=True)
    )
    expected = [min((x - m) @ np.linalg.solve(S, x - m) for m, S in classes) for x in new]
    assert_allclose(Rule().fit(X, y).distance_to_nearest_centre(new) ** 2, expected, rtol=1e-7)


@given(wide_samples())
def test_with_more_features_than_cases_lda_warns_and_uses_the_pseudo_inverse(sample):
    """W has rank n − K. Working on correlations keeps the answer free of units."""
    X, y, new, rng = sample
    convert = other_units(rng, X.shape[1])
    with pytest.warns(c.FitWarning, match="more features than cases"):
        model = c.LDA().fit(convert(X), y)
    assert model.rank_ == len(y) - sample.K
    expected = textbook.wide_lda_posteriors(X, y, new, model.priors_)
    assert_allclose(model.predict_proba(convert(new)), expected, atol=1e-7)


@pytest.mark.parametrize("Rule", [c.LDA, c.DLDA, c.DQDA])
@given(gaussian_samples(classes=(3, 4)))
def test_a_feature_without_variance_within_classes_decides_what_it_can(Rule, sample):
    """It is the limit of a small variance. Classes that share its value still compete."""
    X, y, new, _ = sample
    model = Rule().fit(np.column_stack([X, 0.1 * (y == 0)]), y)
    assert_array_equal(model.predict(np.column_stack([new, np.full(8, 0.1)])), 0)
    others = Rule(priors=np.append(0, np.bincount(y)[1:] / np.sum(y > 0))).fit(X, y)
    assert_allclose(
        model.predict_proba(np.column_stack([new, np.zeros(8)])),
        others.predict_proba(new),
        atol=1e-7,
    )


@pytest.mark.parametrize("Rule", [c.LDA, c.DLDA, c.DQDA])
@given(gaussian_samples())
def test_a_constant_feature_is_ignored(Rule, sample):
    """It says the same of every class, whatever value a new case has."""
    X, y, new, _ = sample
    padded = Rule().fit(np.column_stack([X, np.full(len(y), 0.1)]), y)
    assert_allclose(
        padded.predict_proba(np.column_stack([new, new[:, 0]])),
        Rule().fit(X, y).predict_proba(new),
        atol=1e-9,
    )


def test_in_dqda_a_class_without_variance_borrows_the_pooled_one():
    """Class 0 has none; class 1 has a sum of squares of 8, on 4 degrees of freedom in all."""
    model = c.DQDA().fit([[5], [5], [5], [1], [3], [5]], [0, 0, 0, 1, 1, 1])
    assert_allclose(model.variances_, [[2], [4]])


@given(gaussian_samples(classes=(3, 4)))
def test_a_combination_without_variance_within_classes_decides_what_it_can(sample):
    """Mixing a perfect feature and a redundant one with the others changes nothing."""
    X, y, new, rng = sample
    A = invertible(rng, X.shape[1] + 2)

    def mixed(X, perfect):
        return np.column_stack([X, X.sum(axis=1), perfect]) @ A

    model = c.LDA().fit(mixed(X, y == 0), y)
    assert_array_equal(model.predict(mixed(new, np.ones(8))), 0)
    others = c.LDA(priors=np.append(0, np.bincount(y)[1:] / np.sum(y > 0))).fit(X, y)
    assert_allclose(
        model.predict_proba(mixed(new, np.zeros(8))), others.predict_proba(new), atol=1e-7
    )


@pytest.mark.filterwarnings("ignore::classics.FitWarning")
@given(generators, st.integers(1, 14), st.integers(2, 3))
def test_a_batch_of_datasets_has_the_errors_of_fitting_each_alone(rng, p, K):
    """With more features than cases too, where leave-one-out has to refit."""
    X = rng.normal(size=(5, 11, p))
    y = rng.permuted(
        np.hstack([np.tile(np.arange(K), (5, 2)), rng.integers(K, size=(5, 11 - 2 * K))]), axis=1
    )
    for data, training, held_out in zip(zip(X, y, strict=True), *c.lda_errors(X, y), strict=True):
        assert training == pytest.approx(c.resubstitution_error(c.LDA(), *data))
        assert held_out == pytest.approx(c.cross_validate(c.LDA(), *data, "loo").error)


@given(gaussian_samples())
def test_ldas_coefficients_give_its_log_odds(sample):
    """Two classes have one row, for the second against the first."""
    X, y, new, rng = sample
    model = c.LDA(random_priors(rng, sample.K)).fit(X, y)
    linear, logs = new @ model.coef_.T + model.intercept_, np.log(model.predict_proba(new))
    assert_allclose(linear if sample.K == 2 else np.diff(linear), np.diff(logs), atol=1e-7)
