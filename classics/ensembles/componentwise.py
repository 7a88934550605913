"""Componentwise gradient boosting, as in R's `glmboost` and `gamboost`.

Start from the best constant. In each round, fit every feature by itself to the residuals,
observed − fitted, and add a small part of the one fit that explains them best. The result
is additive, and a feature that never wins stays out. Stopping early acts like the lasso.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_componentwise.py.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.decision import softmax_decision
from classics.core.estimator import Estimator
from classics.core.models import ProbabilisticClassifier, Regressor
from classics.core.text import matrix_table, sections
from classics.ensembles.components import Lines, Splines
from classics.linear.families import (
    Family,
    Gaussian,
    class_family,
    class_probabilities,
    class_scores,
)
from classics.numerics.arrays import TIE, Array, Data, nonzero_by_size
from classics.numerics.frozen import read_only

CONSTANT = -1  # in place of a feature: a round that only moves the level


class Addition(NamedTuple):
    """What one round added to the function of one feature, and the mean loss after it."""

    feature: int
    coefficients: Array
    loss: float


def componentwise_rounds(
    family: Family, learners: Lines | Splines, step: float
) -> Iterator[Addition]:
    """The rounds, without end. The scores η are (M, n), where M is 1, or K for K > 2 classes."""
    n = len(family.weights)
    eta = family.null_scores()[:, None].repeat(n, axis=1)
    rounding = n * (TIE * family.scale) ** 2  # all that is left of a perfect fit
    while True:
        residuals = family.y - family.mean(eta)  # minus the gradient of the loss
        level = residuals.mean(axis=1)
        gain_of_constant, gains = n * level @ level, learners.gains(residuals)
        as_good_as_best = gains.max() * (1 - TIE) - rounding
        if gain_of_constant >= as_good_as_best:
            j, coefficients, fitted = CONSTANT, level, level[:, None]
        else:
            j = int(np.argmax(gains >= as_good_as_best))  # the first of equals
            coefficients, fitted = learners.fit(j, residuals)
        eta = eta + step * fitted
        yield Addition(j, step * coefficients, family.loss(eta) / n)


class Componentwise(Estimator):
    """What the classifier and the regression share: η(x) = start + Σ_j f_j(x_j)."""

    def __init__(
        self, n_estimators: int = 100, learner: str = "linear", step: float = 0.1, df: float = 4
    ) -> None:
        self.n_estimators = n_estimators
        self.learner = learner
        self.step = step
        self.df = df

    def _boost(self, X: Array, family: Family) -> None:
        count = check_count(self.n_estimators, "n_estimators")
        step = check_number(self.step, "step", 0, 1)
        self._is_linear = check_choice(self.learner, "learner", ("linear", "spline")) == "linear"
        learners = Lines(X) if self._is_linear else Splines(X, check_number(self.df, "df", 2))
        self._start = family.offset + family.null_scores()
        self._rounds = list(islice(componentwise_rounds(family, learners, step), count))

        self.chosen_ = read_only(np.array([each.feature for each in self._rounds]))
        self.losses_ = np.array([each.loss for each in self._rounds])
        self._totals: dict[int, Array] = {}  # the coefficients of each f_j
        for j, coefficients, _ in self._rounds:
            self._totals[j] = self._totals.get(j, 0) + coefficients
        self._bases = {j: learners.basis(j) for j in self._totals if j != CONSTANT}

    def _f(self, j: int, coefficients: Array, X: Array) -> Array:
        """(n, M): the function of feature j that has these coefficients."""
        if j == CONSTANT:
            return np.tile(coefficients, (len(X), 1))
        return self._bases[j].evaluate(X[:, [j]], coefficients)

    def _eta(self, X: Array) -> Array:
        return self._start + sum(self._f(j, total, X) for j, total in self._totals.items())

    def _staged_eta(self, X: Data) -> Iterator[Array]:
        cases, eta = self._new_cases(X), self._start
        for j, coefficients, _ in self._rounds:
            eta = eta + self._f(j, coefficients, cases)
            yield eta

    def effects(self, X: Data) -> Array:
        """(n, p): what each feature adds to the score; (n, p, K) for three or more classes."""
        cases = self._new_cases(X)
        effects = np.zeros((*cases.shape, len(self._start)))
        for j in self._bases:
            effects[:, j] = self._f(j, self._totals[j], cases)
        return effects[..., 0] if len(self._start) == 1 else effects

    @property
    def coef_(self) -> Array:
        """For linear learners: the slopes, shaped as the linear models'. Read-only."""
        self._require_fit()
        if not self._is_linear:
            raise AttributeError("Splines have no slopes: see effects.")
        coef = np.zeros((len(self._start), self.n_features_in_))
        for j in self._bases:
            coef[:, j] = self._totals[j][0]
        return read_only(coef[0] if isinstance(self, Regressor) else coef)

    @property
    def intercept_(self) -> Array:
        """For linear learners: the scores where every feature is 0. Read-only."""
        eta = read_only(self._eta(np.zeros((1, self.coef_.shape[-1])))[0])
        return eta[0] if isinstance(self, Regressor) else eta

    def _describe(self) -> str:
        wins = np.bincount(self.chosen_[self.chosen_ != CONSTANT], minlength=self.n_features_in_)
        used = nonzero_by_size(wins)
        return sections(
            f"{len(self.chosen_)} rounds of componentwise {self.learner} boosting, in steps of "
            f"{self.step:g}, use {len(used)} of {len(wins)} features",
            matrix_table(wins[used, None], self.feature_names_[used], ["rounds won"]),
        )


class ComponentwiseBoosting(Componentwise, ProbabilisticClassifier):
    """Boosted log odds, for two or more classes, from "linear" or "spline" learners.

    `df` is each spline's degrees of freedom. Choose `n_estimators` by cross-validation.
    After `fit`: `chosen_` (each round's feature, −1 for the constant), `losses_`, and for
    linear learners `coef_` and `intercept_`.
    """

    def _learn(self, X: Array, y: Array) -> None:
        self._boost(X, class_family(y, np.ones(len(y))))

    def _probabilities(self, X: Array) -> Array:
        return class_probabilities(self._eta(X))

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (self.classes_[softmax_decision(class_scores(eta))] for eta in self._staged_eta(X))


class ComponentwiseRegression(Componentwise, Regressor):
    """As ComponentwiseBoosting, for a continuous response under squared error."""

    def _learn(self, X: Array, y: Array) -> None:
        self._boost(X, Gaussian(y, np.ones(len(y))))

    def _predict(self, X: Array) -> Array:
        return self._eta(X)[:, 0]

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (eta[:, 0] for eta in self._staged_eta(X))
