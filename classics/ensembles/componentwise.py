"""Componentwise gradient boosting, as in R's `glmboost` and `gamboost`.

The model is additive: η(x) = start + Σ_j f_j(x_j). Start from the best constant. In each round,
fit every feature by itself to the residuals, and add a small step along the one fit that leaves
the least sum of squares. A feature that never wins stays out: stopping early acts like the lasso.

The residuals y − μ(η) are minus the gradient of the loss. For a number μ = η and the loss is
squared error. For classes y is 0 or 1, μ is the logistic or softmax of η, and the loss is −log μ_y.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_componentwise.py.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.decision import softmax_decision
from classics.core.estimator import Estimator
from classics.core.models import ProbabilisticClassifier, Regressor
from classics.core.text import matrix_table, sections
from classics.ensembles.components import lines, splines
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


def componentwise_rounds(
    U: Array, rho: Array, family: Family, step: float
) -> Iterator[tuple[int, Array, Array]]:
    """Each round's feature j, the coefficients θ that it adds to f_j, and the (M, n) scores η.

    U is (p, functions, n): U[j] holds orthonormal functions of feature j; for a line, just one.
    Feature j's fit to the residuals r is U[j]ᵀ ρ[j] U[j] r, where ρ = 1 for a line.
    """
    p, _, n = U.shape
    rounding = n * (TIE * family.scale) ** 2  # all that is left of a perfect fit
    eta = family.null_scores()[:, None].repeat(n, axis=1)  # the best constant
    while True:
        r = family.y - family.mean(eta)  # (M, n)
        z = (U.reshape(-1, n) @ r.T).reshape(p, -1, len(r))  # z[j] = U[j] @ r.T
        gains = (rho * (2 - rho) * z**2).sum(axis=(1, 2))  # ‖r‖² − ‖r − fit‖² for each feature
        good_enough = gains.max() * (1 - TIE) - rounding  # the greatest gain, less rounding

        level = r.mean(axis=1)  # the fit by a constant, which gains n |level|²
        if n * level @ level >= good_enough:
            j, theta = CONSTANT, step * level
            eta = eta + theta[:, None]
        else:
            j = int(np.argmax(gains >= good_enough))  # the first of equals
            theta = step * rho[j] * z[j]
            eta = eta + theta.T @ U[j]
        yield j, theta, eta


class Componentwise(Estimator):
    """`n_estimators` rounds, each of which adds `step` times a "linear" or "spline" `learner`.

    `fit` checks the cases and calls `_learn`, which is `_boost` for the right family of loss.
    A case has M scores η: one for a number or two classes, and K for K > 2 classes.
    """

    def __init__(
        self, n_estimators: int = 100, learner: str = "linear", step: float = 0.1, df: float = 4
    ) -> None:
        self.n_estimators = n_estimators
        self.learner = learner
        self.step = step
        self.df = df

    def _boost(self, X: Array, family: Family) -> None:
        rounds = check_count(self.n_estimators, "n_estimators")
        step = check_number(self.step, "step", 0, 1)
        is_linear = check_choice(self.learner, "learner", ("linear", "spline")) == "linear"
        U, rho, bases = lines(X) if is_linear else splines(X, check_number(self.df, "df", 2))

        added, losses = [], []
        for j, theta, eta in islice(componentwise_rounds(U, rho, family, step), rounds):
            is_padded = not is_linear and j != CONSTANT  # U[j] ends in rows of 0 up to one size
            added.append((j, theta[: len(bases[j].roughness)] if is_padded else theta))
            losses.append(family.loss(eta) / len(X))

        self._start, self._added = family.offset + family.null_scores(), added
        self.chosen_, self.losses_ = read_only(np.array([j for j, _ in added])), np.array(losses)
        self._theta: dict[int, Array] = {}  # the coefficients of each f_j
        for j, theta in added:
            self._theta[j] = self._theta.get(j, 0) + theta
        self._bases = {j: bases[j] for j in self._theta if j != CONSTANT}
        self._learner, self._step = self.learner, step

    def _f(self, j: int, theta: Array, X: Array) -> Array:
        """(n, M): the function of feature j that has the coefficients θ."""
        if j == CONSTANT:
            return np.tile(theta, (len(X), 1))
        return self._bases[j].evaluate(X[:, [j]], theta)

    def _eta(self, X: Array) -> Array:
        return self._start + sum(self._f(j, theta, X) for j, theta in self._theta.items())

    def _staged_eta(self, X: Data) -> Iterator[Array]:
        cases, eta = self._new_cases(X), self._start
        for j, theta in self._added:
            eta = eta + self._f(j, theta, cases)
            yield eta

    def effects(self, X: Data) -> Array:
        """(n, p): what each feature adds to the score; (n, p, K) for three or more classes."""
        cases = self._new_cases(X)
        effects = np.zeros((*cases.shape, len(self._start)))
        for j in self._bases:
            effects[:, j] = self._f(j, self._theta[j], cases)
        return effects[..., 0] if len(self._start) == 1 else effects

    @property
    def coef_(self) -> Array:
        """For linear learners: the slopes, shaped as the linear models'. Read-only."""
        self._require_fit()
        if self._learner != "linear":
            raise AttributeError("Splines have no slopes: see effects.")
        coef = np.zeros((len(self._start), self.n_features_in_))
        for j, line in self._bases.items():
            coef[:, j] = self._theta[j][0] / line.length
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
            f"{len(self.chosen_)} rounds of componentwise {self._learner} boosting, in steps of "
            f"{self._step:g}, use {len(used)} of {len(wins)} features",
            matrix_table(wins[used, None], self.feature_names_[used], ["rounds won"]),
        )


class ComponentwiseBoosting(Componentwise, ProbabilisticClassifier):
    """Boosted log odds, for two or more classes, from "linear" or "spline" learners.

    `df` is each spline's degrees of freedom. Choose `n_estimators` by cross-validation.
    `predict_proba` is `_probabilities`, and `predict` takes the most probable class.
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
