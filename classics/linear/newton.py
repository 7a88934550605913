"""Newton's method, also known as iteratively reweighted least squares.

Z is (n, 1 + p): a column of ones, then the features. The coefficients b are (M, 1 + p), with
one row unless there are three or more classes. Each step goes to the minimum of the parabola
that has the gradient and the Hessian of the loss at b:

    η = b Zᵀ      g = w (μ − y) Z      H = Zᵀ W Z      b ← b − H⁻¹ g

For two classes μ = 1 / (1 + exp −η) and W = w μ (1 − μ). For a number the loss is itself a
parabola, and one step gives least squares. A penalty changes only where the minimum of the
parabola lies: see penalties.py.

Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classics.core.checks import warn
from classics.linear.families import Family
from classics.linear.penalties import NO_PENALTY, Penalty
from classics.numerics.arrays import Array
from classics.numerics.hessians import Hessian

MOST_STEPS = 500
MOST_HALVINGS = 60  # by then a step is lost in rounding


class Iterate(NamedTuple):
    """Some coefficients, their scores, and how well they do."""

    b: Array  # (M, 1 + p)
    eta: Array  # (M, n)
    loss: float
    objective: float  # the loss plus the penalty


def newton_steps(
    Z: Array,
    family: Family,
    start: Array,
    penalty: Penalty = NO_PENALTY,
    tolerance: float = 1e-11,
    hessian: Hessian | None = None,
) -> Iterator[Iterate]:
    """The start, and the fit after each step, until the objective is level.

    A caller that fits the same Z again and again may pass one `Hessian(Z)`, to save work.
    """

    def fit_at(b: Array) -> Iterate:
        eta = b @ Z.T
        loss = family.loss(eta)
        return Iterate(b, eta, loss, loss + penalty.value(b))

    fit, hessian = fit_at(start), hessian or Hessian(Z)
    rounding = 1e-14 * family.scale**2
    for _ in range(MOST_STEPS):
        yield fit
        mu = family.mean(fit.eta)
        gradient = (family.weights * (mu - family.y)) @ Z
        if penalty.steepest_slope(fit.b, gradient) <= tolerance * family.scale:
            return
        hessian.update(family.curvature(mu), fit.b, gradient)  # H = Zᵀ W Z
        step = penalty.newton_step(fit.b, gradient, hessian)  # −H⁻¹ g, if there is no penalty
        for _ in range(MOST_HALVINGS):  # far from the minimum a whole step may overshoot
            trial = fit_at(fit.b + step)
            if trial.objective <= fit.objective + rounding:
                break
            step = step / 2
        fit = trial
    warn(f"The fit stopped short, after {MOST_STEPS} steps.")


def null_coefficients(Z: Array, family: Family) -> Array:
    """The usual start: the best intercept, and 0 for every feature."""
    b = np.zeros((family.outputs, Z.shape[1]))
    b[:, 0] = family.null_scores()
    return b
