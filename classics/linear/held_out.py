"""One fold of cross-validation: fit a path to the other cases, and measure it at each λ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from classics.core.decision import bayes_decision
from classics.core.metrics import rank_statistic
from classics.linear.families import Family, Gaussian, class_family, class_probabilities
from classics.linear.fitting import PathSolver
from classics.linear.path import path_scores
from classics.numerics.arrays import Array, indicators

CLASS_MEASURES = ("deviance", "misclassification", "auc", "mse")
FOLD_ACCURACY = 3e-7  # folds give only predictions, which need fewer digits than coefficients do
CLIP = 1e-5  # so that one certain mistake does not make the deviance infinite


@dataclass
class FoldPaths:
    """All the cases, and the path to fit. Each measure takes a mask of test cases."""

    X: Array
    y: Array
    weights: Array
    lambdas: Array
    penalty: dict[str, Any]  # the arguments of penalty_sizes

    def squared_error(self, test: Array) -> Array:
        """(λ,)"""
        learn, weights = self._learning_set(test)
        errors = self._eta(Gaussian(self.y[learn], weights), learn, test)[..., 0] - self.y[test]
        return self._mean(errors**2, test)

    def class_measure(self, measure: str, test: Array) -> Array:
        """(λ,): one of CLASS_MEASURES."""
        P, y = self._probabilities(test), self.y[test]  # (λ, test cases, K)
        if measure == "auc":
            return np.array([rank_statistic(y == 1, each[:, 1], self.weights[test]) for each in P])
        if measure == "misclassification":
            return self._mean(bayes_decision(P) != y, test)
        if measure == "mse":
            return self._mean(((P - indicators(y, P.shape[-1]).T) ** 2).sum(axis=-1), test)
        of_own_class = np.clip(P[:, np.arange(len(y)), y], CLIP, 1 - CLIP)
        return self._mean(-2 * np.log(of_own_class), test)

    def _probabilities(self, test: Array) -> Array:
        learn, weights = self._learning_set(test)
        learned, y = np.unique(self.y[learn], return_inverse=True)  # other classes get 0
        P = np.zeros((len(self.lambdas), np.count_nonzero(test), self.y.max() + 1))
        if len(learned) == 1:
            P[..., learned] = 1.0
        else:
            P[..., learned] = class_probabilities(self._eta(class_family(y, weights), learn, test))
        return P

    def _learning_set(self, test: Array) -> tuple[Array, Array]:
        learn = ~test & (self.weights > 0)
        return learn, self.weights[learn] / self.weights[learn].sum()

    def _eta(self, family: Family, learn: Array, test: Array) -> Array:
        """(λ, test cases, M)"""
        fits = PathSolver(self.X[learn], family, self.penalty).fits_at(self.lambdas, FOLD_ACCURACY)
        X = self.X[test] if fits.is_used.all() else self.X[test][:, fits.is_used]
        return path_scores(X, fits.coef, fits.intercept)

    def _mean(self, losses: Array, test: Array) -> Array:
        return losses @ self.weights[test] / self.weights[test].sum()


def with_both_classes(tests: list[Array], y: Array) -> list[Array]:
    """The test sets that have an AUC."""
    if y.max() > 1:
        raise ValueError("measure='auc' needs two classes.")
    tests = [test for test in tests if np.ptp(y[test]) > 0]
    if len(tests) < 2:
        raise ValueError("Cross-validation needs at least two folds with both classes.")
    return tests
