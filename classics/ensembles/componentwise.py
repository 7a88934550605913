"""Componentwise gradient boosting, as in R's `glmboost` and `gamboost`.

Start from the best constant. In each round, fit every feature by itself to the residuals,
observed − fitted, and add a small part of the one fit that explains them best. The result
is additive, and a feature that never wins stays out. Stopping early acts like the lasso.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_componentwise.py.
"""

from collections.abc import Iterator

import numpy as np

from classics.core.checks import check_choice, check_count, check_fits_in_memory, check_number
from classics.core.decision import softmax_decision
from classics.core.estimator import Estimator
from classics.core.models import ProbabilisticClassifier, Regressor
from classics.core.text import matrix_table, sections
from classics.linear.design import standardised_rows
from classics.linear.families import (
    Family,
    Gaussian,
    class_family,
    class_probabilities,
    class_scores,
)
from classics.nonlinear.spline_basis import SplineBasis
from classics.numerics.arrays import TIE, Array, Data, nonzero_by_size, ratio

KNOTS = 22


class Learners:
    """Learner 0 is a constant, and learner j is a function of feature j − 1.

    Each has orthonormal functions `rows[j]`, (size, n), and keeps the share `kept[j]` of a
    residual's coordinate on each.
    """

    def __init__(self, rows: Array, kept: Array) -> None:
        self.rows, self.kept, self.unit = rows, kept, 1 / np.sqrt(rows.shape[-1])
        rows[0, 0], kept[0, 0] = self.unit, 1.0

    def values(self, j: int, X: Array, coordinates: Array) -> Array:
        """(n, M): learner j at any cases, given its (size, M) coordinates."""
        if j == 0:
            return np.full((len(X), 1), self.unit) * coordinates[0]
        return self._of_feature(j - 1, X[:, [j - 1]], coordinates)

    def _of_feature(self, feature: int, x: Array, coordinates: Array) -> Array:
        raise NotImplementedError


class Lines(Learners):
    """A line through the mean of each feature."""

    def __init__(self, X: Array) -> None:
        Z, self.means, sds = standardised_rows(X, np.full(len(X), 1 / len(X)))
        Z /= np.sqrt(len(X))
        super().__init__(Z[:, None], np.ones((len(Z), 1)))
        self.slopes = ratio(self.unit, sds)

    def _of_feature(self, feature: int, x: Array, coordinates: Array) -> Array:
        return (x - self.means[feature]) * self.slopes[feature] * coordinates[0]


class Splines(Learners):
    """A smoothing spline of each feature, all equally flexible."""

    def __init__(self, X: Array, df: float) -> None:
        n, p = X.shape
        check_fits_in_memory((p, KNOTS + 2, n), "The spline bases")
        super().__init__(np.zeros((1 + p, KNOTS + 2, n)), np.zeros((1 + p, KNOTS + 2)))
        self.bases = [SplineBasis(X[:, [j]], KNOTS) for j in range(p)]
        for j, basis in enumerate(self.bases, 1):
            self.rows[j, : len(basis.roughness)] = basis(X[:, [j - 1]]).T
            self.kept[j, : len(basis.roughness)] = basis.shrinkage(basis.lambda_for(df))

    def _of_feature(self, feature: int, x: Array, coordinates: Array) -> Array:
        basis = self.bases[feature]
        return basis.evaluate(x, coordinates[: len(basis.roughness)])


def boost_components(
    learners: Learners, family: Family, rounds: int, step: float
) -> tuple[Array, Array, Array]:
    """For each round: the learner chosen, the coordinates added to it, and the loss after.

    To keep the share k of a coordinate r lowers the sum of squares by r² − (r − k r)².
    """
    count, size, n = learners.rows.shape
    scores, kept = family.null_scores()[:, None].repeat(n, axis=1), learners.kept[..., None]
    fit, chosen, added, losses = family.at(scores), [], [], []
    rounding = n * (TIE * family.scale) ** 2  # all that is left of a perfect fit
    for _ in range(rounds):
        residuals = -fit.slope
        coordinates = (learners.rows.reshape(-1, n) @ residuals.T).reshape(count, size, -1)
        explained = (kept * (2 - kept) * coordinates**2).sum(axis=(1, 2))
        j = int(np.argmax(explained >= explained.max() * (1 - TIE) - rounding))
        chosen.append(j)
        added.append(step * kept[j] * coordinates[j])
        scores += added[-1].T @ learners.rows[j]
        fit = family.at(scores)
        losses.append(fit.loss / n)
    return np.array(chosen), np.array(added), np.array(losses)


class Componentwise(Estimator):
    """What the classifier and the regression share."""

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
        self._learners = Lines(X) if is_linear else Splines(X, check_number(self.df, "df", 2))
        chosen, self._added, self.losses_ = boost_components(self._learners, family, rounds, step)
        self._learners.rows = np.empty(0)  # as large as X, and not needed to predict
        self._start, self.chosen_ = family.null_scores(), chosen - 1
        self._totals = {j: self._added[chosen == j].sum(axis=0) for j in np.unique(chosen).tolist()}

    def _additive_scores(self, X: Array) -> Array:
        return self._start + sum(self._learners.values(j, X, c) for j, c in self._totals.items())

    def _staged_scores(self, X: Data) -> Iterator[Array]:
        cases, scores = self._new_cases(X), self._start
        for j, coordinates in zip(self.chosen_.tolist(), self._added, strict=True):
            yield (scores := scores + self._learners.values(j + 1, cases, coordinates))

    def effects(self, X: Data) -> Array:
        """(n, p): what each feature adds to the score; (n, p, K) for three or more classes."""
        cases = self._new_cases(X)
        effects = np.zeros((*cases.shape, len(self._start)))
        for j in self._totals.keys() - {0}:
            effects[:, j - 1] = self._learners.values(j, cases, self._totals[j])
        return effects[..., 0] if len(self._start) == 1 else effects

    @property
    def coef_(self) -> Array:
        """For linear learners: the slopes in the data's units, shaped as the linear models'."""
        self._require_fit()
        if isinstance(self._learners, Splines):
            raise AttributeError("Splines have no slopes: see effects.")
        coef = np.zeros((len(self._start), self.n_features_in_))
        for j in self._totals.keys() - {0}:
            coef[:, j - 1] = self._totals[j][0] * self._learners.slopes[j - 1]
        return coef[0] if isinstance(self, Regressor) else coef

    @property
    def intercept_(self) -> Array:
        """For linear learners: the scores where every feature is 0."""
        scores = self._additive_scores(np.zeros((1, self.coef_.shape[-1])))[0]
        return scores[0] if isinstance(self, Regressor) else scores

    def _describe(self) -> str:
        wins = np.bincount(self.chosen_[self.chosen_ >= 0], minlength=self.n_features_in_)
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
        return class_probabilities(self._additive_scores(X))

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (self.classes_[softmax_decision(class_scores(s))] for s in self._staged_scores(X))


class ComponentwiseRegression(Componentwise, Regressor):
    """As ComponentwiseBoosting, for a continuous response under squared error."""

    def _learn(self, X: Array, y: Array) -> None:
        self._boost(X, Gaussian(y - y.mean(), np.ones(len(y))))
        self._start = self._start + y.mean()

    def _predict(self, X: Array) -> Array:
        return self._additive_scores(X)[:, 0]

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """The predictions after each round."""
        return (scores[:, 0] for scores in self._staged_scores(X))
