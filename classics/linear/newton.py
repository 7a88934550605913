"""Maximum likelihood by Newton's method, or iteratively reweighted least squares (ESL 4.4.1).

Z is (n, 1 + p): a column of ones, then the standardised features. The coefficients b are
(M, 1 + p), and the scores η = b Zᵀ are (M, n). M is 1, but for K > 2 classes it is K.
For two classes, with μ = 1 / (1 + exp −η) and case weights w, a step is

    b ← b − H⁻¹ g,    where  g = Zᵀ w (μ − y),   H = Zᵀ W Z,   W = diag(w μ (1 − μ)).

The new b is also the least squares fit to η + (y − μ) / (μ (1 − μ)) with weights W: hence IRLS.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from classics.core.checks import warn
from classics.linear.families import Family, Gaussian, class_scores
from classics.numerics.arrays import Array
from classics.numerics.hessians import JITTER, hessian, weighted_gram
from classics.numerics.spans import row_space

MOST_STEPS = 500
TOLERANCE = 1e-11  # a gradient this small is 0, in units of the family's scale
ROUNDING = 1e-14  # a rise this small is no rise, in the same units squared


def newton_steps(Z: Array, family: Family) -> Iterator[Array]:
    """The start, and then b after each step, until the gradient vanishes."""
    b = np.zeros((family.outputs, Z.shape[1]))
    b[:, 0] = family.null_scores()  # the best intercept
    while True:
        yield b
        eta = b @ Z.T
        slope, W = family.derivatives(eta)  # w (μ − y) and w μ (1 − μ)
        gradient = slope @ Z
        if np.abs(gradient).max() <= TOLERANCE * family.scale:
            return
        H = hessian(Z, W) + JITTER * np.eye(b.size)  # Zᵀ W Z, kept from being singular
        step = -np.linalg.solve(H, gradient.ravel()).reshape(b.shape)
        at_most = family.loss(eta) + ROUNDING * family.scale**2
        while family.loss((b + step) @ Z.T) > at_most:  # a whole step may overshoot
            step = step / 2
        b = b + step


def newton(Z: Array, family: Family) -> tuple[Array, bool]:
    """The b at which the steps end, and whether the classes are separable, so that none is best."""
    path = list(islice(newton_steps(Z, family), 1 + MOST_STEPS))
    b, before = path[-1], path[max(len(path) - 2, 0)]
    is_separable = _is_separable(family, b @ Z.T, last_move=(b - before) @ Z.T)
    if len(path) > MOST_STEPS and not is_separable:
        warn(f"The fit stopped short, after {MOST_STEPS} steps.")
    if family.outputs > 1:  # adding the same to every class changes no probability
        b = b - b.mean(axis=0)
    return b, is_separable


def maximum_likelihood(Z: Array, family: Family) -> tuple[Array, bool]:
    """`newton`'s b, and whether it is finite and unique. If it is not, there is a warning."""
    rank = varying = int(Z[:, 1:].any(axis=0).sum())
    if not is_collinear(Z, family.weights):
        b, is_separable = newton(Z, family)
    else:  # fit the principal components, which gives the shortest of the equally good b
        components, axes = row_space(Z[:, 1:])
        sds, rank = components.std(axis=0), len(axes)
        b, is_separable = newton(np.hstack([Z[:, :1], components / sds]), family)
        b = np.hstack([b[:, :1], b[:, 1:] / sds @ axes])
    if is_separable:
        warn("The classes are separable, so no finite estimate exists. Set lam above 0.")
    elif rank < varying:
        warn(
            f"The {varying} features have rank {rank}, so no unique estimate exists. "
            "Drop some, or set lam above 0."
        )
    return b, rank == varying and not is_separable


def is_collinear(Z: Array, weights: Array) -> bool:
    """Whether the columns are dependent, or so nearly that solving with Zᵀ W Z loses digits."""
    return Z.shape[1] > len(Z) or bool(np.linalg.cond(weighted_gram(Z, weights)) > 1e6)


def _is_separable(family: Family, eta: Array, last_move: Array) -> bool:
    """Either every case is on its own side, or some log odds are still on their way to infinity.

    Near a true maximum Newton's steps vanish. On that way each still moves them by about 1.
    """
    if isinstance(family, Gaussian):
        return False
    is_all_right = np.abs(family.mean(eta) - family.y).max() < 0.499
    return bool(is_all_right or np.ptp(class_scores(last_move.T), axis=1).max() > 0.3)
