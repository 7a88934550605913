"""Linear and logistic regression at one λ. problem.py states the objective."""

from typing import Any, Self

import numpy as np

from classics.core.checks import as_weights, check_number
from classics.core.decision import Loss, checked_loss
from classics.core.estimator import Estimator
from classics.core.models import LogOddsClassifier, Regressor
from classics.core.text import MOST_ROWS, matrix_table, sections
from classics.linear.families import class_scores
from classics.linear.inference import standard_errors, wald_table
from classics.linear.path import Path, as_penalty, weighted_problem
from classics.linear.problem import Problem
from classics.numerics.arrays import Array, Data, linear_scores, nonzero_by_size


class LinearScores(Estimator):
    """A model with scores intercept_ + X coef_ᵀ, shaped as scikit-learn shapes them."""

    classes_: Array
    _sds: Array

    def _keep(self, coef: Array, intercept: Any) -> None:
        is_regression = isinstance(self, Regressor)
        self.coef_ = np.array(coef, ndmin=1 if is_regression else 2)
        self.intercept_: Any = float(intercept) if is_regression else np.array(intercept, ndmin=1)

    def _linear_scores(self, X: Array) -> Array:
        if self.coef_.size == X.shape[1]:  # one score
            return X @ self.coef_.T + self.intercept_
        return linear_scores(self.coef_, X).T + self.intercept_

    @property
    def selected_(self) -> Array:
        """The features in use, by the size of their coefficients on the standardised scale."""
        return nonzero_by_size(np.abs(np.atleast_2d(self.coef_) * self._sds).max(axis=0))

    def _coefficient_table(self) -> str:
        coef, chosen = np.atleast_2d(self.coef_), self.selected_
        values = np.column_stack([np.atleast_1d(self.intercept_), coef[:, chosen]]).T
        heading = (
            f"{len(chosen)} of {self.n_features_in_} features, ranked on the standardised scale"
        )
        names = ["(intercept)", *self.feature_names_[chosen]]
        if len(coef) > 1:
            return f"{heading}:\n{matrix_table(values, names, self.classes_, 4)}"
        both = np.column_stack([values[1:], values[1:, 0] * self._sds[chosen]])
        table = matrix_table(both, names[1:], ["coefficient", "times sd"], 4) + "\n"
        return f"{heading}:\n{table * (len(chosen) > 0)}Intercept: {values[0, 0]:.4g}"


class LinearClassifier(LinearScores, LogOddsClassifier):
    """The scores are log odds."""

    def decision_function(self, X: Data) -> Array:
        """(n,) log odds of the second class; with more classes, (n, K) scores."""
        scores = self._linear_scores(self._new_cases(X))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def _log_odds(self, X: Array) -> Array:
        return class_scores(self._linear_scores(X))


class LinearRegressor(LinearScores, Regressor):
    """The score is the prediction."""

    def _predict(self, X: Array) -> Array:
        return self._linear_scores(X)


class Penalised(LinearScores):
    """What the models at one λ and the cross-validated ones share."""

    l1_ratio: float
    standardize: bool
    penalty_factors: Data
    loss: Loss = None

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Learn from the cases. One of weight 2 counts as two cases."""
        return self._fit(X, y, sample_weight)

    def _pose(self, X: Array, y: Array, sample_weight: Data) -> Problem:
        self._classes = None if isinstance(self, Regressor) else self.classes_
        self.loss_ = None if self._classes is None else checked_loss(self.loss, self._classes)
        penalty = as_penalty(self.l1_ratio, self.standardize, self.penalty_factors, X.shape[1])
        return weighted_problem(X, y, sample_weight, penalty, self._classes)

    def _settle(self, path: Path, row: int) -> None:
        self._keep(*path.at(path.lambdas[row]))
        self._sds, self.lambda_ = path.sds, float(path.lambdas[row])
        self.deviance_explained_ = float(path.deviance_explained[row])

    def _heading(self) -> str:
        kind = "Linear regression" if self._classes is None else "Logistic regression"
        if self._classes is not None and len(self._classes) == 2:
            kind += f" for the log odds of {self._classes[1]} against {self._classes[0]}"
        penalty = f"lambda = {self.lambda_:.4g}, l1_ratio = {self.l1_ratio:g}; " * (
            self.lambda_ > 0
        )
        return f"{kind}\n{penalty}{self.deviance_explained_:.1%} of the deviance explained"


class AtOneLambda(Penalised):
    """After `fit`: `coef_`, `intercept_`, `selected_` and `deviance_explained_`."""

    lam: float

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        lam, problem = check_number(self.lam, "lam"), self._pose(X, y, sample_weight)
        self._settle(Path(problem, np.array([lam]), self._names, self._classes), 0)
        self._errors = None
        if lam == 0 and problem.is_determined and problem.family.outputs == 1:
            total = as_weights(sample_weight, len(y)).sum()
            self._errors = standard_errors(problem, self.coef_.ravel(), self.intercept_, total)

    def _describe(self) -> str:
        if self._errors is None or self.n_features_in_ > 2 * MOST_ROWS:
            return sections(self._heading(), self._coefficient_table())
        estimates, names = np.append(self.intercept_, self.coef_), self.feature_names_
        return sections(self._heading(), wald_table(estimates, *self._errors, names))


class LogisticRegression(AtOneLambda, LinearClassifier):
    """Logistic regression for two or more classes, with an elastic-net penalty of size `lam`.

    `l1_ratio` is 1 for the lasso and 0 for ridge. `lam=0` is maximum likelihood, with a warning
    if no finite or unique estimate exists. A penalty factor of 0 leaves its feature free.
    After `fit`: `coef_` (1 × p, or K × p), `intercept_`, `selected_`, `deviance_explained_`.

    Definition: tests/definitions/linear.py. Properties: tests/spec/test_linear.py.
    """

    def __init__(
        self,
        lam: float = 0.0,
        l1_ratio: float = 1.0,
        standardize: bool = True,
        penalty_factors: Data = None,
        loss: Loss = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.penalty_factors = penalty_factors
        self.loss = loss


class LinearRegression(AtOneLambda, LinearRegressor):
    """Least squares, with the penalties and attributes of LogisticRegression. `coef_` is (p,)."""

    def __init__(
        self,
        lam: float = 0.0,
        l1_ratio: float = 1.0,
        standardize: bool = True,
        penalty_factors: Data = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.penalty_factors = penalty_factors
