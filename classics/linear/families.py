"""The three kinds of response: what each loses at given scores, and that loss's derivatives.

The scores η are (M, n): one row for a number or two classes, and K rows for K > 2 classes.
The loss is minus the log-likelihood, averaged with weights that sum to 1. In every family
its derivative by a score is weight × (fitted − observed).
"""

from functools import reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np

from classics.core.decision import softmax
from classics.numerics.arrays import Array, blocks, capped_exp, indicators


class Fit(NamedTuple):
    """The state of a family at some scores."""

    loss: float
    slope: Array  # (M, n): the derivative of the loss by each score
    probabilities: Any = None  # of classes, from which their second derivatives follow


class Family:
    """A coefficient belongs to a feature, a row of Z, and to an output, a row of the scores."""

    outputs = 1
    scale = 1.0  # of the response, to which tolerances are relative

    def __init__(self, y: Array, weights: Array) -> None:
        self.y, self.weights = y, weights

    def null_scores(self) -> Array:
        """(M,): the best scores that are the same for every case. A number comes centred."""
        return np.zeros(1)

    def at(self, scores: Array) -> Fit:
        """The loss and its slope."""
        raise NotImplementedError

    def loss(self, scores: Array) -> float:
        """Minus the weighted log-likelihood, at (M, n) scores."""
        return self.at(scores).loss

    def slope(self, scores: Array) -> Array:
        """(M, n): the derivative of the loss by each score."""
        return self.at(scores).slope

    def root(self, Z: Array, output: Array, fit: Fit, cases: slice = slice(None)) -> Array:
        """R such that the Hessian is R Rᵀ. Z has a row for each coefficient, on these cases."""
        raise NotImplementedError

    def change_in_slope(self, change: Array, fit: Fit) -> Array:
        """For a small change in the scores: each case's second derivatives, times its change."""
        raise NotImplementedError

    def hessian(self, Z: Array, output: Array, fit: Fit, feature: Any = slice(None)) -> Array:
        """The second derivatives of the loss by the coefficients of these features and outputs."""
        parts = blocks(Z.shape[1], len(output), at_least=max(4 * len(output), 256))
        return reduce(iadd, (self._part_of_hessian(Z[feature, c], output, fit, c) for c in parts))

    def _part_of_hessian(self, Z: Array, output: Array, fit: Fit, cases: slice) -> Array:
        root = self.root(Z, output, fit, cases)
        return root @ root.T


class Gaussian(Family):
    """A number: the loss is (y − η)² / 2."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(y, weights)
        self.scale = float(np.sqrt(weights @ y**2)) or 1.0

    def at(self, scores: Array) -> Fit:
        errors = scores - self.y
        slope = errors * self.weights
        return Fit(float(slope[0] @ errors[0]) / 2, slope)

    def root(self, Z: Array, output: Array, fit: Fit, cases: slice = slice(None)) -> Array:
        return Z * np.sqrt(self.weights[cases])

    def change_in_slope(self, change: Array, fit: Fit) -> Array:
        return change * self.weights


class Binomial(Family):
    """Two classes: η is the log odds of the second. The loss is log(1 + odds of the wrong one)."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(y, weights)
        self._against = 1.0 - 2 * y  # turns η into the log odds of the wrong class
        self._signed_weights = self._against * weights

    def null_scores(self) -> Array:
        return np.diff(np.log(np.bincount(self.y, self.weights)))

    def at(self, scores: Array) -> Fit:
        odds = capped_exp(self._against * scores, 700.0)
        wrong = odds / (1 + odds)
        return Fit(float(np.log1p(odds[0]) @ self.weights), wrong * self._signed_weights, wrong[0])

    def root(self, Z: Array, output: Array, fit: Fit, cases: slice = slice(None)) -> Array:
        p = fit.probabilities[cases]
        return Z * np.sqrt(self.weights[cases] * p * (1 - p))

    def change_in_slope(self, change: Array, fit: Fit) -> Array:
        return change * (self.weights * fit.probabilities * (1 - fit.probabilities))


class Multinomial(Family):
    """K classes with probabilities in proportion to exp η_k. A case's Hessian is diag(p) − p pᵀ."""

    def __init__(self, y: Array, weights: Array) -> None:
        super().__init__(y, weights)
        self.outputs = int(y.max()) + 1
        self._observed = indicators(y, self.outputs) * weights

    def null_scores(self) -> Array:
        logs = np.log(self._observed.sum(axis=1))
        return logs - logs.mean()

    def at(self, scores: Array) -> Fit:
        behind = scores - scores.max(axis=0)
        p = np.exp(behind)
        total = p.sum(axis=0)
        p *= 1 / total
        loss = np.log(total) @ self.weights - np.vdot(behind, self._observed)
        return Fit(float(loss), p * self.weights - self._observed, p)

    def root(self, Z: Array, output: Array, fit: Fit, cases: slice = slice(None)) -> Array:
        p = fit.probabilities[:, cases]
        by_case = (np.eye(len(p))[:, :, None] - p[:, None]) * np.sqrt(p * self.weights[cases])
        return (Z[:, None] * by_case[output]).reshape(len(Z), -1)

    def change_in_slope(self, change: Array, fit: Fit) -> Array:
        p = fit.probabilities
        weighted = p * change
        weighted -= p * weighted.sum(axis=0)
        return weighted * self.weights

    def _part_of_hessian(self, Z: Array, output: Array, fit: Fit, cases: slice) -> Array:
        root_p = np.sqrt(fit.probabilities[:, cases])[output]
        half = Z * np.sqrt(self.weights[cases]) * root_p
        whole = half * root_p
        hessian = -(whole @ whole.T)
        for k in range(self.outputs):
            same = (output == k).nonzero()[0]
            hessian[same[:, None], same] += half[same] @ half[same].T
        return hessian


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
