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
from classics.core.checks import collected_warnings
from classics.core.decision import softmax
from classics.core.models import LogOddsClassifier
from classics.core.refit import refit
from classics.core.splits import generator, seeds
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

        with collected_warnings():  # the fit to all the cases has given its own
            run = cross_validate(
                self.estimator, table, self.classes_[y], self.folds, 1, groups, seed
            )
        self.slope_, self.intercepts_ = fit_calibration(
            self._logs(run.probabilities, run.scores), y
        )

    def _log_odds(self, X: Array) -> Array:
        table = self._named(X)
        if hasattr(self.model_, "predict_proba"):
            logs = self._logs(self.model_.predict_proba(table), None)
        else:
            logs = self._logs(None, all_scores(self.model_, table, self.classes_))
        return self.slope_ * logs + self.intercepts_

    def _logs(self, probabilities: Any, scores: Any) -> Array:
        """n cases cannot show a risk far below 1 / n, however sure the method is."""
        given = softmax(scores) if probabilities is None else probabilities
        return np.log(given + self._least)


def fit_calibration(logs: Array, y: Array) -> tuple[float, Array]:
    """The slope and the (K,) intercepts for (n, K) held-out logs, by Newton's method.

    A slope below 0 would turn the method's evidence upside down, so it stops at 0, where every
    case gets the classes' shares.
    """
    n, K = logs.shape
    observed, log_shares = np.eye(K)[y], np.log(np.bincount(y) / n)

    def cost(theta: Array) -> float:
        log_odds = theta[0] * logs + theta[1:]
        log_risks = log_odds[np.arange(n), y] - np.logaddexp.reduce(log_odds, axis=1)
        return (theta[0] - 1) ** 2 / (2 * SLOPE_VARIANCE) - log_risks.sum()

    theta = np.append(0.0, log_shares)  # the slope, then the intercepts
    for _ in range(100):
        risks = softmax(theta[0] * logs + theta[1:])
        centred = logs - (risks * logs).sum(axis=1, keepdims=True)
        gradient = np.append(((risks - observed) * logs).sum(), (risks - observed).sum(axis=0))
        gradient[0] += (theta[0] - 1) / SLOPE_VARIANCE
        hessian = np.empty((K + 1, K + 1))
        hessian[0, 0] = (risks * centred**2).sum() + 1 / SLOPE_VARIANCE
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
