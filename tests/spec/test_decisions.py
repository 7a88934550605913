"""Decision theory: priors, losses, and the Bayes rule for known densities."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.definitions import discriminants as textbook
from tests.strategies import gaussian_samples, generators, invertible, random_loss, random_priors


@given(generators, st.integers(2, 3))
def test_no_rule_has_less_risk_than_the_bayes_decision(rng, K):
    """The risk is a sum over x, and the Bayes decision minimises every term."""
    posteriors, loss = rng.dirichlet(np.ones(K), size=4), random_loss(rng, K)

    def risk(rule):
        return np.mean([posteriors[x] @ loss[:, rule[x]] for x in range(4)])

    least = min(risk(rule) for rule in product(range(K), repeat=4))
    assert risk(c.bayes_decision(posteriors, loss)) == pytest.approx(least)
    assert c.bayes_risk(posteriors, loss) == pytest.approx(least)


@given(generators, st.integers(2, 5))
def test_when_all_mistakes_cost_the_same_the_most_probable_class_wins(rng, K):
    """The expected loss of calling j is then 1 − P(j | x)."""
    posteriors = rng.dirichlet(np.ones(K), size=10)
    assert_allclose(c.expected_loss(posteriors), 1 - posteriors)
    assert_array_equal(c.bayes_decision(posteriors, 3 - 3 * np.eye(K)), posteriors.argmax(axis=1))


def test_a_tie_in_expected_loss_goes_to_the_first_class_despite_rounding():
    """0.1 × 3 and 0.3 × 1 differ in floating point, and not in fact."""
    assert c.bayes_decision([[0.3, 0.1]], [[0, 1], [3, 0]]) == 0


@given(gaussian_samples())
def test_a_cost_for_missing_a_class_acts_like_a_larger_prior(sample):
    """With L[i, j] = c_i the rule maximises c_i π_i f_i(x)."""
    X, y, new, rng = sample
    priors, costs = random_priors(rng, sample.K), rng.uniform(0.2, 5, sample.K)
    with_loss = c.LDA(priors, costs[:, None] * (1 - np.eye(sample.K))).fit(X, y)
    with_priors = c.LDA(priors * costs / (priors @ costs)).fit(X, y)
    assert_array_equal(with_loss.predict(new), with_priors.predict(new))


@given(generators, st.integers(2, 4), st.integers(1, 4))
def test_the_gaussian_rule_is_bayes_theorem(rng, K, p):
    """The posterior is prior × density, normalised."""
    means, priors, new = rng.normal(size=(K, p)), random_priors(rng, K), rng.normal(size=(9, p))
    covariances = [A @ A.T for A in (invertible(rng, p) for _ in range(K))]
    rule = c.GaussianRule(means, covariances, priors)
    assert_allclose(
        rule.predict_proba(new), textbook.posteriors(new, means, covariances, priors), atol=1e-9
    )
    assert_allclose(rule.class_covariances(), covariances, atol=1e-12)


def test_samples_follow_the_densities_and_are_misclassified_at_the_bayes_rate():
    """Two classes a Mahalanobis distance Δ apart have the Bayes error Φ(−Δ / 2)."""
    n, means, covariance = 100_000, np.array([[0, 0], [1, 2]]), np.array([[1, 0.6], [0.6, 2]])
    rule = c.GaussianRule(means, covariance)
    X, y = rule.sample(n, random_state=0)
    delta = np.sqrt(means[1] @ np.linalg.solve(covariance, means[1]))
    assert 1 - rule.score(X, y) == pytest.approx(
        math.erfc(delta / 8**0.5) / 2, abs=4 * 0.5 / n**0.5
    )
    assert_allclose(textbook.class_means(X, y), means, atol=4 * (2 / (n / 2)) ** 0.5)
    assert_allclose(np.cov(X[y == 1].T), covariance, atol=4 * 2 * (2 / (n / 2)) ** 0.5)
    _, y = rule.set_params(priors=[0.9, 0.1]).sample(n, random_state=0)
    assert y.mean() == pytest.approx(0.1, abs=4 * 0.3 / n**0.5)


def test_priors_may_be_given_by_class_or_in_order(diabetes):
    """They are the same numbers."""
    by_class = c.LDA({"overt": 0.1, "normal": 0.6, "chemical": 0.3}).fit(diabetes.X, diabetes.y)
    assert_allclose(by_class.priors_, [0.3, 0.6, 0.1])
    assert_allclose(c.LDA([0.3, 0.6, 0.1]).fit(diabetes.X, diabetes.y).priors_, by_class.priors_)
