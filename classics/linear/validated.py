"""Choosing λ by cross-validation, as `cv.glmnet` does.

Each fold is standardised and solved by itself, at the λ of the path on all the data.
The least error on the curve is optimistic, since it was chosen for being least. For the
model's error, pass the whole model to `cross_validate`.

Properties: tests/spec/test_linear.py.
"""

from functools import partial

import numpy as np

from classics.core.checks import as_weights, check_choice
from classics.core.choice import RULES, choose, mean_and_se
from classics.core.decision import bayes_decision
from classics.core.metrics import rank_statistic
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import Folds, assign_folds
from classics.core.text import sections, text_table
from classics.linear.families import class_probabilities
from classics.linear.models import LinearClassifier, LinearRegressor, Penalised
from classics.linear.path import Path, as_lambdas
from classics.linear.problem import Penalty, Problem
from classics.numerics.arrays import Array, Data, Seed, indicators

TOLERANCE = 2e-8  # folds give only predictions, which need fewer digits than coefficients do
CLIP = 1e-5  # so that one certain mistake does not make the deviance infinite


def held_out_predictions(
    X: Array, y: Array, weights: Array, penalty: Penalty, lambdas: Array, test: Array
) -> Array:
    """(λ, test cases) responses, or (λ, test cases, K) probabilities, from a fit to the others."""
    learn = ~test & (weights > 0)
    if y.dtype.kind == "f":
        solutions = Problem(X[learn], y[learn], weights[learn], penalty).solve(lambdas, TOLERANCE)[
            1
        ]
        return solutions.scores(X[test])[..., 0]
    present, codes = np.unique(y[learn], return_inverse=True)
    probabilities = np.zeros((len(lambdas), np.count_nonzero(test), y.max() + 1))
    probabilities[..., present] = 1.0
    if len(present) > 1:
        solutions = Problem(X[learn], codes, weights[learn], penalty).solve(lambdas, TOLERANCE)[1]
        probabilities[..., present] = class_probabilities(solutions.scores(X[test]))
    return probabilities


def measured(measure: str, y: Array, weights: Array, predictions: Array) -> Array:
    """The measure on one fold, at each λ."""
    if measure == "auc":
        return np.array([rank_statistic(y == 1, each[:, 1], weights) for each in predictions])
    if y.dtype.kind == "f":
        losses = (predictions - y) ** 2
    elif measure == "deviance":
        losses = -2 * np.log(np.clip(predictions[:, np.arange(len(y)), y], CLIP, 1 - CLIP))
    elif measure == "mse":
        losses = ((predictions - indicators(y, predictions.shape[-1]).T) ** 2).sum(axis=-1)
    else:
        losses = bayes_decision(predictions) != y
    return losses @ weights / weights.sum()


def _measure_fold(
    measure: str, X: Array, y: Array, weights: Array, penalty: Penalty, lambdas: Array, test: Array
) -> Array:
    predictions = held_out_predictions(X, y, weights, penalty, lambdas, test)
    return measured(measure, y[test], weights[test], predictions)


class CrossValidated(Penalised):
    """A path, its cross-validated curve, and the model at the λ that the rule chooses."""

    _measures: tuple[str, ...]

    def __init__(
        self,
        l1_ratio: float = 1.0,
        lambdas: Data = None,
        folds: Folds = 10,
        measure: str = "deviance",
        rule: str = "1se",
        standardize: bool = True,
        penalty_factors: Data = None,
        random_state: Seed = None,
        executor: Executor = None,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.lambdas = lambdas
        self.folds = folds
        self.measure = measure
        self.rule = rule
        self.standardize = standardize
        self.penalty_factors = penalty_factors
        self.random_state = random_state
        self.executor = executor

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        measure = check_choice(self.measure, "measure", self._measures)
        rule, weights = check_choice(self.rule, "rule", RULES), as_weights(sample_weight, len(y))
        tests = self._test_sets(y, weights)
        problem = self._pose(X, y, sample_weight)
        self.path_ = Path(problem, as_lambdas(self.lambdas), self._names, self._classes)
        self.lambdas_ = self.path_.lambdas

        work = partial(_measure_fold, measure, X, y, weights, problem.penalty, self.lambdas_)
        by_fold = np.array(run_tasks(work, tests, self.executor))
        sizes = np.array([weights[test].sum() for test in tests])
        self.cv_mean_, self.cv_se_ = mean_and_se(by_fold, sizes)
        errors = -self.cv_mean_ if measure == "auc" else self.cv_mean_
        self._rows = {each: choose(errors, self.cv_se_, each) for each in RULES}
        self.lambda_min_ = float(self.lambdas_[self._rows["min"]])
        self.lambda_1se_ = float(self.lambdas_[self._rows["1se"]])
        self._settle(self.path_, self._rows[rule])

    def _test_sets(self, y: Array, weights: Array) -> list[Array]:
        strata = np.zeros(len(y), dtype=int) if y.dtype.kind == "f" else y
        fold = assign_folds(self.folds, strata, self.random_state)
        tests = [(fold == v) & (weights > 0) for v in np.unique(fold[weights > 0])]
        if self.measure == "auc":
            if y.max() > 1:
                raise ValueError("measure='auc' needs two classes.")
            tests = [test for test in tests if np.ptp(y[test]) > 0]
        if len(tests) < 2:
            need = "both classes" if self.measure == "auc" else "cases of positive weight"
            raise ValueError(f"Cross-validation needs at least two folds with {need}.")
        return tests

    def _describe(self) -> str:
        columns = (self.lambdas_, self.cv_mean_, self.cv_se_, self.path_.n_nonzero)
        rows = [[rule, *(f"{c[row]:.5g}" for c in columns)] for rule, row in self._rows.items()]
        table = text_table(["rule", "lambda", self.measure, "se", "features"], rows)
        return sections(self._heading(), table, self._coefficient_table())


class LogisticRegressionCV(CrossValidated, LinearClassifier):
    """LogisticRegression with λ chosen by `rule`, "1se" or "min".

    `measure` is "deviance", "misclassification", "auc" or "mse" (summed over the classes).
    After `fit`, beside LogisticRegression's attributes: `path_`, `lambdas_`, `cv_mean_`,
    `cv_se_`, `lambda_min_`, `lambda_1se_`, and `lambda_`, the one in use.
    """

    _measures = ("deviance", "misclassification", "auc", "mse")


class LinearRegressionCV(CrossValidated, LinearRegressor):
    """As LogisticRegressionCV, for a continuous response. Its deviance is the squared error."""

    _measures = ("deviance", "mse")
