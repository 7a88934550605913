"""The three kinds of response: the mean μ at a score η, and the loss that the fit minimises.

The scores are (M, n): one row for a number or two classes, and K rows for K > 2 classes.
The loss is minus the log-likelihood, summed over the cases with weights w. `derivatives` gives
its first and second by each η, from which Newton's method makes the gradient and the Hessian.
"""

from functools import cached_property

import numpy as np

from classics.core.decision import softmax
from classics.numerics.arrays import Array, Data, capped_exp, indicators, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.exponentials import log_sum_exp, logistic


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

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        """(M, n) each: the loss's `slope` and its curvature W, the weights of IRLS."""
        raise NotImplementedError

    def null_scores(self) -> Array:
        """(M,): the best scores that are the same for every case."""
        raise NotImplementedError

    @cached_property
    def null_loss(self) -> float:
        """The loss at those scores."""
        return self.loss(self.null_scores()[:, None] + np.zeros(self.y.shape))

    def deviance_explained(self, loss: Data) -> Array:
        """1 − loss / null loss. For a number it is R²."""
        return np.clip(ratio(self.null_loss - loss, self.null_loss), 0, 1)


class Binomial(Family):
    """Two classes: y is 0 or 1, and η is the log odds of 1."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(y.astype(float), weights)
        self._against = 1 - 2 * self.y  # 1 where y is 0, and −1 where y is 1

    def mean(self, eta: Array) -> Array:
        return logistic(eta)  # 1 / (1 + exp −η)

    def loss(self, eta: Array) -> float:
        # −log P(y) is log(1 + exp η) if y is 0, and log(1 + exp −η) if y is 1.
        odds_against_y = capped_exp(self._against * eta, 700.0)  # short of overflow
        return float(np.vdot(self.weights, np.log1p(odds_against_y)))

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        mu = self.mean(eta)
        return self.weights * (mu - self.y), self.weights * mu * (1 - mu)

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

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        # A case's curvature is the K × K matrix w (diag μ − μ μᵀ), which `hessian` makes from w μ.
        mu = self.mean(eta)
        return self.weights * (mu - self.y), self.weights * mu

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

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        return self.weights * (eta - self.y), self.weights[None]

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
