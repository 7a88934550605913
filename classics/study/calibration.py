"""Turning a method's votes, scores or overconfident posteriors into risks.

With s_k the log of what the method gives class k, the risk is

    P(k | x)  ∝  exp(slope × s_k + intercept_k)

The slope and the intercepts are fitted by maximum likelihood to cross-validated predictions.
As in any logistic model with free intercepts, the risks of those cases then average exactly to
the classes' shares. A weak prior holds the slope near 1 where the cases say little.

Properties: tests/spec/test_study.py.
"""

from typing import Any, Self

import numpy as np

from classics.assessment.estimates import cross_validate
from classics.assessment.holdout import all_scores
from classics.core.checks import collected_warnings, warn
from classics.core.decision import softmax
from classics.core.models import LogOddsClassifier
from classics.core.refit import refit
from classics.core.splits import generator, seeds
from classics.core.text import quoted
from classics.numerics.arrays import Array, Data, Seed

SLOPE_VARIANCE = 4.0  # of the prior


class Calibrated(LogOddsClassifier):
    """A classifier whose probabilities are risks, and which decides on them by the `metric`.

    For "error" it takes the class of highest risk. For "balanced_error" it takes the class whose
    risk is the highest multiple of its share.
    After `fit`: `model_`, `slope_`, `intercepts_`, and the classes' `shares_`.
    """

    _accepts_missing = _accepts_categories = True  # the estimator refuses what it cannot use

    def __init__(
        self, estimator: Any, metric: str = "error", folds: int = 5, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.metric = metric
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Cases that share a value of `groups` stay in one fold."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data) -> None:
        table, K = self._named(X), len(self.classes_)
        seed = seeds(generator(self.random_state), 1)[0]
        self.model_ = refit(self.estimator, table, y, self.classes_, seed, groups)
        self.shares_, self._least = np.bincount(y) / len(y), 1 / len(y)
        is_balanced = self.metric == "balanced_error"
        self.loss_ = (1 - np.eye(K)) / self.shares_[:, None] if is_balanced else None

        try:
            logs, slope_variance = self._held_out_logs(X, y, groups, seed), SLOPE_VARIANCE
        except ValueError as error:  # as when a fold leaves QDA too few cases
            warn(f"Only the level of the risks is calibrated, since a fold failed. {error}")
            logs, slope_variance = self._fitted_logs(X), 1e-6
        self.slope_, self.intercepts_ = fit_calibration(logs, y, slope_variance)

    def _log_odds(self, X: Array) -> Array:
        return self.slope_ * self._fitted_logs(X) + self.intercepts_

    def _held_out_logs(self, X: Array, y: Array, groups: Data, seed: int) -> Array:
        """(n, K). A class that lies in one fold cannot be held out, so the full fit stands in."""
        with collected_warnings():  # the fit to all the cases has given its own
            labels = self.classes_[y]
            run = cross_validate(
                self.estimator, self._named(X), labels, self.folds, 1, groups, seed
            )
        logs = self._logs(run.probabilities, run.scores)
        for k, label in enumerate(self.classes_):
            if np.ptp(run.folds[y == k]) == 0:
                warn(f"Class {quoted(label)} has one independent unit, so its risk is untested.")
                logs[y == k] = self._fitted_logs(X[y == k])
        return logs

    def _fitted_logs(self, X: Array) -> Array:
        if hasattr(self.model_, "predict_proba"):
            return self._logs(self.model_.predict_proba(self._named(X)), None)
        return self._logs(None, all_scores(self.model_, self._named(X), self.classes_))

    def _logs(self, probabilities: Any, scores: Any) -> Array:
        """n cases cannot show a risk far below 1 / n, however sure the method is."""
        given = softmax(scores) if probabilities is None else probabilities
        return np.log(given + self._least)


def fit_calibration(
    logs: Array, y: Array, slope_variance: float = SLOPE_VARIANCE
) -> tuple[float, Array]:
    """The slope and the (K,) intercepts for (n, K) held-out logs, by Newton's method.

    A slope below 0 would turn the method's evidence upside down, so it stops at 0, where every
    case gets the classes' shares.
    """
    n, K = logs.shape
    observed, log_shares = np.eye(K)[y], np.log(np.bincount(y) / n)

    def cost(theta: Array) -> float:
        log_odds = theta[0] * logs + theta[1:]
        log_risks = log_odds[np.arange(n), y] - np.logaddexp.reduce(log_odds, axis=1)
        return (theta[0] - 1) ** 2 / (2 * slope_variance) - log_risks.sum()

    theta = np.append(0.0, log_shares)  # the slope, then the intercepts
    for _ in range(100):
        risks = softmax(theta[0] * logs + theta[1:])
        centred = logs - (risks * logs).sum(axis=1, keepdims=True)
        gradient = np.append(((risks - observed) * logs).sum(), (risks - observed).sum(axis=0))
        gradient[0] += (theta[0] - 1) / slope_variance
        hessian = np.empty((K + 1, K + 1))
        hessian[0, 0] = (risks * centred**2).sum() + 1 / slope_variance
        hessian[0, 1:] = hessian[1:, 0] = (risks * centred).sum(axis=0)
        hessian[1:, 1:] = np.diag(risks.sum(axis=0)) - risks.T @ risks
        step = np.linalg.lstsq(hessian, gradient)[0]  # the intercepts' sum is free
        if gradient @ step < 1e-12 * n:
            break
        before = cost(theta)
        theta = next(
            (theta - step / 2**i for i in range(30) if cost(theta - step / 2**i) < before), theta
        )
    return (float(theta[0]), theta[1:]) if theta[0] > 0 else (0.0, log_shares)
