"""The three kinds of response: the mean μ at a score η, and the loss that the fit minimises.

The scores are (M, n): one row for a number or two classes, and K rows for K > 2 classes.
The loss is minus the log-likelihood, summed over the cases with weights w. In every family
its first derivative by η is w (μ − y), and its second is w times the variance of y.
"""

import numpy as np

from classics.core.decision import softmax
from classics.numerics.arrays import Array, capped_exp, indicators
from classics.numerics.columns import means_and_sds
from classics.numerics.exponentials import log_sum_exp, logistic
from classics.numerics.hessians import Curvature


class Family:
    """The responses `y`, shaped as the scores, and the `weights` of the cases."""

    offset = 0.0  # what was subtracted from y, and belongs to the intercept
    scale = 1.0  # the unit of y, to which tolerances are relative

    def __init__(self, y: Array, weights: Array) -> None:
        self.y, self.weights = np.atleast_2d(y), weights
        self.outputs = len(self.y)  # M

    def mean(self, eta: Array) -> Array:
        """(M, n): μ, the expected y."""
        raise NotImplementedError

    def loss(self, eta: Array) -> float:
        """Minus the weighted log-likelihood."""
        raise NotImplementedError

    def slope(self, eta: Array) -> Array:
        """(M, n): the first derivatives of the loss by the scores."""
        return self.weights * (self.mean(eta) - self.y)

    def curvature(self, mu: Array) -> Curvature:
        """The second derivatives, the W of iteratively reweighted least squares."""
        raise NotImplementedError

    def null_scores(self) -> Array:
        """(M,): the best scores that are the same for every case."""
        raise NotImplementedError


class Binomial(Family):
    """Two classes: y is 0 or 1, and η is the log odds of 1."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(y.astype(float), weights)
        self._against = 1 - 2 * self.y  # turns η into the log odds of the wrong class

    def mean(self, eta: Array) -> Array:
        return logistic(eta)

    def loss(self, eta: Array) -> float:
        odds_of_wrong_class = capped_exp(self._against * eta, 700.0)  # short of overflow
        return float(np.vdot(self.weights, np.log1p(odds_of_wrong_class)))

    def curvature(self, mu: Array) -> Curvature:
        return Curvature(self.weights * mu * (1 - mu))

    def null_scores(self) -> Array:
        return np.log((self.y @ self.weights) / ((1 - self.y) @ self.weights))


class Multinomial(Family):
    """K classes: y holds their indicators, and μ_k is in proportion to exp η_k."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(indicators(y, y.max() + 1), weights)
        self._own_class = y, np.arange(len(y))

    def mean(self, eta: Array) -> Array:
        odds = np.exp(eta - eta.max(axis=0))
        return odds / odds.sum(axis=0)

    def loss(self, eta: Array) -> float:
        return float(self.weights @ (log_sum_exp(eta) - eta[self._own_class]))

    def curvature(self, mu: Array) -> Curvature:
        return Curvature(self.weights * mu, less_outer=np.sqrt(self.weights) * mu)  # diag μ − μ μᵀ

    def null_scores(self) -> Array:
        logs = np.log(self.y @ self.weights)
        return logs - logs.mean()


class Gaussian(Family):
    """A number: μ is η itself, and the loss is half the squared error."""

    def __init__(self, y: Array, weights: Array) -> None:
        (self.offset,), (sd,) = means_and_sds(y[:, None], weights, ddof=0)
        self.scale = sd or 1.0
        super().__init__(y - self.offset, weights)  # centred, so that no digits are lost

    def mean(self, eta: Array) -> Array:
        return eta

    def loss(self, eta: Array) -> float:
        return float(np.vdot(self.weights, (self.y - eta) ** 2) / 2)

    def curvature(self, mu: Array) -> Curvature:
        return Curvature(self.weights[None])

    def null_scores(self) -> Array:
        return np.zeros(1)


def class_family(y: Array, weights: Array) -> Family:
    """The family for classes numbered from 0."""
    return Binomial(y, weights) if y.max() == 1 else Multinomial(y, weights)


def class_scores(scores: Array) -> Array:
    """(..., K) from (..., M) scores. With one score, the first class's is 0."""
    if scores.shape[-1] > 1:
        return scores
    both = np.zeros((2, *scores.shape[-2::-1])).T  # class by class in memory, for the softmax
    both[..., 1:] = scores
    return both


def class_probabilities(scores: Array) -> Array:
    """(..., K) from (..., M) scores."""
    return softmax(class_scores(scores))
