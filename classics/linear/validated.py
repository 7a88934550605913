"""Choosing λ by cross-validation, as `cv.glmnet` does.

1. Fit the path to all the cases. That fixes the values of λ.
2. For each fold, standardise the other cases, fit their path, and measure it on the fold
   (held_out.py).
3. Average over the folds. "min" takes the λ of least error, and "1se" the largest λ whose
   error is at most that least error plus its standard error.
4. Keep the coefficients of the first path at that λ.

The least error on the curve is optimistic, since it was chosen for being least. For the
model's error, pass the whole model to `cross_validate`.

Properties: tests/spec/test_linear.py.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from classics.core.checks import as_weights, check_choice
from classics.core.choice import RULES, choose, mean_and_se
from classics.core.estimator import Estimator
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import Folds, assign_folds
from classics.core.table import Table
from classics.core.text import sections, text_table
from classics.linear.held_out import CLASS_MEASURES, FoldPaths, with_both_classes
from classics.linear.inference import StandardErrors
from classics.linear.least_squares import LinearRegression
from classics.linear.logistic import LogisticRegression
from classics.linear.path import Path, linear_path, logistic_path
from classics.numerics.arrays import Array, Data, Seed


class CrossValidated(Estimator):
    """What the two models share: their arguments, and the choice from the folds' measures."""

    path_: Path
    _errors: StandardErrors | None = None  # a chosen λ leaves no Wald tests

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

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None, groups: Data = None) -> Self:
        """Weights count in each fit and in the measure. The cases of a group share a fold."""
        return self._fit(X, y, sample_weight, groups)

    def _test_sets(self, strata: Array, weights: Array, groups: Data) -> list[Array]:
        fold = assign_folds(self.folds, strata, self.random_state, groups)
        tests = [(fold == v) & (weights > 0) for v in np.unique(fold[weights > 0])]
        if len(tests) < 2:
            raise ValueError("Cross-validation needs at least two folds with positive weight.")
        return tests

    def _penalty(self) -> dict[str, Any]:
        return {
            "l1_ratio": self.l1_ratio,
            "standardize": self.standardize,
            "penalty_factors": self.penalty_factors,
        }

    def _choose_lambda(
        self, measure_on: Callable[[Array], Array], tests: list[Array], weights: Array
    ) -> None:
        rule = check_choice(self.rule, "rule", RULES)
        by_fold = np.array(run_tasks(measure_on, tests, self.executor))  # (folds, λ)
        sizes = np.array([weights[test].sum() for test in tests])
        self.cv_mean_, self.cv_se_ = mean_and_se(by_fold, sizes)
        errors = -self.cv_mean_ if self.measure == "auc" else self.cv_mean_
        self._rows = {each: choose(errors, self.cv_se_, each) for each in RULES}

        self.lambdas_, self._sds = self.path_.lambdas, self.path_.sds
        self.lambda_min_ = float(self.lambdas_[self._rows["min"]])
        self.lambda_1se_ = float(self.lambdas_[self._rows["1se"]])
        self.lambda_ = float(self.lambdas_[self._rows[rule]])
        self.deviance_explained_ = float(self.path_.deviance_explained[self._rows[rule]])

    def _describe(self) -> str:
        columns = (self.lambdas_, self.cv_mean_, self.cv_se_, self.path_.n_nonzero)
        rows = [[rule, *(f"{c[row]:.5g}" for c in columns)] for rule, row in self._rows.items()]
        choices = text_table(["rule", "lambda", self.measure, "se", "features"], rows)
        heading, coefficients = super()._describe().split("\n\n", maxsplit=1)
        return sections(heading, choices, coefficients)


class LogisticRegressionCV(CrossValidated, LogisticRegression):
    """LogisticRegression with λ chosen by `rule`, "1se" or "min".

    lambdas: the values to try. None gives those of `logistic_path`.
    folds: how many, stratified by class and drawn by `random_state`; or each case's fold.
    measure: "deviance", "misclassification", "auc" or "mse" (summed over the classes).
    executor: where to run the folds, if in parallel.

    After `fit`, beside LogisticRegression's attributes: `path_`, `lambdas_`, `cv_mean_`,
    `cv_se_`, `lambda_min_`, `lambda_1se_`, and `lambda_`, the one in use.
    """

    def _learn(self, X: Array, y: Array, sample_weight: Data, groups: Data = None) -> None:
        measure = check_choice(self.measure, "measure", CLASS_MEASURES)
        weights, penalty = as_weights(sample_weight, len(y)), self._penalty()
        tests = self._test_sets(y, weights, groups)
        if measure == "auc":
            tests = with_both_classes(tests, y)
        cases = Table(X, self._names), self.classes_[y]
        self.path_ = logistic_path(*cases, lambdas=self.lambdas, sample_weight=weights, **penalty)
        held_out = FoldPaths(X, y, weights, self.path_.lambdas, penalty)
        self._choose_lambda(partial(held_out.class_measure, measure), tests, weights)
        coef, intercept = self.path_.at(self.lambda_)
        self.coef_, self.intercept_ = np.atleast_2d(coef), np.atleast_1d(intercept)


class LinearRegressionCV(CrossValidated, LinearRegression):
    """As LogisticRegressionCV, for a continuous response. Its deviance is the squared error."""

    def _learn(self, X: Array, y: Array, sample_weight: Data, groups: Data = None) -> None:
        check_choice(self.measure, "measure", ("deviance", "mse"))
        weights, penalty = as_weights(sample_weight, len(y)), self._penalty()
        tests = self._test_sets(np.zeros(len(y), dtype=int), weights, groups)
        cases = Table(X, self._names), y
        self.path_ = linear_path(*cases, lambdas=self.lambdas, sample_weight=weights, **penalty)
        held_out = FoldPaths(X, y, weights, self.path_.lambdas, penalty)
        self._choose_lambda(held_out.squared_error, tests, weights)
        coef, intercept = self.path_.at(self.lambda_)
        self.coef_, self.intercept_ = coef, float(intercept)
