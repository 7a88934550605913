"""The neural network and its optimiser."""

from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.nonlinear.quasi_newton import Evaluated, bfgs
from classics.numerics.secants import InverseHessian
from tests.definitions.nonlinear import network_objective, network_probabilities
from tests.strategies import gaussian_samples, generators, wide_samples


@given(gaussian_samples(features=(1, 3)), st.integers(1, 3))
def test_back_propagation_gives_the_gradient_of_the_objective(sample, size):
    """Checked by central differences of the definition, along a random direction."""
    X, y, _, rng = sample
    model = c.NeuralNetwork(size, 0.3, standardize=False, random_state=0).fit(X, y)
    weights, direction = rng.normal(size=(2, len(model.weights_)))
    value, gradient = model.objective(X, y, weights)
    ahead, here, behind = (
        network_objective(X, y, weights + h * direction, size, 0.3) for h in (1e-5, 0, -1e-5)
    )
    assert value == pytest.approx(here)
    assert gradient @ direction == pytest.approx((ahead - behind) / 2e-5, abs=1e-5)


@given(gaussian_samples() | wide_samples(), st.integers(1, 4))
def test_the_fit_ends_where_the_gradient_vanishes_and_predicts_by_its_weights(sample, size):
    """A local minimum is all that a quasi-Newton method promises."""
    X, y, new, _ = sample
    model = c.NeuralNetwork(size, 0.2, random_state=0).fit(X, y)
    value, gradient = model.objective(X, y, model.weights_)
    assert value == pytest.approx(model.objective_)
    assert np.abs(gradient).max() < 1e-3 * value
    scaled = c.Standardize().fit(X).transform(new)
    assert_allclose(
        model.predict_proba(new), [network_probabilities(x, model.weights_, size) for x in scaled]
    )


@given(generators, st.integers(1, 8))
def test_the_direction_is_that_of_the_bfgs_update_on_the_latest_steps(rng, count):
    """H⁻¹ ← (I − s yᵀ / sᵀy) H⁻¹ (I − y sᵀ / sᵀy) + s sᵀ / sᵀy"""
    steps, gradient = rng.normal(size=(count, 7)), rng.normal(size=7)
    changes = steps * rng.uniform(1, 3, steps.shape)
    inverse = np.eye(7) * (steps[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for s, y in zip(steps[-3:], changes[-3:], strict=True):
        left = np.eye(7) - np.outer(s, y) / (s @ y)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
    ours = InverseHessian(7, memory=3)
    ours.update(gradient, gradient)
    ours.update(gradient, -gradient)  # no convexity: it starts afresh
    for s, y in zip(steps, changes, strict=True):
        ours.update(s, y)
    assert_allclose(ours.times(gradient), inverse @ gradient, atol=1e-10)


def test_the_optimiser_follows_a_curved_valley():
    """Rosenbrock's function, whose minimum is at (1, 1), defeats steepest descent."""

    def valley(point):
        x, y = point
        gradient = np.array([2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)])
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2, gradient

    steps = list(islice(bfgs(valley, np.array([-1.2, 1]), 1e-16), 60))
    assert len(steps) < 60
    assert_allclose(steps[-1].x, 1, atol=1e-6)


def test_a_hidden_layer_learns_what_no_line_can_and_stopping_short_warns():
    """Exclusive or."""
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (10, 1))
    y = X[:, 0] ^ X[:, 1]
    assert_array_equal(c.NeuralNetwork(6, 0.01, random_state=0).fit(X, y).predict(X), y)
    with pytest.warns(c.FitWarning, match="stopped short"):
        c.NeuralNetwork(max_iter=2).fit(X, y)


def test_no_hidden_unit_starts_saturated_whatever_the_units():
    """A saturated unit has no gradient, and would learn nothing."""
    X = 1000 * np.random.default_rng(0).normal(size=(50, 3))
    with patch(
        "classics.nonlinear.network.bfgs",
        lambda _, start, low_enough: [Evaluated(start, 0.0, 0 * start)],
    ):
        model = c.NeuralNetwork(standardize=False, random_state=0).fit(X, X[:, 0] > 0)
    assert np.median(np.abs(X @ model.weights_[:16].reshape(4, 4)[:, 1:].T)) < 10
